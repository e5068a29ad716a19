package pool

import (
	"sync"
	"sync/atomic"
	"time"

	"pushbox/internal/queue"
	"pushbox/internal/resolve"
)

// rateSamples is how many samples, a tick apart, a worker's rate spans.
const rateSamples = 5

type stats struct {
	busy atomic.Int64

	mu      sync.Mutex
	totals  queue.WorkerStatus
	samples []sample // oldest first
}

type sample struct {
	at      time.Time
	puzzles int64
}

func (s *stats) add(delivery *queue.Delivery, tally *resolve.Tally) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for status, count := range tally.ByStatus {
		s.totals.ByStatus[status] += int64(count)
		s.totals.Puzzles += int64(count)
	}
	s.totals.Cached += int64(tally.Cached)
	s.totals.Chunks++
	if delivery.Attempt > 1 {
		s.totals.Redelivered++
	}
}

func (s *stats) sample() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.samples = append(s.samples[max(len(s.samples)-rateSamples+1, 0):], sample{time.Now(), s.totals.Puzzles})
}

// Status describes the worker.
func (w *Worker) Status() *queue.WorkerStatus {
	s := &w.stats
	s.mu.Lock()
	defer s.mu.Unlock()
	status := s.totals
	status.OnlyJob, status.Threads, status.Busy = w.config.OnlyJob, w.config.Threads, int(s.busy.Load())
	if len(s.samples) > 0 {
		status.Rate = float64(status.Puzzles-s.samples[0].puzzles) / max(time.Since(s.samples[0].at).Seconds(), 1)
	}
	return &status
}
