package levels

import (
	"fmt"

	"pushbox/internal/puzzle"
)

var judgeAlphabets = newAlphabetSet(hdu, poj)

// numbers is a line that holds only a count of grids, or only a grid's size.
type numbers struct {
	count       int // of numbers: 1 or 2, or 0 for any other line
	first, last int
}

func parseNumbers(line []byte) numbers {
	if len(line) > 0 && line[0] == ';' {
		return numbers{}
	}
	var n numbers
	for line = trimSeparators(line); len(line) > 0; line = trimSeparators(line) {
		value, rest, ok := cutNumber(line)
		// A leading zero marks a row whose digits are run together.
		if !ok || n.count == 2 || line[0] == '0' && len(line)-len(rest) > 1 {
			return numbers{}
		}
		if n.count++; n.count == 1 {
			n.first = value
		}
		n.last, line = value, rest
	}
	return n
}

// A sizedReader reads the judges' layout, in which a "rows cols" line precedes
// each grid.
type sizedReader struct {
	*reader
	alphabets *alphabetSet // nil if the options rule this layout out
	alphabet  *alphabet    // of the last grid; nil before the first
	scratch   []puzzle.Cell

	countLine, promised, held int // the count of grids, if given, and those read since
}

func newSizedReader(r *reader) sizedReader {
	s := sizedReader{reader: r}
	switch given := r.decoder.alphabets; {
	case given == byContent:
		s.alphabets = judgeAlphabets
	case given.list[0].is(oneBox), r.opts.Symbols != "" && !given.list[0].is(numeric|ragged):
		s.alphabets = given
	}
	return s
}

func (s *sizedReader) active() bool { return s.alphabet != nil }

// claims reports whether a line of numbers belongs to this layout, rather than
// being a title or a row. The line after it is at offset next.
func (s *sizedReader) claims(n numbers, next int) bool {
	if s.alphabets == nil {
		return false
	}
	counted := n.count == 1
	if counted {
		var line []byte
		line, next = s.in.filledLineAt(next)
		n = parseNumbers(line)
	}
	return n.count == 2 && (s.active() || n.first > 0 && n.last > 0 && s.rowsFollow(n, next, counted))
}

// rowsFollow reports whether the lines from offset next on start a judge's grid.
func (s *sizedReader) rowsFollow(size numbers, next int, counted bool) bool {
	const enough = 64
	sound := true // no line so far speaks against it
	for row := range min(size.first, enough) {
		var line []byte
		if line, next = s.in.filledLineAt(next); line == nil {
			return sound && (counted || row > 0 || puzzle.CheckSize(size.last, size.first) != nil)
		}
		a, c := s.alphabets.closest(line)
		likely := sound || c.symbols+c.strays == size.last
		switch {
		case !a.is(numeric) && c.strays > 0 && s.decoder.alphabets.fitting(line) != 0:
			return false // a row of another alphabet
		case !c.mostlySymbols(), a.is(numeric) && !counted && size.last != 2 && parseNumbers(line).count == 2:
			sound = false
		case likely && (a.is(numeric) || c.pieces() > 0):
			return true
		}
		// Other alphabets share poj's wall and floor, so such a row settles nothing.
	}
	return sound
}

// read takes a line that claims has accepted, and the grid under it.
func (s *sizedReader) read(n numbers, next int) error {
	line := s.in.line
	s.in.dropLine(next)
	switch {
	case n.count == 1:
		s.checkCount()
		s.countLine, s.promised, s.held = line, n.first, 0
		if s.alphabet == nil {
			s.alphabet = s.alphabets.list[0]
		}
		return nil
	case n.first == 0 && n.last == 0: // ends a poj file, but another may be joined to it
		return nil
	case s.alphabet == nil:
		s.alphabet = s.alphabets.list[0]
	}
	s.held++
	return s.readGrid(line, n.first, n.last)
}

func (s *sizedReader) checkCount() {
	if s.countLine > 0 && s.promised != s.held {
		s.warn(s.countLine, "its count of grids is %d, but it holds %d", s.promised, s.held)
	}
}

func (s *sizedReader) readGrid(line, height, width int) error {
	rows, problem := 0, puzzle.CheckSize(width, height)
	if problem == nil {
		rows, problem = s.readRows(height, width)
	}
	if problem == nil {
		p, problem := s.decoder.finish(s.alphabet, width, height)
		return s.emit(line, "", p, problem)
	}
	if err := s.reject(line, "", problem); err != nil {
		return err
	}
	s.skipRows(height - rows)
	return nil
}

// readRows fills the decoder's cells. It stops before a faulty row, and returns
// how many it took.
func (s *sizedReader) readRows(height, width int) (rows int, problem error) {
	s.decoder.cells = s.decoder.cells[:0]
	for rows < height {
		line, next := s.in.lineAt(0)
		if next == 0 {
			return rows, fmt.Errorf("%w, after %d of its %d rows", errCutOff, rows, height)
		}
		n, err := s.addRow(line, rows)
		switch {
		case len(line) >= maxRecord:
			return rows, errTooLong
		case err == nil && n == width:
			rows++
		case err == nil && rows == 0 && n == width*height: // the whole grid on one line
			rows = height
		case err != nil || n > 0:
			return rows, s.rowFault(rows, height, err, wrongWidth(n, width))
		}
		s.in.dropLine(next)
	}
	return rows, nil
}

// addRow adds a row to the grid, whose first row chooses the alphabet.
func (s *sizedReader) addRow(line []byte, rows int) (width int, err error) {
	width, err = s.decoder.addRow(s.alphabet, line)
	if err == nil || rows > 0 {
		return width, err
	}
	s.alphabet, _ = s.alphabets.closest(line)
	s.decoder.cells = s.decoder.cells[:0]
	return s.decoder.addRow(s.alphabet, line)
}

// rowFault explains why the next line is not the next row.
func (s *sizedReader) rowFault(rows, height int, stray, width error) error {
	if s.atNextGrid() {
		return fmt.Errorf("line %d: the grid ends after %d of its %d rows", s.in.line, rows, height)
	}
	if stray == nil {
		stray = width
	}
	return drawing{line: s.in.line}.fault(0, rows, stray)
}

// skipRows passes over the rest of a bad grid, which is said to have this many
// more rows, but may have any number.
func (s *sizedReader) skipRows(rows int) {
	for s.in.has(0) && !s.atNextGrid() {
		line, next := s.in.lineAt(0)
		if !isBlank(line) {
			n := parseNumbers(line)
			_, c := s.alphabets.closest(line)
			if rows <= 0 && (!c.mostlySymbols() || n.count == 2 && n.first > 0 && n.last > 0) {
				return
			}
			rows--
		}
		s.in.dropLine(next)
	}
}

// atNextGrid reports whether the next line is a size, and not a row of two
// cells. Where it could be either, it is a size if a grid of that size follows.
func (s *sizedReader) atNextGrid() bool {
	line, next := s.in.lineAt(0)
	size := parseNumbers(line)
	if size.count != 2 {
		return false
	}
	if c := s.alphabet.census(line); c.strays > 0 || c.symbols > 2 {
		return !s.alphabet.is(numeric) || size.first > 0 && size.last > 0
	}
	s.scratch = s.scratch[:0]
	for row := range size.first {
		var err error
		line, next = s.in.filledLineAt(next)
		if s.scratch, err = s.alphabet.appendRow(s.scratch, line); err != nil || len(s.scratch) != (row+1)*size.last {
			return false
		}
	}
	_, err := puzzle.New(size.last, size.first, s.scratch)
	return err == nil
}
