package puzzle

import (
	"crypto/sha256"
	"slices"
)

// A Form is a puzzle reduced to what decides its answer.
//
// Floor that the player could not reach even through boxes becomes wall, but
// for a loose box or an empty goal, and the grid is cropped to what is left.
// Of the orientations that are no higher than wide, the least is taken. Under
// Pushes the player stands on the first cell of the region that it can walk.
//
// Boxes that are walled in on their goals are dropped, so a Form's puzzle may
// have no box at all.
type Form struct {
	Puzzle Puzzle
	Key    Key
	Frame  Frame
}

// A Canonicalizer finds the forms of puzzles. The zero value is ready to use.
type Canonicalizer struct {
	arena  []Cell // the cells of every Form since the last Reset
	hashed []byte
	work   []Cell
	stack  []int32
}

// Reset reclaims the cells of the forms returned so far.
func (c *Canonicalizer) Reset() { c.arena = c.arena[:0] }

// Form returns the form of the valid puzzle p. Its cells last until Reset.
func (c *Canonicalizer) Form(p Puzzle, metric Metric) Form {
	var form Form
	if area := p.nonWallArea(); area.fitsBitboard() {
		form.Puzzle, form.Frame = c.smallForm(p, area, metric)
	} else {
		form.Puzzle, form.Frame = c.largeForm(p, metric)
	}
	c.hashed = form.Puzzle.AppendPacked(append(c.hashed[:0], keyVersion, byte(metric)))
	sum := sha256.Sum256(c.hashed)
	form.Key = Key(sum[:KeySize])
	return form
}

// allocate returns n cells of the arena, with the capacity for eight more.
func (c *Canonicalizer) allocate(n int) []Cell {
	start := len(c.arena)
	c.arena = slices.Grow(c.arena, n+8)[:start+n]
	return c.arena[start:]
}

// An area is a rectangle of a grid's cells.
type area struct{ left, top, width, height int }

func (a area) fitsBitboard() bool { return a.width <= 8 && a.height <= 8 }

// nonWallArea returns an area outside which p has only wall: the least such,
// unless all of p fits a bitboard anyway.
func (p Puzzle) nonWallArea() area {
	if whole := (area{0, 0, p.Width, p.Height}); whole.fitsBitboard() {
		return whole
	}
	left, right, top, bottom := p.Width, 0, p.Height, 0
	for y := range p.Height {
		row := p.Cells[y*p.Width:][:p.Width]
		first, end := 0, len(row)
		for first < end && row[first] == Wall {
			first++
		}
		if first == end {
			continue
		}
		for end > right && row[end-1] == Wall {
			end--
		}
		left, right, top, bottom = min(left, first), max(right, end), min(top, y), y+1
	}
	return area{left, top, right - left, bottom - top}
}

// An orientation is one of the eight symmetries of a rectangle. The mirrors
// apply before the transposition.
type orientation uint8

const (
	mirrorX orientation = 1 << iota
	mirrorY
	transposed
)

// orientations returns the range of those that leave a no higher than wide.
func (a area) orientations() (first, end orientation) {
	switch {
	case a.width > a.height:
		return 0, transposed
	case a.width < a.height:
		return transposed, 2 * transposed
	}
	return 0, 2 * transposed
}

// A Frame maps a canonical grid onto the grid that it came from.
type Frame struct {
	origin, across, down int32 // canonical (x, y) is cell origin + x*across + y*down
	width, height        int32 // of the canonical grid
	orientation          orientation
}

// frame returns the Frame of area a, in a grid of the given stride, turned by o.
func (a area) frame(stride int, o orientation) Frame {
	origin, across, down, width, height := a.top*stride+a.left, 1, stride, a.width, a.height
	if o&mirrorX != 0 {
		origin, across = origin+a.width-1, -across
	}
	if o&mirrorY != 0 {
		origin, down = origin+(a.height-1)*stride, -down
	}
	if o&transposed != 0 {
		across, down, width, height = down, across, height, width
	}
	return Frame{int32(origin), int32(across), int32(down), int32(width), int32(height), o}
}

// Restore turns pushes on the canonical grid into pushes on the original one.
func (f Frame) Restore(pushes []Push) {
	for i, push := range pushes {
		d := push.Direction
		if f.orientation&transposed != 0 {
			d ^= 1 // Left with Up, Right with Down
		}
		if mirror := [2]orientation{mirrorX, mirrorY}[d&1]; f.orientation&mirror != 0 {
			d = d.Opposite()
		}
		pushes[i] = Push{f.origin + push.Cell%f.width*f.across + push.Cell/f.width*f.down, d}
	}
}
