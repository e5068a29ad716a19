package solver

import "math/bits"

// A costHeap is a binary heap with the least estimate on top.
type costHeap []candidate

func (h *costHeap) add(m *meter, c candidate) {
	if extend(m, (*[]candidate)(h), c) {
		h.raise(len(*h)-1, c)
	}
}

// raise puts c in the hole at i, or as far above it as it belongs. It passes
// its equals, so that ties go to the deepest.
func (h *costHeap) raise(i int, c candidate) {
	heap := *h
	for ; i > 0 && c.estimate <= heap[(i-1)/2].estimate; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = c
}

func (h *costHeap) take() candidate {
	heap, last := *h, len(*h)-1
	top, hole := heap[0], 0
	for child := 1; child < last; child = 2*hole + 1 {
		// The borrow picks the lesser child without a branch to mispredict.
		_, borrow := bits.Sub64(uint64(heap[child+1].estimate), uint64(heap[child].estimate), 0)
		child += int(borrow)
		heap[hole], hole = heap[child], child
	}
	h.raise(hole, heap[last])
	*h = heap[:last]
	return top
}
