package levels

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"pushbox/internal/puzzle"
)

var errNotGrid = errors.New("the grid is not a string, a list of rows or a matrix")

// A gridText turns a record's field into the text of a drawing, which is valid
// until its next use.
type gridText struct{ field, rows []byte }

// fromJSON takes a JSON value.
func (t *gridText) fromJSON(value []byte) ([]byte, error) {
	switch {
	case value[0] == '[':
		return t.fromList(value)
	case !isQuote(value[0]):
		return nil, errNotGrid
	}
	t.field = appendUnescaped(t.field[:0], inside(value))
	if bytes.IndexByte(t.field, '\r') >= 0 {
		t.field = t.field[:new(input).unifyLineEnds(t.field)]
	}
	return t.fromString(t.field)
}

// fromString takes rows, or a list that was stored as text.
func (t *gridText) fromString(text []byte) ([]byte, error) {
	if list := trimSpace(text); len(list) > 1 && list[0] == '[' {
		if value, rest, ok := cutValue(list); ok && len(rest) == 0 {
			return t.fromList(value)
		}
	}
	// Blank lines and comments around a board are not part of it.
	for len(text) > 0 {
		line, rest := cutLine(text)
		if len(line) > 0 && !bytes.HasPrefix(line, []byte("; ")) {
			break
		}
		text = rest
	}
	return text, nil
}

func (t *gridText) fromList(list []byte) (text []byte, err error) {
	t.rows = t.rows[:0]
	for text, rows := skipFiller(inside(list)), 0; len(text) > 0; text, rows = skipFiller(text), rows+1 {
		if text[0] == '[' {
			if text, err = t.addCells(text[1:]); err != nil {
				return nil, drawing{}.fault(0, rows, err)
			}
		} else {
			row, rest, ok := cutValue(text)
			if !ok || !isQuote(row[0]) {
				return nil, errNotGrid
			}
			t.rows, text = appendScalar(t.rows, row), rest
		}
		t.rows = append(t.rows, '\n')
	}
	return t.rows, nil
}

// addCells adds a matrix's row, and returns what follows its closing bracket.
func (t *gridText) addCells(text []byte) (rest []byte, err error) {
	rows := t.rows
	defer func() { t.rows = rows }()
	for i, start := 0, len(rows); i < len(text); i++ {
		switch b, ahead := text[i], len(text)-i; {
		case isFiller(b):
		case isDigit(b) && ahead > 1 && (text[i+1] == ',' || text[i+1] == ']'):
			rows = append(rows, b)
		case isQuote(b) && ahead > 2 && text[i+2] == b && !structural[text[i+1]]:
			rows = append(rows, text[i+1])
			i += 2
		case b == ']' && len(rows) == start:
			return nil, errors.New("is empty")
		case b == ']':
			return text[i+1:], nil
		default:
			cell, _, ok := cutValue(text[i:])
			if !ok {
				return nil, errors.New("is not well-formed")
			}
			if rows, err = appendCell(rows, cell); err != nil {
				return nil, err
			}
			i += len(cell) - 1
		}
	}
	return nil, errors.New("has no closing bracket")
}

// appendCell appends the one character that a matrix's element stands for.
func appendCell(row, value []byte) ([]byte, error) {
	start := len(row)
	row = appendScalar(row, value)
	cell := trimSpace(row[start:])
	if len(cell) == 0 && len(row) > start {
		return append(row[:start], ' '), nil
	}
	if r, size := gym.next(cell); size == len(cell) && r != utf8.RuneError {
		return utf8.AppendRune(row[:start], r), nil
	}
	return row, fmt.Errorf("has %.20q, which is not one symbol", value)
}

// decodeField decodes a record's grid, which may bring a judge's size line.
func (d *decoder) decodeField(g drawing) (puzzle.Puzzle, error) {
	first, rest := cutLine(g.text)
	size := parseNumbers(first)
	if size.count == 2 && (d.alphabets == byContent || d.alphabets.list[0].is(oneBox)) {
		a, _ := judgeAlphabets.closest(rest)
		p, err := d.decodeRectangle(a, drawing{text: rest})
		if fits := p.Height == size.first && p.Width == size.last; fits && err == nil {
			return p, nil
		} else if fits { // unless the first line is a row after all, the fault is this grid's
			if whole, wholeErr := d.decode(g); wholeErr == nil {
				return whole, nil
			}
			return p, err
		}
	}
	return d.decode(g)
}
