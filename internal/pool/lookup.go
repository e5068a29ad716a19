package pool

import (
	"context"
	"sync/atomic"
	"time"

	"pushbox/internal/puzzle"
)

// keeperHealth is what a worker has seen of the keeper.
type keeperHealth struct {
	down    atomic.Bool
	retryAt atomic.Pointer[time.Time]
}

// lookup fills in the cached answers. Without a keeper it leaves them empty, as
// solving a puzzle again is better than not solving it.
func (w *Worker) lookup(ctx context.Context, keys []puzzle.Key, answers []puzzle.PackedAnswer) {
	began := time.Now()
	if retryAt := w.keeper.retryAt.Load(); len(keys) == 0 || retryAt != nil && began.Before(*retryAt) {
		return
	}
	err := w.q.Lookup(ctx, 0, keys, answers)
	switch {
	case err == nil:
		if w.keeper.down.Swap(false) {
			w.config.Log.Info("the keeper is back")
		}
	case ctx.Err() == nil:
		clear(answers)
		// A keeper that hangs may take up only a small share of the time.
		w.keeper.retryAt.Store(new(time.Now().Add(4 * time.Since(began))))
		if w.q.Connected() && !w.keeper.down.Swap(true) {
			w.config.Log.Warn("solving without the cache; new answers wait in the queue for the keeper", "cause", err)
		}
	}
}
