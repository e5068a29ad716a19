// Package levels reads users' files into puzzles.
//
// An input passes through three layers. Text undoes compression and byte-order
// marks. A container, recognised by content, finds where each grid starts and
// ends: plain text, JSON, CSV or slc's XML. One decoder then turns a grid's
// characters into cells, by an alphabet, which is only a table.
//
// Everything streams, and looks ahead only as far as a decision needs, so a
// grid on a slow pipe is passed on once it is complete. A bad grid becomes one
// entry with a Problem; an error is returned only when reading cannot go on.
package levels

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"pushbox/internal/puzzle"
)

// maxName is the most bytes of a title or id that are kept.
const maxName = 1000

// ErrNoPuzzle reports input that held nothing like a puzzle.
var ErrNoPuzzle = errors.New("no puzzle found")

// Read returns the entries of r, with source as their Origin.Source. If there
// are none, the Source fails with ErrNoPuzzle.
func Read(r io.Reader, source string, opts Options) puzzle.Source {
	return func(yield func(*puzzle.Entry) error) error {
		alphabets, err := opts.alphabets()
		if err != nil {
			return err
		}
		text, err := Text(r)
		if err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
		defer text.Close()
		rd := reader{in: newInput(text), opts: opts, yield: yield}
		rd.decoder.alphabets = alphabets
		rd.entry.Source = source
		return rd.read()
	}
}

// A reader holds what the containers share while one input is read.
type reader struct {
	in      *input
	opts    Options
	decoder decoder
	entry   puzzle.Entry
	yield   func(*puzzle.Entry) error
	found   int // entries so far
}

func (r *reader) read() error {
	err := r.readText()
	switch {
	case err != nil:
		return err
	case r.in.failed():
		return r.fail(r.in.line, r.in.err)
	case r.found == 0:
		return r.noPuzzle(r.opts.lookedFor())
	}
	return nil
}

// fail returns an error that ends the reading.
func (r *reader) fail(line int, err error) error {
	return fmt.Errorf("%s:%d: %w", r.entry.Source, line, err)
}

func (r *reader) noPuzzle(why string) error {
	return fmt.Errorf("%s: %w: %s", r.entry.Source, ErrNoPuzzle, why)
}

// emit passes on the puzzle that starts at line, or its problem.
func (r *reader) emit(line int, name string, p puzzle.Puzzle, problem error) error {
	e := &r.entry
	e.Line, e.Name, e.Puzzle, e.Problem = line, name, p, ""
	if problem != nil {
		// What is true of the first matrix is true of the rest: say it once,
		// unless other inputs would go unanswered.
		if r.found == 0 && !r.opts.several && errors.Is(problem, errBareMatrix) {
			return r.fail(line, problem)
		}
		e.Puzzle, e.Problem = puzzle.Puzzle{}, problem.Error()
	}
	r.found++
	return r.yield(e)
}

// reject passes on an entry that is not a puzzle.
func (r *reader) reject(line int, name string, problem error) error {
	return r.emit(line, name, puzzle.Puzzle{}, problem)
}

func (r *reader) warn(line int, format string, args ...any) {
	r.opts.warn(fmt.Sprintf("%s:%d: %s", r.entry.Source, line, fmt.Sprintf(format, args...)))
}

// cleanName makes a title or id valid UTF-8 of at most maxName bytes.
func cleanName(raw []byte) string {
	if len(raw) <= maxName && utf8.Valid(raw) {
		return string(raw)
	}
	name := strings.ToValidUTF8(string(raw[:min(len(raw), maxName+utf8.UTFMax)]), "\uFFFD")
	if len(name) > maxName {
		return strings.ToValidUTF8(name[:maxName], "")
	}
	return name
}
