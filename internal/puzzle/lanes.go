package puzzle

import "math/bits"

// Every puzzle is scanned several times on its way through the pipeline, so
// the scans handle eight cells at once, each in one byte lane of a word.

const lowLanes = 0x0101010101010101

// load returns the eight cells from index i on, with walls past the end.
func load(cells []Cell, i int) uint64 {
	if c := cells[i:]; len(c) >= 8 {
		return uint64(c[0]) | uint64(c[1])<<8 | uint64(c[2])<<16 | uint64(c[3])<<24 |
			uint64(c[4])<<32 | uint64(c[5])<<40 | uint64(c[6])<<48 | uint64(c[7])<<56
	}
	var word uint64
	for lane, cell := range cells[i:] {
		word |= uint64(cell) << (8 * lane & 63)
	}
	return word
}

// store writes word to the first eight of cells.
func store(cells []Cell, word uint64) {
	c := cells[:8]
	c[0], c[1], c[2], c[3] = Cell(word), Cell(word>>8), Cell(word>>16), Cell(word>>24)
	c[4], c[5], c[6], c[7] = Cell(word>>32), Cell(word>>40), Cell(word>>48), Cell(word>>56)
}

// lanes keeps only the given flags of each cell in word.
func lanes(word uint64, flags Cell) uint64 { return word & (lowLanes * uint64(flags)) }

// gather returns one bit for each cell in word, set if the cell has flag.
func gather(word uint64, flag Cell) uint8 {
	return uint8(word >> bits.TrailingZeros8(uint8(flag)) & lowLanes * 0x0102040810204080 >> 56)
}

// scatter is the inverse of gather.
func scatter(set uint8, flag Cell) uint64 {
	ownBit := uint64(set) * lowLanes & 0x8040201008040201
	return (ownBit + 0x7f*lowLanes) >> 7 & lowLanes * uint64(flag)
}

// count returns how many cells in word have flag.
func count(word uint64, flag Cell) int {
	return int(word >> bits.TrailingZeros8(uint8(flag)) & lowLanes * lowLanes >> 56)
}
