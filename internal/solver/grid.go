package solver

import (
	"math/bits"

	"pushbox/internal/puzzle"
)

// A grid is the floor of a one-box puzzle of any size, inside a wall. One column
// of wall serves as both its left and its right edge.
type grid struct {
	meter  *meter
	cells  []puzzle.Cell
	stride int
	steps  [4]int

	islands  []int32 // a union-find forest of walls that touch, at corners too
	labelled bool    // whether islands is filled in

	walker  frontier
	visited []int32
}

// visited marks, in grid.cells, where the current walk has been.
const visited = puzzle.Player

// load copies p's cells, and returns where its box and goal are.
func (g *grid) load(p puzzle.Puzzle) (box, goal int, ok bool) {
	g.stride, g.labelled = p.Width+1, false
	g.steps = puzzle.Steps(g.stride)
	size := g.stride*(p.Height+2) + 1
	if !resize(g.meter, &g.cells, size) {
		return 0, 0, false
	}
	for y := range p.Height {
		row, start := p.Cells[y*p.Width:][:p.Width], (y+1)*g.stride+1
		copy(g.cells[start:], row)
		for x, cell := range row {
			if cell <= puzzle.Floor {
				continue
			}
			if cell&puzzle.Box != 0 {
				box = start + x
			}
			if cell&puzzle.Goal != 0 {
				goal = start + x
			}
		}
		if !g.meter.spend(1 + p.Width/8) {
			return 0, 0, false
		}
	}
	return box, goal, true
}

// inner converts an index into the puzzle's cells to one into the grid's.
func (g *grid) inner(i int) int { return i + i/(g.stride-1) + g.stride + 1 }

// outer is the inverse of inner.
func (g *grid) outer(i int) int { return i - i/g.stride - g.stride }

// A point is a cell's column and row.
type point struct{ x, y int }

func (g *grid) point(cell int) point {
	return point{int(uint32(cell) % uint32(g.stride)), int(uint32(cell) / uint32(g.stride))}
}

// distance is the number of steps from p to q if there were no walls.
func (p point) distance(q point) int { return max(p.x-q.x, q.x-p.x) + max(p.y-q.y, q.y-p.y) }

// toward returns the directions that bring p nearer to q.
func (p point) toward(q point) directions {
	negative := func(n int) directions { return directions(n>>(bits.UintSize-1)) & 1 }
	return negative(q.x-p.x) | negative(q.y-p.y)<<1 | negative(p.x-q.x)<<2 | negative(p.y-q.y)<<3
}

// around returns the directions in which the cell next to this one has a flag.
func (g *grid) around(cell int, flag puzzle.Cell) directions {
	c := g.cells
	return directions((c[cell-1]&flag | c[cell-g.stride]&flag<<1 | c[cell+1]&flag<<2 | c[cell+g.stride]&flag<<3) / flag)
}

// sides returns the directions in which a cell has floor beside it.
func (g *grid) sides(cell int) directions { return g.around(cell, puzzle.Floor) }

// corners returns each d for which the corner between sides d and d+1 is floor.
func (g *grid) corners(cell int) directions {
	const floor = puzzle.Floor
	c, above, below := g.cells, cell-g.stride, cell+g.stride
	return directions(c[above-1]&floor | c[above+1]&floor<<1 | c[below+1]&floor<<2 | c[below-1]&floor<<3)
}

// walk returns the length and the last step of a shortest walk between two
// cells that does not cross the box. It may end on the box.
func (g *grid) walk(from, to, box int) (length int, last puzzle.Direction, ok bool) {
	target := g.point(to)
	g.walker.reset()
	for at := newStep(from, 0, 0); g.meter.spend(4); at = g.walker.take() {
		cell := at.cell()
		if cell == to {
			length, last, ok = g.point(from).distance(target)+2*g.walker.detours, at.direction(), true
			break
		}
		if cell != box && g.cells[cell]&visited == 0 && extend(g.meter, &g.visited, int32(cell)) {
			g.cells[cell] |= visited
			g.walker.add(g, at, g.sides(cell)&^g.around(cell, visited), g.point(cell).toward(target))
		}
		if !g.walker.any() {
			break
		}
	}
	for _, cell := range g.visited {
		g.cells[cell] &^= visited
	}
	g.visited = g.visited[:0]
	return length, last, ok
}
