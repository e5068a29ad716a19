package solver

import "pushbox/internal/puzzle"

// A node is a push, and the position that it leads to.
type node struct {
	layout    uint32
	parent    uint32 // 0 for the start
	next      uint32 // in its list of the queue
	rank      int32
	bound     int32  // on the pushes still needed
	cell      uint16 // where the box stood, and the player now does
	direction puzzle.Direction
	turn      int8 // the symmetry that was applied after the push
}

// A queue numbers the nodes of a search from 1, and yields them by level, then
// by rank, then latest first. No node may join a level that has been left.
type queue struct {
	arena[node]
	meter       *meter
	count       uint32
	level, rank int      // of the node last taken
	levels      []uint32 // the list of each later level
	ranks       []uint32 // the list of each rank of the current level
}

func (q *queue) reset() {
	q.count, q.level, q.rank, q.levels, q.ranks = 0, 0, 0, q.levels[:0], q.ranks[:0]
}

// add returns a new node for the caller to fill in and insert. There must be room.
func (q *queue) add() (uint32, *node) {
	q.count++
	return q.count, q.at(q.count)
}

func (q *queue) insert(id uint32, n *node, level int) {
	lists, i := &q.levels, level
	if level == q.level {
		lists, i = &q.ranks, int(n.rank)
		q.rank = min(q.rank, i)
	}
	for len(*lists) <= i {
		*lists = append(*lists, 0)
	}
	n.next, (*lists)[i] = (*lists)[i], id
}

// take removes the first node. It returns nil if there is none.
func (q *queue) take() (uint32, *node) {
	for {
		for ; q.rank < len(q.ranks); q.rank++ {
			if id := q.ranks[q.rank]; id != 0 {
				n := q.at(id)
				q.ranks[q.rank] = n.next
				return id, n
			}
		}
		if q.level++; q.level >= len(q.levels) {
			return 0, nil
		}
		for id := q.levels[q.level]; id != 0; {
			if !q.meter.spend(2) {
				return 0, nil
			}
			n := q.at(id)
			next := n.next
			q.insert(id, n, q.level)
			id = next
		}
	}
}
