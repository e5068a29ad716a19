package puzzle

import "math/bits"

// A Bitboard is a set of the cells of an 8×8 grid: cell (x, y) is bit 8*y+x.
type Bitboard uint64

const firstColumn Bitboard = lowLanes

// Bitboards returns the floor, boxes and goals of p, which must be at most 8×8.
func (p Puzzle) Bitboards() (floor, boxes, goals Bitboard) {
	return p.bitboards(area{0, 0, p.Width, p.Height})
}

func (p Puzzle) bitboards(a area) (floor, boxes, goals Bitboard) {
	for y := a.height - 1; y >= 0; y-- {
		word := load(p.Cells, (a.top+y)*p.Width+a.left)
		floor = floor<<8 | Bitboard(gather(word, Floor))
		boxes = boxes<<8 | Bitboard(gather(word, Box))
		goals = goals<<8 | Bitboard(gather(word, Goal))
	}
	columns := firstColumn * (1<<a.width - 1)
	return floor & columns, boxes & columns, goals & columns
}

// Flood returns b and every cell of open that is connected to it.
func (b Bitboard) Flood(open Bitboard) Bitboard {
	fromLeft, fromRight := open&^firstColumn, open&^(firstColumn<<7)
	for {
		grown := b | b<<1&fromLeft | b>>1&fromRight | (b<<8|b>>8)&open
		if grown == b {
			return b
		}
		b = grown
	}
}

// bounds returns the least area that holds the non-empty b.
func (b Bitboard) bounds() area {
	folded := b | b>>32
	folded |= folded >> 16
	columns := uint8(folded | folded>>8)
	left, top := bits.TrailingZeros8(columns), bits.TrailingZeros64(uint64(b))/8
	return area{left, top, bits.Len8(columns) - left, (bits.Len64(uint64(b))+7)/8 - top}
}

// turned returns the area a of b, turned by o and moved to the top left.
func (b Bitboard) turned(a area, o orientation) Bitboard {
	b >>= 8*a.top + a.left
	if o&mirrorX != 0 {
		b = b.swap(0x5555555555555555, 1).swap(0x3333333333333333, 2).swap(0x0f0f0f0f0f0f0f0f, 4) >> (8 - a.width)
	}
	if o&mirrorY != 0 {
		b = Bitboard(bits.ReverseBytes64(uint64(b))) >> (64 - 8*a.height)
	}
	if o&transposed != 0 {
		b = b.swap(0x00aa00aa00aa00aa, 7).swap(0x0000cccc0000cccc, 14).swap(0x00000000f0f0f0f0, 28)
	}
	return b
}

// swap exchanges each bit of mask with the one that is distance above it.
func (b Bitboard) swap(mask Bitboard, distance uint) Bitboard {
	differ := (b ^ b>>distance) & mask
	return b ^ differ ^ differ<<distance
}
