package solver

import (
	"math/bits"

	"pushbox/internal/puzzle"
)

// directions is a set of puzzle.Direction, one bit each.
type directions uint8

const allDirections directions = 15

func only(d puzzle.Direction) directions { return 1 << (d & 3) }

// directionsAt returns the directions whose words hold a cell.
func directionsAt[W ~uint64](cell int, left, up, right, down W) directions {
	cell &= 63
	return directions(left>>cell&1 | up>>cell&1<<1 | right>>cell&1<<2 | down>>cell&1<<3)
}

func (s directions) has(d puzzle.Direction) bool { return s&only(d) != 0 }

func (s directions) several() bool { return s.rest() != 0 }

// first returns the lowest member of the non-empty s.
func (s directions) first() puzzle.Direction {
	return puzzle.Direction(bits.TrailingZeros8(uint8(s))) & 3
}

// rest returns s without its first member.
func (s directions) rest() directions { return s & (s - 1) }

// turned turns every member clockwise by up to four quarter turns.
func (s directions) turned(quarters puzzle.Direction) directions {
	return (s<<4 | s) >> (4 - quarters) & allDirections
}

func (s directions) opposite() directions { return s.turned(2) }
