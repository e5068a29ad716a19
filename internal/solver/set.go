package solver

import (
	"iter"
	"math/bits"
)

// A set holds cells of a board, one bit each. The compiler makes separate code
// for each size. It copies arrays of several words slowly, so formulas are
// written word by word, with no set in between.
type set interface {
	[1]uint64 | [2]uint64 | [4]uint64 | [8]uint64 | [16]uint64 | [64]uint64
}

// words counts the n words of a set. It tests at the bottom of the loop, which
// lets the compiler drop the loop when n is 1.
func words(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; ; i++ {
			if !yield(i) || i == n-1 {
				return
			}
		}
	}
}

// shifted returns word i of the set that has n added to each cell of a. Cells
// wrap round.
func shifted[S set](a *S, i, n int) uint64 {
	if len(*a) == 1 {
		return bits.RotateLeft64((*a)[0], n)
	}
	i -= n >> 6
	return (*a)[i&(len(*a)-1)]<<(n&63) | (*a)[(i-1)&(len(*a)-1)]>>1>>(^n&63)
}

func has[S set](a *S, cell int) bool { return (*a)[cell>>6&(len(*a)-1)]>>(cell&63)&1 != 0 }

// toggle adds a cell to a, or removes it.
func toggle[S set](a *S, cell int) { (*a)[cell>>6&(len(*a)-1)] ^= 1 << (cell & 63) }

// members iterates over the cells in word i of a set.
func members(i int, word uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for word != 0 && yield(i<<6|bits.TrailingZeros64(word)) {
			word &= word - 1
		}
	}
}

func hash[S set](a *S) uint32 {
	var h uint64
	for i := range len(*a) {
		high, low := bits.Mul64(h^(*a)[i], 0x9e3779b97f4a7c15)
		h = high ^ low
	}
	return uint32(h * 0xd6e8feb86659fd93 >> 32)
}
