package levels

import "bytes"

// maxPreamble is how many lines of titles and notes may precede JSON.
const maxPreamble = 20

// A textReader reads plain text: grids under a "rows cols" line, and boards
// that stand among titles and notes.
type textReader struct {
	*reader
	sized  sizedReader
	boards boardReader
}

// readText reads the input as plain text, unless another container starts
// before any grid does.
func (r *reader) readText() error {
	t := textReader{reader: r, sized: newSizedReader(r), boards: boardReader{reader: r}}
	for r.in.has(0) {
		if r.found == 0 && t.boards.idle() {
			if read := r.container(); read != nil {
				return read()
			}
		}
		if err := t.step(); err != nil {
			return err
		}
	}
	t.sized.checkCount()
	return t.boards.end()
}

// container returns the reader of the container that starts at this line, if
// one does. JSON and XML come first, as their lines have no bound.
func (r *reader) container() func() error {
	switch {
	case r.in.atJSON(r.in.line > maxPreamble):
		return r.readJSON
	case r.in.atSLC():
		return r.readSLC
	}
	if layout := r.csvHeader(); r.atCSV(layout) {
		return func() error { return r.readCSV(layout) }
	}
	if line, _ := r.in.lineAt(0); bytes.IndexByte(line, 0) >= 0 {
		return func() error {
			return r.noPuzzle("it has NUL bytes, so it is not text (unpack a zip or tar archive first), or is UTF-16 without a byte-order mark")
		}
	}
	return nil
}

// step reads a line, or a whole grid if the line gives its size.
func (t *textReader) step() error {
	line, next := t.in.lineAt(0)
	if t.sized.active() || !t.boards.open() {
		if numbers := parseNumbers(line); numbers.count > 0 {
			if t.sized.claims(numbers, next) {
				return t.readSized(numbers, next)
			}
			line, next = t.in.lineAt(0) // looking ahead may have moved it
		}
	}
	err := t.boards.add(line)
	t.in.dropLine(next)
	if k := &t.boards.block; k.kind == symbolRow && t.boards.held.line == 0 {
		t.in.drop(k.addWalledRows(t.decoder.alphabets, t.in.window()))
	}
	return err
}

func (t *textReader) readSized(numbers numbers, next int) error {
	if err := t.boards.yieldToSized(); err != nil {
		return err
	}
	return t.sized.read(numbers, next)
}
