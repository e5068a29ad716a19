// Package keeper serves a pool's cache and fills it.
//
// bbolt admits one process, so one member of a pool is its keeper. It answers
// look-ups, gathers new answers from the queue in memory, commits them in large
// sorted runs, and only then trims them from the queue.
package keeper

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"pushbox/internal/cache"
	"pushbox/internal/queue"
)

const (
	tickInterval = time.Second
	// takeOverAfter is how long the keeper must be silent before one that stood by
	// takes its place. After an outage, it may just be the later to reconnect.
	takeOverAfter = 5 * time.Second
	// lastReadTimeout bounds the wait for a server that is gone at shutdown.
	lastReadTimeout = 3 * time.Second
)

// A Mode says when a process becomes the keeper.
type Mode uint8

// The modes.
const (
	Auto    Mode = iota // if the pool has never had a keeper, or this cache is the pool's
	Replace             // at once, in place of any other; from then on as Auto
	Sole                // always: it hosts a local pool, which can have no other
)

// A Config says which cache to keep, and when.
type Config struct {
	Dir  string
	Mode Mode
	Log  *slog.Logger
}

// A Keeper keeps the cache whenever it is entitled to, and stands by otherwise.
type Keeper struct {
	q       *queue.Queue
	config  Config
	holder  string
	cacheID cache.ID // of config.Dir, once known
	poolID  cache.ID // of the pool's cache; it outlasts a claim that the server loses
	warning rate.Sometimes

	term atomic.Pointer[term]
	stop context.CancelFunc
	done chan error
}

// A term is one spell as the keeper.
type term struct {
	store *store
	end   func() // returns once no request is being served
}

// Start returns once the process is serving the cache, or has found that it
// should stand by. ctx bounds only that; the keeper then runs until Close.
func Start(ctx context.Context, q *queue.Queue, config Config) (*Keeper, error) {
	k := &Keeper{q: q, config: config, holder: rand.Text(), done: make(chan error, 1)}
	k.warning.Interval = time.Minute
	if err := k.stand(ctx, 0); errors.Is(err, cache.ErrLocked) {
		k.warn(err)
	} else if err != nil {
		return nil, err
	}
	ctx, k.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() { k.done <- k.run(ctx) }()
	return k, nil
}

// Close commits every answer that the queue holds, and closes the cache.
func (k *Keeper) Close() error {
	k.stop()
	return <-k.done
}

// Status describes the cache, or is nil while k stands by.
func (k *Keeper) Status() *queue.CacheStatus {
	current := k.term.Load()
	if current == nil {
		return nil
	}
	status := current.store.status()
	status.Path = cache.Path(k.config.Dir)
	return status
}

func (k *Keeper) run(ctx context.Context) error {
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return k.stepDown()
		case <-ticker.C:
		}
		var err error
		if current := k.term.Load(); current == nil {
			err = k.stand(ctx, takeOverAfter)
		} else {
			err = k.keep(ctx, current.store)
		}
		if err != nil && ctx.Err() == nil {
			k.warn(err)
		}
	}
}

func (k *Keeper) warn(err error) {
	k.warning.Do(func() { k.config.Log.Warn("cannot keep the cache", "file", cache.Path(k.config.Dir), "cause", err) })
}

// stand makes k the keeper, if it is entitled to be and no other answers within patience.
func (k *Keeper) stand(ctx context.Context, patience time.Duration) error {
	var claim queue.Claim
	if k.config.Mode != Sole {
		var err error
		if claim, err = k.q.Claim(ctx); err != nil || k.yields(ctx, claim, patience) {
			return err
		}
	}
	c, err := cache.Open(ctx, k.config.Dir, k.config.Log)
	if err != nil {
		return err
	}
	k.cacheID = c.Stats().ID
	won, err := k.claim(ctx, claim)
	if won {
		err = k.serve(ctx, c)
	}
	if !won || err != nil {
		return errors.Join(err, c.Close())
	}
	k.config.Log.Info("keeping the cache", "file", cache.Path(k.config.Dir), "answers", c.Stats().Answers)
	return nil
}

// yields reports whether k should stand by, as far as it can tell without
// opening its cache.
func (k *Keeper) yields(ctx context.Context, claim queue.Claim, patience time.Duration) bool {
	k.poolID = cmp.Or(cache.ID(claim.Cache), k.poolID)
	switch {
	case k.config.Mode == Replace:
		return false
	case k.poolID != "" && (!cache.Exists(k.config.Dir) || k.cacheID != "" && k.cacheID != k.poolID):
		return true
	}
	return k.q.KeeperAlive(ctx, patience) || ctx.Err() != nil
}

func (k *Keeper) claim(ctx context.Context, old queue.Claim) (won bool, err error) {
	switch {
	case k.config.Mode == Sole:
		return true, nil
	case k.config.Mode == Auto && k.poolID != "" && k.poolID != k.cacheID:
		k.config.Log.Warn("the pool's keeper is down, and its cache is another file; `worker --keeper yes` would put this one in its place",
			"file", cache.Path(k.config.Dir))
		return false, nil
	}
	if won, err = k.q.SwapClaim(ctx, old, queue.Claim{Cache: string(k.cacheID), Holder: k.holder}); won {
		k.poolID = k.cacheID
		k.config.Mode = Auto // or two keepers told to replace would swap for ever
	}
	return won, err
}

func (k *Keeper) serve(ctx context.Context, c *cache.Cache) error {
	s := newStore(c, k.q.Backlog())
	stop, err := k.q.ServeKeeper(ctx, s)
	if err == nil {
		k.term.Store(&term{s, stop})
	}
	return err
}

// keep moves answers along, and steps down if k has been replaced.
func (k *Keeper) keep(ctx context.Context, s *store) error {
	if k.config.Mode == Sole {
		return s.tick(ctx)
	}
	claim, err := k.q.Claim(ctx)
	switch {
	case err != nil:
		return err
	case claim == (queue.Claim{}): // the server has lost its storage
		_, err = k.claim(ctx, claim)
		return err
	case claim.Holder != k.holder:
		k.config.Log.Warn("another keeper has taken over; standing by")
		s.deposed.Store(true)
		return k.stepDown()
	}
	return s.tick(ctx)
}

func (k *Keeper) stepDown() error {
	current := k.term.Swap(nil)
	if current == nil {
		return nil
	}
	current.end()
	if !current.store.deposed.Load() && k.q.Connected() {
		ctx, cancel := context.WithTimeout(context.Background(), lastReadTimeout)
		defer cancel()
		_ = current.store.read(ctx) // what is left stays in the queue for the next keeper
	}
	return current.store.close()
}
