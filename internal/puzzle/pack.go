package puzzle

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
)

var errMalformed = errors.New("the packed grid is malformed")

// AppendPacked appends p's compact encoding, which queued chunks carry and
// keys are hashed from:
//
//	width, height, player   uvarints
//	floor                   one bit a cell, lowest bit first
//	boxes and goals         a uvarint each: cells since the last <<2 | goal<<1 | box
func (p Puzzle) AppendPacked(dst []byte) []byte {
	dst = binary.AppendUvarint(dst, uint64(p.Width))
	dst = binary.AppendUvarint(dst, uint64(p.Height))
	dst = binary.AppendUvarint(dst, uint64(p.Player))
	floor, floorBytes := len(dst), (len(p.Cells)+7)/8
	dst = slices.Grow(dst, floorBytes)[:floor+floorBytes]
	last := 0
	for n := range floorBytes {
		word := load(p.Cells, 8*n)
		dst[floor+n] = gather(word, Floor)
		for marked := lanes(word, Box|Goal); marked != 0; {
			lane := bits.TrailingZeros64(marked) / 8
			i := 8*n + lane
			dst = binary.AppendUvarint(dst, uint64(i-last)<<2|uint64(p.Cells[i]>>1))
			last = i
			marked &^= 0xff << (8 * lane)
		}
	}
	return dst
}

// Unpack sets p from the output of AppendPacked, reusing p.Cells. It trusts
// nothing: unless it returns an error, p is a valid puzzle.
func (p *Puzzle) Unpack(packed []byte) error {
	var header [3]int
	for i := range header {
		value, n := binary.Uvarint(packed)
		if n <= 0 {
			return errMalformed
		}
		header[i], packed = int(min(value, MaxCells+1)), packed[n:]
	}
	p.Width, p.Height, p.Player = header[0], header[1], header[2]
	if err := CheckSize(p.Width, p.Height); err != nil {
		return err
	}
	size := p.Width * p.Height
	floorBytes := (size + 7) / 8
	if p.Player >= size || len(packed) < floorBytes {
		return errMalformed
	}
	cells := slices.Grow(p.Cells[:0], 8*floorBytes)[:8*floorBytes]
	for n, floor := range packed[:floorBytes] {
		store(cells[8*n:], scatter(floor, Floor))
	}
	p.Cells = cells[:size]

	var i uint64
	var tally Tally
	for marks := packed[floorBytes:]; len(marks) > 0; {
		mark, n := binary.Uvarint(marks)
		i += mark >> 2
		if n <= 0 || i >= uint64(size) || cells[i] != Floor {
			return errMalformed
		}
		cells[i] |= Cell(mark&3) << 1
		tally.Boxes += int(mark & 1)
		tally.Goals += int(mark >> 1 & 1)
		marks = marks[n:]
	}
	return p.validate(tally)
}
