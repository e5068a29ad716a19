package levels

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// A csvLayout is what a header line says about the records under it.
type csvLayout struct {
	comma   rune
	padded  bool // a space follows each comma
	header  []string
	columns [fieldCount]int // -1 where there is none
}

// csvHeader returns the layout that this line gives as a header: that of the
// separator which splits it most.
func (r *reader) csvHeader() (layout csvLayout) {
	line, _ := r.in.lineAt(0)
	line = line[:min(len(line), readSize)]
	layout.header = []string{strings.Trim(string(line), `"`)}
	layout.comma = ','
	for _, comma := range []byte(",;\t") {
		if bytes.IndexByte(line, comma) < 0 || bytes.HasPrefix(line, []byte("; ")) { // a sok comment
			continue
		}
		other := csvLayout{comma: rune(comma), padded: comma != '\t' && containsUnquoted(line, []byte{comma, ' '})}
		if other.header, _ = other.newReader(bytes.NewReader(line)).Read(); len(other.header) > len(layout.header) {
			layout = other
		}
	}
	for f, names := range r.opts.fieldPaths() {
		layout.columns[f] = findColumn(layout.header, names)
	}
	return layout
}

func containsUnquoted(line, text []byte) bool {
	for i, part := range bytes.Split(line, []byte(`"`)) {
		if i%2 == 0 && bytes.Contains(part, text) {
			return true
		}
	}
	return false
}

// atCSV reports whether this line, of the given layout, is a header. One that
// names no grid counts only above a quoted field of several rows.
func (r *reader) atCSV(layout csvLayout) bool {
	named, several := layout.columns[gridField] >= 0, len(layout.header) > 1
	if named == several || named && r.opts.GridField != "" {
		return named
	}
	line, next := r.in.lineAt(0)
	if !named && !bytes.ContainsFunc(line, unicode.IsLetter) {
		return false
	}
	first, _ := r.in.filledLineAt(next)
	if named { // but the word alone may be a title above a plain grid
		_, c := r.decoder.alphabets.closest(first)
		return bytes.ContainsAny(first, `"|\`) || c.pieces() >= 3
	}
	_, field, quoted := bytes.Cut(first, []byte{byte(layout.comma), '"'})
	return quoted && len(field) > 2 && bytes.IndexByte(field, '"') < 0 && r.decoder.alphabets.fitting(field) != 0
}

func findColumn(header, names []string) int {
	for _, name := range names {
		for i, title := range header {
			if strings.EqualFold(strings.TrimFunc(title, isSpace), name) {
				return i
			}
		}
	}
	return -1
}

func (l csvLayout) newReader(r io.Reader) *csv.Reader {
	records := csv.NewReader(r)
	records.Comma, records.TrimLeadingSpace = l.comma, l.padded
	records.FieldsPerRecord, records.ReuseRecord = -1, true
	return records
}

// A csvReader reads the records under a header.
type csvReader struct {
	recordReader
	layout csvLayout
	cells  [fieldCount][]byte
	taken  int // bytes of the current record that the parser has; they stay in the input
}

func (r *reader) readCSV(layout csvLayout) error {
	c := csvReader{recordReader: newRecordReader(r), layout: layout}
	if layout.columns[gridField] < 0 {
		return r.noPuzzle(c.errNoGrid().Error())
	}
	if layout.columns[nameField] < 0 {
		c.lacksName(r.in.line)
	}
	_, next := r.in.lineAt(0)
	r.in.dropLine(next)
	return c.readRecords()
}

// readRecords reads what follows the header's line.
func (c *csvReader) readRecords() error {
	for records := c.layout.newReader(c); c.in.has(0); c.in.drop(c.taken) {
		if c.taken = 0; c.in.at(0) == '\n' { // the parser would skip it, and the record's line be wrong
			c.taken = 1
			continue
		}
		record, err := records.Read()
		switch bad, malformed := errors.AsType[*csv.ParseError](err); {
		case err == nil:
			err = c.addRecord(c.in.line, record)
		case (errors.Is(err, csv.ErrQuote) || errors.Is(err, errTooLong)) && c.giveBackRecords():
			err = c.rejectTaken(errOpenQuote)
		case malformed:
			c.takeRestOfField()
			err = c.rejectTaken(bad.Err)
		case errors.Is(err, errTooLong):
			return c.fail(c.in.line, err)
		default: // the input has failed
			c.in.drop(c.taken)
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Read feeds the CSV parser a line at a time, so that it never has more than
// its current record.
func (c *csvReader) Read(p []byte) (int, error) {
	if !c.in.has(c.taken) {
		return 0, cmp.Or(c.in.err, errTooLong)
	}
	text := c.in.window()[c.taken:]
	text = text[:min(len(text), len(p))]
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		text = text[:end+1]
	}
	c.taken += copy(p, text)
	return len(text), nil
}

func (c *csvReader) rejectTaken(problem error) error {
	line, record := c.in.line, bytes.TrimSpace(c.in.window()[:c.taken])
	if !bytes.Contains(record, newline) {
		problem = fmt.Errorf("line %d: %w", line, problem)
	}
	return c.reject(line, "", spanning(line, record, problem))
}

func (c *csvReader) addRecord(line int, record []string) error {
	for f, column := range c.layout.columns {
		if c.cells[f] = c.cells[f][:0]; column >= 0 && column < len(record) {
			c.cells[f] = append(c.cells[f], record[column]...)
		}
	}
	name, grid := cleanName(trimSpace(c.cells[nameField])), c.cells[gridField]
	filled := func(cell string) bool { return strings.TrimFunc(cell, isSpace) != "" }
	switch columns := len(c.layout.header); {
	case !slices.ContainsFunc(record, filled), slices.Equal(record, c.layout.header), len(record) == 1 && record[0] == fence:
		return nil
	case len(record) > columns && slices.ContainsFunc(record[columns:], filled):
		return c.reject(line, name, fmt.Errorf("%d fields under a header of %d: is the grid quoted?", len(record), columns))
	case bytes.Contains(grid, []byte(`\n`)): // kept on one line
		grid = appendUnescaped(grid[:0], grid)
	}
	p, problem := c.decode(grid, c.cells[fixedField], (*gridText).fromString)
	return c.add(line, name, p, problem)
}
