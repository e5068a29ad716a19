package solver

import "pushbox/internal/puzzle"

// A step is an arrival on a cell of a grid: the cell, the direction that led
// onto it, and the direction of the step before.
type step uint32

// opening flags a step that has none before it.
const opening step = 1 << 4

func newStep(cell int, d, before puzzle.Direction) step {
	return step(cell)<<5 | step(before)<<2 | step(d)
}

func (s step) cell() int                   { return int(s >> 5) }
func (s step) direction() puzzle.Direction { return puzzle.Direction(s & 3) }
func (s step) before() puzzle.Direction    { return puzzle.Direction(s >> 2 & 3) }

// A frontier is the queue of an A* search whose steps all cost 1, and whose
// bound is point.distance. A step then either keeps the estimate or adds 2 to
// it, so two stacks are enough.
type frontier struct {
	now, later []step
	detours    int // how many steps away from the target those in now have taken
}

func (f *frontier) reset() { *f = frontier{now: f.now[:0], later: f.later[:0]} }

func (f *frontier) any() bool { return len(f.now)+len(f.later) > 0 }

func (f *frontier) add(m *meter, s step, nearer bool) {
	stack := &f.later
	if nearer {
		stack = &f.now
	}
	*stack = extend(m, *stack, s)
}

func (f *frontier) take() step {
	if len(f.now) == 0 {
		f.now, f.later = f.later, f.now
		f.detours++
	}
	s := f.now[len(f.now)-1]
	f.now = f.now[:len(f.now)-1]
	return s
}
