package report

import (
	"io"
	"iter"
	"slices"
	"strings"
)

const (
	gap = "  " // between columns

	// maxColumnWidth keeps one outsized cell from widening every other row. Such
	// a cell is written whole, and pushes the rest of its own row aside.
	maxColumnWidth = 72
)

// WriteTable writes rows in aligned columns, with numbers to the right and all
// text made safe. An empty header is left out.
func WriteTable(w io.Writer, header []string, rows [][]string) error {
	return table{header: header, rows: slices.Values(rows)}.write(w)
}

// A table has rows that are all known before the first is written.
type table struct {
	header  []string
	rows    iter.Seq[[]string] // read twice: to measure, and to write
	painter painter
	styleOf func(column int, cell string) style // may be nil
}

type column struct {
	width int
	text  bool // it holds something other than numbers
}

func (t table) write(w io.Writer) error {
	columns, out := t.measure(), buffer{w: w}
	if len(t.header) > 0 {
		out.pending = t.appendHeading(nil, columns)
	}
	for row := range t.rows {
		if err := out.keep(t.appendRow(out.pending, columns, row)); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (t table) measure() []column {
	columns := make([]column, len(t.header))
	for i, title := range t.header {
		columns[i].width = textWidth(title)
	}
	for row := range t.rows {
		for i, cell := range row {
			if i == len(columns) {
				columns = append(columns, column{})
			}
			c := &columns[i]
			c.width = max(c.width, min(textWidth(cell), maxColumnWidth))
			c.text = c.text || strings.Trim(cell, "0123456789,") != ""
		}
	}
	return columns
}

func (t table) appendHeading(dst []byte, columns []column) []byte {
	t.styleOf = func(int, string) style { return bold }
	return t.appendRow(dst, columns, t.header)
}

func (t table) appendRow(dst []byte, columns []column, row []string) []byte {
	for i, cell := range row {
		look := unstyled
		if t.styleOf != nil {
			look = t.styleOf(i, cell)
		}
		if padding := columns[i].width - textWidth(cell); columns[i].text {
			dst = appendSpaces(t.painter.append(dst, look, cell), padding)
		} else {
			dst = t.painter.append(appendSpaces(dst, padding), look, cell)
		}
		dst = append(dst, gap...)
	}
	return endLine(dst)
}
