package solver

import (
	"slices"

	"pushbox/internal/puzzle"
)

// A layoutSearch solves several boxes by A*, under any metric. A node's place in
// the queue is:
//
//	metric        level                       rank
//	pushes        rise of pushes plus bound   bound
//	moves         0                           moves plus bound
//	pushes-moves  rise of pushes plus bound   moves plus bound
//
// The bound is consistent, so the player first stands on a cell of a layout at
// its least cost, and never needs to again.
type layoutSearch[S set] struct {
	board[S]
	meter      *meter
	metric     puzzle.Metric
	bounder    bounder[S]
	symmetries symmetries[S]
	table      table[S]
	queue      queue
	walked     arena[S] // by node, if moves count: where its player can be by its rank
	room       uint32   // the count of nodes up to which the tables need not grow
	pushes     []puzzle.Push
}

func newLayoutSearch[S set](m *meter) search {
	return &layoutSearch[S]{meter: m, queue: queue{meter: m}}
}

func (s *layoutSearch[S]) solve(p puzzle.Puzzle, m puzzle.Metric) puzzle.Answer {
	if !s.start(p, m) {
		return puzzle.Answer{}
	}
	work := 4 * s.bounder.goals * len(s.floor)
	for s.meter.spend(work) && (s.queue.count < s.room || s.makeRoom()) {
		id, n := s.queue.take()
		if n == nil {
			break
		}
		switch l := s.table.at(n.layout); {
		case n.bound == 0:
			return s.answer(n)
		case m.CountsMoves():
			s.walk(id, n, l)
		default:
			s.roam(id, n, l)
		}
	}
	return puzzle.Answer{}
}

// start queues p's first position, unless it is lost already.
func (s *layoutSearch[S]) start(p puzzle.Puzzle, m puzzle.Metric) bool {
	s.metric = m
	s.queue.reset()
	boxes := s.load(p)
	if !s.bounder.reset(s.meter, &s.board, len(p.Cells), p.Tally().Boxes) || !s.table.reset(s.meter) || !s.makeRoom() {
		return false
	}
	for i := range words(len(boxes)) {
		for cell := range members(i, boxes[i]) {
			if !s.meter.spend(len(p.Cells)) || s.frozen(&boxes, cell) {
				return false
			}
		}
	}
	s.symmetries.find(p)
	bound := s.bounder.bound(s.meter, &boxes, p.Player)
	if bound == hopeless {
		return false
	}
	id, _ := s.table.find(&boxes)
	root, n := s.queue.add()
	*n = node{layout: id, rank: bound, bound: bound, cell: uint16(p.Player), turn: unturned}
	s.enqueue(root, n, 0)
	return true
}

// makeRoom grows the tables for a good few nodes, and then all the pushes of one.
func (s *layoutSearch[S]) makeRoom() bool {
	const batch = 256
	s.room = s.queue.count + batch
	more := batch + 4*s.bounder.goals
	nodes := int(s.queue.count) + more
	return s.table.makeRoom(s.meter, more) && s.queue.ensure(s.meter, nodes) &&
		(!s.metric.CountsMoves() || s.walked.ensure(s.meter, nodes))
}

// roam expands a node when walking is free.
func (s *layoutSearch[S]) roam(id uint32, n *node, l *layout[S]) {
	player := s.symmetries.image(n.turn, n.cell)
	if has(&l.seen, player) {
		return
	}
	var reach, chosen S
	toggle(&reach, player)
	s.flood(&reach, &l.boxes)
	for i := range words(len(reach)) {
		l.seen[i] |= reach[i]
	}
	s.chooseBoxes(&chosen, &l.boxes, &reach)
	var stands [4]S
	s.stands(&stands, &chosen, &l.boxes)
	s.expand(id, n, l, &reach, &stands)
}

// walk expands a node when moves count. It makes the pushes that are due at the
// node's rank, then walks on to the next and queues the node again for then.
func (s *layoutSearch[S]) walk(id uint32, n *node, l *layout[S]) {
	walked := s.walked.at(id)
	var fresh, none S
	for i := range words(len(fresh)) {
		fresh[i] = (*walked)[i] &^ l.seen[i]
		l.seen[i] |= fresh[i]
	}
	if fresh == none {
		return
	}
	var stands [4]S
	s.stands(&stands, &l.boxes, &l.boxes)
	s.expand(id, n, l, &fresh, &stands)
	for {
		var grew, arrived uint64
		inner := fresh
		for i := range words(len(fresh)) {
			fresh[i] = s.beside(&inner, i) &^ (l.seen[i] | l.boxes[i] | (*walked)[i])
			(*walked)[i] |= fresh[i]
			grew |= fresh[i]
			arrived |= fresh[i] & (stands[0][i] | stands[1][i] | stands[2][i] | stands[3][i])
		}
		if n.rank++; arrived != 0 {
			s.queue.insert(id, n, s.queue.level)
		}
		if arrived != 0 || grew == 0 {
			return
		}
	}
}

// expand makes each push whose stand is one of the given cells.
func (s *layoutSearch[S]) expand(id uint32, n *node, l *layout[S], cells *S, stands *[4]S) {
	for i := range words(len(*cells)) {
		left, up, right, down := stands[0][i], stands[1][i], stands[2][i], stands[3][i]
		for player := range members(i, (*cells)[i]&(left|up|right|down)) {
			for ways := directionsAt(player, left, up, right, down); ways != 0; ways = ways.rest() {
				d := ways.first()
				s.push(id, n, l, player+s.steps[d], d)
			}
		}
	}
}

// push queues the node that follows parent, numbered id, by one push, unless it
// is of no use.
func (s *layoutSearch[S]) push(id uint32, parent *node, before *layout[S], from int, d puzzle.Direction) {
	boxes, to := before.boxes, from+s.steps[d]
	toggle(&boxes, from)
	toggle(&boxes, to)
	if s.frozen(&boxes, to) {
		return
	}
	turn := int8(unturned)
	if len(s.symmetries.maps) > 0 {
		turn = s.symmetries.normalise(&boxes)
	}
	layoutID, after := s.table.find(&boxes)
	player := s.symmetries.image(turn, uint16(from))
	if has(&after.seen, player) {
		return
	}
	bound := s.bounder.bound(s.meter, &boxes, player)
	if bound == hopeless {
		toggle(&after.seen, player)
		return
	}

	level, rank, rise := s.queue.level, bound, 1+bound-parent.bound
	if s.metric.CountsPushes() {
		level += int(rise)
	}
	if s.metric.CountsMoves() {
		rank = parent.rank + rise
	}
	child, n := s.queue.add()
	// A literal would be built on the stack and copied, which stalls the processor.
	n.layout, n.parent, n.rank, n.bound = layoutID, id, rank, bound
	n.cell, n.direction, n.turn = uint16(from), d, turn
	s.enqueue(child, n, level)
}

// enqueue queues a new node, whose player has not walked yet.
func (s *layoutSearch[S]) enqueue(id uint32, n *node, level int) {
	s.queue.insert(id, n, level)
	if s.metric.CountsMoves() {
		var walked S
		toggle(&walked, s.symmetries.image(n.turn, n.cell))
		*s.walked.at(id) = walked
	}
}

// answer returns the solution that ends with a node.
func (s *layoutSearch[S]) answer(last *node) puzzle.Answer {
	s.pushes = s.pushes[:0]
	for n := last; n.parent != 0; n = s.queue.at(n.parent) {
		s.symmetries.undo(n.turn, s.pushes)
		extend(s.meter, &s.pushes, puzzle.Push{Cell: int32(n.cell), Direction: n.direction})
	}
	slices.Reverse(s.pushes)
	answer := puzzle.Answer{Solvable: true, Pushes: s.pushes}
	if s.metric.CountsMoves() {
		answer.Moves = int(last.rank)
	}
	return answer
}
