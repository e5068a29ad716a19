package puzzle

import (
	"math/bits"
	"slices"
)

// smallForm finds the form of a puzzle that has only wall outside the area a,
// which fits a bitboard. Orientations are ordered by their floor's bitboard,
// then by those of their boxes, their goals and their player's cells.
func (c *Canonicalizer) smallForm(p Puzzle, a area, metric Metric) (Puzzle, Frame) {
	floor, boxes, goals := p.bitboards(a)
	player := Bitboard(1) << (8*(p.Player/p.Width-a.top) + p.Player%p.Width - a.left)
	region := player.Flood(floor &^ boxes)
	if metric == Pushes {
		player = region
	}
	floor = region.Flood(floor) | (boxes ^ goals)
	boxes, goals = boxes&floor, goals&floor

	crop := floor.bounds()
	pieces := func(o orientation) [3]Bitboard {
		return [3]Bitboard{boxes.turned(crop, o), goals.turned(crop, o), player.turned(crop, o)}
	}
	best, end := crop.orientations()
	bestFloor := floor.turned(crop, best)
	for o := best + 1; o < end; o++ {
		if turned := floor.turned(crop, o); turned < bestFloor {
			best, bestFloor = o, turned
		} else if turned == bestFloor {
			if these, those := pieces(o), pieces(best); slices.Compare(these[:], those[:]) < 0 {
				best = o
			}
		}
	}

	frame := area{a.left + crop.left, a.top + crop.top, crop.width, crop.height}.frame(p.Width, best)
	width, height := int(frame.width), int(frame.height)
	cells, placed := c.allocate(width*height), pieces(best)
	for y := range height {
		store(cells[y*width:cap(cells)], scatter(uint8(bestFloor>>(8*y)), Floor))
	}
	firstCell := func(b Bitboard) int {
		bit := bits.TrailingZeros64(uint64(b))
		return bit/8*width + bit%8
	}
	for i, flag := range [...]Cell{Box, Goal} {
		for rest := placed[i]; rest != 0; rest &= rest - 1 {
			cells[firstCell(rest)] |= flag
		}
	}
	return Puzzle{width, height, cells, firstCell(placed[2])}, frame
}
