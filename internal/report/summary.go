package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"pushbox/internal/puzzle"
)

// minHistogram is the fewest solutions whose lengths are worth a histogram.
const minHistogram = 50

// goals says, by metric, what was minimised.
var goals = [...]string{
	puzzle.Pushes:      "fewest pushes",
	puzzle.Moves:       "fewest moves",
	puzzle.PushesMoves: "fewest pushes, then moves",
}

// A Summary counts a run's results. The zero value is ready to use.
type Summary struct {
	statuses [puzzle.StatusCount]int
	metrics  [len(goals)]bool // a query by key can meet several
	cached   int
	lengths  histogram
}

// Add counts r.
func (s *Summary) Add(r *puzzle.Result) {
	s.statuses[r.Status]++
	if hasMetric(r) {
		s.metrics[r.Metric] = true
	}
	if r.Cached {
		s.cached++
	}
	if r.Status == puzzle.Solved {
		s.lengths.add(r.Optimum())
	}
}

// Total returns the number of results added.
func (s *Summary) Total() int { return sum(s.statuses[:]) }

// Cached returns how many of them came from the cache.
func (s *Summary) Cached() int { return s.cached }

// AllAnswered reports whether every puzzle was solved or proved unsolvable.
func (s *Summary) AllAnswered() bool {
	return s.statuses[puzzle.Solved]+s.statuses[puzzle.Unsolvable] == s.Total()
}

// Write writes the summary's one line, under a histogram of the optima if there
// are many.
func (s *Summary) Write(w io.Writer, elapsed time.Duration, colour bool) error {
	paint := newPainter(colour)
	var minimised []string
	for metric, seen := range s.metrics {
		if seen {
			minimised = append(minimised, goals[metric])
		}
	}
	var text []byte
	if s.statuses[puzzle.Solved] >= minHistogram && len(minimised) == 1 {
		unit := puzzle.Pushes
		if s.metrics[puzzle.Moves] {
			unit = puzzle.Moves
		}
		text = s.lengths.appendChart(text, unit.String(), paint)
	}

	parts := []string{tally[puzzle.Status](paint, "puzzle", s.statuses[:], statusStyles[:])}
	parts = append(parts, minimised...)
	parts = append(parts, commas(s.cached)+" cached", duration(elapsed))
	if s.Total() > 1 {
		parts = append(parts, rate(s.Total(), elapsed))
	}
	_, err := w.Write(fmt.Appendln(text, strings.Join(parts, separator)))
	return err
}

// separator stands between the parts of a summary.
const separator = " · "

// An outcome is a puzzle.Status or a puzzle.Verdict.
type outcome interface {
	~uint8
	fmt.Stringer
}

// tally writes a total and its parts: "3 puzzles: 2 solved, 1 invalid". Both
// counts and styles are indexed by O.
func tally[O outcome](paint painter, noun string, counts []int, styles []style) string {
	text, joint := paint.paint(bold, quantity(sum(counts), noun)), ": "
	for i, n := range counts {
		if n > 0 {
			text += joint + paint.paint(styles[i], commas(n)+" "+O(i).String())
			joint = ", "
		}
	}
	return text
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}
