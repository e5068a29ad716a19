package resolve

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHashSorter(t *testing.T) {
	var sorter hashSorter
	r := rand.New(rand.NewPCG(1, 1))
	for _, count := range []int{0, 1, 8192, 2, 1000} {
		words := make([]uint64, count)
		for i := range words {
			words[i] = r.Uint64() >> r.IntN(2) >> (60 * r.IntN(2)) // uneven, and with repeats
		}
		if !slices.Equal(sorter.sort(words), slices.Sorted(slices.Values(words))) {
			t.Errorf("%d words are out of order", count)
		}
	}
}
