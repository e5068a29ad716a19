package report

import (
	"encoding/hex"

	"pushbox/internal/puzzle"
)

// The widths of a result table's fixed columns.
const (
	indexWidth  = 7
	statusWidth = len("unsolvable")
	countWidth  = len("pushes")
	cachedWidth = len("cached")

	// Columns of text widen with room to spare, so that they seldom do.
	spareDigits = 3 // after a line number
	spareName   = 6
)

// A resultTable writes each result as it comes, so it cannot measure them first.
// When one does not fit, it widens the layout and starts a new heading.
type resultTable struct {
	Options
	painter painter
	layout  layout // zero before the first row
}

// A layout gives the widths of the columns that vary; 0 leaves one out.
type layout struct{ index, pushes, moves, source, name int }

func newResultTable(opts Options) *resultTable {
	return &resultTable{Options: opts, painter: newPainter(opts.Terminal)}
}

func (t *resultTable) appendRow(dst []byte, r *puzzle.Result) []byte {
	pushes, moves := t.counts(r)
	source, name := sourceWidth(r), textWidth(r.Name)
	if l := t.widened(r, source, name); l != t.layout {
		if t.layout != (layout{}) {
			dst = append(dst, '\n')
		}
		t.layout = l
		dst = t.appendHeading(dst)
	}

	dst = appendNumberCell(dst, r.Index, t.layout.index)
	status := r.Status.String()
	dst = endCell(t.painter.append(dst, statusStyles[r.Status], status), statusWidth-len(status))
	dst = appendNumberCell(dst, pushes, t.layout.pushes)
	dst = appendNumberCell(dst, moves, t.layout.moves)
	cached := ""
	if r.Cached {
		cached = "yes"
	}
	dst = endCell(append(dst, cached...), cachedWidth-len(cached))
	dst = endCell(appendSource(dst, r), t.layout.source-source)
	if t.layout.name > 0 {
		dst = endCell(appendText(dst, r.Name), t.layout.name-name)
	}
	if t.showsSolution(r) {
		dst = t.Notation.Append(dst, r.Solution)
	}
	return endLine(t.painter.append(dst, statusStyles[r.Status], r.Error))
}

// widened returns the layout with room for r, whose source and name have the
// given widths.
func (t *resultTable) widened(r *puzzle.Result, source, name int) layout {
	l := t.layout
	l.index = max(l.index, indexWidth, digits(r.Index))
	pushes, moves := t.counts(r)
	if t.Solution || r.Metric.CountsPushes() {
		l.pushes = max(l.pushes, countWidth, digits(pushes))
	}
	if t.Solution || r.Metric.CountsMoves() {
		l.moves = max(l.moves, countWidth, digits(moves))
	}
	if source > l.source {
		l.source = min(source+spareDigits, maxColumnWidth)
	}
	// Without solutions only an error can follow a name, which is no reason to widen.
	if name > l.name && (t.Solution || l.name == 0) {
		l.name = min(name+spareName, maxColumnWidth)
	}
	return l
}

func (t *resultTable) appendHeading(dst []byte) []byte {
	l, solution := t.layout, 0
	if t.Solution {
		solution = len("solution")
	}
	var (
		titles  []string
		columns []column
	)
	add := func(title string, c column) {
		if c.width > 0 {
			titles, columns = append(titles, title), append(columns, c)
		}
	}
	add("#", column{width: l.index})
	add("status", column{width: statusWidth, text: true})
	add("pushes", column{width: l.pushes})
	add("moves", column{width: l.moves})
	add("cached", column{width: cachedWidth, text: true})
	add("source", column{width: l.source, text: true})
	add("name", column{width: l.name, text: true})
	add("solution", column{width: solution, text: true})
	return table{header: titles, painter: t.painter}.appendHeading(dst, columns)
}

// appendSource appends file:line, or the key if r answers a bare key.
func appendSource(dst []byte, r *puzzle.Result) []byte {
	if r.Source == "" {
		return hex.AppendEncode(dst, r.Key[:])
	}
	return appendInt(append(appendText(dst, fileName(r.Source)), ':'), r.Line)
}

func sourceWidth(r *puzzle.Result) int {
	if r.Source == "" {
		return hex.EncodedLen(puzzle.KeySize)
	}
	return textWidth(fileName(r.Source)) + len(":") + digits(r.Line)
}

// fileName spells out "-", which reads badly before a line number.
func fileName(source string) string {
	if source == "-" {
		return "stdin"
	}
	return source
}

// appendNumberCell appends n to the right of its column, if there is one.
func appendNumberCell(dst []byte, n, width int) []byte {
	switch {
	case width == 0:
		return dst
	case n == puzzle.NotCounted:
		return endCell(dst, width)
	}
	return append(appendInt(appendSpaces(dst, width-digits(n)), n), gap...)
}

func endCell(dst []byte, padding int) []byte { return appendSpaces(dst, max(padding, 0)+len(gap)) }
