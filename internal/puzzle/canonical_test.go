package puzzle_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
	"pushbox/internal/solver"
)

var metrics = []puzzle.Metric{puzzle.Pushes, puzzle.Moves, puzzle.PushesMoves}

// eachRandom runs check on seeded puzzles on both sides of the bitboard's size.
func eachRandom(t *testing.T, count, maxSide, maxBoxes int, check func(*rand.Rand, puzzle.Puzzle, puzzle.Metric)) {
	t.Helper()
	r := rand.New(rand.NewPCG(1, uint64(count)))
	for i := 0; i < count && !t.Failed(); i++ {
		width, height := 1+r.IntN(maxSide), 1+r.IntN(maxSide)
		if boxes := 1 + r.IntN(maxBoxes); width*height >= 2*boxes+1 {
			check(r, oracle.Random(r, width, height, boxes, r.Float64()*0.5), metrics[i%len(metrics)])
		}
	}
}

func formOf(p puzzle.Puzzle, metric puzzle.Metric) puzzle.Form {
	return new(puzzle.Canonicalizer).Form(p, metric)
}

// remap returns a grid of the given size that has p's cell (x, y) at to(x, y).
func remap(p puzzle.Puzzle, width, height int, to func(x, y int) (int, int)) puzzle.Puzzle {
	moved := puzzle.Puzzle{Width: width, Height: height, Cells: make([]puzzle.Cell, width*height)}
	for i, cell := range p.Cells {
		x, y := to(i%p.Width, i/p.Width)
		if moved.Cells[y*width+x] = cell; i == p.Player {
			moved.Player = y*width + x
		}
	}
	return moved
}

func orientations(p puzzle.Puzzle) (all []puzzle.Puzzle) {
	for range 4 {
		all = append(all, p, remap(p, p.Width, p.Height, func(x, y int) (int, int) { return p.Width - 1 - x, y }))
		p = remap(p, p.Height, p.Width, func(x, y int) (int, int) { return p.Height - 1 - y, x })
	}
	return all
}

func pad(p puzzle.Puzzle, left, top, right, bottom int) puzzle.Puzzle {
	return remap(p, left+p.Width+right, top+p.Height+bottom, func(x, y int) (int, int) { return left + x, top + y })
}

func wantKey(t *testing.T, p, same puzzle.Puzzle, metric puzzle.Metric) {
	t.Helper()
	if formOf(p, metric).Key != formOf(same, metric).Key {
		t.Errorf("under %v, keys differ for\n%v\nand\n%v", metric, p, same)
	}
}

func TestOrientationKeepsKey(t *testing.T) {
	eachRandom(t, 3000, 14, 3, func(_ *rand.Rand, p puzzle.Puzzle, metric puzzle.Metric) {
		for _, turned := range orientations(p) {
			wantKey(t, p, turned, metric)
		}
	})
}

func TestPaddingAndDeadFloorKeepKey(t *testing.T) {
	eachRandom(t, 3000, 12, 3, func(r *rand.Rand, p puzzle.Puzzle, metric puzzle.Metric) {
		wantKey(t, p, pad(p, r.IntN(4), r.IntN(4), r.IntN(4), r.IntN(4)), metric)

		// A row of wall parts the puzzle from a row of floor, with a box on a goal in it.
		walled := pad(p, r.IntN(3), 2, r.IntN(12), 0)
		for x := range walled.Width {
			walled.Cells[x] = puzzle.Floor
		}
		walled.Cells[0] |= puzzle.Box | puzzle.Goal
		wantKey(t, p, walled, metric)
	})
}

func TestWalkingKeepsKeyOnlyUnderPushes(t *testing.T) {
	eachRandom(t, 3000, 12, 3, func(r *rand.Rand, p puzzle.Puzzle, _ puzzle.Metric) {
		walked := p
		for range 20 {
			d := r.IntN(4)
			x, y := walked.Player%p.Width+[]int{-1, 0, 1, 0}[d], walked.Player/p.Width+[]int{0, -1, 0, 1}[d]
			if x >= 0 && x < p.Width && y >= 0 && y < p.Height && p.Cells[y*p.Width+x]&^puzzle.Goal == puzzle.Floor {
				walked.Player = y*p.Width + x
			}
		}
		wantKey(t, p, walked, puzzle.Pushes)
	})
	near, far := oracle.Parse("-@$."), oracle.Parse("@-$.")
	if formOf(near, puzzle.Moves).Key == formOf(far, puzzle.Moves).Key {
		t.Error("under moves, the player's place must change the key")
	}
}

func TestEqualKeysMeanEqualAnswers(t *testing.T) {
	type question struct {
		metric  puzzle.Metric
		optimum oracle.Optimum
	}
	seen, repeats := map[puzzle.Key]question{}, 0
	eachRandom(t, 30000, 4, 2, func(_ *rand.Rand, p puzzle.Puzzle, metric puzzle.Metric) {
		asked := question{metric, oracle.Solve(p, metric)}
		if metric == puzzle.Pushes {
			asked.optimum.Moves = 0
		}
		key := formOf(p, metric).Key
		if before, ok := seen[key]; ok {
			if repeats++; before != asked {
				t.Errorf("%+v shares a key with %+v:\n%v", asked, before, p)
			}
		}
		seen[key] = asked
	})
	if repeats < 1000 {
		t.Errorf("only %d keys repeated, which proves little", repeats)
	}
}

func TestOneAnswerReplaysInEveryOrientation(t *testing.T) {
	s, solved := solver.New(solver.NewBudget(1<<30)), 0
	eachRandom(t, 900, 11, 1, func(r *rand.Rand, p puzzle.Puzzle, metric puzzle.Metric) {
		answer, err := s.Solve(t.Context(), formOf(p, metric).Puzzle, metric, 1<<62)
		want := oracle.Solve(p, metric)
		if err != nil || answer.Solvable != want.Solvable {
			t.Fatalf("solvable = %v, %v for\n%v", answer.Solvable, err, p)
		} else if !want.Solvable {
			return
		}
		solved++
		cached := puzzle.PackedAnswer(answer.AppendPacked(nil, metric))
		for _, turned := range orientations(pad(p, r.IntN(3), r.IntN(3), 0, 0)) {
			pushes, err := cached.AppendPushes(nil)
			if err != nil {
				t.Fatal(err)
			}
			formOf(turned, metric).Frame.Restore(pushes)
			moves, err := new(puzzle.Walker).AppendSolution(t.Context(), nil, turned, pushes)
			if err != nil {
				t.Fatalf("%v on\n%v", err, turned)
			}
			got, err := oracle.Replay(turned, string(moves))
			if err != nil || metric.CountsPushes() && got.Pushes != want.Pushes || metric.CountsMoves() && got.Moves != want.Moves {
				t.Errorf("%s gives %+v, %v; want %+v under %v on\n%v", moves, got, err, want, metric, turned)
			}
		}
	})
	if solved < 100 {
		t.Errorf("only %d puzzles were solvable", solved)
	}
}

func TestLooseBoxOrEmptyGoalStays(t *testing.T) {
	for rows, want := range map[string]int{"@$.#$.": 5, "@$.#*-": 3, "@$$.#-.": 5, "@$.-------#$.": 12} {
		if got := formOf(oracle.Parse(rows), puzzle.Pushes).Puzzle.Tally().Floor; got != want {
			t.Errorf("%s keeps %d cells, want %d", rows, got, want)
		}
	}
}

// Stored caches are found by these keys, so they may never change.
func TestKeysAreStable(t *testing.T) {
	small, large := oracle.Parse("---/--#/-$./#@#"), oracle.Parse("@-------#-/-$---$----/--#--*--../----------")
	got := []string{formOf(small, puzzle.Pushes).Key.String(), formOf(small, puzzle.Moves).Key.String(), formOf(large, puzzle.PushesMoves).Key.String()}
	if want := []string{"dd7e15011fec68fa655406ee4c80fb32", "79b610ce3aae15835e51004326869dd3", "b767296f986eb7bc8265c4355826b94c"}; !slices.Equal(got, want) {
		t.Errorf("keys = %q, want %q", got, want)
	}
}

func BenchmarkForm(b *testing.B) {
	for name, side := range map[string]int{"7x7": 7, "20x20": 20, "1500x1500": 1500} {
		b.Run(name, func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 2))
			puzzles := make([]puzzle.Puzzle, 1+200_000/(side*side))
			for i := range puzzles {
				puzzles[i] = oracle.Random(r, side, side, 1, 0.2)
			}
			var c puzzle.Canonicalizer
			for i := 0; b.Loop(); i++ {
				c.Reset()
				c.Form(puzzles[i%len(puzzles)], puzzle.Pushes)
			}
		})
	}
}
