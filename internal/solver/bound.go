package solver

import "pushbox/internal/puzzle"

// hopeless is the bound of a position that cannot be solved.
const hopeless = -1

// A bounder gives a lower bound on the pushes that a position needs: the least
// sum of distances, over all ways to pair boxes with goals, that lone boxes would
// have to travel from their stances. A push lowers it by at most 1, and a walk
// leaves it as it is.
type bounder[S set] struct {
	matcher
	zones   zones[S]
	origins []origins  // by stance
	pending []stance   // measure's queue
	matched S          // the boxes that matcher holds
	spare   [few]int32 // the row of a box that only pads a puzzle to few boxes
}

// origins are the stances from which one push leads to another.
type origins struct {
	by   [4]stance
	ways directions // those of by that are set
	live bool       // some goal can be reached from the stance itself
}

// few is the number of boxes up to which trying every pairing beats the matcher.
const few = 4

// reset measures the distances on a board, and tells it which pushes are of use.
func (b *bounder[S]) reset(m *meter, on *board[S], cells, boxes int) bool {
	stances := maxZones * cells
	if !b.matcher.reset(m, stances, max(boxes, few)) || !b.zones.reset(m, on, cells) ||
		!resize(m, &b.origins, stances) || !resize(m, &b.pending, stances) {
		return false
	}
	b.zones.eachPush(on, func(d puzzle.Direction, before, after stance) {
		b.origins[after].by[d&3] = before
		b.origins[after].ways |= only(d)
	})
	goal := 0
	for i := range words(len(on.goals)) {
		for cell := range members(i, on.goals[i]) {
			if !m.spend(stances) {
				return false
			}
			b.measure(on, goal, cell)
			goal++
		}
	}
	b.matched, b.spare = *new(S), [few]int32{} // free on the goals that pad, far from the real ones
	for goal := range min(boxes, few) {
		b.spare[goal] = far
	}
	return true
}

// measure records the distances to one goal, breadth first, and allows the pushes
// on the way that no earlier goal has.
func (b *bounder[S]) measure(on *board[S], goal, cell int) {
	queue := b.pending[:0]
	for zone := range maxZones {
		s := stance(maxZones*cell + zone)
		b.row(s)[goal], queue = 0, append(queue, s)
	}
	for i := 0; i < len(queue); i++ {
		o, distance := &b.origins[queue[i]], b.row(queue[i])[goal]+1
		for ways := o.ways; ways != 0; ways = ways.rest() {
			s := o.by[ways.first()]
			if !o.live {
				on.allow(s.cell(), ways.first())
			}
			if b.row(s)[goal] == far {
				b.row(s)[goal], queue = distance, append(queue, s)
			}
		}
		o.live = true
	}
}

// bound returns the bound of a position. It is hopeless too if m stops the search.
func (b *bounder[S]) bound(m *meter, boxes *S, player int) int32 {
	var total int64
	if b.goals == few {
		rows, n := [few]*[few]int32{&b.spare, &b.spare, &b.spare, &b.spare}, 0
		for i := range words(len(*boxes)) {
			for cell := range members(i, (*boxes)[i]) {
				rows[n&(few-1)] = (*[few]int32)(b.distances[few*b.zones.stance(cell, player):])
				n++
			}
		}
		total = int64(matchFew(rows[0], rows[1], rows[2], rows[3]))
	} else {
		total = b.rematch(m, boxes, player)
	}
	if total >= far {
		return hopeless
	}
	return int32(total)
}

// rematch changes the last position's pairing into this one's. A search asks
// about near neighbours in turn, so few stances differ.
func (b *bounder[S]) rematch(m *meter, boxes *S, player int) int64 {
	for i := range b.pairs {
		box := &b.pairs[i].box
		if cell := box.cell(); *box != vacant && (!has(boxes, cell) || b.zones.stance(cell, player) != *box) {
			toggle(&b.matched, cell)
			*box = vacant
		}
	}
	for i := range words(len(*boxes)) {
		for cell := range members(i, (*boxes)[i]&^b.matched[i]) {
			if !m.spend(b.goals * b.goals / 4) {
				return far
			}
			b.add(b.zones.stance(cell, player))
		}
	}
	b.matched = *boxes
	return b.total()
}

// matchFew tries each way to share the goals between two pairs of boxes.
func matchFew(a, b, c, d *[few]int32) int32 {
	pair := func(a, b *[few]int32, i, j int) int32 { return min(a[i]+b[j], a[j]+b[i]) }
	return min(
		pair(a, b, 0, 1)+pair(c, d, 2, 3), pair(a, b, 2, 3)+pair(c, d, 0, 1),
		pair(a, b, 0, 2)+pair(c, d, 1, 3), pair(a, b, 1, 3)+pair(c, d, 0, 2),
		pair(a, b, 0, 3)+pair(c, d, 1, 2), pair(a, b, 1, 2)+pair(c, d, 0, 3))
}
