package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

// crossing returns a generator of grids whose box must go from one corner to the
// other. If the goal is walled in but for one crooked way, none can be solved,
// and only a search of the whole grid shows that.
func crossing(side int, walls float64, crooked bool) generator {
	return func(r *rand.Rand) puzzle.Puzzle {
		p := puzzle.Puzzle{Width: side, Height: side, Cells: make([]puzzle.Cell, side*side)}
		for i := range p.Cells {
			const clearing = 12 // at both corners, so that the walls there decide nothing
			if x, y := i%side, i/side; max(x, y) < clearing || min(x, y) >= side-clearing || r.Float64() >= walls {
				p.Cells[i] = puzzle.Floor
			}
		}
		goal := (side-6)*side + side - 6
		p.Cells[2*side+2] |= puzzle.Box
		p.Cells[goal] |= puzzle.Goal
		if crooked {
			for _, wall := range []int{goal - side, goal + 1, goal + side, goal - 2} {
				p.Cells[wall] = puzzle.Wall
			}
		}
		return p
	}
}

func corridor(length int) generator {
	return func(*rand.Rand) puzzle.Puzzle { return oracle.Parse("@$" + strings.Repeat("-", length-3) + ".") }
}

// serpentine returns a generator of a maze whose one lane, three cells wide, runs
// to and fro across the whole grid.
func serpentine(side int) generator {
	return func(r *rand.Rand) puzzle.Puzzle {
		p := crossing(side, 0, false)(r)
		for y := 4; y < side-8; y += 4 {
			gap := (side - 3) * (y / 4 % 2)
			for x := range side {
				if x < gap || x >= gap+3 {
					p.Cells[y*side+x] = puzzle.Wall
				}
			}
		}
		return p
	}
}

// timeAndReplay times a workload that the brute force may not manage, and then
// replays its solutions.
func (b *bench) timeAndReplay(w *workload) timing {
	w.verify(b.submit(w.path, "--solution", "--data", b.tempDir()), puzzle.Pushes)
	return w.verify(b.cold(w.path), puzzle.Pushes)
}

func (b *bench) largeGrids() {
	for _, grid := range []struct {
		name     string
		generate generator
		solvable bool
	}{
		{"open", crossing(1500, 0, false), true},
		{"20% walls", crossing(1500, 0.2, false), true},
		{"unsolvable", crossing(1500, 0.1, true), false},
	} {
		w := b.generate(b.tempDir(), poj, 1, grid.generate)
		t := b.timeAndReplay(w)
		if solvable := lines(t.output)[0] != "-1"; solvable != grid.solvable {
			failf("the %s grid has answer %s", grid.name, t.output)
		}
		b.compare("1500×1500, "+grid.name, w, t, b.rivals("large", w, b.rounds))
	}
}

func (b *bench) shapes() {
	var few []puzzle.Puzzle
	repeats := func(r *rand.Rand) puzzle.Puzzle {
		if len(few) < 1000 {
			few = append(few, random(7, 0.2)(r))
		}
		return few[r.IntN(len(few))]
	}
	for _, shape := range []struct {
		name     string
		count    int
		generate generator
	}{
		{"a million 7×7, a thousand distinct", 1_000_000, repeats},
		{"a million 7×7, 50% walls", 1_000_000, random(7, 0.5)},
		{"200,000 10×10", 200_000, random(10, 0.2)},
		{"100,000 20×20", 100_000, random(20, 0.2)},
		{"4,000 100×100", 4000, random(100, 0.2)},
		{"corridor of 1,048,576", 1, corridor(1 << 20)},
		{"corridor of 4,194,304", 1, corridor(1 << 22)},
		{"maze of 1024×1024", 1, serpentine(1024)},
		{"maze of 2048×2048", 1, serpentine(2048)},
		{"unsolvable 1024×1024", 1, crossing(1024, 0.2, true)},
		{"unsolvable 2048×2048", 1, crossing(2048, 0.2, true)},
	} {
		b.scoped(func() {
			w := b.generate(b.tempDir(), hdu, shape.count, shape.generate)
			t := b.timeAndReplay(w)
			report(shape.name, w.count, t, fmt.Sprintf("%.0f ns a cell", float64(t.elapsed)/float64(w.count*len(w.sample[0].Cells))))
		})
	}
}
