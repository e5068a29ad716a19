package pool

import (
	"context"
	"errors"
	"time"

	"pushbox/internal/queue"
)

// leaveTimeout bounds the wait for the server once a job or the worker has stopped.
const leaveTimeout = 2 * time.Second

// conclude stores what solving a chunk has produced, and finishes or returns it.
func (w *Worker) conclude(ctx context.Context, delivery *queue.Delivery, out *outcome) {
	defer w.held.Delete(delivery.ChunkID)
	leaving, cancel := queue.Grace(ctx, leaveTimeout)
	defer cancel()

	err := out.err
	if len(out.answers) > 0 {
		stored := w.q.StoreAnswers(leaving, out.answers)
		if errors.Is(stored, queue.ErrAnswersDropped) {
			w.dropsWarning.Do(func() { w.config.Log.Warn("new answers are not being cached", "cause", stored) })
		} else if stored != nil {
			err = stored
		}
	}
	if err == nil {
		w.stats.add(delivery, &out.tally) // first, so that they are there when the job is done
		err = delivery.Finish(leaving, out.results.Bytes())
	}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		delivery.Return()
	default: // it comes back after AckWait, which keeps a lasting fault from spinning
		w.config.Log.Error("cannot finish a chunk", "job", delivery.Job, "chunk", delivery.Number, "cause", err)
	}
}
