package levels

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"pushbox/internal/puzzle"
)

var errBareMatrix = errors.New("a matrix of 0 to 4 without a header can be hdu or pcgrl, " +
	"which give the digits different meanings: choose with --format hdu or --format pcgrl")

// A drawing is the text of one grid, as a container found it.
type drawing struct {
	text  []byte // with "\n" between rows
	line  int    // of the first row, or 0 if rows are not lines of the input
	fixed []byte // gym-sokoban's room_fixed, if given
}

// A decoder turns drawings into puzzles. Each is valid until the next.
type decoder struct {
	alphabets *alphabetSet
	alphabet  *alphabet // of the last drawing
	cells     []puzzle.Cell
	widths    []int32 // of each row of a ragged grid
	expanded  []byte
	outside   flood
}

// decode reads g in the alphabet that the whole of it fits.
func (d *decoder) decode(g drawing) (puzzle.Puzzle, error) {
	fit := d.alphabets.fitting(g.text)
	switch {
	case fit == 0:
		a, _ := d.alphabets.closest(g.text)
		return d.decodeRuns(a, g)
	case fit&(fit-1) != 0:
		return d.decodeAmong(fit, g)
	}
	return d.decodeAs(d.alphabets.first(fit), g)
}

// decodeAmong reads g in the one of several alphabets that makes it a puzzle.
func (d *decoder) decodeAmong(fit choice, g drawing) (puzzle.Puzzle, error) {
	chosen, valid := d.alphabets.first(fit), false
	for ; fit != 0; fit &= fit - 1 {
		a := d.alphabets.first(fit)
		if _, err := d.decodeAs(a, g); err != nil {
			continue
		}
		if valid {
			return puzzle.Puzzle{}, fmt.Errorf("the grid can be %s or %s: choose with --format", chosen.name, a.name)
		}
		chosen, valid = a, true
	}
	return d.decodeAs(chosen, g)
}

// decodeRuns is decodeAs for a drawing that may be run-length coded.
func (d *decoder) decodeRuns(a *alphabet, g drawing) (puzzle.Puzzle, error) {
	if a != sok {
		return d.decodeAs(a, g)
	}
	size, rest, ok := measureRuns(g.text, 0)
	switch {
	case !ok:
		before := bytes.Count(g.text[:len(g.text)-len(rest)], newline)
		return puzzle.Puzzle{}, g.fault(before, before, errRunLength)
	case size > maxExpansion:
		return puzzle.Puzzle{}, puzzle.ErrTooLarge
	}
	coded := g.text
	d.expanded, _ = appendRuns(d.expanded[:0], coded)
	g.text = d.expanded
	p, err := d.decodeAs(a, g)
	// One digit that breaks the outer wall is a slip, not a run length.
	if i := bytes.IndexFunc(coded, isRunLengthMark); err == nil && i >= 0 && isDigit(coded[i]) &&
		!bytes.ContainsFunc(coded[i+1:], isRunLengthMark) && p.Height > 2 && !d.outside.enclosed(p) {
		before := bytes.Count(coded[:i], newline)
		return p, g.fault(before, before, fmt.Errorf("has a stray %q", coded[i:i+1]))
	}
	return p, err
}

func (d *decoder) decodeAs(a *alphabet, g drawing) (p puzzle.Puzzle, err error) {
	if d.alphabet = a; a.is(ragged) {
		p, err = d.decodeRagged(a, g)
	} else {
		p, err = d.decodeRectangle(a, g)
	}
	if err == nil && p.Height == 1 && a.is(walled) && hasLongWallAtBothEnds(g.text) {
		return p, errors.New("the board is all on one line: has it lost its line breaks, as with curl --data?")
	}
	// In plain text, only its wall shows that a board is whole.
	if err == nil && g.line > 0 && a.is(walled) && d.outside.lacksBottom(p) {
		return p, errors.New("the outer wall has no bottom: is the grid cut off, or split by a blank line?")
	}
	return p, err
}

func hasLongWallAtBothEnds(text []byte) bool {
	row, wall := trimSpace(text), []byte("#####")
	return bytes.HasPrefix(row, wall) && bytes.HasSuffix(row, wall)
}

func (d *decoder) decodeRectangle(a *alphabet, g drawing) (puzzle.Puzzle, error) {
	d.cells = d.cells[:0]
	width, height := 0, 0
	for lines, text := 0, g.text; len(text) > 0; lines++ {
		var row []byte
		row, text = cutLine(text)
		n, err := d.addRow(a, row)
		switch {
		case err != nil:
			return puzzle.Puzzle{}, g.fault(lines, height, err)
		case len(d.cells) > puzzle.MaxCells:
			return puzzle.Puzzle{}, puzzle.ErrTooLarge
		case n == 0:
			continue
		case height > 0 && n != width:
			return puzzle.Puzzle{}, g.fault(lines, height, wrongWidth(n, width))
		}
		width, height = n, height+1
	}
	if a == gym {
		return d.finishGym(g, width, height)
	}
	return d.finish(a, width, height)
}

// addRow appends a row to d.cells, and returns its width.
func (d *decoder) addRow(a *alphabet, row []byte) (width int, err error) {
	start := len(d.cells)
	d.cells, err = a.appendRow(d.cells, row)
	return len(d.cells) - start, err
}

// finish makes a puzzle of d.cells.
func (d *decoder) finish(a *alphabet, width, height int) (puzzle.Puzzle, error) {
	p, err := puzzle.New(width, height, d.cells)
	if a.is(oneBox) && p.Cells != nil {
		if boxes := p.Tally().Boxes; boxes > 1 {
			return p, fmt.Errorf("%d boxes, where %s has exactly one", boxes, a.name)
		}
	}
	return p, err
}

// finishGym is finish for gym, whose player may hide a goal, and whose digits
// other alphabets use too.
func (d *decoder) finishGym(g drawing, width, height int) (puzzle.Puzzle, error) {
	player := slices.IndexFunc(d.cells, func(c puzzle.Cell) bool { return c&puzzle.Player != 0 })
	if player < 0 && d.alphabets == byContent && g.fixed == nil {
		return puzzle.Puzzle{}, errBareMatrix
	}
	if size := len(d.cells); player >= 0 && g.fixed != nil {
		if n, err := d.addRow(gym, g.fixed); err != nil || n != size {
			return puzzle.Puzzle{}, errors.New("room_fixed is not a gym matrix of the grid's size")
		}
		d.cells[player] |= d.cells[size+player] & puzzle.Goal
		d.cells = d.cells[:size]
	}
	p, err := d.finish(gym, width, height)
	if err != nil && g.fixed == nil {
		if tally := p.Tally(); tally.Boxes == tally.Goals+1 {
			return p, fmt.Errorf("%w; if the player is on a goal, write 6 or add the field room_fixed", err)
		}
	}
	return p, err
}

func wrongWidth(got, want int) error {
	return fmt.Errorf("has a width of %d, not %d", got, want)
}

// fault places what is wrong with a row, given the lines and rows before it.
func (g drawing) fault(lines, rows int, err error) error {
	if g.line == 0 {
		return fmt.Errorf("row %d %w", rows+1, err)
	}
	return fmt.Errorf("line %d: row %d %w", g.line+lines, rows+1, err)
}
