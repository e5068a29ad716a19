package levels

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A csvLayout is what a header line says about the records under it.
type csvLayout struct {
	comma   rune
	padded  bool // a space follows each comma
	header  []string
	columns [fieldCount]int // -1 where there is none
}

// csvHeader returns the layout of this line, if it names the grid's column.
func (r *reader) csvHeader() (csvLayout, bool) {
	line, next := r.in.lineAt(0)
	paths := r.opts.fieldPaths()
	lower := strings.ToLower(string(line[:min(len(line), readSize)]))
	if !slices.ContainsFunc(paths[gridField], func(path string) bool { return strings.Contains(lower, strings.ToLower(path)) }) {
		return csvLayout{}, false
	}
	for _, comma := range ",;\t" {
		layout := csvLayout{comma: comma, padded: comma != '\t' && bytes.Contains(line, []byte{byte(comma), ' '})}
		layout.header, _ = layout.newReader(bytes.NewReader(line)).Read()
		for f, names := range paths {
			layout.columns[f] = findColumn(layout.header, names)
		}
		if layout.columns[gridField] < 0 || line[0] == ';' && layout.padded { // or a sok comment
			continue
		}
		if len(layout.header) > 1 || r.opts.GridField != "" {
			return layout, true
		}
		// The word alone may be a title above a plain grid.
		first, _ := r.in.filledLineAt(next)
		_, c := r.decoder.alphabets.closest(first)
		return layout, bytes.ContainsAny(first, `"|\`) || c.pieces() >= 3
	}
	return csvLayout{}, false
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
	taken  int // bytes read for the current record
}

func (r *reader) readCSV(layout csvLayout) error {
	c := csvReader{recordReader: newRecordReader(r), layout: layout}
	if layout.columns[nameField] < 0 {
		c.lacksName(r.in.line)
	}
	_, next := r.in.lineAt(0)
	r.in.dropLine(next)
	above := r.in.line - 1
	for records := layout.newReader(&c); ; c.taken = 0 {
		record, err := records.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			err = c.reject(above+bad.StartLine, "", fmt.Errorf("line %d: %w", above+bad.Line, bad.Err))
		} else if err == nil {
			line, _ := records.FieldPos(0)
			err = c.addRecord(above+line, record)
		} else if err == io.EOF || r.in.failed() {
			return c.finish()
		} else {
			err = fmt.Errorf("%s:%d: %w", r.entry.Source, r.in.line, err)
		}
		if err != nil {
			return err
		}
	}
}

// Read feeds the CSV parser, which would gather a record of any length.
func (c *csvReader) Read(p []byte) (int, error) {
	if c.taken > maxRecord {
		return 0, errTooLong
	}
	if !c.in.has(0) {
		return 0, c.in.err
	}
	n := copy(p, c.in.window())
	c.in.drop(n)
	c.taken += n
	return n, nil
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
	case !slices.ContainsFunc(record, filled), slices.Equal(record, c.layout.header):
		return nil
	case len(record) > columns && slices.ContainsFunc(record[columns:], filled):
		return c.reject(line, name, fmt.Errorf("%d fields under a header of %d: is the grid quoted?", len(record), columns))
	case bytes.Contains(grid, []byte(`\n`)): // kept on one line
		grid = appendUnescaped(grid[:0], grid)
	}
	return c.add(line, name, grid, c.cells[fixedField], (*gridText).fromString)
}
