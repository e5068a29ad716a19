package resolve

import (
	"math/bits"
	"slices"
)

// A hashSorter sorts words whose top bits are evenly spread. Dealing them into
// buckets by those bits leaves only a word or two in each to compare.
type hashSorter struct {
	ends   []int32
	sorted []uint64
}

// sort returns a sorted copy of words, which lasts until the next call.
func (h *hashSorter) sort(words []uint64) []uint64 {
	shift := 64 - bits.Len(uint(len(words)))
	buckets := 1 << (64 - shift)
	h.ends = append(h.ends[:0], make([]int32, buckets+1)...)
	h.sorted = slices.Grow(h.sorted[:0], len(words))[:len(words)]
	for _, word := range words {
		h.ends[word>>shift+1]++
	}
	for i := range buckets {
		h.ends[i+1] += h.ends[i] // so far, where each bucket starts
	}
	for _, word := range words {
		h.sorted[h.ends[word>>shift]] = word
		h.ends[word>>shift]++
	}
	var start int32
	for _, end := range h.ends[:buckets] {
		if end-start > 1 {
			slices.Sort(h.sorted[start:end])
		}
		start = end
	}
	return h.sorted
}
