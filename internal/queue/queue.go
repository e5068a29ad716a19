// Package queue is pushbox's protocol on NATS. Four JetStream streams hold all
// that must last:
//
//	WORK      chunks, until a worker acknowledges them; one consumer per job
//	RESULTS   the first results written for each chunk
//	ANSWERS   new answers, until the keeper has committed them
//	STATE     job records, and which cache is the pool's
//
// Plain NATS messages carry look-ups, status, and events that only save polling.
//
// Unless it says otherwise, a method that takes a context outlasts any outage
// of the server: it retries, and logs why, until the context ends. So every
// write is safe to repeat.
package queue

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/time/rate"
)

// A Queue is a connection to a pool's streams. It is safe for concurrent use.
type Queue struct {
	name     string
	local    Dialer // nil for an outside server
	replicas int
	log      *slog.Logger
	conn     *nats.Conn
	js       jetstream.JetStream
	link     atomic.Pointer[link]
	ready    atomic.Bool // the streams below are set
	waiting  rate.Sometimes

	work, results, answers, state jetstream.Stream
	foundEmpty                    bool // they held no job at first, so a short run need not sweep
}

// A link is the time between two changes of the connection's state. A reply
// never arrives over a later link than its request left on.
type link struct {
	context.Context
	end   context.CancelFunc
	since time.Time
}

func (q *Queue) relink() {
	ctx, end := context.WithCancel(context.Background())
	if old := q.link.Swap(&link{ctx, end, time.Now()}); old != nil {
		old.end()
	}
}

// Name names the pool for messages. It holds no credential.
func (q *Queue) Name() string { return q.name }

// Connected reports whether the server is in reach now.
func (q *Queue) Connected() bool { return q.conn.IsConnected() }

// Close sends what is buffered, such as acknowledgements, and disconnects.
func (q *Queue) Close() {
	if q.conn.IsConnected() {
		_ = q.conn.FlushTimeout(time.Second) // what does not arrive is delivered again
	}
	q.conn.Close()
}

// Grace returns a context for finishing up after ctx has ended: it ends only
// period later.
func Grace(ctx context.Context, period time.Duration) (context.Context, context.CancelFunc) {
	extended, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(period, cancel) })
	return extended, func() { stop(); cancel() }
}
