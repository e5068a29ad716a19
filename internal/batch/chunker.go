package batch

import (
	"cmp"
	"context"
	"sync"
	"time"

	"pushbox/internal/puzzle"
	"pushbox/internal/wire"
)

const (
	// A chunk is meant to take a worker an eighth as long as all before it, so
	// that a short job uses every thread and a long one has few chunks, within
	// these bounds. The upper one is how long another job may have to wait.
	minChunkTime = 16 * time.Millisecond
	maxChunkTime = 200 * time.Millisecond

	maxChunkBytes = 512 << 10
	// maxChunkAge is how long puzzles wait for more input to fill their chunk.
	maxChunkAge = 25 * time.Millisecond
)

// An estimator guesses how long a worker needs for a puzzle.
type estimator func(puzzle.Puzzle) time.Duration

// searchTime estimates a search from the number of box layouts, which bounds it.
// The factors are fitted so that Boxoban levels come out near their mean time;
// beyond them it grows steeply, so that a puzzle that may be hard goes alone.
func searchTime(metric puzzle.Metric) estimator {
	return func(p puzzle.Puzzle) time.Duration {
		tally, layouts := p.Tally(), 1.0
		if tally.Boxes == 1 && metric == puzzle.Pushes {
			return readTime(p)
		}
		const hard = 1e7
		for i := 0; i < min(tally.Boxes, tally.Floor-tally.Boxes) && layouts < hard; i++ {
			layouts *= float64(tally.Floor-i) / float64(i+1)
		}
		nanoseconds := layouts * (1 + layouts/250e3) * 0.75
		if metric.CountsMoves() {
			nanoseconds *= max(10, float64(tally.Floor)/4)
		}
		return readTime(p) + time.Duration(min(nanoseconds, float64(maxChunkTime)))
	}
}

// readTime estimates work that is linear in a puzzle's cells.
func readTime(p puzzle.Puzzle) time.Duration { return 20 * time.Duration(len(p.Cells)) }

// A chunk is an encoded run of puzzles.
type chunk struct {
	data    []byte
	puzzles int
}

// A chunker cuts a source into chunks.
type chunker struct {
	ctx      context.Context
	estimate estimator
	maxAge   time.Duration
	chunks   chan chunk // closed at the end of the source
	err      error      // why the source ended early; set before chunks is closed

	mu             sync.Mutex // the source's goroutine and the timer both cut
	writer         *wire.ChunkWriter
	timer          *time.Timer
	planned, spent time.Duration // for this chunk, and for all before it
}

// startChunker reads source on a goroutine of its own, which nobody waits for:
// a read of standard input cannot be interrupted. It stops after ctx has ended.
func startChunker(ctx context.Context, source puzzle.Source, options Options, estimate estimator) *chunker {
	c := newChunker(ctx, options, estimate, maxChunkAge)
	go c.read(source)
	return c
}

func newChunker(ctx context.Context, options Options, estimate estimator, maxAge time.Duration) *chunker {
	c := &chunker{ctx: ctx, estimate: estimate, maxAge: maxAge, chunks: make(chan chunk, 1), writer: wire.NewChunkWriter(options)}
	c.timer = time.AfterFunc(maxAge, c.flush)
	return c
}

func (c *chunker) read(source puzzle.Source) {
	c.err = source(c.add)
	c.timer.Stop()
	c.flush()
	close(c.chunks)
}

// next returns the next chunk. At the end, ok is false, and err is the source's.
func (c *chunker) next() (next chunk, ok bool, err error) {
	select {
	case next, ok = <-c.chunks:
		if !ok {
			err = cmp.Or(context.Cause(c.ctx), c.err)
		}
		return next, ok, err
	case <-c.ctx.Done():
		return next, false, context.Cause(c.ctx)
	}
}

func (c *chunker) add(entry *puzzle.Entry) error {
	var cost time.Duration
	if entry.Problem == "" {
		cost = c.estimate(entry.Puzzle)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	budget := min(max(c.spent/8, minChunkTime), maxChunkTime)
	if cost >= budget {
		c.cut()
	}
	if c.writer.Count() == 0 {
		c.timer.Reset(c.maxAge)
	}
	c.writer.Add(entry)
	c.planned += cost
	if c.planned >= budget || c.writer.Count() == wire.MaxPuzzles || c.writer.Size() >= maxChunkBytes {
		c.cut()
	}
	return c.ctx.Err()
}

func (c *chunker) flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cut()
}

func (c *chunker) cut() {
	count := c.writer.Count()
	if count == 0 {
		return
	}
	c.spent, c.planned = c.spent+c.planned, 0
	select {
	case c.chunks <- chunk{c.writer.Cut(), count}:
	case <-c.ctx.Done():
	}
}
