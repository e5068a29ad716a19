package queue

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	attemptTimeout = 5 * time.Second
	quietWait      = 2 * time.Second // a longer one is logged
)

var (
	errDisconnected = errors.New("the server is out of reach")
	// JetStream answers nothing at all once a stream's store has failed.
	errNoReply = errors.New("the server does not reply; it may be overloaded, or its disk full")
	// errStale reports a read from a replica that has yet to catch up.
	errStale = errors.New("a stored message is not readable yet")
)

// attempt runs op once, and cuts it short if the connection drops.
func (q *Queue) attempt(ctx context.Context, op func(context.Context) error) error {
	link := q.link.Load()
	limited, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	defer context.AfterFunc(link, cancel)()
	err := op(limited)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, context.Canceled), errors.Is(err, nats.ErrReconnectBufExceeded),
		errors.Is(err, nats.ErrDisconnected), errors.As(err, new(*net.OpError)):
		return errDisconnected
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, nats.ErrTimeout):
		return errNoReply
	}
	return err
}

// retry runs op until it succeeds, fails for good, or ctx ends.
func (q *Queue) retry(ctx context.Context, op func(context.Context) error) error {
	for patience := q.newPatience(); ; {
		err := q.attempt(ctx, op)
		if err == nil || !transient(err) {
			return err
		}
		if err := patience.wait(ctx, err); err != nil {
			return err
		}
	}
}

// retryValue is retry for an op that returns a value.
func retryValue[T any](ctx context.Context, q *Queue, op func(context.Context) (T, error)) (value T, err error) {
	err = q.retry(ctx, func(ctx context.Context) (err error) {
		value, err = op(ctx)
		return err
	})
	return value, err
}

func transient(err error) bool {
	const streamOffline jetstream.ErrorCode = 10118
	if api := new(jetstream.APIError); errors.As(err, &api) {
		switch api.ErrorCode {
		case jetstream.JSErrCodeStreamNotFound, streamOffline:
			return true
		case jetstream.JSErrCodeJetStreamNotEnabled, jetstream.JSErrCodeJetStreamNotEnabledForAccount:
			return false
		}
		return api.Code == http.StatusServiceUnavailable || api.Code == http.StatusTooManyRequests
	}
	return errors.Is(err, errDisconnected) || errors.Is(err, errNoReply) || errors.Is(err, errStale) ||
		errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrNoStreamResponse)
}

// A patience spaces out the attempts at one operation.
type patience struct {
	q     *Queue
	since time.Time
	pause time.Duration
}

func (q *Queue) newPatience() patience { return patience{q, time.Now(), 2 * time.Millisecond} }

// wait pauses after a failed attempt, but not past a reconnect.
func (p *patience) wait(ctx context.Context, cause error) error {
	if time.Since(p.since) >= quietWait && ctx.Err() == nil {
		p.q.waiting.Do(func() {
			message := "waiting for " + p.q.name
			if p.q.local != nil {
				message += ": " + p.q.local.Explain()
			}
			p.q.log.Warn(message, "cause", cause)
		})
	}
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-p.q.link.Load().Done():
	case <-time.After(p.pause):
		p.pause = min(p.pause*3/2, 500*time.Millisecond)
	}
	return nil
}
