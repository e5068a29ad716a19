package solver

import (
	"math/bits"

	"pushbox/internal/puzzle"
)

// pushesAfter returns the directions in which the player can next push a box
// that it has just pushed onto cell in direction d.
func (g *grid) pushesAfter(cell int, d puzzle.Direction) directions {
	sides := g.sides(cell)
	possible := sides & sides.opposite()
	links := sides & sides.turned(3) & g.corners(cell)
	if possible == 0 || bits.OnesCount8(uint8(links))+1 >= bits.OnesCount8(uint8(sides)) {
		return possible // the player can step round to every side
	}
	return possible & g.connectedSides(cell, d.Opposite()).opposite()
}

// connectedSides returns the sides of a box that the player can walk to from
// one of them. A box parts two sides exactly when it closes a ring of wall
// between them, that is, when one island touches it on both ways round.
func (g *grid) connectedSides(cell int, side puzzle.Direction) directions {
	if !g.labelled && !g.label() {
		return 0
	}
	a, b := g.islandAt(cell, side), g.islandAt(cell, side+1)
	c, d := g.islandAt(cell, side+2), g.islandAt(cell, side+3)
	connected := directions(1)
	if a != b && a != c && a != d {
		connected |= 2
	}
	if a != c && a != d && b != c && b != d {
		connected |= 4
	}
	if d != a && d != b && d != c {
		connected |= 8
	}
	return connected.turned(side)
}

// islandAt returns the island that touches the corner of cell between sides d
// and d+1. If none does, it returns a number that is that corner's own.
func (g *grid) islandAt(cell int, d puzzle.Direction) int32 {
	one, other := g.steps[d&3], g.steps[(d+1)&3]
	for _, wall := range [...]int{cell + one, cell + other, cell + one + other} {
		if g.cells[wall] == puzzle.Wall {
			return g.root(int32(wall))
		}
	}
	return -1 - int32(d&3)
}

// label joins each wall to those that touch it earlier in reading order. The
// first row starts out as island 0.
func (g *grid) label() bool {
	if !resize(g.meter, &g.islands, len(g.cells)) {
		return false
	}
	const batch = 1 << 10
	for start := g.stride + 1; start < len(g.cells); start += batch {
		if !g.meter.spend(batch) {
			return false
		}
		for i, cell := range g.cells[start:min(start+batch, len(g.cells))] {
			if cell == puzzle.Wall {
				g.join(start + i)
			}
		}
	}
	g.labelled = true
	return true
}

func (g *grid) join(wall int) {
	above := wall - g.stride
	if g.cells[above] == puzzle.Wall { // it touches the other three
		g.islands[wall] = g.islands[above]
		return
	}
	island := int32(wall)
	if g.cells[wall-1] == puzzle.Wall {
		island = g.islands[wall-1]
	} else if g.cells[above-1] == puzzle.Wall {
		island = g.islands[above-1]
	}
	g.islands[wall] = island
	if g.cells[above+1] == puzzle.Wall {
		a, b := g.root(island), g.root(int32(above+1))
		g.islands[max(a, b)] = min(a, b)
	}
}

func (g *grid) root(wall int32) int32 {
	for parent := g.islands; parent[wall] != wall; wall = parent[wall] {
		parent[wall] = parent[parent[wall]]
	}
	return wall
}
