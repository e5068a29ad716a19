package levels

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

const (
	readSize = 32 << 10
	// maxRecord bounds a line, a record and all looking ahead. It leaves eight
	// bytes for each cell of the largest grid.
	maxRecord = 32 << 20
)

var (
	errTooLong = errors.New("the line or record is over the limit of 32 MiB, and a grid may have 4,194,304 cells")
	errCutOff  = errors.New("the input ends inside the grid")

	newline = []byte{'\n'}
)

// An input is a window on a text whose line ends have all become "\n". It reads
// only when asked for a byte that it lacks. Offsets count from the window's
// start; a slice of it is valid until the next read.
type input struct {
	r       io.Reader
	buf     []byte
	pos     int   // of the window in buf
	line    int   // of the window's first byte
	afterCR bool  // the last byte read was "\r"
	err     error // why there is no more to read
}

func newInput(r io.Reader) *input {
	return &input{r: r, buf: make([]byte, 0, readSize), line: 1}
}

func (in *input) window() []byte { return in.buf[in.pos:] }

// full reports whether the window has reached its bound.
func (in *input) full() bool { return len(in.buf)-in.pos >= maxRecord }

// failed reports whether the text broke off, rather than ended.
func (in *input) failed() bool { return in.err != nil && !errors.Is(in.err, io.EOF) }

// more widens the window, unless it is full or the text has ended.
func (in *input) more() bool {
	for in.err == nil && !in.full() {
		in.makeRoom()
		room := in.buf[len(in.buf):min(cap(in.buf), in.pos+maxRecord)]
		var n int
		n, in.err = in.r.Read(room)
		if n = in.unifyLineEnds(room[:n]); n > 0 {
			in.buf = in.buf[:len(in.buf)+n]
			return true
		}
	}
	return false
}

func (in *input) makeRoom() {
	if len(in.buf) < cap(in.buf) {
		return
	}
	in.buf, in.pos = in.buf[:copy(in.buf, in.window())], 0
	in.buf = slices.Grow(in.buf, min(len(in.buf), maxRecord-len(in.buf)))
}

// unifyLineEnds rewrites "\r\n" and "\r" in place, and returns the new length.
func (in *input) unifyLineEnds(text []byte) int {
	if !in.afterCR && bytes.IndexByte(text, '\r') < 0 {
		return len(text)
	}
	n, afterCR := 0, in.afterCR
	for _, b := range text {
		second := afterCR && b == '\n'
		if afterCR = b == '\r'; afterCR {
			b = '\n'
		}
		if !second {
			text[n] = b
			n++
		}
	}
	in.afterCR = afterCR
	return n
}

// at returns the byte at offset i, or 0 if it is out of reach.
func (in *input) at(i int) byte {
	if !in.has(i) {
		return 0
	}
	return in.buf[in.pos+i]
}

// has reports whether offset i is within reach.
func (in *input) has(i int) bool {
	for in.pos+i >= len(in.buf) {
		if !in.more() {
			return false
		}
	}
	return true
}

// matches reports whether text stands at offset i.
func (in *input) matches(i int, text string) bool {
	for j := range len(text) {
		if in.at(i+j) != text[j] {
			return false
		}
	}
	return true
}

// find returns the offset of the first b from offset i on. Without one in
// reach, it returns the window's length and false.
func (in *input) find(i int, b byte) (int, bool) {
	for {
		window := in.window()
		if n := bytes.IndexByte(window[i:], b); n >= 0 {
			return i + n, true
		}
		if i = len(window); !in.more() {
			return i, false
		}
	}
}

// lineAt returns the line at offset i, and the offset of the next one, which is
// i if there is no line. A line that is too long is cut at the window's bound.
func (in *input) lineAt(i int) (line []byte, next int) {
	end, ended := in.find(i, '\n')
	if next = end; ended {
		next++
	}
	return in.window()[i:end], next
}

// filledLineAt is lineAt for the first line that is not blank, or else nil.
func (in *input) filledLineAt(i int) (line []byte, next int) {
	for ; ; i = next {
		if line, next = in.lineAt(i); next == i {
			return nil, next
		}
		if !isBlank(line) {
			return line, next
		}
	}
}

// dropLine moves past the first line, given the offset that lineAt returned.
func (in *input) dropLine(next int) {
	in.pos += next
	for in.buf[in.pos-1] != '\n' && in.has(0) {
		_, next = in.lineAt(0)
		in.pos += next
	}
	in.line++
}

// drop moves past n bytes.
func (in *input) drop(n int) {
	in.line += bytes.Count(in.window()[:n], newline)
	in.pos += n
}
