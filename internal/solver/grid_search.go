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

	before   []uint8    // by cell, two bits for each closed step: the direction of the push before
	opened   directions // first pushes that were closed as such
	frontier frontier
	heap     costHeap
	pushes   []puzzle.Push
}

// A step is closed once no better way to it can be found. The bits of a grid's
// cell from closedShift up hold the directions of its closed steps.
const closedShift = 4

func (s *gridSearch) closed(at step) bool {
	return directions(s.cells[at.cell()] >> closedShift).has(at.direction())
}

func (s *gridSearch) close(at step) {
	cell, d := at.cell(), at.direction()
	s.cells[cell] |= puzzle.Cell(only(d)) << closedShift
	s.before[cell] = s.before[cell]&^(3<<(2*d)) | uint8(at.before())<<(2*d)
	if at&opening != 0 {
		s.opened |= only(d)
	}
}

// unclosed returns the pushes from cell that do not lead to a closed step.
func (s *gridSearch) unclosed(cell int) directions {
	const left, up, right, down = 1 << closedShift, 2 << closedShift, 4 << closedShift, 8 << closedShift
	c := s.cells
	return directions(^(c[cell-1]&left | c[cell-s.stride]&up | c[cell+1]&right | c[cell+s.stride]&down) >> closedShift)
}

func (s *gridSearch) reopen() {
	s.opened = 0
	for i := range s.cells {
		s.cells[i] &= 1<<closedShift - 1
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
	if first == 0 || !resize(s.meter, &s.before, len(s.cells)) {
		return puzzle.Answer{}
	}

	// This search takes linear time, so it settles "unsolvable" for every metric.
	last, ok := s.fewestPushes(first)
	moves := 0
	if ok && m.CountsMoves() {
		s.reopen()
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
	return s.pushesAfter(s.box, d, allDirections)
}

// fewestPushes returns the last step of a solution with fewest pushes.
func (s *gridSearch) fewestPushes(first directions) (last step, ok bool) {
	goal := s.point(s.goal)
	s.opened = 0
	s.frontier.reset()
	s.frontier.add(&s.grid, newStep(s.box, 0, 0)|opening, first, s.point(s.box).toward(goal))
	for s.frontier.any() && s.meter.spend(4) {
		if last = s.frontier.take(); s.closed(last) {
			continue
		}
		cell := last.cell()
		if s.close(last); cell == s.goal {
			return last, true
		}
		wanted := s.unclosed(cell)
		pushes := s.pushesAfter(cell, last.direction(), wanted)
		// Arriving again, ready for one of these pushes, would offer nothing new.
		s.cells[cell] |= puzzle.Cell(pushes) << closedShift
		s.frontier.add(&s.grid, last&^opening, pushes&wanted, s.point(cell).toward(goal))
	}
	return 0, false
}

// trace sets s.pushes to the solution that ends with last.
func (s *gridSearch) trace(last step) bool {
	s.pushes = s.pushes[:0]
	for cell, d := last.cell(), last.direction(); s.meter.spend(2); {
		from := cell - s.steps[d]
		extend(s.meter, &s.pushes, puzzle.Push{Cell: int32(s.outer(from)), Direction: d})
		if from == s.box && s.opened.has(d) {
			slices.Reverse(s.pushes)
			return true
		}
		cell, d = from, puzzle.Direction(s.before[cell]>>(2*d)&3)
	}
	return false
}
