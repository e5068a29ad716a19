// Package web is a worker's HTTP side: an API that runs the same jobs and
// queries as submit, a page for watching the pool, a health check and metrics.
//
// A request to the API passes the guard (guard.go) and takes a slot (limits.go).
// Its body is received in full (body.go) before any of its results are streamed
// back (stream.go). A handler returns its error, and reply.go alone turns that
// into a status. openapi.yaml describes every route.
package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"

	"golang.org/x/sync/semaphore"

	"pushbox/internal/batch"
	"pushbox/internal/queue"
)

// A Config says which pool to serve, and to whom.
type Config struct {
	Queue  *queue.Queue
	Member func() queue.Member // this process, for its metrics
	Token  string              // empty for none, which confines the page and API to loopback
	Log    *slog.Logger

	limits limits // zero for defaultLimits
}

type server struct {
	Config
	client  batch.Client
	guard   guard
	monitor *monitor
	spool   *semaphore.Weighted // bytes that temporary files may still take
}

func newServer(config Config, address net.Addr) *server {
	if config.limits == (limits{}) {
		config.limits = defaultLimits
	}
	client := batch.Client{Queue: config.Queue, Log: config.Log}
	return &server{
		Config:  config,
		client:  client,
		guard:   newGuard(config.Token, address),
		monitor: newMonitor(client),
		spool:   semaphore.NewWeighted(config.limits.spool),
	}
}

// Serve answers requests on a TCP listener until ctx ends. It then fails those
// under way, which cancels their jobs, and closes the listener.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	s := newServer(config, listener.Addr())
	var watching sync.WaitGroup
	defer watching.Wait()
	running, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stop(errStopping)

	s.Log.Info("serving HTTP", "url", urlOf(listener.Addr()))
	if s.guard.closed() {
		s.Log.Warn("only /healthz and /metrics answer: beyond loopback, the page and API need --http-token")
	} else {
		watching.Go(func() { s.monitor.run(running) })
	}

	httpServer := s.httpServer(running)
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, httpServer.Close())
	case <-ctx.Done():
	}
	stop(errStopping)
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if httpServer.Shutdown(grace) != nil {
		return httpServer.Close()
	}
	return nil
}

func (s *server) httpServer(ctx context.Context) *http.Server {
	return &http.Server{
		Handler:           s.handler(),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ErrorLog:          slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: s.limits.header,
		ReadTimeout:       s.limits.stall, // which each piece of a body renews
		WriteTimeout:      s.limits.stall, // which each write renews
		IdleTimeout:       s.limits.stall,
	}
}
