package solver

import "pushbox/internal/puzzle"

// pushesAfter returns those of the wanted pushes that the player can walk to,
// having pushed the box onto cell in direction d. It may add others that it can.
func (g *grid) pushesAfter(cell int, d puzzle.Direction, wanted directions) directions {
	sides := g.sides(cell)
	possible := sides & sides.opposite()
	near := possible & steppingRound[sides&sides.turned(3)&g.corners(cell)&allDirections][d&3]
	if wanted&possible&^near == 0 {
		return near
	}
	return possible & g.connectedSides(cell, d.Opposite()).opposite()
}

// steppingRound gives the pushes that can follow one without the player leaving
// the eight cells about the box. Its first index holds each d for which there is
// floor all the way from side d to side d+1.
var steppingRound = func() (table [16][4]directions) {
	for links := range directions(len(table)) {
		for d := range puzzle.Direction(4) {
			sides := only(d.Opposite())
			for range 3 {
				sides |= (sides & links).turned(1) | sides.turned(3)&links
			}
			table[links][d] = sides.opposite()
		}
	}
	return table
}()

// connectedSides returns the sides of a box that the player can walk to from
// one of them. A box parts two sides exactly when it closes a ring of wall
// between them, that is, when one island touches it on both ways round.
func (g *grid) connectedSides(cell int, side puzzle.Direction) directions {
	if !g.labelled && !g.label() {
		return 0
	}
	var islands [4]int32 // at the corners, clockwise from side
	for i := range puzzle.Direction(len(islands)) {
		one, other := g.steps[(side+i)&3], g.steps[(side+i+1)&3]
		islands[i] = g.root(max(g.islands[cell+one], g.islands[cell+other], g.islands[cell+one+other]))
		if islands[i] == noIsland {
			islands[i] = -int32(i) // unlike any other
		}
	}
	a, b, c, d := islands[0], islands[1], islands[2], islands[3]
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

// noIsland is what grid.islands holds for floor. Being least, it lets max pick
// the island of a few cells that touch each other.
const noIsland = 0

// label fills in g.islands.
func (g *grid) label() bool {
	if !resize(g.meter, &g.islands, len(g.cells)) {
		return false
	}
	for i := 1; i <= g.stride; i++ {
		g.islands[i] = 1
	}
	// Listing a batch's walls first spares a mispredicted branch for each.
	var walls [256]int32
	for start := g.stride + 1; start < len(g.cells); start += len(walls) {
		n := 0
		for i, cell := range g.cells[start:min(start+len(walls), len(g.cells))] {
			walls[uint8(n)] = int32(start + i)
			n += int(^cell & puzzle.Floor)
		}
		if g.join(walls[:n]); !g.meter.spend(len(walls)) {
			return false
		}
	}
	g.labelled = true
	return true
}

// join adds each wall to the islands that touch it earlier in reading order.
func (g *grid) join(walls []int32) {
	islands := g.islands
	for _, wall := range walls {
		above := wall - int32(g.stride)
		left, right := max(islands[wall-1], islands[above-1], islands[above]), islands[above+1]
		island := max(left, right)
		if island == noIsland {
			island = wall
		}
		if islands[wall] = island; min(left, right) != noIsland && left != right {
			a, b := g.root(left), g.root(right)
			islands[max(a, b)] = min(a, b)
		}
	}
}

func (g *grid) root(wall int32) int32 {
	for parent := g.islands; parent[wall] != wall; wall = parent[wall] {
		parent[wall] = parent[parent[wall]]
	}
	return wall
}
