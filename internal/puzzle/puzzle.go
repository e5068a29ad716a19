// Package puzzle holds the vocabulary that every other package shares: puzzles,
// their canonical form and key, answers, results, and the rules of play.
//
// A Puzzle is a grid as its author drew it. A Canonicalizer reduces it to a
// Form, whose Key names it in the cache. An Answer lists pushes on the
// canonical grid; the Form's Frame turns them back to the author's grid, and a
// Walker fills in the walks between them.
//
// Types that run once per puzzle reuse their buffers, and say for how long what
// they return stays valid. None is safe for concurrent use.
package puzzle

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"
)

// MaxCells is the most cells that a grid may have.
const MaxCells = 4 << 20

// ErrTooLarge reports a grid of more than MaxCells cells.
var ErrTooLarge = errors.New("the grid is over the limit of 4,194,304 cells")

// A Cell is Wall, or Floor combined with what stands on it.
type Cell uint8

// The flags of a Cell. Player appears only in the cells given to New.
const (
	Floor Cell = 1 << iota
	Box
	Goal
	Player

	Wall Cell = 0
)

// A Puzzle is a rectangular grid. Beyond its edge is wall.
type Puzzle struct {
	Width, Height int
	Cells         []Cell // row by row
	Player        int    // an index into Cells
}

// CheckSize reports whether a grid of this size is allowed. Call it before
// allocating for a size that came from outside.
func CheckSize(width, height int) error {
	switch {
	case width < 1 || height < 1:
		return errors.New("the grid is empty")
	case width > MaxCells || height > MaxCells || int64(width)*int64(height) > MaxCells:
		return ErrTooLarge
	}
	return nil
}

// New makes a valid puzzle of width*height cells, exactly one of which must
// carry the Player flag. It keeps cells, and clears that flag.
func New(width, height int, cells []Cell) (Puzzle, error) {
	if err := CheckSize(width, height); err != nil {
		return Puzzle{}, err
	}
	p := Puzzle{Width: width, Height: height, Cells: cells}
	players := 0
	for i := 0; i < len(cells); i += 8 {
		if found := lanes(load(cells, i), Player); found != 0 {
			players += bits.OnesCount64(found)
			p.Player = i + bits.TrailingZeros64(found)/8
		}
	}
	switch {
	case players == 0:
		return Puzzle{}, errors.New("no player")
	case players > 1:
		return Puzzle{}, fmt.Errorf("%d players", players)
	}
	cells[p.Player] &^= Player
	return p, p.validate(p.Tally())
}

func (p Puzzle) validate(tally Tally) error {
	switch {
	case p.Cells[p.Player]&(Floor|Box) != Floor:
		return errors.New("the player is not on free floor")
	case tally.Boxes == 0:
		return errors.New("no box")
	case tally.Goals == 0:
		return errors.New("no goal")
	case tally.Boxes != tally.Goals:
		return fmt.Errorf("unequal boxes and goals: %d and %d", tally.Boxes, tally.Goals)
	}
	return nil
}

// A Tally counts the cells of a puzzle that carry each flag.
type Tally struct{ Floor, Boxes, Goals int }

// Tally counts p's floor, boxes and goals.
func (p Puzzle) Tally() Tally {
	var t Tally
	for i := 0; i < len(p.Cells); i += 8 {
		word := load(p.Cells, i)
		t.Floor += count(word, Floor)
		t.Boxes += count(word, Box)
		t.Goals += count(word, Goal)
	}
	return t
}

// String draws p in the usual Sokoban letters, with a newline between rows.
func (p Puzzle) String() string {
	const letters = "# ?$?.?*?@???+??" // indexed by Cell
	var text strings.Builder
	for i, cell := range p.Cells {
		if i > 0 && i%p.Width == 0 {
			text.WriteByte('\n')
		}
		if i == p.Player {
			cell |= Player
		}
		text.WriteByte(letters[cell])
	}
	return text.String()
}

// bordered copies p's cells into buf inside a ring of walls, so that a walk
// needs no bounds checks. The copy's rows are p.Width+2 long.
func (p Puzzle) bordered(buf []Cell) []Cell {
	stride := p.Width + 2
	buf = zeroed(buf, stride*(p.Height+2))
	for y := range p.Height {
		copy(buf[(y+1)*stride+1:], p.Cells[y*p.Width:][:p.Width])
	}
	return buf
}

// borderedIndex converts an index into p.Cells to one into p.bordered.
func (p Puzzle) borderedIndex(i int) int {
	return i + 2*(i/p.Width) + p.Width + 3
}

// zeroed returns n zero values, in buf if they fit.
func zeroed[T ~uint8](buf []T, n int) []T {
	if cap(buf) < n {
		return make([]T, n)
	}
	clear(buf[:n])
	return buf[:n]
}
