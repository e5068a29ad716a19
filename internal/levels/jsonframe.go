package levels

import (
	"bytes"
	"cmp"
	"errors"
)

// A frame finds the end of the string, list or object that the input starts
// with. A broken one ends where the next record starts.
type frame struct {
	valueScanner
	in      *input
	indent  int // of the value's first line
	lines   int // that have ended inside it
	problem error
	// fallback is the end of the first line under which an object starts no deeper
	// than this one. That is the next record, unless the value turns out whole.
	fallback int
}

// frameValue returns the length of the value that the input starts with.
func (in *input) frameValue(indent int) (size int, problem error) {
	f := frame{in: in, indent: indent}
	for {
		done := f.scan(in.window())
		switch window := in.window(); {
		case done && (window[0] == '{') != (window[f.pos-1] == '}'):
			f.depth, f.problem = 1, errBadJSON // it has lost an opening bracket, and its own end is still to come
		case done && f.problem != nil:
			return f.broken(f.pos, f.problem)
		case done:
			return f.pos, nil
		case f.pos < len(window) && window[f.pos] == '\n':
			if f.endsWithLine() {
				return f.broken(f.pos, errBadJSON)
			}
		case in.full():
			return f.broken(len(window), errTooLong)
		case !in.more():
			return f.broken(len(window), errors.New("the input ends inside the record: is it cut off, or is a quote or bracket missing?"))
		}
	}
}

func (f *frame) broken(size int, problem error) (int, error) {
	if f.fallback > 0 {
		return f.fallback, errBadJSON
	}
	return size, problem
}

// endsWithLine reports whether the value cannot go on past the newline that f
// has come to. If it can, f moves on.
func (f *frame) endsWithLine() bool {
	if f.quote != 0 && f.lines == 0 {
		return true
	} else if f.quote != 0 { // the rest of a pretty-printed record is still its own
		f.quote, f.problem = 0, errBadJSON
	}
	start, indent := f.pos+1, 0
	for b := f.in.at(start); b == ' ' || b == '\t'; b = f.in.at(start + indent) {
		indent++
	}
	if opener := f.in.at(start + indent); isOpener(opener) && indent <= f.indent {
		if f.isOutOfPlace(opener, start+indent) {
			return true
		} else if opener == '{' {
			f.fallback = cmp.Or(f.fallback, f.pos)
		}
	}
	f.pos++
	f.lines++
	return f.fallback > 0 && f.depth > maxNesting // or each of many broken records would be read to the end
}

// isOutOfPlace reports whether the opener at offset start, which is first on
// its line, cannot be part of the value.
func (f *frame) isOutOfPlace(opener byte, start int) bool {
	in := f.in
	if in.at(0) == '[' { // a grid holds no object, and no row starts as it does
		return opener == '{' || in.at(start+1) == in.at(1) && (in.at(1) != '\n' || f.problem != nil)
	}
	before := bytes.TrimSpace(in.window()[:f.pos])
	last := before[len(before)-1]
	return last != ':' && (f.depth == 1 || opener == '{' && last != '[' && last != ',')
}
