package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"pushbox/internal/keeper"
	"pushbox/internal/local"
	"pushbox/internal/pool"
	"pushbox/internal/queue"
)

// flushPatience is how long a local run waits for another process's keeper to
// commit the run's answers. Past it they are still safe in the queue.
const flushPatience = 5 * time.Second

// A Node is this process as a member of a pool.
type Node struct {
	Queue *queue.Queue

	config config
	hub    *local.Hub // nil with an outside server
	keeper atomic.Pointer[keeper.Keeper]
	worker atomic.Pointer[pool.Worker]
}

// Join connects to the pool, runs use, and leaves. With patient, it waits for an
// outside server that is not up yet. use's context ends early, with the cause,
// if this process hosts a local pool and that fails.
func (s *Settings) Join(ctx context.Context, log *slog.Logger, patient bool, use func(context.Context, *Node) error) (err error) {
	n := new(Node)
	if n.config, err = s.check(log); err != nil {
		return err
	}
	n.config.queue.Patient = patient
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)

	if s.Local() {
		n.hub, err = local.New(local.Config{
			Dir: n.config.dir, Log: log, OnFailure: fail,
			OnHost: func(server local.Endpoint, takeOver bool) (func() error, error) { return n.host(ctx, server, takeOver) },
		})
		if err != nil {
			return err
		}
		defer func() { err = firstFailure(err, n.hub.Close()) }()
		n.config.queue.Local = n.hub
	}
	if n.Queue, err = queue.Connect(ctx, n.config.queue); err != nil {
		return err
	}
	defer n.Queue.Close()
	stop, err := n.Queue.ServeStatus(n.Member)
	if err != nil {
		return err
	}
	defer stop()

	return outcome(ctx, log, use(ctx, n))
}

// outcome prefers the reason why ctx ended to err, which mostly follows from it.
func outcome(ctx context.Context, log *slog.Logger, err error) error {
	cause := context.Cause(ctx)
	interrupted := errors.Is(cause, ErrInterrupted)
	if cause == nil || interrupted && err == nil {
		return err
	}
	if interrupted && !errors.Is(err, cause) && !errors.Is(err, context.Canceled) {
		log.Warn("failed while stopping", "cause", err)
	}
	return cause
}

// firstFailure returns err, unless that is a mere outcome and next a failure.
func firstFailure(err, next error) error {
	if next != nil && (err == nil || errors.Is(err, ErrUnanswered)) {
		return next
	}
	return err
}

// host makes this process the keeper of the local pool whose server it has just
// started. The keeper has its own connection, as the node's is still dialling.
func (n *Node) host(ctx context.Context, server local.Endpoint, takeOver bool) (stop func() error, err error) {
	config := n.config.queue
	config.Local = server
	q, err := queue.Connect(ctx, config)
	if err != nil {
		return nil, err
	}
	if takeOver {
		if err := q.Recall(ctx); err != nil {
			config.Log.Debug("the last host's chunks will come back late", "cause", err)
		}
	}
	stopKeeper, err := n.keep(ctx, q, keeper.Sole)
	if err != nil {
		q.Close()
		return nil, err
	}
	stopSweeping := background(ctx, q.Sweep)
	return func() error {
		defer q.Close()
		stopSweeping()
		return stopKeeper()
	}, nil
}

func (n *Node) keep(ctx context.Context, q *queue.Queue, mode keeper.Mode) (stop func() error, err error) {
	k, err := keeper.Start(ctx, q, keeper.Config{Dir: n.config.dir, Mode: mode, Log: n.config.queue.Log})
	if err != nil {
		return nil, err
	}
	n.keeper.Store(k)
	return k.Close, nil
}

// Keep makes this process a candidate to keep an outside pool's cache, until
// stop is called. In a local pool it does nothing, since the host keeps it.
func (n *Node) Keep(ctx context.Context, mode keeper.Mode) (stop func() error, err error) {
	if n.hub != nil {
		return func() error { return nil }, nil
	}
	return n.keep(ctx, n.Queue, mode)
}

// Work solves every job's chunks until ctx ends.
func (n *Node) Work(ctx context.Context) error {
	if n.hub == nil {
		defer background(ctx, n.Queue.Sweep)()
	}
	return n.newWorker("").Run(ctx)
}

// WhileSolving runs wait. In a local pool, which may have no worker, it solves
// the job's chunks meanwhile, and returns once their answers are in cache.db.
func (n *Node) WhileSolving(ctx context.Context, id queue.JobID, wait func() error) error {
	if n.hub == nil {
		return wait()
	}
	worker := n.newWorker(id)
	var workErr error
	stop := background(ctx, func(ctx context.Context) { workErr = worker.Run(ctx) })
	err := wait()
	stop()
	if !n.hub.Hosting() && ctx.Err() == nil { // a host commits as it closes
		if err := n.Queue.Flush(ctx, flushPatience); err != nil {
			n.config.queue.Log.Warn("the new answers are in the queue, but not yet in cache.db", "cause", err)
		}
	}
	return firstFailure(err, workErr)
}

func (n *Node) newWorker(only queue.JobID) *pool.Worker {
	config := n.config.worker
	config.OnlyJob = only
	worker := pool.New(n.Queue, config)
	n.worker.Store(worker)
	return worker
}

// Member describes this process to the pool.
func (n *Node) Member() queue.Member {
	member := queue.Member{Name: processName()}
	if worker := n.worker.Load(); worker != nil {
		member.Worker = worker.Status()
	}
	if keeper := n.keeper.Load(); keeper != nil {
		member.Cache = keeper.Status()
	}
	return member
}

var processName = sync.OnceValue(func() string {
	host, _ := os.Hostname() // the id alone will do
	return fmt.Sprintf("%s:%d", host, os.Getpid())
})

// background runs task until ctx ends or stop is called, which waits for it.
func background(ctx context.Context, task func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { task(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}
