package web

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"pushbox/internal/batch"
)

const (
	rollInterval = 2 * time.Second
	// jobsLifetime is how long one listing of the jobs serves every page.
	jobsLifetime = 500 * time.Millisecond
)

// An overview is all that the page shows of a pool.
type overview struct {
	batch.Status
	History []sample        `json:"history"`
	Jobs    []batch.JobInfo `json:"jobs"`
}

// A monitor watches the pool on behalf of every open page, so that many cost
// the pool no more than one.
type monitor struct {
	client batch.Client

	called chan struct{}            // closed after the first roll call
	latest atomic.Pointer[overview] // without its jobs

	listing  *semaphore.Weighted // guards what follows; a wait for it can be given up
	jobs     []batch.JobInfo
	listed   time.Time
	outdated atomic.Bool
}

func newMonitor(client batch.Client) *monitor {
	return &monitor{client: client, called: make(chan struct{}), listing: semaphore.NewWeighted(1)}
}

// run calls the roll until ctx ends. It does so unwatched too, so that a page
// opens on the recent past.
func (m *monitor) run(ctx context.Context) {
	var past history
	ready := sync.OnceFunc(func() { close(m.called) })
	for ticks := time.Tick(rollInterval); ; {
		if status, err := m.client.Status(ctx); err == nil {
			m.latest.Store(&overview{Status: status, History: past.add(time.Now(), status.Workers)})
			ready()
		} else if ctx.Err() == nil {
			m.client.Log.Warn("cannot read the pool's status", "cause", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

func (m *monitor) overview(ctx context.Context) (view overview, err error) {
	select {
	case <-ctx.Done():
		return view, context.Cause(ctx)
	case <-m.called:
	}
	view = *m.latest.Load()
	view.Jobs, err = m.recentJobs(ctx)
	return view, err
}

func (m *monitor) recentJobs(ctx context.Context) ([]batch.JobInfo, error) {
	if m.listing.Acquire(ctx, 1) != nil {
		return nil, context.Cause(ctx)
	}
	defer m.listing.Release(1)
	if m.outdated.Swap(false) || time.Since(m.listed) > jobsLifetime {
		jobs, err := m.client.Jobs(ctx)
		if err != nil {
			return nil, err
		}
		m.jobs, m.listed = jobs, time.Now()
	}
	return m.jobs, nil
}

// jobsChanged makes the next overview list the jobs afresh.
func (m *monitor) jobsChanged() { m.outdated.Store(true) }

func (s *server) status(w http.ResponseWriter, r *http.Request, _ *params) error {
	view, err := s.monitor.overview(r.Context())
	if err != nil {
		return err
	}
	return s.writeJSON(w, http.StatusOK, view)
}
