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

// add queues the steps that follow one in the given ways. They inherit its
// opening flag.
func (f *frontier) add(g *grid, after step, ways, nearer directions) {
	if cap(f.now)-len(f.now) < 4 && !double(g.meter, &f.now) || cap(f.later)-len(f.later) < 4 && !double(g.meter, &f.later) {
		return
	}
	// Each step is written to both stacks and kept by at most one, with no branch.
	now, later := (*[4]step)(f.now[len(f.now):][:4]), (*[4]step)(f.later[len(f.later):][:4])
	nowCount, laterCount := 0, 0
	next := newStep(after.cell(), 0, after.direction()) | after&opening
	for d, offset := range &g.steps {
		s := next + newStep(offset, puzzle.Direction(d), 0)
		now[nowCount&3], later[laterCount&3] = s, s
		nowCount += int(ways & nearer & 1)
		laterCount += int(ways &^ nearer & 1)
		ways, nearer = ways>>1, nearer>>1
	}
	f.now, f.later = f.now[:len(f.now)+nowCount], f.later[:len(f.later)+laterCount]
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
