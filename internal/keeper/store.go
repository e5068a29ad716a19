package keeper

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"pushbox/internal/cache"
	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
)

// A commit rewrites a whole page for each answer, up to the whole file, so it
// waits for one of these bounds. ANSWERS has made the answers durable.
const (
	maxCommit      = 1 << 20 // answers
	maxCommitBytes = 48 << 20
	maxCommitDelay = 30 * time.Second

	pageBytes   = 512 << 10
	trimTimeout = 3 * time.Second
)

// A store is the cache file and the answers on their way into it:
//
//	ANSWERS ──read──▶ fresh ──rotate──▶ committing ──▶ file, then ANSWERS is trimmed
type store struct {
	cache   *cache.Cache
	backlog *queue.Backlog
	limit   int         // answers in a table
	deposed atomic.Bool // ANSWERS belongs to another keeper now

	reading *semaphore.Weighted // guards backlog and the two fields below
	readAt  time.Time           // when the last whole read began
	last    *commit

	mu                sync.RWMutex
	fresh, committing *table
}

// A commit writes one table to the file, in the background.
type commit struct {
	table     *table
	end       queue.Position
	done      chan struct{}
	err       error
	untrimmed bool // its answers are in the file, but may still be in ANSWERS
}

func newStore(c *cache.Cache, backlog *queue.Backlog) *store {
	s := &store{cache: c, backlog: backlog, limit: maxCommit, reading: semaphore.NewWeighted(1), fresh: new(table), committing: new(table)}
	s.last = &commit{done: make(chan struct{})}
	close(s.last.done)
	return s
}

// Lookup implements queue.Keeper. It reads ANSWERS to its end first, so that a
// finished job's answers are always found.
func (s *store) Lookup(ctx context.Context, keys []puzzle.Key, answers []puzzle.PackedAnswer) error {
	asked := time.Now()
	err := s.whileReading(ctx, func() error {
		if s.readAt.After(asked) { // look-ups that wait together share one read
			return nil
		}
		return s.read(ctx)
	})
	if err != nil {
		return err
	}
	// Answers move from the tables to the file, so this order cannot miss one.
	s.mu.RLock()
	s.committing.fill(keys, answers)
	s.fresh.fill(keys, answers)
	s.mu.RUnlock()
	return s.cache.Get(keys, answers)
}

// Flush implements queue.Keeper.
func (s *store) Flush(ctx context.Context) error {
	var last *commit
	err := s.whileReading(ctx, func() error {
		err := s.read(ctx)
		if err == nil {
			err = s.rotate(ctx)
		}
		last = s.last
		return err
	})
	if err != nil {
		return err
	}
	return last.wait(ctx)
}

// Scan implements queue.Keeper.
func (s *store) Scan(position []byte) (queue.Page, error) {
	answers, next, err := s.cache.Scan(position, pageBytes)
	stats := s.cache.Stats()
	return queue.Page{Cache: string(stats.ID), Total: stats.Answers, Next: next, Answers: answers}, err
}

// tick keeps answers moving while nobody asks for any.
func (s *store) tick(ctx context.Context) error {
	return s.whileReading(ctx, func() error {
		if err := s.read(ctx); err != nil {
			return err
		}
		if s.last.finished() && s.last.untrimmed {
			s.trim(s.last)
		}
		if s.last.failed() || s.fresh.count > 0 && time.Since(s.fresh.since) > maxCommitDelay {
			return s.rotate(ctx)
		}
		return nil
	})
}

// close commits what has been read, and closes the file. It must be the only
// call in progress.
func (s *store) close() error {
	ctx := context.Background()
	if s.rotate(ctx) != nil && s.last.wait(ctx) == nil { // a failed commit has now succeeded
		_ = s.rotate(ctx) // so this cannot fail
	}
	return errors.Join(s.last.wait(ctx), s.cache.Close())
}

func (s *store) status() *queue.CacheStatus {
	s.mu.RLock()
	pending := s.fresh.count + s.committing.count
	s.mu.RUnlock()
	stats := s.cache.Stats()
	return &queue.CacheStatus{Answers: stats.Answers + int64(pending), Bytes: stats.Bytes, Lookups: stats.Lookups, Hits: stats.Hits}
}

func (s *store) whileReading(ctx context.Context, do func() error) error {
	if err := s.reading.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.reading.Release(1)
	return do()
}

func (s *store) read(ctx context.Context) error {
	began := time.Now()
	err := s.backlog.Read(ctx, func(list puzzle.AnswerList) error {
		if s.fresh.count+len(list)/puzzle.KeySize > s.limit || len(s.fresh.entries) >= maxCommitBytes {
			// If the last commit is still running, this waits, and so slows workers down.
			if err := s.rotate(ctx); err != nil {
				return err
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.fresh.add(list)
		return nil
	})
	if err == nil {
		s.readAt = began
	}
	return err
}

// rotate waits for the last commit, and starts one of the fresh answers. If the
// last one failed, it starts that again instead.
func (s *store) rotate(ctx context.Context) error {
	if err := s.last.wait(ctx); err != nil {
		if s.last.failed() {
			s.start(s.last.table, s.last.end)
		}
		return err
	}
	if s.fresh.count > 0 {
		s.mu.Lock()
		full := s.fresh
		s.committing, s.fresh = full, new(table)
		s.mu.Unlock()
		s.start(full, s.backlog.Position())
	}
	return nil
}

func (s *store) start(answers *table, end queue.Position) {
	c := &commit{table: answers, end: end, done: make(chan struct{})}
	s.last = c
	go func() {
		defer close(c.done)
		for run := range answers.sorted {
			if c.err = s.cache.Put(run); c.err != nil {
				return
			}
		}
		c.table = nil
		s.mu.Lock()
		s.committing = new(table)
		s.mu.Unlock()
		s.trim(c)
	}()
}

func (s *store) trim(c *commit) {
	ctx, cancel := context.WithTimeout(context.Background(), trimTimeout)
	defer cancel()
	c.untrimmed = !s.deposed.Load() && s.backlog.Trim(ctx, c.end) != nil
}

func (c *commit) wait(ctx context.Context) error {
	select {
	case <-c.done:
		if c.err != nil {
			return fmt.Errorf("cannot write the cache file; its new answers wait in the queue: %w", c.err)
		}
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (c *commit) finished() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func (c *commit) failed() bool { return c.finished() && c.err != nil }
