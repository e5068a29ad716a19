package solver

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

// eachOneBox yields every one-box puzzle of a size, covered goals included.
func eachOneBox(width, height int, yield func(puzzle.Puzzle)) {
	size := width * height
	cells := make([]puzzle.Cell, size)
	for floor := range 1 << size {
		for places := range size * size * size {
			player, box, goal := places%size, places/size%size, places/size/size
			if player == box || (1<<player|1<<box|1<<goal)&^floor != 0 {
				continue
			}
			for i := range cells {
				cells[i] = puzzle.Cell(floor >> i & 1)
			}
			cells[box] |= puzzle.Box
			cells[goal] |= puzzle.Goal
			yield(puzzle.Puzzle{Width: width, Height: height, Cells: cells, Player: player})
		}
	}
}

func TestEveryOneBoxGridOfUpToNineCells(t *testing.T) {
	t.Parallel()
	s := newSolver()
	for width := 1; width <= 9; width++ {
		for height := 1; width*height <= 9; height++ {
			eachOneBox(width, height, func(p puzzle.Puzzle) { agree(t, s, p) })
		}
	}
}

func TestRandomOneBox(t *testing.T) {
	t.Parallel()
	for _, size := range []struct{ width, height, count int }{
		{5, 5, 4000}, {7, 7, 3000}, {8, 8, 2000}, {8, 3, 1000}, {3, 8, 1000},
		{9, 8, 1000}, {8, 9, 1000}, {9, 3, 1000}, {3, 9, 1000},
		{40, 1, 200}, {1, 40, 200}, {14, 14, 200}, {30, 24, 10},
	} {
		t.Run(fmt.Sprint(size.width, "x", size.height), func(t *testing.T) {
			s, r := newSolver(), seeded()
			for range size.count {
				agree(t, s, oracle.Random(r, size.width, size.height, 1, 0.35*r.Float64()))
			}
		})
	}
}

// The two searches decide by unrelated means which sides the player can reach,
// and are quick enough to compare on far more grids than the oracle.
func TestTinyAndGridSearchesAgree(t *testing.T) {
	t.Parallel()
	s, r := newSolver(), seeded()
	for range 50_000 {
		p := oracle.Random(r, 8, 8, 1, 0.1+0.25*r.Float64())
		expect(t, s, framed(p, 9, 9, r), puzzle.Pushes, solve(t, s, p, puzzle.Pushes))
	}
}

func TestOneBoxTraps(t *testing.T) {
	for name, test := range map[string]struct {
		rows   string
		pushes int
	}{
		"the player's side matters":     {"   /  #/ $./#@#", 3},
		"no walking through the box":    {"##  / $@./##  ", -1},
		"a long walk is free":           {"    /  # / $ ./#@# /# # /# # /#   ", 2},
		"the player must reach the box": {"#@# $.#", -1},
		"the box can circle for ever":   {".#@  /# $  /     /     ", -1},
		"pushes are not moves":          {"######/##  ##/## $@#/#    #/#   .#/######", 3},
	} {
		t.Run(name, func(t *testing.T) {
			s, p := newSolver(), oracle.Parse(test.rows)
			want := oracle.Optimum{Solvable: test.pushes >= 0, Pushes: max(test.pushes, 0)}
			expect(t, s, p, puzzle.Pushes, want)
			expect(t, s, framed(p, 12, 12, seeded()), puzzle.Pushes, want)
			agree(t, s, p)
		})
	}
}

func TestMetricsDiffer(t *testing.T) {
	s, p := newSolver(), oracle.Parse("##  #/## $@/#    /#   .")
	expect(t, s, p, puzzle.PushesMoves, oracle.Optimum{Solvable: true, Pushes: 3, Moves: 11})
	expect(t, s, p, puzzle.Moves, oracle.Optimum{Solvable: true, Moves: 9})
}

// open returns a square without walls, to be crossed from corner to corner.
func open(side int) puzzle.Puzzle {
	cells := slices.Repeat([]puzzle.Cell{puzzle.Floor}, side*side)
	cells[side+1] |= puzzle.Box
	cells[len(cells)-1] |= puzzle.Goal
	return puzzle.Puzzle{Width: side, Height: side, Cells: cells}
}

// sealed is open with the goal out of reach, so that all of it is searched.
func sealed(side int) puzzle.Puzzle {
	p := open(side)
	p.Cells[len(p.Cells)-2], p.Cells[len(p.Cells)-1-side] = puzzle.Wall, puzzle.Wall
	return p
}

// loop returns a corridor whose ends are joined by another. The player could go
// round to the box's far side after every push.
func loop(length int) puzzle.Puzzle {
	gap := strings.Repeat(" ", length-4)
	return oracle.Parse("@$" + gap + ". /" + " #" + strings.Repeat("#", length-3) + " /    " + gap)
}

func TestLargeGrids(t *testing.T) {
	t.Parallel()
	const side, length = 1500, 200_000
	for name, test := range map[string]struct {
		puzzle puzzle.Puzzle
		want   oracle.Optimum
	}{
		"open":     {open(side), oracle.Optimum{Solvable: true, Pushes: 2 * (side - 2), Moves: 2*(side-2) + 3}},
		"sealed":   {sealed(side / 3), oracle.Optimum{}},
		"corridor": {oracle.Parse("@$" + strings.Repeat(" ", length) + "."), oracle.Optimum{Solvable: true, Pushes: length + 1, Moves: length + 1}},
		"loop":     {loop(length), oracle.Optimum{Solvable: true, Pushes: length - 3, Moves: length - 3}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, m := range metrics {
				expect(t, newSolver(), test.puzzle, m, test.want)
			}
		})
	}
}
