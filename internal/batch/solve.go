package batch

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
)

// An attached job stays this far ahead of what it has passed on. The window is
// wide so that a hard puzzle at its head does not leave the other threads idle.
const (
	windowBytes  = 16 << 20
	windowChunks = 4096
)

// A window holds the chunks that are queued but not yet passed on.
type window struct {
	room   *semaphore.Weighted
	queued chan queue.ChunkID // closed after the last

	mu     sync.Mutex
	chunks map[int][]byte // by number
}

func weight(chunk []byte) int64 {
	return int64(min(max(len(chunk), windowBytes/windowChunks), windowBytes/2))
}

// Solve runs the puzzles of source as the job id, and passes their results to
// sink in order. The job lasts only as long as the call. If source fails, the
// puzzles before the failure are still solved.
func (c Client) Solve(ctx context.Context, id queue.JobID, options Options, source puzzle.Source, sink puzzle.Sink) error {
	s := newSubmission(c.Queue, id, options, false)
	defer c.deleteJob(ctx, id)
	return s.keepAlive(ctx, func(ctx context.Context) error {
		group, ctx := errgroup.WithContext(ctx)
		chunks := startChunker(ctx, source, options, searchTime(options.Metric))
		w := &window{
			room:   semaphore.NewWeighted(windowBytes),
			queued: make(chan queue.ChunkID, windowChunks),
			chunks: make(map[int][]byte),
		}
		var sourceErr error
		group.Go(func() error {
			if err := c.Queue.CreateJob(ctx, s.update(nil)); err != nil {
				return err
			}
			for {
				next, ok, err := chunks.next()
				if !ok {
					sourceErr = err
					s.update(func(job *queue.Job) { job.State = queue.Running })
					close(w.queued)
					return nil
				}
				if err := w.publish(ctx, s, next); err != nil {
					return err
				}
			}
		})
		group.Go(func() error { return c.drain(ctx, s, w, sink) })
		return cmp.Or(group.Wait(), sourceErr)
	})
}

func (w *window) publish(ctx context.Context, s *submission, next chunk) error {
	if w.room.Acquire(ctx, weight(next.data)) != nil {
		return context.Cause(ctx)
	}
	id, err := s.publish(ctx, next)
	if err != nil {
		return err
	}
	w.mu.Lock()
	w.chunks[id.Number] = next.data
	w.mu.Unlock()
	w.queued <- id
	return nil
}

func (w *window) chunk(number int) []byte {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.chunks[number]
}

func (w *window) release(number int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.room.Release(weight(w.chunks[number]))
	delete(w.chunks, number)
}

// drain passes on the results of the window's chunks, and deletes them.
func (c Client) drain(ctx context.Context, s *submission, w *window, sink puzzle.Sink) error {
	collector, err := c.newCollector(s.update(nil).ID, sink)
	if err != nil {
		return err
	}
	defer collector.close()
	collector.total = func() queue.Job { return s.update(nil) }
	collector.stalled = func(ctx context.Context) error { return c.restore(ctx, s.update(nil), w) }

	var printed printedResults
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case id, ok := <-w.queued:
			if !ok {
				return sink.Flush()
			}
			results, err := collector.collect(ctx, id.Number)
			if err != nil {
				return err
			}
			w.release(id.Number)
			printed.add(ctx, results, s.update(func(job *queue.Job) { job.ChunksDone++ }))
		}
	}
}

// A printedResults deletes results in runs, since each delete waits for the disk.
type printedResults struct {
	mark *queue.Results
	safe int // once this many chunks are done, so are all that were stored before mark
}

func (p *printedResults) add(ctx context.Context, results *queue.Results, job queue.Job) {
	if job.ChunksDone < p.safe {
		return
	}
	if p.mark != nil {
		p.mark.DeleteThrough(ctx)
	}
	p.mark, p.safe = results, job.Chunks+1 // one more may be on its way into the queue
}

// restore puts back what the server has lost of a job: its place in the workers'
// round, or chunks. Either can go without the other.
func (c Client) restore(ctx context.Context, job queue.Job, w *window) error {
	active, err := c.Queue.ActiveJobs(ctx)
	if err == nil && !slices.Contains(active, job.ID) {
		err = c.Queue.CreateJob(ctx, job)
	}
	if err != nil {
		return err
	}
	lost, err := c.Queue.Lost(ctx, job.ID, job.ChunksDone, job.Chunks)
	if err != nil || len(lost) == 0 {
		return err
	}
	c.Log.Warn("queueing lost chunks again", "chunks", len(lost))
	for _, number := range lost {
		if data := w.chunk(number); data != nil && err == nil {
			err = c.Queue.PublishChunk(ctx, queue.ChunkID{Job: job.ID, Number: number}, data)
		}
	}
	return err
}
