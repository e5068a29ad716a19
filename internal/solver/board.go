package solver

import "pushbox/internal/puzzle"

// A board is what does not move in a puzzle with several boxes. Its cells are
// numbered as the puzzle's are.
type board[S set] struct {
	floor, goals S
	steps        [4]int
	open         [4]S // by direction: floor that has floor next to it that way
	rails        rails[S]

	// By direction: where a lone box can be pushed and still reach a goal, and
	// where the player stands to do so.
	pushable, behind [4]S
}

// rails are the cells with room on both sides, where a box can move that way.
type rails[S set] struct{ across, along S }

// load sets all of b but what allow does, and returns p's boxes.
func (b *board[S]) load(p puzzle.Puzzle) (boxes S) {
	*b = board[S]{steps: puzzle.Steps(p.Width)}
	for i, cell := range p.Cells {
		b.floor[i>>6] |= uint64(cell&puzzle.Floor) << (i & 63)
		b.goals[i>>6] |= uint64(cell&puzzle.Goal/puzzle.Goal) << (i & 63)
		boxes[i>>6] |= uint64(cell&puzzle.Box/puzzle.Box) << (i & 63)
	}
	var lastColumn, lastRow S
	for y := range p.Height {
		toggle(&lastColumn, (y+1)*p.Width-1)
	}
	for x := range p.Width {
		toggle(&lastRow, len(p.Cells)-1-x)
	}
	for i := range words(len(boxes)) {
		b.open[puzzle.Right][i] = b.floor[i] & shifted(&b.floor, i, -1) &^ lastColumn[i]
		b.open[puzzle.Down][i] = b.floor[i] & shifted(&b.floor, i, -p.Width) &^ lastRow[i]
	}
	for i := range words(len(boxes)) {
		b.open[puzzle.Left][i] = shifted(&b.open[puzzle.Right], i, 1)
		b.open[puzzle.Up][i] = shifted(&b.open[puzzle.Down], i, p.Width)
		b.rails.across[i] = b.open[puzzle.Left][i] & b.open[puzzle.Right][i]
		b.rails.along[i] = b.open[puzzle.Up][i] & b.open[puzzle.Down][i]
	}
	return boxes
}

// allow adds one push, of a box on a cell, to those that a search may make.
func (b *board[S]) allow(from int, d puzzle.Direction) {
	toggle(&b.pushable[d&3], from)
	toggle(&b.behind[d&3], from-b.steps[d&3])
}

// ways returns the directions in which a cell has floor next to it.
func (b *board[S]) ways(cell int) directions {
	i := cell >> 6 & (len(b.floor) - 1)
	return directionsAt(cell, b.open[0][i], b.open[1][i], b.open[2][i], b.open[3][i])
}

// beside returns word i of the floor that is next to the given cells.
func (b *board[S]) beside(cells *S, i int) uint64 {
	width := b.steps[puzzle.Down]
	return shifted(cells, i, 1)&b.open[puzzle.Left][i] | shifted(cells, i, width)&b.open[puzzle.Up][i] |
		shifted(cells, i, -1)&b.open[puzzle.Right][i] | shifted(cells, i, -width)&b.open[puzzle.Down][i]
}

// sources returns word i of the cells from which one push on r takes a box to
// one of the given cells.
func (b *board[S]) sources(cells *S, r *rails[S], i int) uint64 {
	width := b.steps[puzzle.Down]
	return (shifted(cells, i, 1)|shifted(cells, i, -1))&r.across[i] |
		(shifted(cells, i, width)|shifted(cells, i, -width))&r.along[i]
}

// stands sets, by direction, the cells from which a player can push one of the
// chosen boxes.
func (b *board[S]) stands(stands *[4]S, chosen, boxes *S) {
	for d, step := range &b.steps {
		for i := range words(len(*boxes)) {
			stands[d][i] = b.behind[d][i] & shifted(chosen, i, -step) &^ shifted(boxes, i, -2*step)
		}
	}
}

// flood adds to cells all the floor that they connect to without crossing a box.
// It fills one word at a time, and goes round until none changes.
func (b *board[S]) flood(cells, boxes *S) {
	last, width := len(*cells)-1, b.steps[puzzle.Down]
	for i, settled := 0, 0; ; i = (i + 1) & last {
		word, free := (*cells)[i], ^(*boxes)[i]
		if last > 0 {
			word |= b.beside(cells, i) & free
		}
		vertical := free
		if width >= 64 {
			vertical = 0 // no word holds two cells of a column
		}
		word = fill(word, width,
			b.open[puzzle.Left][i]&free, b.open[puzzle.Up][i]&vertical,
			b.open[puzzle.Right][i]&free, b.open[puzzle.Down][i]&vertical)
		if settled++; word != (*cells)[i] {
			settled = 1
		}
		if (*cells)[i] = word; last == 0 || settled > last {
			return
		}
	}
}

// fill floods within a word, given the cells that can be entered from each side.
func fill(word uint64, width int, left, up, right, down uint64) uint64 {
	for before := uint64(0); word != before; {
		before = word
		word |= word<<1&left | word>>1&right
		word |= word<<(width&63)&up | word>>(width&63)&down
	}
	return word
}
