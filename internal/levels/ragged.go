package levels

import (
	"bytes"
	"errors"
	"slices"

	"pushbox/internal/puzzle"
)

// decodeRagged reads a grid in which a space is floor, as in sok.
func (d *decoder) decodeRagged(a *alphabet, g drawing) (puzzle.Puzzle, error) {
	if bytes.IndexByte(g.text, '\t') < 0 {
		p, err := d.decodeWithTabs(a, g, 0)
		if err == nil && p.Height > 2 && bytes.HasPrefix(g.text, []byte("# # # ")) && hasBlankOddColumns(p) {
			return p, errors.New("the cells have spaces between them, but a space is floor here: remove them")
		}
		if err == nil && hasEmptyRow(g.text) && !d.outside.enclosed(p) {
			return p, errors.New(`an empty row can be floor or spacing where there is no outer wall: fill it with "-", or remove it`)
		}
		return p, err
	}
	// A tab's width is not recorded, but a wrong one tears the outer wall.
	for _, tab := range [...]int{8, 4, 1} {
		p, err := d.decodeWithTabs(a, g, tab)
		if p.Cells == nil || d.outside.enclosed(p) {
			return p, err
		}
	}
	return puzzle.Puzzle{}, errors.New("tabs leave the columns uncertain: replace them with spaces")
}

func hasEmptyRow(text []byte) bool {
	return text[0] == '\n' || bytes.Contains(bytes.TrimRight(text, "\n"), []byte("\n\n"))
}

func hasBlankOddColumns(p puzzle.Puzzle) bool {
	for i, cell := range p.Cells {
		if i%p.Width%2 == 1 && cell != puzzle.Floor {
			return false
		}
	}
	return true
}

// decodeWithTabs is decodeRagged for one distance between tab stops, or 0 if
// there are no tabs.
func (d *decoder) decodeWithTabs(a *alphabet, g drawing, tab int) (puzzle.Puzzle, error) {
	width, height, even := d.addEvenRows(a, g.text)
	if !even {
		var err error
		if width, err = d.addRaggedRows(a, g, tab); err != nil {
			return puzzle.Puzzle{}, err
		}
		height = len(d.widths)
		if err := puzzle.CheckSize(width, height); err != nil {
			return puzzle.Puzzle{}, err
		}
		d.padRows(width)
	}
	d.outside.clearDecoration(puzzle.Puzzle{Width: width, Height: height, Cells: d.cells})
	return d.finish(a, width, height)
}

// addEvenRows fills d.cells in one pass if the rows have one length and every
// byte of them is a cell, as in generated sets.
func (d *decoder) addEvenRows(a *alphabet, text []byte) (width, height int, even bool) {
	text = bytes.TrimSuffix(text, newline)
	if width = bytes.IndexByte(text, '\n'); width < 1 || len(text) > puzzle.MaxCells {
		return 0, 0, false
	}
	end := width
	for height = 1; end < len(text) && text[end] == '\n'; end += width + 1 {
		height++
	}
	if end != len(text) {
		return 0, 0, false
	}
	d.cells = d.cells[:0]
	n, err := d.addRow(a, text)
	return width, height, err == nil && n == width*height
}

// addRaggedRows fills d.cells and d.widths, and returns the greatest width.
func (d *decoder) addRaggedRows(a *alphabet, g drawing, tab int) (width int, err error) {
	d.cells, d.widths = d.cells[:0], d.widths[:0]
	bars := a == sok && bytes.IndexByte(g.text, '|') >= 0
	for lines, text := 0, g.text; len(text) > 0; lines++ {
		var line []byte
		line, text = cutLine(text)
		for len(line) > 0 {
			row, start := line, len(d.cells)
			if line = nil; bars {
				row, line, _ = bytes.Cut(row, []byte("|"))
			}
			if err := d.addTabbedRow(a, row, tab); err != nil {
				return 0, g.fault(lines, len(d.widths), err)
			}
			width = max(width, len(d.cells)-start)
			d.widths = append(d.widths, int32(len(d.cells)-start))
			if max(len(d.cells), len(d.widths)) > puzzle.MaxCells {
				return 0, puzzle.ErrTooLarge
			}
		}
	}
	return width, nil
}

func (d *decoder) addTabbedRow(a *alphabet, row []byte, tab int) error {
	start := len(d.cells)
	for tab > 0 && len(d.cells) <= puzzle.MaxCells {
		before, after, found := bytes.Cut(row, []byte("\t"))
		if !found {
			break
		}
		if _, err := d.addRow(a, before); err != nil {
			return err
		}
		for range tab - (len(d.cells)-start)%tab {
			d.cells = append(d.cells, puzzle.Floor)
		}
		row = after
	}
	_, err := d.addRow(a, row)
	return err
}

// padRows fills short rows with floor, which their missing spaces stood for.
func (d *decoder) padRows(width int) {
	end, size := len(d.cells), width*len(d.widths)
	if end == size {
		return
	}
	d.cells = slices.Grow(d.cells, size-end)[:size]
	for y, n := range slices.Backward(d.widths) {
		row := d.cells[y*width:][:width]
		copy(row, d.cells[end-int(n):end])
		for x := int(n); x < width; x++ {
			row[x] = puzzle.Floor
		}
		end -= int(n)
	}
}
