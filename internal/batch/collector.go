package batch

import (
	"context"
	"fmt"
	"time"

	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
	"pushbox/internal/wire"
)

const (
	// Events end a wait at once. The polling between these bounds is for those
	// that are lost, or that outrun a replica.
	minPoll = 10 * time.Millisecond
	maxPoll = 500 * time.Millisecond
	// stallTime is how long a wait lasts before its cause is looked for.
	stallTime = 2 * time.Second
)

// A collector passes the results of a job's chunks to a sink.
type collector struct {
	Client
	id      queue.JobID
	sink    puzzle.Sink
	total   func() queue.Job            // the job as far as it is known
	stalled func(context.Context) error // finds out why a chunk is late, or mends it

	patience time.Duration // before stalled is called

	done     chan struct{} // signalled when some chunk is
	close    func()
	index    int  // of the last result passed on
	noWorker bool // which the user has been told
}

func (c Client) newCollector(id queue.JobID, sink puzzle.Sink) (collect *collector, err error) {
	collect = &collector{Client: c, id: id, sink: sink, patience: stallTime, done: make(chan struct{}, 1)}
	collect.close, err = c.Queue.Listen(id, queue.ChunkDone, func(queue.JobID) { signal(collect.done) })
	return collect, err
}

// collect waits for the results of the next chunk, and passes them on.
func (c *collector) collect(ctx context.Context, number int) (*queue.Results, error) {
	results, err := c.await(ctx, queue.ChunkID{Job: c.id, Number: number})
	if err != nil {
		return nil, err
	}
	err = wire.ReadResults(results.Data, func(result *puzzle.Result) error {
		if c.index++; result.Index != c.index {
			return fmt.Errorf("%w: result %d stands in the place of %d", wire.ErrMalformed, result.Index, c.index)
		}
		return c.sink.Write(result)
	})
	if err != nil {
		return nil, err
	}
	return results, c.flush()
}

func (c *collector) flush() error {
	job := c.total()
	c.tellTotal(job.Puzzles, job.State != queue.Open)
	return c.sink.Flush()
}

func (c *collector) await(ctx context.Context, chunk queue.ChunkID) (*queue.Results, error) {
	for poll, checked := minPoll, time.Now(); ; {
		relinked := c.Queue.Relinked()
		if results, err := c.Queue.Results(ctx, chunk); results != nil || err != nil {
			return results, err
		}
		if time.Since(checked) >= c.patience {
			if err := c.diagnose(ctx); err != nil {
				return nil, err
			}
			checked = time.Now()
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-c.done:
			poll = minPoll
		case <-relinked:
			poll = minPoll
		case <-time.After(poll):
			poll = min(2*poll, maxPoll)
			if err := c.flush(); err != nil { // the total may have grown
				return nil, err
			}
		}
	}
}

func (c *collector) diagnose(ctx context.Context) error {
	if err := c.stalled(ctx); err != nil {
		return err
	}
	found, err := c.Queue.HasWorker(ctx, c.id)
	if err == nil && !found && !c.noWorker {
		c.Log.Warn("waiting for a worker: " + c.Queue.Name() + " has none; start one with `worker`")
	}
	c.noWorker = !found
	return err
}
