package solver

// hopeless is the bound of a layout that cannot be solved.
const hopeless = -1

// A bounder gives a lower bound on the pushes that a layout needs: the least sum
// of distances, over all ways to pair boxes with goals, that lone boxes would
// have to travel. One push lowers it by at most 1.
type bounder[S set] struct {
	matcher
	matched S          // the boxes that matcher holds
	spare   [few]int32 // the row of a box that only pads a puzzle to few boxes
}

// few is the number of boxes up to which trying every pairing beats the matcher.
const few = 4

// reset measures the distances on a board, and tells it which cells are live.
func (b *bounder[S]) reset(m *meter, on *board[S], cells, boxes int) bool {
	if !b.matcher.reset(m, cells, max(boxes, few)) {
		return false
	}
	var live S
	b.matched = live
	goal := 0
	for i := range words(len(live)) {
		for cell := range members(i, on.goals[i]) {
			if !m.spend(cells) {
				return false
			}
			b.measure(on, goal, cell, &live)
			goal++
		}
	}
	on.setLive(&live)
	b.spare = [few]int32{} // free on the goals that pad, far from the real ones
	for goal := range min(boxes, few) {
		b.spare[goal] = far
	}
	return true
}

// measure records the distances to one goal, and adds their cells to live.
func (b *bounder[S]) measure(on *board[S], goal, at int, live *S) {
	var ring, reached, none S
	toggle(&ring, at)
	for distance := int32(0); ring != none; distance++ {
		inner := ring
		for i := range words(len(ring)) {
			for cell := range members(i, inner[i]) {
				b.row(cell)[goal] = distance
			}
			reached[i] |= inner[i]
			(*live)[i] |= inner[i]
			ring[i] = on.sources(&inner, &on.rails, i) &^ reached[i]
		}
	}
}

// bound returns the bound of a layout. It is hopeless too if m stops the search.
func (b *bounder[S]) bound(m *meter, boxes *S) int32 {
	var total int64
	if b.goals == few {
		rows, n := [few]*[few]int32{&b.spare, &b.spare, &b.spare, &b.spare}, 0
		for i := range words(len(*boxes)) {
			for cell := range members(i, (*boxes)[i]) {
				rows[n&(few-1)] = (*[few]int32)(b.distances[few*cell:])
				n++
			}
		}
		total = int64(matchFew(rows[0], rows[1], rows[2], rows[3]))
	} else {
		total = b.rematch(m, boxes)
	}
	if total >= far {
		return hopeless
	}
	return int32(total)
}

// rematch changes the last layout's pairing into this one's. A search asks
// about near neighbours in turn, so few boxes differ.
func (b *bounder[S]) rematch(m *meter, boxes *S) int64 {
	for i := range words(len(*boxes)) {
		for cell := range members(i, b.matched[i]&^(*boxes)[i]) {
			b.remove(cell)
		}
	}
	for i := range words(len(*boxes)) {
		for cell := range members(i, (*boxes)[i]&^b.matched[i]) {
			if !m.spend(b.goals * b.goals / 4) {
				return far
			}
			b.add(cell)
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
