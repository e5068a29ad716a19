package levels

import (
	"bytes"
	"errors"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// JSON is scanned here, and not by a library, because a record that is broken
// must not cost the next one, and because users print grids from Python: single
// quotes are taken, and commas are optional.

var errBadJSON = errors.New("the record is not well-formed JSON")

func isQuote(b byte) bool { return b == '"' || b == '\'' }

func isOpener(b byte) bool { return b == '[' || b == '{' }

// isFiller reports whether b may stand between values. Bytes beyond ASCII are
// there as no-break spaces and byte-order marks.
func isFiller(b byte) bool { return b == ',' || b <= ' ' && b != 0 || b >= utf8.RuneSelf }

func skipFiller(text []byte) []byte {
	for len(text) > 0 && isFiller(text[0]) {
		text = text[1:]
	}
	return text
}

// structural marks the bytes at which a valueScanner has to think.
var structural = [256]bool{'"': true, '\'': true, '\\': true, '\n': true, '[': true, ']': true, '{': true, '}': true}

// A valueScanner finds the end of a string, list or object whose text may
// arrive in parts.
type valueScanner struct {
	pos   int
	depth int
	quote byte // that opened the string which pos is in
}

// scan goes on until the value ends, a line ends, or the text does.
func (s *valueScanner) scan(text []byte) (done bool) {
	pos := s.pos
	for ; pos < len(text) && !done; pos++ {
		b := text[pos]
		switch {
		case !structural[b]:
		case b == '\n':
			s.pos = pos
			return false
		case s.quote == 0:
			done = s.mark(b)
		case b == s.quote:
			s.quote, done = 0, s.depth == 0
		case b != '\\':
		case pos+1 == len(text):
			s.pos = pos
			return false
		case text[pos+1] != '\n':
			pos++
		}
	}
	s.pos = pos
	return done
}

// mark takes a structural byte outside strings.
func (s *valueScanner) mark(b byte) (done bool) {
	switch {
	case isQuote(b):
		s.quote = b
	case isOpener(b):
		s.depth++
	case b != '\\':
		s.depth--
		return s.depth == 0
	}
	return false
}

// cutValue splits text after the value that it starts with, if it does.
func cutValue(text []byte) (value, rest []byte, ok bool) {
	if len(text) == 0 || !isQuote(text[0]) && !isOpener(text[0]) {
		n := 0
		for n < len(text) && !isFiller(text[n]) && !structural[text[n]] && text[n] != ':' {
			n++
		}
		return text[:n], text[n:], n > 0
	}
	var s valueScanner
	for !s.scan(text) {
		if s.quote != 0 || s.pos == len(text) {
			return nil, nil, false
		}
		s.pos++
	}
	return text[:s.pos], text[s.pos:], true
}

// inside returns what a string's quotes or a list's or object's brackets hold.
func inside(value []byte) []byte { return value[1 : len(value)-1] }

// A member is a field of an object. Its key is without quotes.
type member struct{ key, value []byte }

// appendMembers appends the fields of an object.
func appendMembers(members []member, object []byte) ([]member, error) {
	for text := skipFiller(inside(object)); len(text) > 0; text = skipFiller(text) {
		key, rest, ok := cutValue(text)
		if rest = skipFiller(rest); !ok || len(rest) == 0 || rest[0] != ':' {
			return members, errBadJSON
		}
		var value []byte
		if value, text, ok = cutValue(skipFiller(rest[1:])); !ok {
			return members, errBadJSON
		}
		if isQuote(key[0]) {
			key = inside(key)
		}
		if bytes.IndexByte(key, '\\') >= 0 {
			key = appendUnescaped(nil, key)
		}
		members = append(members, member{key, value})
	}
	return members, nil
}

// appendScalar appends the text of a string, or any other value as written.
func appendScalar(out, value []byte) []byte {
	if isQuote(value[0]) {
		return appendUnescaped(out, inside(value))
	}
	return append(out, value...)
}

func appendUnescaped(out, text []byte) []byte {
	for {
		i := bytes.IndexByte(text, '\\')
		if i < 0 || i+1 == len(text) {
			return append(out, text...)
		}
		r, size := unescape(text[i:])
		out, text = utf8.AppendRune(append(out, text[:i]...), r), text[i+size:]
	}
}

var escapes = [256]byte{'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f', '"': '"', '\'': '\'', '/': '/', '\\': '\\'}

// unescape decodes the escape that text starts with. An unknown one keeps its
// backslash.
func unescape(text []byte) (r rune, size int) {
	if b := escapes[text[1]]; b != 0 {
		return rune(b), 2
	}
	first, ok := codeUnit(text)
	if !ok {
		return '\\', 1
	}
	if second, ok := codeUnit(text[6:]); ok {
		if r := utf16.DecodeRune(first, second); r != utf8.RuneError {
			return r, 12
		}
	}
	return first, 6
}

// codeUnit decodes a leading \uXXXX.
func codeUnit(text []byte) (rune, bool) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(unit), err == nil
}
