package levels

import (
	"bytes"
	"errors"
	"fmt"

	"pushbox/internal/puzzle"
)

// A boardReader reads boards that have no size above them, and their titles.
// It gathers neighbouring rows into a block, and then judges the block whole.
type boardReader struct {
	*reader
	block      block
	above      title // the last text since the last board
	held       heldBoard
	blanks     int  // blank lines in a row
	afterSized bool // the last grid had a size above it
}

// A title is a line of text that may name the board under it.
type title struct {
	text    []byte
	line    int
	comment bool // it started with ";"
	keyed   bool // it started with "Title:", and no blank line has followed
}

func (t *title) forget() { *t = title{text: t.text[:0]} }

// A heldBoard waits for a "Title:" line that may follow it.
type heldBoard struct {
	line    int // 0 if no board is held
	name    string
	puzzle  puzzle.Puzzle
	problem error
	// patience is how many blank lines in a row end the wait.
	patience int
}

func (b *boardReader) open() bool { return b.block.rows > 0 }

func (b *boardReader) idle() bool { return !b.open() && b.held.line == 0 }

// add takes the input's next line.
func (b *boardReader) add(line []byte) error {
	kind := b.block.classify(b.decoder.alphabets, line)
	if kind > textLine {
		return b.addRow(line, kind)
	}
	if err := b.closeBlock(false); err != nil {
		return err
	}
	if kind == textLine {
		return b.addText(line)
	}
	b.above.keyed = false
	if b.blanks++; b.blanks >= b.held.patience {
		return b.release()
	}
	return nil
}

func (b *boardReader) addRow(line []byte, kind lineKind) error {
	b.blanks = 0
	if b.block.endsBefore(line, kind) {
		if err := b.closeBlock(false); err != nil {
			return err
		}
	}
	b.block.add(line, kind, b.in.line)
	if b.held.line > 0 && bytes.IndexByte(line, '#') >= 0 {
		return b.release()
	}
	return nil
}

func (b *boardReader) addText(line []byte) error {
	b.blanks = 0
	if len(line) >= maxRecord {
		b.warn(b.in.line, "passed over a line of more than 32 MiB")
	}
	text, comment := bytes.CutPrefix(trimSpace(line), []byte(";"))
	text, keyed := cutTitleKey(trimSpace(text))
	switch {
	case keyed && b.held.line > 0:
		if len(text) > 0 {
			b.held.name = cleanName(text)
		}
		b.above.forget()
		return b.release()
	case b.above.keyed && !keyed: // "Author:" and the like
	case keyed || bytes.ContainsFunc(text, isAlphanumeric):
		b.above = title{append(b.above.text[:0], text[:min(len(text), 2*maxName)]...), b.in.line, comment, keyed}
	}
	return nil
}

func cutTitleKey(text []byte) (rest []byte, found bool) {
	const key = "title:"
	if len(text) < len(key) || !bytes.EqualFold(text[:len(key)], []byte(key)) {
		return text, false
	}
	return trimSpace(text[len(key):]), true
}

// closeBlock holds the block as a board, if it is one.
func (b *boardReader) closeBlock(last bool) error {
	if !b.open() {
		return nil
	}
	defer b.block.reset()
	// Decoding is the quicker test, but would overwrite a held board.
	if b.block.isTitle(b.decoder.alphabets) || b.held.line > 0 && !b.isBoard(last) {
		return b.passOver()
	}
	if err := b.release(); err != nil {
		return err
	}
	before := b.decoder.alphabet
	p, problem := b.decode(last)
	if problem != nil && (!b.isBoard(last) || b.decoder.alphabet != before && b.headsBoard()) {
		return b.passOver()
	}
	if problem == nil && b.rowInTitle(p) {
		problem = fmt.Errorf("line %d seems to end in the first row: start the grid on a line of its own", b.above.line)
	}
	b.held = heldBoard{line: b.block.line, name: cleanName(b.above.text), puzzle: p, problem: problem, patience: 2}
	// Only sok puts titles below, and not where it has put one above.
	if b.above.comment || b.above.keyed || b.decoder.alphabet != sok {
		b.held.patience = 1
	}
	b.above.forget()
	b.afterSized = false
	return nil
}

// headsBoard reports whether the block is one line of letters or digits above a
// wall, as a title such as "2-3" or "SOS" is.
func (b *boardReader) headsBoard() bool {
	if b.block.rows > 1 || b.block.kind == symbolRow {
		return false
	}
	line, _ := b.in.filledLineAt(0)
	return bytes.HasPrefix(trimSpace(line), []byte("###"))
}

// rowInTitle reports whether the line directly above the board p is a label and
// then a row, like "Grid: .....". Without that row, p is another puzzle.
func (b *boardReader) rowInTitle(p puzzle.Puzzle) bool {
	if b.above.line != b.block.line-1 || b.above.comment || b.above.keyed {
		return false
	}
	row := trimSpace(b.above.text[bytes.LastIndexAny(b.above.text, ":=")+1:])
	c := b.decoder.alphabet.census(row)
	return len(row) < len(b.above.text) && c.strays == 0 && c.symbols == p.Width
}

func (b *boardReader) decode(last bool) (puzzle.Puzzle, error) {
	switch {
	case b.block.overflow:
		return puzzle.Puzzle{}, errTooLong
	case last && b.in.failed():
		return puzzle.Puzzle{}, errCutOff
	}
	p, problem := b.decoder.decode(drawing{text: b.block.text, line: b.block.line})
	if b.afterSized && errors.Is(problem, errBareMatrix) {
		return p, errors.New(`the grid has no "rows cols" line`)
	}
	return p, problem
}

func (b *boardReader) isBoard(last bool) bool {
	return b.block.isBoard(b.decoder.alphabets, b.found > 0 || b.held.line > 0, last && !b.afterSized)
}

// passOver treats a block that is no board as text.
func (b *boardReader) passOver() error {
	if b.afterSized {
		b.warn(b.block.line, "passed over rows that belong to no grid; is the size above them right?")
	}
	if b.block.rows > 1 || b.block.kind == symbolRow {
		return nil
	}
	return b.addText(b.block.text)
}

// release passes on the held board, if there is one.
func (b *boardReader) release() error {
	h := &b.held
	if h.line == 0 {
		return nil
	}
	line := h.line
	h.line = 0
	return b.emit(line, h.name, h.puzzle, h.problem)
}

// yieldToSized finishes what precedes a grid that has a size above it.
func (b *boardReader) yieldToSized() error {
	if !b.idle() {
		if err := b.closeBlock(false); err != nil {
			return err
		}
	}
	b.above.forget()
	b.afterSized = true
	return b.release()
}

// end finishes what precedes the end of the input.
func (b *boardReader) end() error {
	if err := b.closeBlock(true); err != nil {
		return err
	}
	return b.release()
}
