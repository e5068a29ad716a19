package levels

import (
	"bytes"
	"unicode"
)

// A lineKind is what a line of plain text looks like. Rows come last.
type lineKind uint8

const (
	blankLine lineKind = iota
	textLine
	wordRow // only letters, so perhaps a title
	digitRow
	symbolRow
)

// A block is a run of lines that each look like a row.
type block struct {
	text     []byte
	line     int // of the first row
	rows     int
	width    int  // of the last row, in bytes
	digits   bool // the rows are digitRows
	word     bool // the last row is a wordRow
	overflow bool // text lacks the rows beyond maxRecord
}

func (k *block) reset() { *k = block{text: k.text[:0]} }

func (k *block) add(row []byte, kind lineKind, line int) {
	if k.rows++; k.rows == 1 {
		k.line = line
	}
	k.width, k.digits, k.word = len(row), kind == digitRow, kind == wordRow
	if len(k.text)+len(row) >= maxRecord {
		k.overflow = true
		row = row[:min(len(row), max(0, readSize-len(k.text)))] // enough to judge by
	}
	if len(row) > 0 {
		k.text = append(append(k.text, row...), '\n')
	}
}

// endsBefore reports whether a row cannot belong to the block: digits and
// symbols do not mix, and a word above a wall of another width is a title.
func (k *block) endsBefore(row []byte, kind lineKind) bool {
	return k.digits != (kind == digitRow) ||
		k.rows == 1 && k.word && len(row) != k.width && bytes.Contains(row, []byte("###"))
}

func (k *block) mayBeSok() bool { return !k.digits && !bytes.ContainsAny(k.text, "TX") }

// classify says what the line after the block is. A row with a stray in it is
// still a row, so that its board is reported, not split or skipped.
func (k *block) classify(alphabets *alphabetSet, line []byte) lineKind {
	ink := trimSpace(line)
	if len(ink) == 0 {
		return blankLine
	}
	if ink[0] == ';' && alphabets.list[0].codes[';']&symbol == 0 && !isBlank(ink) {
		return textLine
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
	case isWord(ink):
		if k.rows > 0 && alphabets.fitting(k.text[max(0, len(k.text)-256):])&fit == 0 {
			return k.classifyOdd(alphabets, line)
		}
		return wordRow
	}
	return symbolRow
}

// classifyOdd is classify for a line that is more than plain symbols.
func (k *block) classifyOdd(alphabets *alphabetSet, line []byte) lineKind {
	a, c := alphabets.closest(line)
	inside := k.rows > 0 && k.digits == a.is(numeric)
	sameWidth := inside && len(line) == k.width
	switch {
	case isBlank(line):
		return blankLine
	case a.is(numeric):
		if c.mostlySymbols() {
			return k.classifyDigits(alphabets, trimSpace(line))
		}
	case isWord(trimSpace(line)):
		if sameWidth && c.strays <= 1 && c.symbols > 0 && !k.holdsPlayerOfSok() {
			return wordRow
		}
	case c.mostlySymbols(),
		inside && c.startsWithWall && c.walls >= 2,
		sameWidth && c.strays == 1 && c.symbols == 1:
		return symbolRow
	}
	return textLine
}

func (k *block) holdsPlayerOfSok() bool {
	return bytes.IndexByte(k.text[max(0, len(k.text)-4096):], '@') >= 0
}

// classifyDigits tells a matrix's row from a number or a date. Unless digits
// were asked for, a matrix starts with single digits that stand apart.
func (k *block) classifyDigits(alphabets *alphabetSet, ink []byte) lineKind {
	if alphabets != byContent || k.digits {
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

func isWord(text []byte) bool {
	return !bytes.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) })
}

// isBoard tells a board, however faulty, from a rule, a banner or an ellipsis.
// Less is needed of it in the company of other puzzles, and least where the
// end of the input may have cut it short.
func (k *block) isBoard(alphabets *alphabetSet, company, last bool) bool {
	if k.overflow {
		return true
	}
	a, whole := alphabets.closest(k.text)
	var rows census
	walledRows := 0
	for line := range bytes.Lines(k.text) {
		if c := a.census(line); !c.wordy {
			rows.cells |= c.cells
			if c.walls >= 2 {
				walledRows++
			}
		}
	}
	switch pieces := rows.pieces(); {
	case company && last && whole.walls > 0:
		return true
	case k.digits && !company && alphabets == byContent:
		return pieces >= 3 || pieces == 2 && k.rows > 2 && walledRows > 1
	case k.digits:
		return pieces >= 2 || pieces == 1 && k.rows > 1
	case pieces == 0:
		return !whole.wordy && (walledRows >= 2 || a == sok && isHuge(k.text))
	default:
		return pieces >= 2 || walledRows > 0 && (k.rows > 1 || company) || k.rows > 1 && rows.cells&3 != 0
	}
}
