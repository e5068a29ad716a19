package solver

import (
	"math/bits"

	"pushbox/internal/puzzle"
)

// A tinySearch solves one box by pushes on a board of up to 8×8. It searches
// breadth first, moving every box position of a layer in one word operation.
type tinySearch struct {
	floor   puzzle.Bitboard
	movable byDirection // where a push has floor on both sides, and leaves the box alive

	// Where the player can step round the box from pushing d to pushing d+1 or
	// d+2, without leaving the eight cells about it.
	quarter byDirection
	half    [2]puzzle.Bitboard

	// arrived[n] is where n+1 pushes first bring the box, by the last of them.
	// A layer has at least one new pair of cell and direction.
	arrived [maxTinyPushes]byDirection
	pushes  [maxTinyPushes]puzzle.Push
}

const maxTinyPushes = 4 * 64

// A byDirection holds a set of box cells for each direction of push. It is a
// struct so that it can live in registers.
type byDirection struct{ left, up, right, down puzzle.Bitboard }

func (b byDirection) any() puzzle.Bitboard { return b.left | b.up | b.right | b.down }

func (b byDirection) and(c byDirection) byDirection {
	return byDirection{b.left & c.left, b.up & c.up, b.right & c.right, b.down & c.down}
}

func (b byDirection) or(c byDirection) byDirection {
	return byDirection{b.left | c.left, b.up | c.up, b.right | c.right, b.down | c.down}
}

func (b byDirection) without(c byDirection) byDirection {
	return byDirection{b.left &^ c.left, b.up &^ c.up, b.right &^ c.right, b.down &^ c.down}
}

func (b byDirection) within(cells puzzle.Bitboard) byDirection {
	return b.and(byDirection{cells, cells, cells, cells})
}

// pushed moves each set one step in its direction. None may leave the board.
func (b byDirection) pushed() byDirection {
	return byDirection{b.left >> 1, b.up >> 8, b.right << 1, b.down << 8}
}

// pulled undoes pushed.
func (b byDirection) pulled() byDirection {
	return byDirection{b.left << 1, b.up << 8, b.right >> 1, b.down >> 8}
}

// at returns the directions whose sets hold a cell.
func (b byDirection) at(cell int) directions {
	return directionsAt(cell, b.left, b.up, b.right, b.down)
}

// ahead returns the cells that a player on one of cells would push, each way.
func ahead(cells puzzle.Bitboard) byDirection {
	const leftEdge, rightEdge = 0x0101010101010101, 0x8080808080808080
	return byDirection{cells &^ leftEdge, cells, cells &^ rightEdge, cells}.pushed()
}

func (s *tinySearch) solve(p puzzle.Puzzle, floor, box, goal puzzle.Bitboard) puzzle.Answer {
	if box == goal {
		return puzzle.Answer{Solvable: true}
	}
	if !s.load(floor, box, goal) {
		return puzzle.Answer{}
	}
	width := uint32(p.Width)
	player := puzzle.Bitboard(1) << (uint32(p.Player)/width*8 + uint32(p.Player)%width)
	untried := s.movable
	ready := s.walk(player, box).and(untried)
	for n := 0; ready.any() != 0; n++ {
		untried = untried.without(ready)
		arrived := ready.pushed()
		s.arrived[n] = arrived
		if arrived.any()&goal != 0 {
			return puzzle.Answer{Solvable: true, Pushes: s.trace(n, goal, p.Width)}
		}
		ready = s.turn(arrived, untried)
	}
	return puzzle.Answer{}
}

// load prepares for a puzzle. It reports false if the box could not reach the
// goal even if the player could jump.
func (s *tinySearch) load(floor, box, goal puzzle.Bitboard) bool {
	stand := ahead(floor).within(floor)
	across, along := stand.left&stand.right, stand.up&stand.down
	live := goal
	for before := puzzle.Bitboard(0); live != before; {
		before = live
		live |= (live<<1|live>>1)&across | (live<<8|live>>8)&along
	}
	if live&box == 0 {
		return false
	}
	s.floor = floor
	s.movable = byDirection{live, live, live, live}.pulled().and(byDirection{across, along, across, along})

	lu, ur := stand.left&stand.up&(floor>>9), stand.up&stand.right&(floor>>7)
	rd, dl := stand.right&stand.down&(floor<<9), stand.down&stand.left&(floor<<7)
	s.quarter = byDirection{lu | ur&rd&dl, ur | rd&dl&lu, rd | dl&lu&ur, dl | lu&ur&rd}
	s.half = [2]puzzle.Bitboard{lu&ur | rd&dl, ur&rd | dl&lu}
	return true
}

// walk returns the pushes of box that a player on one of the given cells can walk to.
func (s *tinySearch) walk(player, box puzzle.Bitboard) byDirection {
	return ahead(player.Flood(s.floor &^ box)).within(box)
}

// turn returns those of the wanted pushes that can follow the ones that arrived.
func (s *tinySearch) turn(arrived, wanted byDirection) byDirection {
	a, q := arrived, &s.quarter
	ready := byDirection{
		a.left | a.up&q.left | a.right&s.half[0] | a.down&q.down,
		a.up | a.right&q.up | a.down&s.half[1] | a.left&q.left,
		a.right | a.down&q.right | a.left&s.half[0] | a.up&q.up,
		a.down | a.left&q.down | a.up&s.half[1] | a.right&q.right,
	}
	// Only where stepping round fails is a flood needed, to look for a longer way.
	for doubtful := wanted.without(ready).any() & a.any(); doubtful != 0; doubtful &= doubtful - 1 {
		box := doubtful & -doubtful
		ready = ready.or(s.walk(a.within(box).pulled().any(), box))
	}
	return ready.and(wanted)
}

// trace follows the layers back from the goal, which is in layer last.
func (s *tinySearch) trace(last int, goal puzzle.Bitboard, width int) []puzzle.Push {
	cell, steps := bits.TrailingZeros64(uint64(goal)), puzzle.Steps(8)
	options := s.arrived[last].at(cell)
	for n := last; ; n-- {
		d := options.first()
		cell -= steps[d]
		s.pushes[n] = puzzle.Push{Cell: int32(cell>>3*width + cell&7), Direction: d}
		if n == 0 {
			return s.pushes[:last+1]
		}
		// Some arrival here led to this push. If there are several, those will
		// do that the player could walk back to.
		if options = s.arrived[n-1].at(cell); options.several() {
			box := puzzle.Bitboard(1) << cell
			player := puzzle.Bitboard(1) << (cell - steps[d])
			options &= s.walk(player, box).at(cell)
		}
	}
}
