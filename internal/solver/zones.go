package solver

import "pushbox/internal/puzzle"

// A box in a doorway or a corridor parts the floor into zones, and what it can
// still reach depends on which of them the player is in. No other box's push,
// and no walk, takes the player from one of a box's zones to another.

// A stance is a box's cell and the player's zone of it, as maxZones*cell + zone.
type stance int32

const maxZones = 4

func (s stance) cell() int { return int(s) / maxZones }

// zones finds stances. It numbers the floor depth first, so that every zone of
// a cell but one, zone 0, is a run of numbers.
type zones[S set] struct {
	cells []zonedCell
	count uint16
}

type zonedCell struct {
	number uint16 // from 1
	beyond [maxZones - 1]run
}

type run struct{ first, length uint16 }

// holds returns 1 if number is in r, and else 0.
func (r run) holds(number uint16) int { return int((uint32(number-r.first) - uint32(r.length)) >> 31) }

func (z *zones[S]) reset(m *meter, on *board[S], cells int) bool {
	if z.count = 0; !resize(m, &z.cells, cells) {
		return false
	}
	for i := range words(len(on.floor)) {
		for cell := range members(i, on.floor[i]) {
			if z.cells[cell].number == 0 {
				z.visit(on, cell)
			}
		}
	}
	return true
}

// visit numbers cell, and then all the new floor that it leads to. It returns
// the least number that any of those cells is next to.
func (z *zones[S]) visit(on *board[S], cell int) (least uint16) {
	z.count++
	c, found := &z.cells[cell], 0
	c.number, least = z.count, z.count
	for ways := on.ways(cell); ways != 0; ways = ways.rest() {
		next := cell + on.steps[ways.first()]
		touches := z.cells[next].number
		if touches == 0 {
			first := z.count + 1
			// Only the first cell visited can have four, and then the last is zone 0.
			if touches = z.visit(on, next); touches >= c.number && found < len(c.beyond) {
				c.beyond[found] = run{first, z.count + 1 - first}
				found++
			}
		}
		least = min(least, touches)
	}
	return least
}

func (z *zones[S]) stance(box, player int) stance {
	runs, number := &z.cells[box].beyond, z.cells[player].number
	return stance(maxZones*box + runs[0].holds(number) + 2*runs[1].holds(number) + 3*runs[2].holds(number))
}

// eachPush yields every push of a lone box, with the stances before and after it.
func (z *zones[S]) eachPush(on *board[S], yield func(d puzzle.Direction, before, after stance)) {
	for d, step := range &on.steps {
		for i := range words(len(on.floor)) {
			for from := range members(i, on.open[d][i]&on.open[d^2][i]) {
				yield(puzzle.Direction(d), z.stance(from, from-step), z.stance(from+step, from))
			}
		}
	}
}
