// Package wire encodes what travels through the queue: chunks of puzzles, and
// their results. Both are self-contained, since whoever reads a job's results
// may have neither its input files nor its command line.
//
// Decoders trust nothing, and allocate no more than their input can fill.
package wire

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"pushbox/internal/puzzle"
)

// Version is the version of these encodings, and of the streams that carry them.
const Version = 1

// MaxPuzzles is the most puzzles that a chunk holds. A chunk costs about a
// millisecond of syncs and round trips, but each thread needs room for a whole one.
const MaxPuzzles = 16384

// ErrMalformed reports bytes that this package did not write.
var ErrMalformed = errors.New("a queued message is malformed")

// Options say how a job's puzzles are solved, and what their results carry.
type Options struct {
	Metric    puzzle.Metric `json:"metric"`
	TimeLimit time.Duration `json:"time_limit"` // per puzzle
	Solution  bool          `json:"solution"`   // fill Result.Solution
	Grid      bool          `json:"grid"`       // fill Result.Puzzle
	OmitKey   bool          `json:"omit_key"`   // leave Result.Key zero; it is most of a small result
}

// A Header starts a chunk, and its results.
type Header struct {
	Options
	First int // the index of the first puzzle
	Count int
}

const (
	solutionFlag = 1 << iota
	gridFlag
	omitKeyFlag
)

func (h Header) append(dst []byte) []byte {
	dst = append(dst, byte(h.Metric), flag(h.Solution, solutionFlag)|flag(h.Grid, gridFlag)|flag(h.OmitKey, omitKeyFlag))
	dst = binary.AppendUvarint(dst, uint64(h.TimeLimit))
	dst = binary.AppendUvarint(dst, uint64(h.First))
	return binary.AppendUvarint(dst, uint64(h.Count))
}

func (d *decoder) header() Header {
	metric, flags := puzzle.Metric(d.byte()), d.byte()
	h := Header{
		Options: Options{metric, time.Duration(d.int()), flags&solutionFlag != 0, flags&gridFlag != 0, flags&omitKeyFlag != 0},
		First:   d.int(),
		Count:   d.int(),
	}
	if d.failed || !metric.Valid() || h.Count > min(MaxPuzzles, len(d.rest)) {
		d.fail()
		return Header{}
	}
	return h
}

// An origin is written as a varint, of the lines since the last origin <<2 and
// these flags, and then the texts that they announce.
const (
	sourceFlag = 1 << iota // it differs from the last origin's
	nameFlag
)

// appendOrigin appends next as a change from last, which it brings up to date.
func appendOrigin(dst []byte, last, next *puzzle.Origin) []byte {
	newSource := next.Source != last.Source
	flags := flag(newSource, sourceFlag) | flag(next.Name != "", nameFlag)
	dst = binary.AppendVarint(dst, int64(next.Line-last.Line)<<2|int64(flags))
	last.Line = next.Line
	if newSource {
		dst = appendText(dst, next.Source)
		last.Source = next.Source
	}
	if next.Name != "" {
		dst = appendText(dst, next.Name)
	}
	return dst
}

// origin advances o to the next origin.
func (d *decoder) origin(o *puzzle.Origin) {
	change, n := binary.Varint(d.rest)
	if n <= 0 {
		d.fail()
		return
	}
	d.rest = d.rest[n:]
	o.Line += int(change >> 2)
	o.Name = ""
	if change&sourceFlag != 0 {
		o.Source = string(d.text())
	}
	if change&nameFlag != 0 {
		o.Name = string(d.text())
	}
}

func flag(set bool, value byte) byte {
	if set {
		return value
	}
	return 0
}

func appendText[T ~string | ~[]byte](dst []byte, text T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
}

// A decoder reads fields in turn. Once one fails, the rest read as zero.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) fail() { d.rest, d.failed = nil, true }

// err reports whether the input was anything but the fields read from it.
func (d *decoder) err() error {
	if d.failed || len(d.rest) > 0 {
		return ErrMalformed
	}
	return nil
}

func (d *decoder) take(n int) []byte {
	if n > len(d.rest) {
		d.fail()
		return nil
	}
	field := d.rest[:n:n]
	d.rest = d.rest[n:]
	return field
}

func (d *decoder) byte() byte {
	if field := d.take(1); field != nil {
		return field[0]
	}
	return 0
}

func (d *decoder) int() int {
	value, n := binary.Uvarint(d.rest)
	if n <= 0 || value > math.MaxInt {
		d.fail()
		return 0
	}
	d.rest = d.rest[n:]
	return int(value)
}

func (d *decoder) text() []byte { return d.take(d.int()) }
