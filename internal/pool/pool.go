// Package pool is the worker loop: it takes chunks from the queue, a thread at
// a time and fairly between jobs, and turns each into results.
//
// A chunk's new answers are stored first, then its results, and only then is it
// acknowledged. So wherever a worker dies, another can do the chunk again.
package pool

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
	"pushbox/internal/solver"
)

// A Config sizes a Worker.
type Config struct {
	Threads int
	Memory  int64       // bytes, for all searches together
	OnlyJob queue.JobID // if set, the worker solves no other
	Log     *slog.Logger
}

// A solveFunc is a thread's solver.Solver.Solve.
type solveFunc func(context.Context, puzzle.Puzzle, puzzle.Metric, time.Duration) (puzzle.Answer, error)

// A Worker solves chunks on several threads.
type Worker struct {
	q         *queue.Queue
	config    Config
	newSolver func() solveFunc
	stats     stats

	held    sync.Map   // queue.ChunkID → *queue.Delivery
	careful sync.Mutex // held while a suspect chunk is solved

	keeper       keeperHealth
	dropsWarning rate.Sometimes
}

// New returns a worker that is ready to Run.
func New(q *queue.Queue, config Config) *Worker {
	budget := solver.NewBudget(config.Memory)
	return &Worker{
		q:            q,
		config:       config,
		newSolver:    func() solveFunc { return solver.New(budget).Solve },
		dropsWarning: rate.Sometimes{Interval: time.Minute},
	}
}

// Run solves until ctx ends. It then stores the answers found so far, hands its
// unfinished chunks back, and returns nil.
func (w *Worker) Run(ctx context.Context) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	jobs := newDispatcher(ctx, w.q, w.config.OnlyJob)
	stop, err := jobs.listen()
	if err != nil {
		return err
	}
	defer stop()
	running.Go(jobs.poll)
	running.Go(func() { w.tick(ctx) })

	// A thread moves on while its last chunk is being stored, but no further.
	storing := make(chan struct{}, w.config.Threads)
	free := make(chan *thread, w.config.Threads)
	for range w.config.Threads {
		free <- &thread{Worker: w}
	}
	for {
		t := <-free
		jobCtx, delivery := jobs.next()
		if delivery == nil {
			return nil
		}
		if _, held := w.held.LoadOrStore(delivery.ChunkID, delivery); held {
			free <- t // the thread that has the chunk will acknowledge it
			continue
		}
		running.Go(func() {
			w.stats.busy.Add(1)
			outcome := t.solveChunk(jobCtx, delivery)
			w.stats.busy.Add(-1)
			storing <- struct{}{}
			free <- t
			w.conclude(jobCtx, delivery, outcome)
			<-storing
		})
	}
}

// tick tells the server that the held chunks are in hand, and samples the rate.
func (w *Worker) tick(ctx context.Context) {
	ticker := time.NewTicker(queue.AckWait / 5)
	defer ticker.Stop()
	for {
		w.stats.sample()
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		for _, delivery := range w.held.Range {
			delivery.(*queue.Delivery).Extend()
		}
	}
}
