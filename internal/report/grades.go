package report

import (
	"fmt"
	"io"

	"pushbox/internal/puzzle"
)

// WriteGrades writes a record for each attempt, judged under metric: as JSON
// Lines if opts asks for JSONL, and otherwise as a table.
func WriteGrades(w io.Writer, grades *puzzle.Grades, metric puzzle.Metric, opts Options) error {
	if opts.Format != JSONL {
		return gradesTable(grades.Attempts, newPainter(opts.Terminal)).write(w)
	}
	out := buffer{w: w}
	for i := range grades.Attempts {
		if err := out.keep(appendGrade(out.pending, &grades.Attempts[i], metric)); err != nil {
			return err
		}
	}
	return out.Flush()
}

func appendGrade(o object, g *puzzle.Grade, metric puzzle.Metric) object {
	o = o.number(`{"attempt":`, g.Line).number(`,"index":`, g.Index).text(`,"name":`, g.Name).
		word(`,"metric":`, metric.String()).word(`,"verdict":`, g.Verdict.String()).
		number(`,"pushes":`, g.Pushes).number(`,"moves":`, g.Moves).number(`,"blocked":`, g.Blocked).
		number(`,"optimum":`, g.Optimum).number(`,"excess":`, g.Excess)
	if g.Optimum != puzzle.NotCounted {
		o = o.word(`,"unit":`, g.Unit.String())
	}
	return append(o.cause(g.Error), "}\n"...)
}

func gradesTable(grades []puzzle.Grade, paint painter) table {
	const verdictColumn = 3
	header := []string{"attempt", "#", "name", verdictColumn: "verdict", "pushes", "moves", "blocked", "note"}
	count := func(n int) string { return string(appendCount(nil, n)) }
	rows := func(yield func([]string) bool) {
		for _, g := range grades {
			row := []string{count(g.Line), count(g.Index), g.Name, g.Verdict.String(), count(g.Pushes), count(g.Moves), count(g.Blocked), note(&g)}
			if !yield(row) {
				return
			}
		}
	}
	styleOf := func(column int, cell string) style {
		for verdict, look := range verdictStyles {
			if column == verdictColumn && cell == puzzle.Verdict(verdict).String() {
				return look
			}
		}
		return unstyled
	}
	return table{header: header, rows: rows, painter: paint, styleOf: styleOf}
}

// note says by how much g falls short, or why that cannot be said.
func note(g *puzzle.Grade) string {
	if g.Excess <= 0 {
		return g.Error
	}
	return fmt.Sprintf("%d over the fewest %s, %d", g.Excess, g.Unit, g.Optimum)
}

// WriteGradesSummary writes the total of each verdict, on one line.
func WriteGradesSummary(w io.Writer, grades *puzzle.Grades, metric puzzle.Metric, colour bool) error {
	total := tally[puzzle.Verdict](newPainter(colour), "attempt", grades.Total[:], verdictStyles[:])
	_, err := fmt.Fprintln(w, total+separator+goals[metric])
	return err
}
