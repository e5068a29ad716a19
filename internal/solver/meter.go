package solver

import (
	"context"
	"fmt"
	"time"
	"unsafe"
)

const (
	// allowance is how many bytes of tables a Solver may have outside the
	// Budget. It keeps that much between puzzles, so easy ones allocate nothing.
	allowance = 4 << 20

	// pollEvery is the work between looks at the limits. A unit of work is a
	// few nanoseconds.
	pollEvery = 1 << 15

	// maxGap is the most that the time between two polls counts for. A longer
	// gap means that the process was suspended, which is not the puzzle's doing.
	maxGap = 250 * time.Millisecond
)

// A meter holds one Solver's searches to their limits. Once a limit is reached
// err stays set, so a search need only notice it in its main loop.
type meter struct {
	budget    *Budget
	share     share
	allocated int64 // bytes of tables since the last release, outgrown ones included

	ctx    context.Context
	limit  time.Duration
	spent  time.Duration
	polled time.Time // zero until the first poll
	credit int       // work left before the next poll
	err    error
}

func (m *meter) start(ctx context.Context, limit time.Duration) {
	m.ctx, m.limit, m.spent, m.polled, m.credit, m.err = ctx, limit, 0, time.Time{}, pollEvery, nil
}

// spend counts work, and reports whether the search may go on.
func (m *meter) spend(work int) bool {
	m.credit -= work
	return m.credit > 0 || m.poll()
}

func (m *meter) poll() bool {
	m.credit = pollEvery
	m.advance(time.Now())
	switch {
	case m.err != nil:
		m.stop(m.err)
	case m.ctx.Err() != nil:
		m.stop(m.ctx.Err())
	case m.share.evicted.Load():
		m.stop(m.budget.exhausted)
	case m.spent > m.limit:
		m.stop(fmt.Errorf("the search reached the time limit of %v; raise --time-limit", m.limit))
	}
	return m.err == nil
}

func (m *meter) advance(now time.Time) {
	if !m.polled.IsZero() {
		m.spent += min(now.Sub(m.polled), maxGap)
	}
	m.polled = now
}

// stop ends the search: every later spend fails.
func (m *meter) stop(err error) { m.err, m.credit = err, 0 }

// reserve accounts for bytes that are about to be allocated, and reports whether
// the search may go on.
func (m *meter) reserve(bytes int64) bool {
	m.allocated += bytes
	if m.err == nil && m.overAllowance() {
		if err := m.budget.reserve(m.ctx, &m.share, min(bytes, m.allocated-allowance)); err != nil {
			m.stop(err)
		}
	}
	return m.err == nil
}

func (m *meter) overAllowance() bool { return m.allocated > allowance }

// release returns to the Budget the memory of tables that have been dropped.
func (m *meter) release() {
	m.allocated = 0
	m.budget.release(&m.share)
}

// resize makes *s n zero values long, unless there is no memory for that.
func resize[T any](m *meter, s *[]T, n int) bool {
	if n <= cap(*s) {
		*s = (*s)[:n]
		clear(*s)
		return true
	}
	if !m.reserve(sizeOf[T](n)) {
		return false
	}
	*s = make([]T, n)
	return true
}

// extend appends a value to *s, unless there is no memory for that.
func extend[T any](m *meter, s *[]T, value T) bool {
	if len(*s) == cap(*s) && !double(m, s) {
		return false
	}
	*s = append(*s, value)
	return true
}

// double doubles the capacity of *s, unless there is no memory for that.
func double[T any](m *meter, s *[]T) bool {
	n := max(2*cap(*s), 64)
	if !m.reserve(sizeOf[T](n)) {
		return false
	}
	*s = append(make([]T, 0, n), *s...)
	return true
}

func sizeOf[T any](n int) int64 {
	var value T
	return int64(n) * int64(unsafe.Sizeof(value))
}
