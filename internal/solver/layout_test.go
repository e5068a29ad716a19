package solver

import (
	"fmt"
	"testing"

	"pushbox/internal/oracle"
)

func TestRandomBoxes(t *testing.T) {
	for _, size := range []struct{ width, height, boxes, count int }{
		{4, 4, 2, 2000}, {5, 5, 3, 500}, {6, 5, 4, 100}, {8, 8, 2, 30}, {13, 5, 2, 30},
	} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			s, r := newSolver(), seeded()
			for range size.count {
				agree(t, s, oracle.Random(r, size.width, size.height, size.boxes, 0.2*r.Float64()))
			}
		})
	}
}
