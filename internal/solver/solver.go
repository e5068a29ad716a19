// Package solver finds optimal solutions, or proves that there are none. It
// does no I/O.
//
// Three searches share the work: tinySearch for one box on a board of up to
// 8×8 by pushes, gridSearch for every other one-box puzzle, and layoutSearch for
// several boxes. docs/solver.md explains them, and why each stays optimal.
package solver

import (
	"context"
	"fmt"
	"math/bits"
	"time"

	"pushbox/internal/puzzle"
)

// A Solver solves one puzzle at a time, and reuses its tables for the next.
type Solver struct {
	meter meter
	tiny  tinySearch

	// These are made on first use, and dropped after a hard puzzle.
	grid    *gridSearch
	layouts [len(newLayoutSearches)]search // by the size of their sets
}

// New returns a Solver whose searches draw on budget.
func New(budget *Budget) *Solver {
	return &Solver{meter: meter{budget: budget}}
}

// Solve returns the optimum of the valid puzzle p under m, which lasts until
// the next call. The answer depends on nothing but p and m.
//
// If ctx ends, the error is ctx.Err(). Any other error says, in words for the
// user, which limit was reached. A search of some microseconds is over before
// it looks at ctx or the clock.
func (s *Solver) Solve(ctx context.Context, p puzzle.Puzzle, m puzzle.Metric, limit time.Duration) (puzzle.Answer, error) {
	if m == puzzle.Pushes && p.Width <= 8 && p.Height <= 8 {
		if floor, boxes, goals := p.Bitboards(); boxes&(boxes-1) == 0 {
			return s.tiny.solve(p, floor, boxes, goals), nil
		}
	}

	s.meter.start(ctx, limit)
	defer s.shrink() // after a panic too, or other searches would wait for its memory for ever
	answer := s.search(p, m)
	if err := s.meter.err; err != nil {
		return puzzle.Answer{}, err
	}
	return answer, nil
}

// shrink drops the tables that a hard puzzle has grown, and returns their memory.
func (s *Solver) shrink() {
	if s.meter.overAllowance() {
		s.grid = nil
		clear(s.layouts[:])
		s.meter.release()
	}
}

// A search solves some kind of puzzle. Its answer is void if its meter stopped it.
type search interface {
	solve(puzzle.Puzzle, puzzle.Metric) puzzle.Answer
}

// maxLayoutCells is the largest board, as width × height, for several boxes.
const maxLayoutCells = 4096

var errBoardTooLarge = fmt.Errorf("a puzzle with several boxes may have at most %d cells, as width × height", maxLayoutCells)

// search runs the search that suits p.
func (s *Solver) search(p puzzle.Puzzle, m puzzle.Metric) puzzle.Answer {
	switch boxes := p.Tally().Boxes; {
	case boxes == 0:
		return puzzle.Answer{Solvable: true}
	case boxes == 1:
		if s.grid == nil {
			s.grid = &gridSearch{grid: grid{meter: &s.meter}}
		}
		return s.grid.solve(p, m)
	case len(p.Cells) > maxLayoutCells:
		s.meter.stop(errBoardTooLarge)
		return puzzle.Answer{}
	}
	size := min(bits.Len(uint(len(p.Cells)-1)/64), len(s.layouts)-1)
	if s.layouts[size] == nil {
		s.layouts[size] = newLayoutSearches[size](&s.meter)
	}
	return s.layouts[size].solve(p, m)
}

// newLayoutSearches serve boards of up to 64 cells, 128, 256 and so on, but the
// last serves all the rest.
var newLayoutSearches = [...]func(*meter) search{
	newLayoutSearch[[1]uint64], newLayoutSearch[[2]uint64], newLayoutSearch[[4]uint64],
	newLayoutSearch[[8]uint64], newLayoutSearch[[16]uint64], newLayoutSearch[[64]uint64],
}
