package solver

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// A Budget is the memory that all searches of a process may hold together. When
// it runs out, the search that holds most gives up and the others wait for its
// share, so a hard puzzle does not take an easy one down with it.
//
// It is safe for concurrent use.
type Budget struct {
	total     int64
	exhausted error

	mu      sync.Mutex
	held    map[*share]int64
	sum     int64         // of held
	garbage int64         // released, but perhaps not yet collected
	changed chan struct{} // closed and replaced when a waiter should look again
}

// A share identifies one search to a Budget.
type share struct {
	evicted atomic.Bool // the search must give up
}

// NewBudget returns a Budget of so many bytes.
func NewBudget(bytes int64) *Budget {
	return &Budget{
		total:     bytes,
		exhausted: fmt.Errorf("the search ran out of memory, of which all searches share %.0f MiB; raise --memory", float64(bytes)/(1<<20)),
		held:      map[*share]int64{},
		changed:   make(chan struct{}),
	}
}

// reserve adds to what s holds, waiting if need be for a larger holder to give up.
func (b *Budget) reserve(ctx context.Context, s *share, bytes int64) error {
	for {
		retry, err := b.tryReserve(s, bytes)
		if retry == nil {
			return err
		}
		select {
		case <-retry:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// tryReserve grants the bytes, refuses them, or says when to ask again.
func (b *Budget) tryReserve(s *share, bytes int64) (retry <-chan struct{}, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s.evicted.Load() || b.held[s]+bytes > b.total {
		return nil, b.exhausted
	}
	if b.sum+bytes > b.total {
		if victim := b.victim(); !victim.evicted.Swap(true) {
			b.notify()
		}
		if s.evicted.Load() {
			return nil, b.exhausted
		}
		return b.changed, nil
	}
	if b.sum+b.garbage+bytes > b.total {
		// Left to itself, the collector would let the heap double first.
		runtime.GC()
		b.garbage = 0
	}
	b.held[s] += bytes
	b.sum += bytes
	return nil, nil
}

// victim returns a holder that is giving up already, or else the largest.
func (b *Budget) victim() *share {
	var largest *share
	for s, bytes := range b.held {
		if s.evicted.Load() {
			return s
		}
		if bytes > b.held[largest] {
			largest = s
		}
	}
	return largest
}

// release takes back all that s holds. Nothing may refer to that memory any more.
func (b *Budget) release(s *share) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sum -= b.held[s]
	b.garbage += b.held[s]
	delete(b.held, s)
	s.evicted.Store(false)
	b.notify()
}

func (b *Budget) notify() {
	close(b.changed)
	b.changed = make(chan struct{})
}
