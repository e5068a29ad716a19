package batch

import (
	"context"
	"errors"
	"sync"
	"time"

	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
)

// A submission is a job whose record this process keeps up to date.
type submission struct {
	q *queue.Queue

	mu  sync.Mutex
	job queue.Job
}

func newSubmission(q *queue.Queue, id queue.JobID, options Options, detached bool) *submission {
	return &submission{q: q, job: queue.Job{ID: id, Options: options, Detached: detached, State: queue.Open, Created: time.Now().UTC()}}
}

// update applies change, if any, and returns the job.
func (s *submission) update(change func(*queue.Job)) queue.Job {
	s.mu.Lock()
	defer s.mu.Unlock()
	if change != nil {
		change(&s.job)
	}
	return s.job
}

// publish queues the job's next chunk, and returns its id.
func (s *submission) publish(ctx context.Context, next chunk) (queue.ChunkID, error) {
	job := s.update(nil)
	id := queue.ChunkID{Job: job.ID, Number: job.Chunks}
	if err := s.q.PublishChunk(ctx, id, next.data); err != nil {
		return id, err
	}
	s.update(func(job *queue.Job) {
		job.Chunks++
		job.Puzzles += next.puzzles
	})
	return id, nil
}

// keepAlive runs work, and beside it keeps the job from expiring. If the job is
// cancelled, work's context ends with that cause.
func (s *submission) keepAlive(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	stopped := make(chan struct{}, 1)
	stop, err := s.q.Listen(s.update(nil).ID, queue.JobStopped, func(queue.JobID) { signal(stopped) })
	if err != nil {
		cancel(nil)
		return err
	}
	defer stop()

	var beating sync.WaitGroup
	defer beating.Wait()
	defer cancel(nil)
	beating.Go(func() {
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
				return
			case <-stopped:
			case <-time.After(queue.Heartbeat):
			}
			if err := s.beat(ctx); err != nil {
				cancel(err)
			}
		}
	})
	return work(ctx)
}

func (s *submission) beat(ctx context.Context) error {
	job := s.update(nil)
	err := s.q.UpdateJob(ctx, job)
	switch {
	case !errors.Is(err, queue.ErrNoJob):
		return err
	case job.Detached:
		return errExpired
	}
	// It expired while this process was paused or cut off, but the window still
	// has every chunk that was not printed.
	return s.q.CreateJob(ctx, job)
}

var errExpired = errors.New("the job expired while it was being queued, because this process was paused or cut off; submit it again")

// Detach durably queues the puzzles of source as a job, and returns its record.
// If it fails, there is no job.
func (c Client) Detach(ctx context.Context, options Options, source puzzle.Source) (queue.Job, error) {
	s := newSubmission(c.Queue, queue.NewJobID(), options, true)
	err := c.Queue.CreateJob(ctx, s.job)
	if err == nil {
		err = s.keepAlive(ctx, func(ctx context.Context) error {
			chunks := startChunker(ctx, source, options, searchTime(options.Metric))
			for {
				next, ok, err := chunks.next()
				if !ok {
					return err
				}
				if _, err := s.publish(ctx, next); err != nil {
					return err
				}
			}
		})
	}
	if err == nil {
		s.job.State = queue.Running
		err = s.beat(ctx)
	}
	if err != nil {
		c.deleteJob(ctx, s.job.ID)
	}
	return s.job, err
}

// signal wakes whoever waits on a channel of capacity 1.
func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
