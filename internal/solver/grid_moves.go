package solver

import "pushbox/internal/puzzle"

// A cost counts moves in its low bits and, if the metric puts them first,
// pushes above those.
type cost uint64

const moveBits = 40

// A candidate is a step that fewestMoves may take.
type candidate struct {
	estimate cost // of the best solution through the step
	step     step
	guessed  bool // the walk before the push is counted as if no wall were in its way
}

// fewestMoves returns the last step and the moves of a solution that is optimal
// under m. It measures the walk round the box only when the push after it comes
// to the front of the queue, by when most are no longer needed.
func (s *gridSearch) fewestMoves(first directions, m puzzle.Metric) (last step, moves int, ok bool) {
	perPush := cost(1)
	if m.CountsPushes() {
		perPush += 1 << moveBits
	}
	s.proposeFirst(first, perPush)
	for len(s.heap) > 0 && s.meter.spend(16) {
		c := s.heap.take()
		cell := c.step.cell()
		if s.closed(c.step) {
			continue
		}
		if extra := s.underestimate(c); extra > 0 {
			s.heap.add(s.meter, candidate{estimate: c.estimate + cost(extra), step: c.step})
			continue
		}
		if s.close(c.step); cell == s.goal {
			return c.step, int(c.estimate % (1 << moveBits)), true
		}
		s.propose(c, perPush)
	}
	return 0, 0, false
}

// proposeFirst starts the queue with the given pushes.
func (s *gridSearch) proposeFirst(pushes directions, perPush cost) {
	s.heap = s.heap[:0]
	for ; pushes != 0; pushes = pushes.rest() {
		d := pushes.first()
		length, _, _ := s.walk(s.player, s.box-s.steps[d], s.box)
		next := s.box + s.steps[d]
		least := 1 + s.point(next).distance(s.point(s.goal))
		s.heap.add(s.meter, candidate{estimate: cost(length) + cost(least)*perPush, step: newStep(next, d, 0) | opening})
	}
}

// shortestTurn returns the steps round a box in the open, between two pushes.
func shortestTurn(from, to puzzle.Direction) int { return [4]int{0, 2, 4, 2}[(to-from)&3] }

// underestimate returns how many more moves c takes than were counted.
func (s *gridSearch) underestimate(c candidate) int {
	if !c.guessed {
		return 0
	}
	from, to := c.step.before(), c.step.direction()
	box := c.step.cell() - s.steps[to]
	if from != to.Opposite() && s.cells[box-s.steps[from]-s.steps[to]] != puzzle.Wall {
		return 0
	}
	length, _, _ := s.walk(box-s.steps[from], box-s.steps[to], box)
	return length - shortestTurn(from, to)
}

// propose queues the pushes that can follow c.
func (s *gridSearch) propose(c candidate, perPush cost) {
	cell, last := c.step.cell(), c.step.direction()
	wanted := s.unclosed(cell)
	if axis := only(last) | only(last.Opposite()); s.sides(cell-s.steps[last])&^axis == 0 {
		// The walk round to push the box back into a corridor could have been
		// made before pushing it out.
		wanted &^= only(last.Opposite())
	}
	pushes := wanted & s.pushesAfter(cell, last, wanted)
	for nearer := s.point(cell).toward(s.point(s.goal)); pushes != 0; pushes = pushes.rest() {
		d := pushes.first()
		estimate := c.estimate + cost(shortestTurn(last, d))
		if !nearer.has(d) {
			estimate += 2 * perPush
		}
		s.heap.add(s.meter, candidate{estimate, newStep(cell+s.steps[d], d, last), d != last})
	}
}
