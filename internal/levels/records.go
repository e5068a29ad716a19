package levels

import (
	"bytes"
	"fmt"
	"strings"

	"pushbox/internal/puzzle"
)

// maxGridless is how many records may lack a grid before the first that has
// one. Beyond that, the input is taken to be about something else.
const maxGridless = 1000

// A field is a part of a record that is read.
type field int

const (
	gridField field = iota
	fixedField
	nameField
	fieldCount
)

// fieldPaths returns the names of each field, by order of preference.
func (o Options) fieldPaths() [fieldCount][]string {
	parent := o.GridField[:strings.LastIndexByte(o.GridField, '.')+1]
	paths := [...][]string{
		gridField:  {"grid", "room_state"},
		fixedField: {parent + "room_fixed"},
		nameField:  {"id", "name"},
	}
	if o.GridField != "" {
		paths[gridField] = []string{o.GridField}
	}
	if o.IDField != "" {
		paths[nameField] = []string{o.IDField}
	}
	return paths
}

// A recordReader does what JSON and CSV share, once a record's fields are found.
type recordReader struct {
	*reader
	paths       [fieldCount][]string
	grid, fixed gridText
	gridless    []gridless
	warnedOfID  bool
}

// gridless is a record without a grid, kept back until another shows that the
// input is meant to hold some.
type gridless struct {
	line    int
	name    string
	problem error
}

func newRecordReader(r *reader) recordReader {
	return recordReader{reader: r, paths: r.opts.fieldPaths()}
}

// decode reads a record's grid, which the method from turns into text.
func (r *recordReader) decode(grid, fixed []byte, from func(*gridText, []byte) ([]byte, error)) (p puzzle.Puzzle, problem error) {
	var g drawing
	if g.text, problem = from(&r.grid, grid); problem == nil && len(fixed) > 0 {
		g.fixed, problem = from(&r.fixed, fixed)
	}
	if problem != nil {
		return p, problem
	}
	return r.decoder.decodeField(g)
}

// add passes on a record that has a grid, good or bad.
func (r *recordReader) add(line int, name string, p puzzle.Puzzle, problem error) error {
	for _, g := range r.gridless {
		if err := r.reject(g.line, g.name, g.problem); err != nil {
			return err
		}
	}
	r.gridless = nil
	return r.emit(line, name, p, problem)
}

// addGridless takes a record in which no grid could be found.
func (r *recordReader) addGridless(line int, name string, problem error) error {
	if r.found > 0 {
		return r.reject(line, name, problem)
	}
	if r.gridless = append(r.gridless, gridless{line, name, problem}); len(r.gridless) == maxGridless {
		return r.finish()
	}
	return nil
}

// spanning adds to the problem of a broken record which lines it was taken to
// cover, since they may have been meant as records of their own.
func spanning(line int, record []byte, problem error) error {
	if more := bytes.Count(bytes.TrimSpace(record), newline); more > 0 {
		return fmt.Errorf("lines %d to %d: %w", line, line+more, problem)
	}
	return problem
}

// finish reports an input none of whose records had a grid.
func (r *recordReader) finish() error {
	if len(r.gridless) == 0 || r.in.failed() {
		return nil
	}
	first := r.gridless[0]
	return r.noPuzzle(fmt.Sprintf("none of its records holds one; at line %d, %v", first.line, first.problem))
}

func (r *recordReader) errNoGrid() error {
	return fmt.Errorf("the field %q is missing or null; name the grid's field with --grid-field", r.opts.gridField())
}

// lacksName warns, once, that the field which --id-field names is missing.
func (r *recordReader) lacksName(line int) {
	if r.opts.IDField != "" && !r.warnedOfID {
		r.warnedOfID = true
		r.warn(line, "there is no field %q, which --id-field names", r.opts.IDField)
	}
}
