package levels

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"pushbox/internal/puzzle"
)

// symbolOrder is the order in which an alphabet's symbols are spelled.
var symbolOrder = [...]puzzle.Cell{
	puzzle.Wall,
	puzzle.Floor,
	puzzle.Floor | puzzle.Goal,
	puzzle.Floor | puzzle.Goal | puzzle.Box,
	puzzle.Floor | puzzle.Box,
	puzzle.Floor | puzzle.Player,
	puzzle.Floor | puzzle.Goal | puzzle.Player,
}

// absent holds the place of a symbol that a spelling lacks.
const absent = "\x00"

var (
	hdu          = newAlphabet("hdu", oneBox, "103"+absent+"24")
	poj          = newAlphabet("poj", oneBox, "#.T"+absent+"BS")
	sok          = newAlphabet("sok", walled, "# .*$@+", "#-.BbpP", "#_")
	ragen        = newAlphabet("ragen", walled, "#_O√XPS")
	reasoningGym = newAlphabet("reasoning-gym", walled, "+-X$@*%")
	gym          = newAlphabet("gym", walled, "0123456")
	pcgrl        = newAlphabet("pcgrl", 0, "104"+absent+"32")

	alphabetOf = map[Format]*alphabet{
		"hdu": hdu, "poj": poj, "sok": sok, "slc": sok,
		"ragen": ragen, "reasoning-gym": reasoningGym, "gym": gym, "pcgrl": pcgrl,
	}
)

// A trait is a rule that an alphabet's grids follow.
type trait uint8

const (
	oneBox  trait = 1 << iota // a grid has exactly one box
	walled                    // a grid usually has an outer wall
	numeric                   // the symbols are digits
	ragged                    // a space is floor, so rows may differ in length
)

// A code is what a character means: padding, a stray, or symbol plus a Cell.
type code uint8

const (
	padding code = 0
	symbol  code = 0x10
	stray   code = 0x20
)

func (c code) cell() puzzle.Cell { return puzzle.Cell(c & (symbol - 1)) }

// An alphabet says which cell each character stands for.
type alphabet struct {
	name   string
	traits trait
	codes  [256]code // stray beyond ASCII
	wide   map[rune]code
}

// newAlphabet makes an alphabet from spellings in symbolOrder.
func newAlphabet(name string, traits trait, spellings ...string) *alphabet {
	a := &alphabet{name: name, traits: traits, wide: map[rune]code{}}
	pads := " \t\n" + separators
	switch first := spellings[0]; {
	case strings.Contains(first, " "):
		a.traits |= ragged
		pads = "\t\n"
	case strings.Trim(first, absent+"0123456789") == "":
		a.traits |= numeric
		pads += "[]"
	}
	for b := range a.codes {
		if strings.IndexByte(pads, byte(b)) < 0 {
			a.codes[b] = stray
		}
	}
	for _, spelling := range spellings {
		for i, r := range []rune(spelling) {
			if meaning := symbol | code(symbolOrder[i]); r >= utf8.RuneSelf {
				a.wide[r] = meaning
			} else if string(r) != absent {
				a.codes[r] = meaning
			}
		}
	}
	return a
}

// parseSymbols makes the alphabet that --symbols spells.
func parseSymbols(symbols string) (*alphabet, error) {
	runes := []rune(symbols)
	if len(runes) != len(symbolOrder) {
		return nil, fmt.Errorf("give 7 characters, not %d: wall, floor, goal, box on goal, box, player, player on goal", len(runes))
	}
	for i, r := range runes {
		switch {
		case !unicode.IsPrint(r) || r == utf8.RuneError:
			return nil, fmt.Errorf("%q cannot be a symbol", r)
		case slices.Contains(runes[:i], r):
			return nil, fmt.Errorf("%q is given twice", r)
		case r == ' ' && symbolOrder[i] != puzzle.Floor:
			return nil, errors.New("a space can stand only for floor")
		}
	}
	return newAlphabet("--symbols", 0, symbols), nil
}

func (a *alphabet) is(t trait) bool { return a.traits&t != 0 }

// code returns what r means. Any kind of space is a space, and a character
// without width is nothing.
func (a *alphabet) code(r rune) code {
	if r < utf8.RuneSelf {
		return a.codes[r]
	}
	if c, ok := a.wide[r]; ok {
		return c
	}
	switch {
	case unicode.IsSpace(r):
		return a.codes[' ']
	case isInvisible(r):
		return padding
	}
	return stray
}

// appendRow appends the cells of one row, or reports its first stray.
func (a *alphabet) appendRow(cells []puzzle.Cell, row []byte) ([]puzzle.Cell, error) {
	if cap(cells)-len(cells) < len(row) {
		cells = slices.Grow(cells, max(len(row), len(cells)))
	}
	room := cells[len(cells):cap(cells)]
	n, seen := 0, padding
	// No branch depends on the data: padding is written, then overwritten.
	for _, b := range row {
		c := a.codes[b]
		room[n] = c.cell()
		n += int(c / symbol & 1)
		seen |= c
	}
	if seen&stray != 0 {
		return a.appendRunes(cells, row)
	}
	return cells[:len(cells)+n], nil
}

// appendRunes is appendRow for a row that holds more than ASCII symbols.
func (a *alphabet) appendRunes(cells []puzzle.Cell, row []byte) ([]puzzle.Cell, error) {
	for len(row) > 0 {
		r, size := a.next(row)
		switch c := a.code(r); c {
		case stray:
			return cells, fmt.Errorf("has %q, which is not in the %s alphabet", row[:size], a.name)
		case padding:
		default:
			cells = append(cells, c.cell())
		}
		row = row[size:]
	}
	return cells, nil
}

// next decodes text's first character. Where the symbols are digits, a whole
// number in floating point, as NumPy writes them, is one character.
func (a *alphabet) next(text []byte) (r rune, size int) {
	if !a.is(numeric) || len(text) < 2 || text[1] != '.' || !isDigit(text[0]) {
		return utf8.DecodeRune(text)
	}
	size = len(text) - len(bytes.TrimLeft(text, "0123456789.eE+-"))
	if value, err := strconv.ParseFloat(string(text[:size]), 64); err != nil || value != float64(text[0]-'0') {
		return utf8.RuneError, size
	}
	return rune(text[0]), size
}
