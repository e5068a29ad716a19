package solver

// A layout is one placing of all the boxes.
type layout[S set] struct {
	boxes S
	seen  S // where the player has stood, or could not win from
}

// A table numbers the layouts of a search from 1, and finds them by their boxes.
type table[S set] struct {
	arena[layout[S]]
	count uint32

	// The index is open-addressed and at most half full. A slot is 0, or has a
	// layout's number within mask and more of its hash above, which saves
	// fetching a layout only to find it the wrong one.
	slots arena[uint32]
	mask  uint32
}

func (t *table[S]) reset(m *meter) bool {
	t.count = 0
	return t.reindex(m, chunkSize)
}

// makeRoom prepares for n more layouts.
func (t *table[S]) makeRoom(m *meter, n int) bool {
	n += int(t.count) + 1
	slots := int(t.mask) + 1
	for n > slots/2 {
		slots *= 2
	}
	return t.ensure(m, n) && (slots == int(t.mask)+1 || t.reindex(m, slots))
}

// reindex builds the index anew, in place, with a power of two of slots.
func (t *table[S]) reindex(m *meter, slots int) bool {
	if !t.slots.ensure(m, slots) {
		return false
	}
	for _, chunk := range t.slots.chunks[:slots/chunkSize] {
		if clear(chunk[:]); !m.spend(chunkSize / 16) {
			return false
		}
	}
	t.mask = uint32(slots - 1)
	for id := uint32(1); id <= t.count; id++ {
		if !m.spend(4) {
			return false
		}
		h := hash(&t.at(id).boxes)
		i := h
		for *t.slots.at(i & t.mask) != 0 {
			i++
		}
		*t.slots.at(i & t.mask) = h&^t.mask | id
	}
	return true
}

// find returns the layout with these boxes, adding it if it is new.
func (t *table[S]) find(boxes *S) (id uint32, l *layout[S]) {
	h := hash(boxes)
	for i := h; ; i++ {
		slot := t.slots.at(i & t.mask)
		if *slot == 0 {
			t.count++
			*slot, l = h&^t.mask|t.count, t.at(t.count)
			l.boxes, l.seen = *boxes, *new(S)
			return t.count, l
		}
		if id = *slot ^ h&^t.mask; id <= t.mask && t.at(id).boxes == *boxes {
			return id, t.at(id)
		}
	}
}
