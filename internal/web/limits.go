package web

import (
	"context"
	"net/http"
	"time"
)

const (
	maxHeaderBytes = 32 << 10
	// lingerTime is how long the rest of a refused body is read and dropped.
	lingerTime = 5 * time.Second
	// shutdownGrace is how long failed requests get to delete their jobs and say why.
	shutdownGrace = 3 * time.Second
)

// limits bound what clients can take of a worker. docs/web.md states them.
type limits struct {
	requests int           // of one kind, at once
	piece    int64         // bytes of a body that are held in memory, or must come within stall
	body     int64         // bytes of one body, as sent
	spool    int64         // bytes of all bodies in temporary files
	header   time.Duration // for a request's headers to arrive
	stall    time.Duration // for a client to send a piece, take a write, or ask again
	pool     time.Duration // for the pool's server to answer what should be quick
}

var defaultLimits = limits{
	requests: 256,
	piece:    1 << 20,
	body:     1 << 30,
	spool:    4 << 30,
	header:   10 * time.Second,
	stall:    time.Minute,
	pool:     5 * time.Second,
}

// slots bound how many requests run at once.
type slots chan struct{}

func newSlots(n int) slots { return make(slots, n) }

// hold runs next in a slot. If none is free it refuses, and does not queue.
func (s slots) hold(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		select {
		case s <- struct{}{}:
			defer func() { <-s }()
			return next(w, r)
		default:
			return refuse(http.StatusTooManyRequests, "this worker is at its limit of %d requests at once: try again shortly", cap(s))
		}
	}
}

// promptly fails next if the pool's server keeps it waiting, which the queue
// would otherwise put up with for ever.
func (s *server) promptly(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		ctx, cancel := context.WithTimeoutCause(r.Context(), s.limits.pool, errUnreachable)
		defer cancel()
		return next(w, r.WithContext(ctx))
	}
}

// whenConnected starts next only with the pool's server in reach. It waits out
// a short gap, such as a local pool's change of host.
func (s *server) whenConnected(next handler) handler {
	await := s.promptly(func(_ http.ResponseWriter, r *http.Request) error {
		_, err := s.Queue.Depth(r.Context())
		return err
	})
	return func(w http.ResponseWriter, r *http.Request) error {
		if !s.Queue.Connected() {
			if err := await(w, r); err != nil {
				return err
			}
		}
		return next(w, r)
	}
}

// renew moves one of a connection's deadlines. That fails only once the
// connection has closed, which its next read or write reports.
func renew(setDeadline func(time.Time) error, period time.Duration) {
	_ = setDeadline(time.Now().Add(period))
}
