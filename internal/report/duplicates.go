package report

import (
	"fmt"
	"io"
	"strconv"

	"pushbox/internal/puzzle"
)

// WriteDuplicates writes the groups: as JSON Lines if opts asks for JSONL, and
// otherwise as a table. With no group it writes nothing.
func WriteDuplicates(w io.Writer, found *puzzle.Duplicates, opts Options) error {
	if found.GroupCount == 0 {
		return nil
	}
	if opts.Format != JSONL {
		return duplicatesTable(found, newPainter(opts.Terminal)).write(w)
	}
	out, number := buffer{w: w}, 0
	for group := range found.Groups {
		number++
		if err := out.keep(appendGroup(out.pending, number, group, found.Metric)); err != nil {
			return err
		}
	}
	return out.Flush()
}

func appendGroup(o object, number int, group puzzle.Group, metric puzzle.Metric) object {
	o = o.number(`{"group":`, number).key(`,"key":`, &group.Key).word(`,"metric":`, metric.String())
	prefix := `,"puzzles":[{"index":`
	for _, m := range group.Members {
		o = o.number(prefix, m.Index).origin(&m.Origin).number(`,"argument":`, m.Argument)
		prefix = `},{"index":`
	}
	return append(o, "}]}\n"...)
}

// duplicatesTable has a row for each member. Only a group's first row has its
// number and key, which sets the groups apart.
func duplicatesTable(found *puzzle.Duplicates, paint painter) table {
	rows := func(yield func([]string) bool) {
		var row []string
		number := 0
		for group := range found.Groups {
			number++
			label, key := strconv.Itoa(number), group.Key.String()
			for _, m := range group.Members {
				row = append(row[:0], label, strconv.Itoa(m.Index), fileName(m.Source)+":"+strconv.Itoa(m.Line), m.Name, key)
				if !yield(row) {
					return
				}
				label, key = "", ""
			}
		}
	}
	header := []string{"group", "#", "source", "name", "key (" + found.Metric.String() + ")"}
	return table{header: header, rows: rows, painter: paint}
}

// WriteDuplicatesSummary writes how much was found, and what counted as the
// same puzzle.
func WriteDuplicatesSummary(w io.Writer, found *puzzle.Duplicates, colour bool) error {
	paint := newPainter(colour)
	outcome := "no duplicates"
	if found.GroupCount > 0 {
		outcome = paint.paint(yellow, commas(found.Grouped)+" in "+quantity(found.GroupCount, "group"))
	}
	if found.Across {
		outcome += " across arguments"
	} else if found.GroupCount > 0 {
		outcome += ", " + commas(found.Puzzles-found.Invalid-found.Grouped+found.GroupCount) + " distinct"
	}
	if found.Invalid > 0 {
		outcome += ", " + paint.paint(red, commas(found.Invalid)+" invalid")
	}
	player := "the player must start on the same cell."
	if found.Metric == puzzle.Pushes {
		player = "so is where the player starts in the region that it can walk."
	}
	_, err := fmt.Fprintf(w, "%s: %s\n%s\n%s\n", paint.paint(bold, quantity(found.Puzzles, "puzzle")), outcome,
		paint.paint(faint, "Under --metric "+found.Metric.String()+", turns, mirrors, padding and dead floor are ignored;"),
		paint.paint(faint, player))
	return err
}
