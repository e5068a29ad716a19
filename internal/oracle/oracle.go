// Package oracle is the second opinion that tests and the benchmark check
// answers against: a brute force, a strict replay, and ways to make puzzles.
//
// It takes only types from package puzzle, and shares no logic with the solver,
// so that one mistake cannot be made on both sides.
package oracle

import (
	"slices"

	"pushbox/internal/puzzle"
)

// An Optimum holds the counts of a solution. It is zero if there is none.
type Optimum struct {
	Solvable      bool
	Pushes, Moves int
}

// Solve tries every move from every position, cheapest first, and prunes
// nothing. Both counts are set under every metric: the one that m minimises
// first, and the least that the other can then be.
func Solve(p puzzle.Puzzle, m puzzle.Metric) Optimum {
	now := start(p)
	next := slices.Clone(now)
	seen := newPositionSet(len(p.Cells), len(now))
	// Each queue's moves cost the same, so each stays sorted.
	var walks, pushes queue
	walks.add(now, Optimum{})
	for len(walks.costs)+len(pushes.costs) > 0 {
		from := &walks
		if len(walks.costs) == 0 || len(pushes.costs) > 0 && cheaper(pushes.costs[0], walks.costs[0], m) {
			from = &pushes
		}
		cost := from.take(now)
		if !seen.add(now) {
			continue
		}
		if now.solved(p) {
			cost.Solvable = true
			return cost
		}
		for direction := range len(letters) {
			copy(next, now)
			switch legal, pushed := next.move(p, direction); {
			case !legal || seen.has(next):
			case pushed:
				pushes.add(next, Optimum{Pushes: cost.Pushes + 1, Moves: cost.Moves + 1})
			default:
				walks.add(next, Optimum{Pushes: cost.Pushes, Moves: cost.Moves + 1})
			}
		}
	}
	return Optimum{}
}

func cheaper(a, b Optimum, m puzzle.Metric) bool {
	if a.Pushes == b.Pushes || m == puzzle.Moves && a.Moves != b.Moves {
		return a.Moves < b.Moves
	}
	return a.Pushes < b.Pushes
}

// A queue holds positions and what they cost to reach, first in, first out.
type queue struct {
	cells []int32
	costs []Optimum
}

func (q *queue) add(at position, cost Optimum) {
	q.cells, q.costs = append(q.cells, at...), append(q.costs, cost)
}

func (q *queue) take(into position) Optimum {
	cost := q.costs[0]
	q.cells, q.costs = q.cells[copy(into, q.cells):], q.costs[1:]
	return cost
}
