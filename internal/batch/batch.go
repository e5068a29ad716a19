// Package batch is the client's side of a job: it packs puzzles into chunks,
// queues them, and passes on their results in input order. Its memory does not
// grow with the input.
package batch

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"pushbox/internal/queue"
	"pushbox/internal/wire"
)

// DefaultTimeLimit is the time limit of a puzzle, unless the user sets another.
const DefaultTimeLimit = 30 * time.Second

// ParseTimeLimit parses a time limit as a user wrote it.
func ParseTimeLimit(text string) (time.Duration, error) {
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("%q is not a duration above 0, such as 500ms or 10m", text)
	}
	return limit, nil
}

// cleanupTimeout bounds the wait for the server when a job is being deleted.
// A job that is left behind expires.
const cleanupTimeout = 2 * time.Second

// Options say how a job's puzzles are solved, and what their results carry.
type Options = wire.Options

// A Client runs jobs and queries on a pool. It is safe for concurrent use.
type Client struct {
	Queue *queue.Queue
	Log   *slog.Logger
	// OnTotal, if set, is told before the sink is flushed how many puzzles there
	// are so far, and whether that is all.
	OnTotal func(total int, final bool)
}

func (c Client) tellTotal(total int, final bool) {
	if c.OnTotal != nil {
		c.OnTotal(total, final)
	}
}

func (c Client) deleteJob(ctx context.Context, id queue.JobID) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	_ = c.Queue.DeleteJob(ctx, id) // see cleanupTimeout
}
