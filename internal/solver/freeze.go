package solver

import "pushbox/internal/puzzle"

// frozen reports whether the box on cell can never move again, and that loses
// the puzzle. It supposes every box stuck, then frees those that have room.
func (b *board[S]) frozen(boxes *S, cell int) bool {
	stuck, width := *boxes, b.steps[puzzle.Down]
	for {
		var freed, astray uint64
		for n := range words(len(stuck)) {
			i := (cell>>6 + n) & (len(stuck) - 1) // the box's own word first: it is usually free
			across := (b.pushable[puzzle.Left][i] | b.pushable[puzzle.Right][i]) &^ (shifted(&stuck, i, 1) | shifted(&stuck, i, -1))
			along := (b.pushable[puzzle.Up][i] | b.pushable[puzzle.Down][i]) &^ (shifted(&stuck, i, width) | shifted(&stuck, i, -width))
			freed |= stuck[i] & (across | along)
			if stuck[i] &^= across | along; !has(&stuck, cell) {
				return false
			}
			astray |= stuck[i] &^ b.goals[i]
		}
		if freed == 0 {
			return astray != 0 || b.cutOff(boxes, &stuck)
		}
	}
}

// cutOff reports whether, with the stuck boxes for walls, some box can reach no
// goal or some goal can be reached by no box.
func (b *board[S]) cutOff(boxes, stuck *S) bool {
	r, width := b.rails, b.steps[puzzle.Down]
	for i := range words(len(*stuck)) {
		r.across[i] &^= (*stuck)[i] | shifted(stuck, i, 1) | shifted(stuck, i, -1)
		r.along[i] &^= (*stuck)[i] | shifted(stuck, i, width) | shifted(stuck, i, -width)
	}
	live, served := b.goals, *boxes
	for {
		var across, along S
		for i := range words(len(live)) {
			across[i], along[i] = served[i]&r.across[i], served[i]&r.along[i]
		}
		var grew, missing uint64
		for i := range words(len(live)) {
			sources := b.sources(&live, &r, i)
			ends := shifted(&across, i, 1) | shifted(&across, i, -1) | shifted(&along, i, width) | shifted(&along, i, -width)
			grew |= sources&^live[i] | ends&^served[i]
			live[i] |= sources
			served[i] |= ends
			missing |= (*boxes)[i]&^live[i] | b.goals[i]&^served[i]
		}
		if missing == 0 || grew == 0 {
			return missing != 0
		}
	}
}
