package solver

import (
	"slices"

	"pushbox/internal/puzzle"
)

// symmetries are the turns and mirrors that leave a puzzle's walls, goals and
// boxes as they are. Positions that they map onto each other cost the same to
// solve, so a search keeps only the least of them.
type symmetries[S set] struct {
	steps [4]int
	maps  [][]uint16 // each gives the image of every cell
}

// unturned stands for the identity among indexes into symmetries.maps.
const unturned = -1

func (s *symmetries[S]) find(p puzzle.Puzzle) {
	s.steps, s.maps = puzzle.Steps(p.Width), s.maps[:0]
	const mirrorX, mirrorY, transposed = 1, 2, 4
	for o := 1; o < transposed || o < 2*transposed && p.Width == p.Height; o++ {
		origin, across, down := 0, 1, p.Width
		if o&mirrorX != 0 {
			origin, across = p.Width-1, -1
		}
		if o&mirrorY != 0 {
			origin, down = origin+len(p.Cells)-p.Width, -down
		}
		if o&transposed != 0 {
			across, down = down, across
		}
		s.try(p, origin, across, down)
	}
}

// try keeps the map from (x, y) to origin + x*across + y*down, if it is a symmetry.
func (s *symmetries[S]) try(p puzzle.Puzzle, origin, across, down int) {
	maps := slices.Grow(s.maps, 1)[:len(s.maps)+1]
	s.maps = maps[:len(s.maps)]
	images := &maps[len(s.maps)] // with the capacity that it had for an earlier puzzle
	*images = (*images)[:0]
	for y := range p.Height {
		for x, cell := range p.Cells[y*p.Width:][:p.Width] {
			image := origin + x*across + y*down
			if p.Cells[image] != cell {
				return
			}
			*images = append(*images, uint16(image))
		}
	}
	s.maps = maps
}

// normalise replaces boxes by their least image, and returns its turn.
func (s *symmetries[S]) normalise(boxes *S) int8 {
	least, turn := *boxes, int8(unturned)
	for t, images := range s.maps {
		var image S
		for i := range words(len(image)) {
			for cell := range members(i, (*boxes)[i]) {
				toggle(&image, int(images[cell]))
			}
		}
		i := 0
		for i < len(image)-1 && image[i] == least[i] {
			i++
		}
		if image[i] < least[i] {
			least, turn = image, int8(t)
		}
	}
	*boxes = least
	return turn
}

// image returns where a turn takes a cell.
func (s *symmetries[S]) image(turn int8, cell uint16) int {
	if turn == unturned {
		return int(cell)
	}
	return int(s.maps[turn][cell])
}

// undo takes pushes back to where they were before a turn.
func (s *symmetries[S]) undo(turn int8, pushes []puzzle.Push) {
	if turn == unturned {
		return
	}
	images := s.maps[turn]
	back := func(cell int) int { return int(images[images[images[cell]]]) } // four turns make a whole
	for i, push := range pushes {
		from, to := back(int(push.Cell)), back(int(push.Cell)+s.steps[push.Direction])
		pushes[i] = puzzle.Push{Cell: int32(from), Direction: puzzle.Direction(slices.Index(s.steps[:], to-from))}
	}
}
