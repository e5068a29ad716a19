package solver

import (
	"math/rand/v2"
	"testing"
	"time"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

var metrics = []puzzle.Metric{puzzle.Pushes, puzzle.Moves, puzzle.PushesMoves}

const ample = time.Hour

func newSolver() *Solver { return New(NewBudget(4 << 30)) }

// solve returns the counts of the solver's solution, as the oracle replays it.
func solve(t *testing.T, s *Solver, p puzzle.Puzzle, m puzzle.Metric) oracle.Optimum {
	t.Helper()
	answer, err := s.Solve(t.Context(), p, m, ample)
	if err != nil {
		t.Fatalf("by %v: %v\n%v", m, err, p)
	}
	if !answer.Solvable {
		return oracle.Optimum{}
	}
	lurd, err := new(puzzle.Walker).AppendSolution(t.Context(), nil, p, answer.Pushes)
	if err != nil {
		t.Fatalf("by %v: walking %v: %v\n%v", m, answer.Pushes, err, p)
	}
	got, err := oracle.Replay(p, string(lurd))
	if err != nil {
		t.Fatalf("by %v: replaying %s: %v\n%v", m, lurd, err, p)
	}
	if want := minimised(got, m).Moves; answer.Moves != want || len(answer.Pushes) != got.Pushes {
		t.Fatalf("by %v: answer has %d pushes and %d moves, but replays as %+v\n%v", m, len(answer.Pushes), answer.Moves, got, p)
	}
	return got
}

// minimised keeps the counts that m minimises.
func minimised(o oracle.Optimum, m puzzle.Metric) oracle.Optimum {
	if !m.CountsMoves() {
		o.Moves = 0
	}
	if !m.CountsPushes() {
		o.Pushes = 0
	}
	return o
}

func expect(t *testing.T, s *Solver, p puzzle.Puzzle, m puzzle.Metric, want oracle.Optimum) {
	t.Helper()
	if got := solve(t, s, p, m); minimised(got, m) != minimised(want, m) {
		t.Fatalf("by %v: got %+v, want %+v\n%v", m, got, want, p)
	}
}

// agree checks p against the oracle under every metric, and reports whether it
// is solvable.
func agree(t *testing.T, s *Solver, p puzzle.Puzzle) bool {
	t.Helper()
	want := oracle.Solve(p, puzzle.PushesMoves)
	expect(t, s, p, puzzle.Pushes, want)
	expect(t, s, p, puzzle.PushesMoves, want)
	if want.Solvable {
		want = oracle.Solve(p, puzzle.Moves)
	}
	expect(t, s, p, puzzle.Moves, want)
	return want.Solvable
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// framed returns p at a random place in a larger grid of wall.
func framed(p puzzle.Puzzle, width, height int, r *rand.Rand) puzzle.Puzzle {
	corner := r.IntN(height-p.Height+1)*width + r.IntN(width-p.Width+1)
	cells := make([]puzzle.Cell, width*height)
	for y := range p.Height {
		copy(cells[corner+y*width:], p.Cells[y*p.Width:][:p.Width])
	}
	return puzzle.Puzzle{Width: width, Height: height, Cells: cells, Player: corner + p.Player/p.Width*width + p.Player%p.Width}
}
