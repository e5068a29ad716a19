package solver

import (
	"fmt"
	"testing"

	"pushbox/internal/oracle"
)

func TestRandomOneBox(t *testing.T) {
	for _, size := range []struct{ width, height, count int }{
		{5, 5, 4000}, {7, 7, 3000}, {8, 8, 2000}, {8, 3, 1000}, {3, 8, 1000},
		{9, 8, 1000}, {8, 9, 1000}, {9, 3, 1000}, {3, 9, 1000}, {40, 1, 200}, {1, 40, 200}, {14, 14, 200}, {30, 24, 10},
	} {
		t.Run(fmt.Sprint(size.width, "x", size.height), func(t *testing.T) {
			s, r := newSolver(), seeded()
			for range size.count {
				agree(t, s, oracle.Random(r, size.width, size.height, 1, 0.35*r.Float64()))
			}
		})
	}
}
