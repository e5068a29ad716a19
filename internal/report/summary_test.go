package report

import (
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"pushbox/internal/puzzle"
)

func summarise(t *testing.T, s *Summary) string {
	t.Helper()
	return written(t, func(w io.Writer) error { return s.Write(w, 1500*time.Millisecond, false) })
}

func TestSummary(t *testing.T) {
	var s Summary
	expect(t, summarise(t, &s), "0 puzzles · 0 cached · 1.5s\n")
	for i, r := range outcomes() {
		s.Add(&r)
		if s.Total() != i+1 || s.AllAnswered() != (r.Status == puzzle.Solved || r.Status == puzzle.Unsolvable) {
			t.Errorf("after %s: total %d, all answered %t", r.Status, s.Total(), s.AllAnswered())
		}
	}
	expect(t, summarise(t, &s), "6 puzzles: 2 solved, 1 unsolvable, 1 unknown, 1 invalid, 1 miss · fewest pushes · 1 cached · 1.5s · 4/s\n")
}

func TestAnOutlierDoesNotSetTheHistogramsScale(t *testing.T) {
	var s Summary
	for moves, count := range map[int]int{3: 500, 4: 2000, 6: 499, 9000: 1} {
		for range count {
			s.Add(&puzzle.Result{Metric: puzzle.Moves, Moves: moves})
		}
	}
	expect(t, summarise(t, &s), "\n"+`
 moves  puzzles
     3      500  ██████████
     4    2,000  ████████████████████████████████████████
     5        0
     6      499  ██████████
7–9000        1  ▏

3,000 puzzles: 3,000 solved · fewest moves · 0 cached · 1.5s · 2,000/s
`)
}

func TestBinsHoldEveryLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		lengths, mean := make([]int, 1+random.IntN(300)), float64(int(1)<<random.IntN(20))
		var h histogram
		for i := range lengths {
			lengths[i] = int(random.ExpFloat64() * mean)
			h.add(lengths[i])
		}
		bins, total := h.bins(), 0
		for _, b := range bins {
			total += b.count
			for _, length := range lengths {
				if b.low <= length && length <= b.high {
					b.count--
				}
			}
			if b.count != 0 {
				t.Fatalf("%s is off by %d", b.label(), b.count)
			}
		}
		if total != len(lengths) || len(bins) > maxBins {
			t.Fatalf("%d lengths in %d bins", total, len(bins))
		}
	}
}
