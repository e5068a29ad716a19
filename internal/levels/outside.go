package levels

import (
	"slices"

	"pushbox/internal/puzzle"
)

// A flood finds the cells that lie outside a grid's outer wall.
type flood struct {
	seen    []bool
	reached []int32
}

// spread floods the top rows of p from the edges of p that they touch.
func (f *flood) spread(p puzzle.Puzzle, rows int) {
	cells, width := p.Cells[:rows*p.Width], p.Width
	f.reached = f.reached[:0]
	f.seen = slices.Grow(f.seen[:0], len(p.Cells))[:len(p.Cells)]
	clear(f.seen)
	visit := func(i int) {
		if uint(i) < uint(len(cells)) && cells[i] != puzzle.Wall && !f.seen[i] {
			f.seen[i] = true
			f.reached = append(f.reached, int32(i))
		}
	}
	for x := range width {
		visit(x)
		visit(len(p.Cells) - 1 - x)
	}
	for i := 0; i < len(cells); i += width {
		visit(i)
		visit(i + width - 1)
	}
	// A step that wraps round lands on an edge, which is outside anyway.
	for next := 0; next < len(f.reached); next++ {
		i := int(f.reached[next])
		visit(i - 1)
		visit(i + 1)
		visit(i - width)
		visit(i + width)
	}
}

// found returns every flag that the last spread came across.
func (f *flood) found(p puzzle.Puzzle) (flags puzzle.Cell) {
	for _, i := range f.reached {
		flags |= p.Cells[i]
	}
	return flags
}

// enclosed reports whether walls keep the player from the edge.
func (f *flood) enclosed(p puzzle.Puzzle) bool {
	f.spread(p, p.Height)
	return !f.seen[p.Player]
}

// lacksBottom reports whether p's outer wall is whole except in the last row.
func (f *flood) lacksBottom(p puzzle.Puzzle) bool {
	bottom := p.Cells[len(p.Cells)-p.Width:]
	if p.Height < 2 || slices.Max(bottom) == puzzle.Wall || f.enclosed(p) {
		return false
	}
	for y := range p.Height {
		first, last := ends(p.Cells[y*p.Width:][:p.Width])
		if y < p.Height-1 && (first != puzzle.Wall || last != puzzle.Wall) || first > puzzle.Floor {
			return false
		}
	}
	f.spread(p, p.Height-1)
	return f.found(p)&(puzzle.Box|puzzle.Goal) == 0 && !f.seen[p.Player] && (p.Player < p.Width || !f.seen[p.Player-p.Width])
}

// ends returns a row's first and last cells that are not bare floor, if any.
func ends(row []puzzle.Cell) (first, last puzzle.Cell) {
	first, last = puzzle.Floor, puzzle.Floor
	for _, cell := range row {
		if first == puzzle.Floor {
			first = cell
		}
		if cell != puzzle.Floor {
			last = cell
		}
	}
	return first, last
}

// clearDecoration removes the boxes and goals outside the outer wall, from
// cells that still carry the player. Unless the wall holds a whole puzzle, it is
// no outer wall, and everything counts.
func (f *flood) clearDecoration(p puzzle.Puzzle) {
	if hasSolidBorder(p) {
		return
	}
	f.spread(p, p.Height)
	if found := f.found(p); found&puzzle.Player != 0 || found&(puzzle.Box|puzzle.Goal) == 0 {
		return
	}
	within := p.Tally()
	for _, i := range f.reached {
		within.Boxes -= int(p.Cells[i] & puzzle.Box / puzzle.Box)
		within.Goals -= int(p.Cells[i] & puzzle.Goal / puzzle.Goal)
	}
	if within.Boxes > 0 && within.Boxes == within.Goals {
		for _, i := range f.reached {
			p.Cells[i] = puzzle.Floor
		}
	}
}

func hasSolidBorder(p puzzle.Puzzle) bool {
	var border puzzle.Cell
	for x := range p.Width {
		border |= p.Cells[x] | p.Cells[len(p.Cells)-1-x]
	}
	for i := p.Width; i < len(p.Cells); i += p.Width {
		border |= p.Cells[i-1] | p.Cells[i]
	}
	return border == puzzle.Wall
}
