package batch

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
	"pushbox/internal/resolve"
	"pushbox/internal/wire"
)

// keeperPatience is how long a query waits for a keeper. It then fails, since
// "miss" would be a wrong answer.
const keeperPatience = 4 * time.Second

// A desk is the scratch space for answering one chunk.
type desk struct {
	chunk wire.Chunk
	sheet resolve.Sheet
}

var desks = sync.Pool{New: func() any { return new(desk) }}

// A pendingResults is a chunk's results, once done is closed.
type pendingResults struct {
	done    chan struct{}
	total   int // puzzles up to the end of this chunk
	results wire.ResultsWriter
	err     error
}

// Query passes sink the cached answers of source's puzzles, in order. It never
// solves: a puzzle that is not cached is a miss.
func (c Client) Query(ctx context.Context, options Options, source puzzle.Source, sink puzzle.Sink) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	chunks := startChunker(ctx, source, options, readTime)
	pending := make(chan *pendingResults, runtime.GOMAXPROCS(0))
	go func() {
		defer close(pending)
		for total := 0; ; {
			next, ok, err := chunks.next()
			total += next.puzzles
			p := &pendingResults{done: make(chan struct{}), total: total, err: err}
			select {
			case pending <- p:
			case <-ctx.Done():
				return
			}
			if !ok {
				close(p.done)
				return
			}
			go func() {
				defer close(p.done)
				p.results, p.err = c.answer(ctx, next.data)
			}()
		}
	}()

	for p := range pending {
		if <-p.done; p.err != nil {
			return p.err
		} else if p.results.Bytes() == nil {
			return sink.Flush()
		}
		c.tellTotal(p.total, false)
		if err := wire.ReadResults(p.results.Bytes(), sink.Write); err != nil {
			return err
		}
		if err := sink.Flush(); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (c Client) answer(ctx context.Context, chunk []byte) (results wire.ResultsWriter, err error) {
	d := desks.Get().(*desk)
	defer desks.Put(d)
	if err := d.chunk.Decode(chunk); err != nil {
		return results, err
	}
	d.sheet.Load(d.chunk.Options, d.chunk.Items)
	if err := c.lookup(ctx, d.sheet.Keys, d.sheet.Answers); err != nil {
		return results, err
	}
	results = wire.NewResultsWriter(d.chunk.Header)
	err = d.sheet.WriteResults(ctx, &results, new(resolve.Tally))
	return results, err
}

// QueryKeys passes sink the cached answer of each key. An answer knows its own
// metric, and a miss is given this one. There are no solutions: those are moves
// on a grid, which a key does not give.
func (c Client) QueryKeys(ctx context.Context, metric puzzle.Metric, keys []puzzle.Key, sink puzzle.Sink) error {
	answers := make([]puzzle.PackedAnswer, len(keys))
	if err := c.lookup(ctx, keys, answers); err != nil {
		return err
	}
	for i, answer := range answers {
		var outcome wire.Outcome
		answered, err := resolve.Score(&outcome, answer)
		if err != nil {
			return err
		} else if outcome.Status == puzzle.Miss {
			answered = metric
		}
		err = sink.Write(&puzzle.Result{
			Index: i + 1, Metric: answered, Key: keys[i],
			Status: outcome.Status, Pushes: outcome.Pushes, Moves: outcome.Moves, Cached: outcome.Cached,
		})
		if err != nil {
			return err
		}
	}
	return sink.Flush()
}

func (c Client) lookup(ctx context.Context, keys []puzzle.Key, answers []puzzle.PackedAnswer) error {
	err := c.Queue.Lookup(ctx, keeperPatience, keys, answers)
	if errors.Is(err, queue.ErrNoKeeper) {
		return fmt.Errorf("%w; start the worker that has the pool's cache", err)
	}
	return err
}
