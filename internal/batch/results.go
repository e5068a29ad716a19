package batch

import (
	"context"
	"errors"
	"fmt"

	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
)

// ErrNoResults reports a job whose results cannot be read, now or ever.
var ErrNoResults = errors.New("the job's results are not available")

// Readable returns a job if it is one whose results can be read: a detached job
// that has been queued in full.
func (c Client) Readable(ctx context.Context, id queue.JobID) (queue.Job, error) {
	job, err := c.Queue.Job(ctx, id)
	switch {
	case err != nil:
	case job.State == queue.Abandoned:
		err = fmt.Errorf("%w: the submitter of %s stopped before the job was complete; submit it again", ErrNoResults, id)
	case !job.Detached:
		err = fmt.Errorf("%w: %s is attached, and its results go to the command that submitted it", ErrNoResults, id)
	case job.State == queue.Open:
		err = fmt.Errorf("%w: %s is still being queued; try again once its submitter has printed its id", ErrNoResults, id)
	}
	return job, err
}

// Results passes the results of a Readable job to sink in order, and waits for
// those still to come. Of a cancelled job, it passes those before the first gap.
func (c Client) Results(ctx context.Context, job queue.Job, sink puzzle.Sink) error {
	collector, err := c.newCollector(job.ID, sink)
	if err != nil {
		return err
	}
	defer collector.close()

	number := 0
	collector.total = func() queue.Job { return job }
	if job.State == queue.Cancelled {
		collector.patience = 0 // no more results are coming
	}
	collector.stalled = func(ctx context.Context) error {
		// Read in this order, a chunk that a cancel has dropped is not taken for lost.
		lost, err := c.Queue.Lost(ctx, job.ID, number, number+1)
		if err != nil {
			return err
		}
		now, err := c.Queue.Job(ctx, job.ID)
		switch {
		case err != nil || len(lost) == 0:
			return err
		case now.State == queue.Cancelled:
			return fmt.Errorf("%w after %d of its %d results", queue.ErrCancelled, collector.index, job.Puzzles)
		}
		return fmt.Errorf("the server has lost part of job %s; submit it again, and its answers so far will come from the cache", job.ID)
	}
	for ; number < job.Chunks; number++ {
		if _, err := collector.collect(ctx, number); err != nil {
			return err
		}
	}
	if job.State == queue.Cancelled {
		return fmt.Errorf("%w; these are the results of the %d puzzles queued by then", queue.ErrCancelled, collector.index)
	}
	return sink.Flush()
}
