package oracle

import (
	"encoding/binary"
	"slices"

	"pushbox/internal/puzzle"
)

// letters names the directions, which index it.
const letters = "lurd"

// A position is the player's cell, then the boxes' cells in rising order.
type position []int32

func start(p puzzle.Puzzle) position {
	at := position{int32(p.Player)}
	for i, cell := range p.Cells {
		if cell&puzzle.Box != 0 {
			at = append(at, int32(i))
		}
	}
	return at
}

func (at position) solved(p puzzle.Puzzle) bool {
	for _, box := range at[1:] {
		if p.Cells[box]&puzzle.Goal == 0 {
			return false
		}
	}
	return true
}

// move makes one move, if it is legal.
func (at position) move(p puzzle.Puzzle, direction int) (legal, pushed bool) {
	ahead, ok := neighbour(p, at[0], direction)
	if !ok {
		return false, false
	}
	boxes := at[1:]
	box := slices.Index(boxes, ahead)
	if box >= 0 {
		beyond, ok := neighbour(p, ahead, direction)
		if !ok || slices.Contains(boxes, beyond) {
			return false, false
		}
		boxes[box] = beyond
		slices.Sort(boxes)
	}
	at[0] = ahead
	return true, box >= 0
}

// neighbour returns the next cell in a direction, and whether it is floor.
func neighbour(p puzzle.Puzzle, cell int32, direction int) (int32, bool) {
	width := int32(p.Width)
	x, y := cell%width+[]int32{-1, 0, 1, 0}[direction], cell/width+[]int32{0, -1, 0, 1}[direction]
	next := y*width + x
	return next, x >= 0 && x < width && y >= 0 && int(y) < p.Height && p.Cells[next] != puzzle.Wall
}

// A positionSet is an array if there are few possible positions, else a map.
type positionSet struct {
	cells  int
	dense  []bool
	sparse map[string]bool
	key    []byte
}

func newPositionSet(cells, length int) *positionSet {
	const maxDense = 1 << 20
	possible := 1
	for range length {
		if possible > maxDense/cells {
			return &positionSet{sparse: map[string]bool{}}
		}
		possible *= cells
	}
	return &positionSet{cells: cells, dense: make([]bool, possible)}
}

func (s *positionSet) has(at position) bool {
	if s.dense != nil {
		return s.dense[s.index(at)]
	}
	return s.sparse[string(s.encode(at))]
}

// add adds a position, and reports whether it is new.
func (s *positionSet) add(at position) bool {
	switch {
	case s.has(at):
		return false
	case s.dense != nil:
		s.dense[s.index(at)] = true
	default:
		s.sparse[string(s.encode(at))] = true
	}
	return true
}

func (s *positionSet) index(at position) int {
	i := 0
	for _, cell := range at {
		i = i*s.cells + int(cell)
	}
	return i
}

func (s *positionSet) encode(at position) []byte {
	s.key = s.key[:0]
	for _, cell := range at {
		s.key = binary.AppendUvarint(s.key, uint64(cell))
	}
	return s.key
}
