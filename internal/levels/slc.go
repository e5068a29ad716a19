package levels

import (
	"bytes"
	"errors"
	"html"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"pushbox/internal/puzzle"
)

var errNoEndTag = errors.New("the level has no end tag")

// An slcReader reads the Level and L elements of an XML collection. It scans
// tags itself: encoding/xml takes many times as long as solving a small level.
type slcReader struct {
	*reader
	charset  encoding.Encoding // as declared, or nil
	rootLine int               // of the collection's start tag while it is open

	line    int // of the open Level's tag, or 0
	name    string
	rows    []byte
	inRow   bool
	problem error
}

// atSLC reports whether XML starts on this line, which may be of any length.
func (in *input) atSLC() bool {
	i := 0
	for in.at(i) == ' ' || in.at(i) == '\t' {
		i++
	}
	return slices.ContainsFunc([]string{"<?xml", "<SokobanLevels", "<LevelCollection", "<Level Id", "<Level>"},
		func(start string) bool { return in.matches(i, start) })
}

func (r *reader) readSLC() error {
	s := slcReader{reader: r}
	if r.decoder.alphabets == byContent {
		r.decoder.alphabets = newAlphabetSet(sok)
	}
	for s.in.has(0) {
		start, found := s.in.find(0, '<')
		if s.inRow {
			s.addText(s.in.window()[:start])
		}
		if s.in.drop(start); found {
			if err := s.readMarkup(); err != nil {
				return err
			}
		}
	}
	if s.line == 0 && s.rootLine > 0 && s.found > 0 {
		s.warn(s.rootLine, "the input ends before this collection does")
	}
	return s.endLevel(errCutOff)
}

// readMarkup takes the tag, comment or CDATA section that starts the input.
func (s *slcReader) readMarkup() error {
	const cdata = "<![CDATA["
	switch {
	case s.in.at(1) != '!':
	case s.in.matches(0, "<!--"):
		s.in.drop(s.in.past("-->"))
		return nil
	case s.in.matches(0, cdata):
		end := s.in.past("]]>")
		if s.inRow {
			s.addRaw(bytes.TrimSuffix(s.in.window()[len(cdata):end], []byte("]]>")))
		}
		s.in.drop(end)
		return nil
	}
	end := s.in.tagEnd()
	err := s.addTag(s.in.window()[1:end])
	s.in.drop(end)
	return err
}

// past returns the offset just after the first ending, which ends with ">", or
// the end of reach.
func (in *input) past(ending string) int {
	for i := 0; ; {
		end, found := in.find(i, '>')
		if !found {
			return end
		}
		if i = end + 1; bytes.HasSuffix(in.window()[:i], []byte(ending)) {
			return i
		}
	}
}

// tagEnd returns the offset just after the tag that starts the input. A broken
// tag ends where the next one starts.
func (in *input) tagEnd() int {
	quote := byte(0)
	for i := 1; ; i++ {
		switch b := in.at(i); {
		case b == '<' || b == 0:
			return i
		case b == quote:
			quote = 0
		case quote != 0:
		case b == '>':
			return i + 1
		case isQuote(b):
			quote = b
		}
	}
}

// addTag takes a tag without its "<".
func (s *slcReader) addTag(tag []byte) error {
	n := 0
	for n < len(tag) && !isFiller(tag[n]) && tag[n] != '>' && (n == 0 || tag[n] != '/') {
		n++
	}
	empty := bytes.HasSuffix(tag, []byte("/>"))
	switch string(tag[:n]) {
	case "L":
		if s.line == 0 {
			s.startLevel(nil)
			s.problem = errors.New("the rows have no Level tag")
		}
		s.endRow()
		s.inRow = !empty
	case "/L":
		s.endRow()
	case "Level":
		if err := s.endLevel(errNoEndTag); err != nil {
			return err
		}
		if s.startLevel(attribute(tag, "Id")); empty {
			return s.endLevel(nil)
		}
	case "/Level":
		return s.endLevel(nil)
	case "SokobanLevels":
		s.rootLine = s.in.line
	case "/SokobanLevels":
		s.rootLine = 0
		return s.endLevel(errNoEndTag)
	case "?xml":
		s.charset, _ = charset.Lookup(string(attribute(tag, "encoding")))
	}
	return nil
}

// attribute returns the raw value of a tag's attribute, or nil.
func attribute(tag []byte, name string) []byte {
	for {
		key, rest, _ := bytes.Cut(tag, []byte("="))
		if rest = bytes.TrimSpace(rest); len(rest) == 0 || !isQuote(rest[0]) {
			return nil
		}
		var value []byte
		value, tag, _ = bytes.Cut(rest[1:], rest[:1])
		key = bytes.TrimSpace(key)
		if n := len(key) - len(name); n >= 0 && bytes.EqualFold(key[n:], []byte(name)) && (n == 0 || isFiller(key[n-1])) {
			return value
		}
	}
}

func (s *slcReader) startLevel(id []byte) {
	s.line, s.name, s.rows, s.problem = s.in.line, cleanName(s.decodeText(id)), s.rows[:0], nil
}

// decodeText undoes the declared character set, which a byte-order mark may
// have overruled already, and character references.
func (s *slcReader) decodeText(text []byte) []byte {
	if s.charset != nil && !utf8.Valid(text) {
		text, _ = s.charset.NewDecoder().Bytes(text) // bad bytes become U+FFFD, not an error
	}
	if bytes.IndexByte(text, '&') >= 0 {
		return []byte(html.UnescapeString(string(text)))
	}
	return text
}

func (s *slcReader) addText(text []byte) { s.addRaw(s.decodeText(text)) }

func (s *slcReader) addRaw(text []byte) {
	if len(s.rows)+len(text) > maxRecord {
		s.problem = errTooLong
		return
	}
	s.rows = append(s.rows, text...)
}

func (s *slcReader) endRow() {
	if s.inRow {
		s.inRow = false
		s.addRaw(newline)
	}
}

// endLevel passes on the open level, if there is one.
func (s *slcReader) endLevel(problem error) error {
	if s.line == 0 {
		return nil
	}
	line := s.line
	s.line, s.inRow = 0, false
	if s.problem != nil {
		problem = s.problem
	}
	var p puzzle.Puzzle
	if problem == nil {
		p, problem = s.decoder.decode(drawing{text: s.rows})
	}
	return s.emit(line, s.name, p, problem)
}
