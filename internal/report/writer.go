// Package report writes everything that users read: results in each output
// format, the findings of dupes and check, drawings, progress and summaries.
//
// Names, paths and error messages come from users' files, so every format
// escapes them for its reader: a terminal, a spreadsheet or a JSON parser.
//
// Records are appended to one buffer, with no allocation for each. Only Progress
// is safe for concurrent use.
package report

import (
	"fmt"
	"io"

	"pushbox/internal/puzzle"
)

// A Format is a way of writing results.
type Format string

// The formats.
const (
	Plain Format = "plain"
	Table Format = "table"
	JSONL Format = "jsonl"
	CSV   Format = "csv"
	POJ   Format = "poj" // needs each result's Solution, whatever the Options say
)

// ParseFormat returns the Format with the given name.
func ParseFormat(name string) (Format, error) {
	switch format := Format(name); format {
	case Plain, Table, JSONL, CSV, POJ:
		return format, nil
	}
	return "", fmt.Errorf("unknown output %q: use plain, table, jsonl, csv or poj", name)
}

// Options say what is written. The zero value asks for Plain.
type Options struct {
	Format   Format
	Solution bool // add the moves, and both of their counts
	Notation puzzle.Notation
	Terminal bool // colour a Table, unless NO_COLOR is set
	Grid     bool // add "grid", the puzzle's rows, to JSONL
}

// showsSolution reports whether r's moves are written.
func (o *Options) showsSolution(r *puzzle.Result) bool {
	return o.Solution && r.Status == puzzle.Solved
}

// counts returns r's counts, with NotCounted for any that is not written.
func (o *Options) counts(r *puzzle.Result) (pushes, moves int) {
	pushes, moves = puzzle.NotCounted, puzzle.NotCounted
	if r.Status != puzzle.Solved {
		return pushes, moves
	}
	if o.Solution || r.Metric.CountsPushes() {
		pushes = r.Pushes
	}
	if o.Solution || r.Metric.CountsMoves() {
		moves = r.Moves
	}
	return pushes, moves
}

// hasMetric is false for a bare key that missed: a key does not reveal its metric.
func hasMetric(r *puzzle.Result) bool { return r.Status != puzzle.Miss || r.Source != "" }

// NewWriter returns a Sink that writes results to w, always in whole lines. It
// buffers them until Flush. Once a write has failed, every call fails.
func NewWriter(w io.Writer, opts Options) puzzle.Sink {
	out := &writer{buffer: buffer{w: w}}
	switch opts.Format {
	case Table:
		out.encode = newResultTable(opts).appendRow
	case JSONL:
		out.encode = opts.appendJSON
	case CSV:
		out.encode, out.pending = opts.appendCSV, []byte(csvHeader)
	case POJ:
		out.encode = appendPOJ
	default:
		out.encode = opts.appendPlain
	}
	return out
}

type writer struct {
	buffer
	encode func([]byte, *puzzle.Result) []byte
}

func (w *writer) Write(r *puzzle.Result) error { return w.keep(w.encode(w.pending, r)) }

// bufferSize is what a pipe holds on Linux.
const bufferSize = 64 << 10

// A buffer gathers lines for w. Unlike a bufio.Writer it never splits one, so
// a warning or the progress bar cannot land in the middle of a record.
type buffer struct {
	w       io.Writer
	pending []byte
	err     error
}

// keep takes b.pending with more lines appended, and writes it if it is full.
func (b *buffer) keep(pending []byte) error {
	if b.pending = pending; len(pending) >= bufferSize {
		return b.Flush()
	}
	return b.err
}

func (b *buffer) Flush() error {
	if b.err == nil && len(b.pending) > 0 {
		_, b.err = b.w.Write(b.pending)
	}
	b.pending = b.pending[:0]
	return b.err
}
