package levels

import (
	"bytes"
	"unicode"

	"pushbox/internal/puzzle"
)

// A lineKind is what a line of plain text looks like. Rows come last.
type lineKind uint8

const (
	blankLine lineKind = iota
	textLine
	wordRow    // only letters, so perhaps a title
	oddWordRow // the same, and one is a stray
	digitRow
	symbolRow
)

// A block is a run of lines that each look like a row.
type block struct {
	text     []byte
	line     int // of the first row
	rows     int
	width    int      // of the last row, in bytes
	kind     lineKind // of the last row
	overflow bool     // text lacks the rows beyond maxRecord
}

func (k *block) reset() { *k = block{text: k.text[:0]} }

func (k *block) add(row []byte, kind lineKind, line int) {
	if k.rows++; k.rows == 1 {
		k.line = line
	}
	k.width, k.kind = len(row), kind
	if len(k.text)+len(row) >= maxRecord {
		k.overflow = true
		return
	}
	k.text = append(append(k.text, row...), '\n')
}

// addWalledRows takes the whole lines at the start of text that begin with "#"
// and have no stray, and returns their length. It is a short cut for classify
// and add, to be taken after a symbolRow.
func (k *block) addWalledRows(alphabets *alphabetSet, text []byte) (n int) {
	text = text[:min(len(text), max(0, maxRecord-len(k.text)))]
	for n < len(text) && text[n] == '#' {
		end, fit := n, alphabets.all()
		for ; end < len(text) && text[end] != '\n'; end++ {
			fit &= alphabets.accepts[text[end]]
		}
		if end == len(text) || fit == 0 {
			break
		}
		k.rows, k.width, n = k.rows+1, end-n, end+1
	}
	k.text = append(k.text, text[:n]...)
	return n
}

// admits reports whether the block's last rows may be in one of these alphabets.
// Rows with a stray may be in any.
func (k *block) admits(alphabets *alphabetSet, these choice) bool {
	tail := k.text[max(0, len(k.text)-256):]
	fit := alphabets.fitting(tail)
	return fit&these != 0 || fit == 0 && !isRunLength(tail)
}

// endsBefore reports whether a row cannot belong to the block: digits and
// symbols do not mix, and a word that does not match the row under it is a title.
func (k *block) endsBefore(row []byte, kind lineKind) bool {
	if k.rows != 1 || k.kind != wordRow && k.kind != oddWordRow {
		return (k.kind == digitRow) != (kind == digitRow)
	}
	wall, uneven := bytes.Contains(row, []byte("###")), len(row) != k.width
	return kind == digitRow || wall && uneven || k.kind == oddWordRow && (wall || uneven)
}

// classify says what the line after the block is. A row with a stray in it is
// still a row, so that its board is reported, not split or skipped.
func (k *block) classify(alphabets *alphabetSet, line []byte) lineKind {
	ink := trimSpace(line)
	if len(ink) == 0 {
		return blankLine
	}
	if ink[0] == ';' && alphabets.list[0].codes[';']&symbol == 0 {
		return k.classifyComment(line)
	}
	fit := alphabets.fitting(line)
	if fit == 0 {
		return k.classifyOdd(alphabets, line)
	}
	switch a := alphabets.first(fit); {
	case a.codes[ink[0]]&symbol == 0 && a.census(ink).symbols == 0:
		return blankLine
	case a.is(numeric):
		return k.classifyDigits(alphabets, ink)
	case !isWord(ink):
		return symbolRow
	case !k.admits(alphabets, fit):
		return k.classifyOdd(alphabets, line)
	}
	return wordRow
}

// classifyComment is classify for a line that starts with ";".
func (k *block) classifyComment(line []byte) lineKind {
	switch {
	case isBlank(line):
		return blankLine
	case k.kind == symbolRow && len(line) == k.width && line[len(line)-1] == '#':
		return symbolRow
	}
	return textLine
}

// classifyOdd is classify for a line that is more than plain symbols.
func (k *block) classifyOdd(alphabets *alphabetSet, line []byte) lineKind {
	if isBlank(line) {
		return blankLine
	}
	a, c := alphabets.closest(line)
	inside := k.rows > 0 && k.kind != digitRow
	oneSlip := inside && len(line) == k.width && c.strays <= 1 && c.symbols > 0
	switch ink := trimSpace(line); {
	case a.is(numeric):
		if c.mostlySymbols() {
			return k.classifyDigits(alphabets, ink)
		}
	case isWord(ink):
		if a != sok && (k.rows == 0 && c.mostlySymbols() || oneSlip && k.admits(alphabets, alphabets.only(a))) {
			return oddWordRow
		}
	case !oneSlip && isHeading(ink):
	case c.mostlySymbols(), oneSlip, inside && c.startsWithWall && c.walls >= 2:
		return symbolRow
	}
	return textLine
}

// classifyDigits tells a matrix's row from a number or a date. Unless digits
// were asked for, a matrix starts with single digits that stand apart.
func (k *block) classifyDigits(alphabets *alphabetSet, ink []byte) lineKind {
	if alphabets != byContent || k.kind == digitRow {
		return digitRow
	}
	digits := 0
	for previous := false; len(ink) > 0; {
		r, size := gym.next(ink)
		digit := unicode.IsDigit(r)
		if digit && previous {
			return textLine
		}
		if digit {
			digits++
		}
		previous, ink = digit, ink[size:]
	}
	if digits < 2 {
		return textLine
	}
	return digitRow
}

// isHeading reports whether text is like Markdown's "## Usage".
func isHeading(text []byte) bool {
	words, found := bytes.CutPrefix(bytes.TrimLeft(text, "#"), []byte(" "))
	return found && len(words) > 1 && unicode.IsLetter(rune(words[0])) && !bytes.ContainsAny(words, "#@$")
}

func isWord(text []byte) bool {
	return !bytes.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) })
}

// isTitle reports whether the block is one line such as "3 5" or "BEST", whose
// symbols are there by chance.
func (k *block) isTitle(alphabets *alphabetSet) bool {
	switch {
	case k.rows > 1:
		return false
	case k.kind == oddWordRow:
		_, c := alphabets.closest(k.text)
		return c.pieces() < 3 || bytes.Equal(k.text, bytes.ToUpper(k.text))
	}
	return k.kind == digitRow && alphabets == byContent && parseNumbers(k.text).count == 2
}

// isBoard tells a board, however faulty, from a rule, a banner or an ellipsis.
// Less is needed of it in the company of other puzzles, and least where the
// end of the input may have cut it short.
func (k *block) isBoard(alphabets *alphabetSet, company, last bool) bool {
	a, whole := alphabets.closest(k.text)
	if alphabets == byContent && bytes.HasPrefix(k.text, []byte("+ +")) { // a wall, not two of sok's players
		a, whole = reasoningGym, reasoningGym.census(k.text)
	}
	rows, walledRows := k.rowCensus(a)
	switch pieces, several := rows.pieces(), k.rows > 1; {
	case k.overflow, company && last && whole.walls > 0:
		return true
	case k.kind == digitRow && !company && alphabets == byContent:
		return pieces >= 3 || pieces == 2 && k.rows > 2 && walledRows > 1
	case k.kind == digitRow:
		return pieces >= 2 || pieces == 1 && several
	case a == sok && whole.walls == 0: // bullets, rules and tables use its other symbols
		return (pieces >= 2 || several) && bytes.ContainsAny(k.text, "@$")
	case pieces == 0:
		room := !several && whole.startsWithWall && whole.strays == 0 && bytes.Contains(trimSpace(k.text), []byte(" #"))
		return !whole.wordy && (walledRows >= 2 || room || a == sok && isHuge(k.text))
	default:
		return pieces >= 2 || walledRows > 0 && company || several && (rows.saw(puzzle.Wall) || rows.saw(puzzle.Floor))
	}
}

// rowCensus returns the kinds of cell in the block, leaving out words, and how
// many of its rows have two walls.
func (k *block) rowCensus(a *alphabet) (rows census, walled int) {
	for line := range bytes.Lines(k.text) {
		c := a.census(line)
		if c.wordy {
			c = a.census(line[:bytes.IndexFunc(line, unicode.IsLetter)])
		}
		if rows.cells |= c.cells; c.walls >= 2 {
			walled++
		}
	}
	return rows, walled
}
