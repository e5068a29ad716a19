package wire

import (
	"encoding/binary"

	"pushbox/internal/puzzle"
)

const cachedFlag = 0x80 // beside the status

// A ResultsWriter encodes the results of a chunk: its Header, and for each item
//
//	origin, status
//	key                       unless invalid, or with Options.OmitKey
//	grid                      unless invalid, with Options.Grid
//	pushes+1, moves+1, LURD   if solved
//	error                     if unknown or invalid
//
// It only appends, so a copy of it is a point to go back to.
type ResultsWriter struct {
	options Options
	last    puzzle.Origin
	data    []byte
}

// NewResultsWriter starts the results of the chunk with this header.
func NewResultsWriter(header Header) ResultsWriter {
	usualResult := 8 // bytes
	if !header.OmitKey {
		usualResult += puzzle.KeySize
	}
	return ResultsWriter{options: header.Options, data: header.append(make([]byte, 0, usualResult*(header.Count+1)))}
}

// An Outcome is what became of an Item.
type Outcome struct {
	Status        puzzle.Status
	Key           puzzle.Key
	Cached        bool
	Pushes, Moves int
	Solution      []byte
	Error         string
}

// Add adds the result of the chunk's next item.
func (w *ResultsWriter) Add(item *Item, outcome *Outcome) {
	data := appendOrigin(w.data, &w.last, &item.Origin)
	data = append(data, byte(outcome.Status)|flag(outcome.Cached, cachedFlag))
	if outcome.Status != puzzle.Invalid {
		if !w.options.OmitKey {
			data = append(data, outcome.Key[:]...)
		}
		if w.options.Grid {
			data = appendText(data, item.Packed)
		}
	}
	switch outcome.Status {
	case puzzle.Solved:
		data = binary.AppendUvarint(data, uint64(outcome.Pushes-puzzle.NotCounted))
		data = binary.AppendUvarint(data, uint64(outcome.Moves-puzzle.NotCounted))
		data = appendText(data, outcome.Solution)
	case puzzle.Unknown, puzzle.Invalid:
		data = appendText(data, outcome.Error)
	}
	w.data = data
}

// Bytes returns the encoding, which is whole once every item has been added.
func (w *ResultsWriter) Bytes() []byte { return w.data }

// ReadResults passes each result in data to yield, and stops at the first error.
// A result is valid only during the call.
func ReadResults(data []byte, yield func(*puzzle.Result) error) error {
	d := decoder{rest: data}
	header := d.header()
	result := puzzle.Result{Metric: header.Metric}
	var grid puzzle.Puzzle
	for i := range header.Count {
		result.Index = header.First + i
		d.result(&result, header.OmitKey)
		if header.Grid && result.Status != puzzle.Invalid {
			if grid.Unpack(d.text()) != nil {
				d.fail()
			}
			result.Puzzle = grid
		}
		if d.outcome(&result); d.failed {
			break
		}
		if err := yield(&result); err != nil {
			return err
		}
	}
	return d.err()
}

// result reads the fields before the grid.
func (d *decoder) result(r *puzzle.Result, omitKey bool) {
	d.origin(&r.Origin)
	status := d.byte()
	r.Status, r.Cached = puzzle.Status(status&^cachedFlag), status&cachedFlag != 0
	r.Key, r.Puzzle = puzzle.Key{}, puzzle.Puzzle{}
	switch {
	case r.Status >= puzzle.StatusCount:
		d.fail()
	case r.Status != puzzle.Invalid && !omitKey:
		copy(r.Key[:], d.take(puzzle.KeySize))
	}
}

// outcome reads the fields after the grid.
func (d *decoder) outcome(r *puzzle.Result) {
	r.Pushes, r.Moves, r.Solution, r.Error = puzzle.NotCounted, puzzle.NotCounted, "", ""
	switch r.Status {
	case puzzle.Solved:
		r.Pushes += d.int()
		r.Moves += d.int()
		r.Solution = string(d.text())
	case puzzle.Unknown, puzzle.Invalid:
		r.Error = string(d.text())
	}
}
