package solver

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

// scrambled returns a solvable puzzle: its boxes start on their goals, and a
// player who wanders at random pulls them off.
func scrambled(r *rand.Rand, width, height, boxes int, walls float64) puzzle.Puzzle {
	p := oracle.Random(r, width, height, boxes, walls)
	for i, cell := range p.Cells {
		p.Cells[i] = cell&^puzzle.Goal | cell&puzzle.Box<<1
	}
	at := func(x, y int) *puzzle.Cell {
		if x < 0 || x >= width || y < 0 || y >= height {
			return new(puzzle.Wall)
		}
		return &p.Cells[y*width+x]
	}
	for range 20 * len(p.Cells) {
		x, y, d := p.Player%width, p.Player/width, r.IntN(4)
		dx, dy := []int{-1, 0, 1, 0}[d], []int{0, -1, 0, 1}[d]
		if *at(x+dx, y+dy)&(puzzle.Floor|puzzle.Box) != puzzle.Floor {
			continue
		}
		if behind := at(x-dx, y-dy); *behind&puzzle.Box != 0 && r.IntN(3) > 0 {
			*behind &^= puzzle.Box
			*at(x, y) |= puzzle.Box
		}
		p.Player += dy*width + dx
	}
	return p
}

func TestRandomBoxes(t *testing.T) {
	t.Parallel()
	for _, size := range []struct{ width, height, boxes, count int }{
		{9, 1, 2, 300}, {1, 9, 3, 300}, {8, 2, 3, 300}, {4, 4, 2, 1500}, {4, 4, 6, 500},
		{5, 5, 3, 120}, {6, 4, 4, 40}, {5, 4, 5, 60}, {8, 8, 2, 8}, {13, 5, 2, 8}, {70, 2, 2, 4},
	} {
		t.Run(fmt.Sprint(size.boxes, " in ", size.width, "x", size.height), func(t *testing.T) {
			s, r := newSolver(), seeded()
			for range size.count {
				agree(t, s, oracle.Random(r, size.width, size.height, size.boxes, 0.25*r.Float64()))
				if p := scrambled(r, size.width, size.height, size.boxes, 0.1+0.25*r.Float64()); !agree(t, s, p) {
					t.Fatalf("a scrambled puzzle is unsolvable\n%v", p)
				}
			}
		})
	}
}

// Walls round a puzzle change the size of its sets and where their words part,
// but not its optimum.
func TestEverySetSize(t *testing.T) {
	t.Parallel()
	s, r := newSolver(), seeded()
	for i := range 30 {
		p := scrambled(r, 6, 6, 2+i%4, 0.25)
		if i%5 == 0 {
			p = oracle.Random(r, 6, 6, 2+i%2, 0.05)
		}
		for _, m := range metrics {
			want := solve(t, s, p, m)
			for _, size := range [][2]int{
				{8, 8}, {6, 11}, {16, 8}, {13, 10}, {16, 16}, {20, 13}, {64, 8}, {27, 19},
				{32, 32}, {41, 25}, {63, 9}, {65, 9}, {128, 7}, {600, 6}, {6, 600}, {64, 64},
			} {
				expect(t, s, framed(p, size[0], size[1], r), m, want)
			}
		}
	}
}

const symmetricSide = 5

// symmetric returns a random square that the given maps leave as it is, but for
// the player. It may have any number of boxes.
func symmetric(r *rand.Rand, maps ...func(x, y int) (int, int)) puzzle.Puzzle {
	const side = symmetricSide
	for {
		cells := slices.Repeat([]puzzle.Cell{puzzle.Floor}, side*side)
		var paint func(x, y int, flag puzzle.Cell)
		paint = func(x, y int, flag puzzle.Cell) {
			if cell := &cells[y*side+x]; *cell != puzzle.Wall && (flag == puzzle.Wall || *cell&flag == 0) {
				*cell = min(flag, 1) * (*cell | flag)
				for _, image := range maps {
					x, y := image(x, y)
					paint(x, y, flag)
				}
			}
		}
		paint(r.IntN(side), r.IntN(side), puzzle.Wall)
		paint(r.IntN(side), r.IntN(side), puzzle.Goal)
		paint(1+r.IntN(side-2), 1+r.IntN(side-2), puzzle.Box)
		cells[r.IntN(len(cells))] |= puzzle.Player
		if p, err := puzzle.New(side, side, cells); err == nil && p.Tally().Boxes <= 4 {
			return p
		}
	}
}

func TestSymmetricPuzzles(t *testing.T) {
	t.Parallel()
	const side = symmetricSide
	mirror := func(x, y int) (int, int) { return side - 1 - x, y }
	diagonal := func(x, y int) (int, int) { return y, x }
	half := func(x, y int) (int, int) { return side - 1 - x, side - 1 - y }
	quarter := func(x, y int) (int, int) { return y, side - 1 - x }
	s, r := newSolver(), seeded()
	for range 20 {
		agree(t, s, symmetric(r, mirror))
		agree(t, s, symmetric(r, diagonal))
		agree(t, s, symmetric(r, half))
		agree(t, s, symmetric(r, mirror, half))
		agree(t, s, symmetric(r, quarter))
		agree(t, s, symmetric(r, quarter, mirror))
	}
}

func TestCanonicalOddities(t *testing.T) {
	for rows, solvable := range map[string]bool{
		"@ #*":                   true, // its form has no box
		"@*          #*":         true,
		"@** ":                   true,
		"@$.#*":                  true,
		"@ .#$":                  false,
		"@$ #.":                  false,
		"@$.#$.":                 false,
		"@$.#$#.":                false,
		"@    / $$ ./ $$ ./ .. ": false,
	} {
		p := oracle.Parse(rows)
		for _, m := range metrics {
			form := new(puzzle.Canonicalizer).Form(p, m).Puzzle
			if got := solve(t, newSolver(), form, m); got.Solvable != solvable {
				t.Errorf("%q by %v: got %+v, want solvable %v", rows, m, got, solvable)
			}
		}
	}
}

func TestHundredsOfBoxes(t *testing.T) {
	const columns, rows = 16, 13
	p := oracle.Parse("@" + strings.Repeat(strings.Repeat(" ", 3*columns)+"/"+strings.Repeat(" $.", columns)+"/", rows))
	expect(t, newSolver(), p, puzzle.Pushes, oracle.Optimum{Solvable: true, Pushes: columns * rows})
}

func TestAnswersIgnoreEarlierPuzzles(t *testing.T) {
	used, r := newSolver(), seeded()
	for i := range 300 {
		p, m := scrambled(r, 4+r.IntN(6), 4+r.IntN(3), 1+i%5, 0.3), metrics[i%3]
		got, err := used.Solve(t.Context(), p, m, ample)
		want, freshErr := New(NewBudget(1<<28)).Solve(t.Context(), p, m, ample)
		if err != nil || freshErr != nil || !slices.Equal(got.Pushes, want.Pushes) {
			t.Fatalf("by %v: got %v, %v; a new solver gives %v, %v\n%v", m, got, err, want, freshErr, p)
		}
	}
}
