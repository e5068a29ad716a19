package web

import (
	"maps"
	"slices"
	"time"

	"pushbox/internal/batch"
)

const historySpan = 5 * time.Minute

// A sample is the pool's throughput since the sample before, in puzzles a second.
type sample struct {
	Time    time.Time `json:"time"`
	Puzzles float64   `json:"puzzles"`
	Cached  float64   `json:"cached"` // the part of Puzzles that came from the cache
}

// A history turns the totals of workers that come and go into the pool's rates.
type history struct {
	samples []sample
	last    time.Time
	workers map[string]totals // by name; one that misses a roll call is remembered
}

type totals struct {
	seen            time.Time
	puzzles, cached int64
}

// add takes a roll call, and returns the samples, oldest first. It never changes
// a slice that it has returned.
func (h *history) add(now time.Time, workers []batch.WorkerInfo) []sample {
	first := h.workers == nil
	if first {
		h.workers = make(map[string]totals)
	}
	next, seconds := sample{Time: now.UTC().Truncate(time.Millisecond)}, now.Sub(h.last).Seconds()
	for _, worker := range workers {
		before := h.workers[worker.Name]
		if worker.Puzzles < before.puzzles { // a restarted container keeps its name
			before = totals{}
		}
		next.Puzzles += float64(worker.Puzzles-before.puzzles) / seconds
		next.Cached += float64(worker.Cached-before.cached) / seconds
		h.workers[worker.Name] = totals{now, worker.Puzzles, worker.Cached}
	}
	if h.last = now; first {
		return []sample{}
	}

	oldest := now.Add(-historySpan)
	maps.DeleteFunc(h.workers, func(_ string, t totals) bool { return t.seen.Before(oldest) })
	h.samples = append(slices.DeleteFunc(h.samples, func(s sample) bool { return s.Time.Before(oldest) }), next)
	return slices.Clone(h.samples)
}
