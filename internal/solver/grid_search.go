package solver

import (
	"slices"

	"pushbox/internal/puzzle"
)

// A gridSearch solves one box on a grid of any size. Its states are steps: the
// box's cell and the direction of the last push, which places the player.
type gridSearch struct {
	grid
	player, box, goal int

	marks    []mark // by cell
	frontier frontier
	heap     costHeap
	pushes   []puzzle.Push
}

// A mark holds what a search has settled about one cell.
type mark struct {
	closed directions // arrivals that can no longer be improved on
	opens  directions // arrivals that are the first push of their solution
	before uint8      // two bits for each other arrival: the direction of the push before it
}

func (m *mark) close(s step) {
	m.closed |= only(s.direction())
	m.before |= uint8(s.before()) << (2 * s.direction())
	if s&opening != 0 {
		m.opens |= only(s.direction())
	}
}

func (s *gridSearch) solve(p puzzle.Puzzle, m puzzle.Metric) puzzle.Answer {
	var ok bool
	if s.box, s.goal, ok = s.load(p); !ok {
		return puzzle.Answer{}
	}
	if s.box == s.goal {
		return puzzle.Answer{Solvable: true}
	}
	s.player = s.inner(p.Player)
	first := s.firstPushes()
	if first == 0 || !resize(s.meter, &s.marks, len(s.cells)) {
		return puzzle.Answer{}
	}

	// This search takes linear time, so it settles "unsolvable" for every metric.
	last, ok := s.fewestPushes(first)
	moves := 0
	if ok && m.CountsMoves() {
		clear(s.marks)
		last, moves, ok = s.fewestMoves(first, m)
	}
	if !ok || !s.trace(last) {
		return puzzle.Answer{}
	}
	return puzzle.Answer{Solvable: true, Moves: moves, Pushes: s.pushes}
}

// firstPushes returns the directions that a solution may start with.
func (s *gridSearch) firstPushes() directions {
	if sides := s.sides(s.box); sides&sides.opposite() == 0 {
		return 0
	}
	_, d, ok := s.walk(s.player, s.box, s.box)
	if !ok {
		return 0
	}
	return s.pushesAfter(s.box, d)
}

// fewestPushes returns the last step of a solution with fewest pushes.
func (s *gridSearch) fewestPushes(first directions) (last step, ok bool) {
	goal := s.point(s.goal)
	s.frontier.reset()
	s.offer(newStep(s.box, 0, 0)|opening, first, goal)
	for s.frontier.any() && s.meter.spend(4) {
		last = s.frontier.take()
		cell, d := last.cell(), last.direction()
		if s.closed(cell, d) {
			continue
		}
		if s.marks[cell].close(last); cell == s.goal {
			return last, true
		}
		s.offer(last&^opening, s.pushesAfter(cell, d), goal)
	}
	return 0, false
}

// offer queues the pushes that can follow a step. They inherit its opening flag.
func (s *gridSearch) offer(after step, pushes directions, goal point) {
	cell := after.cell()
	// Arriving again, ready for one of these pushes, would offer nothing new.
	s.marks[cell].closed |= pushes
	for nearer := s.point(cell).toward(goal); pushes != 0; pushes = pushes.rest() {
		d := pushes.first()
		if next := cell + s.steps[d]; !s.closed(next, d) {
			s.frontier.add(s.meter, newStep(next, d, after.direction())|after&opening, nearer.has(d))
		}
	}
}

func (s *gridSearch) closed(cell int, d puzzle.Direction) bool { return s.marks[cell].closed.has(d) }

// trace sets s.pushes to the solution that ends with last.
func (s *gridSearch) trace(last step) bool {
	s.pushes = s.pushes[:0]
	for cell, d := last.cell(), last.direction(); s.meter.spend(2); {
		from := cell - s.steps[d]
		s.pushes = extend(s.meter, s.pushes, puzzle.Push{Cell: int32(s.outer(from)), Direction: d})
		if s.marks[cell].opens.has(d) {
			slices.Reverse(s.pushes)
			return true
		}
		cell, d = from, puzzle.Direction(s.marks[cell].before>>(2*d)&3)
	}
	return false
}
