package solver

import (
	"fmt"
	"testing"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

// measure times one puzzle, taking each in turn.
func measure(b *testing.B, m puzzle.Metric, puzzles ...puzzle.Puzzle) {
	b.Helper()
	b.ReportAllocs()
	s, ctx := newSolver(), b.Context()
	for i := 0; b.Loop(); i++ {
		if _, err := s.Solve(ctx, puzzles[i%len(puzzles)], m, ample); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkOneBox(b *testing.B) {
	for _, side := range []int{7, 10, 20, 100, 1500} {
		for _, m := range metrics {
			b.Run(fmt.Sprintf("%dx%[1]d/%v", side, m), func(b *testing.B) {
				puzzles, r := make([]puzzle.Puzzle, 4+(1<<21)/(side*side)), seeded()
				for i := range puzzles {
					puzzles[i] = oracle.Random(r, side, side, 1, 0.2)
				}
				measure(b, m, puzzles...)
			})
		}
	}
}

func BenchmarkLargeGrid(b *testing.B) {
	const side = 1500
	// Random walls, with the corners of a sealed square: all of it is searched.
	walled, r := sealed(side), seeded()
	for i := 8 * side; i < len(walled.Cells)-1; i++ {
		if r.Float64() < 0.2 {
			walled.Cells[i] = puzzle.Wall
		}
	}
	b.Run("open", func(b *testing.B) { measure(b, puzzle.Pushes, open(side)) })
	b.Run("sealed", func(b *testing.B) { measure(b, puzzle.Pushes, sealed(side)) })
	b.Run("walled", func(b *testing.B) { measure(b, puzzle.Pushes, walled) })
	b.Run("loop", func(b *testing.B) { measure(b, puzzle.Pushes, loop(puzzle.MaxCells/3)) })
}

func BenchmarkBoxoban(b *testing.B) {
	for _, name := range []string{"unfiltered-train-10k.txt.gz", "medium-train-10k.txt.gz", "hard-000.txt"} {
		for _, m := range metrics {
			b.Run(fmt.Sprintf("%s/%v", name, m), func(b *testing.B) { measure(b, m, corpusPuzzles(b, "boxoban/"+name, m)...) })
		}
	}
}
