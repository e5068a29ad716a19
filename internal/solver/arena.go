package solver

import "errors"

const (
	chunkBits = 12
	chunkSize = 1 << chunkBits

	maxArena = 1 << 30
)

var errArenaFull = errors.New("the search reached the most positions that it can number, over 500 million")

// An arena is an array that grows a chunk at a time, so that its values never
// move and growth leaves no garbage.
type arena[T any] struct {
	chunks []*[chunkSize]T
}

func (a *arena[T]) at(i uint32) *T { return &a.chunks[i>>chunkBits][i%chunkSize] }

// ensure makes room for n values, unless there is no memory for that. Values
// that were never set hold whatever an earlier puzzle left.
func (a *arena[T]) ensure(m *meter, n int) bool {
	return n <= len(a.chunks)<<chunkBits || a.grow(m, n)
}

func (a *arena[T]) grow(m *meter, n int) bool {
	if n > maxArena {
		m.stop(errArenaFull)
		return false
	}
	for n > len(a.chunks)<<chunkBits {
		if !m.reserve(sizeOf[T](chunkSize)) || !m.spend(chunkSize) {
			return false
		}
		a.chunks = append(a.chunks, new([chunkSize]T))
	}
	return true
}
