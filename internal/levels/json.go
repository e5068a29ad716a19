package levels

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"
)

// A jsonReader reads a sequence of JSON values, each a record or a list of them.
type jsonReader struct {
	recordReader
	members  []member
	name     []byte
	listLine int  // where the list of records being read starts, or 0
	prose    bool // values follow "grid =", among other text
}

func (r *reader) readJSON() error {
	j := jsonReader{recordReader: newRecordReader(r)}
	for j.skipFiller(); j.in.has(0); j.skipFiller() {
		if err := j.step(); err != nil {
			return err
		}
	}
	if j.listLine > 0 && j.found > 0 {
		j.warn(j.listLine, "the input ends before this list does")
	}
	return j.finish()
}

func (j *jsonReader) skipFiller() {
	for b := j.in.at(0); isFiller(b) || b == ';'; b = j.in.at(0) {
		j.in.drop(1)
	}
}

func (j *jsonReader) step() error {
	switch b := j.in.at(0); {
	case b == ']' && j.listLine > 0:
		j.listLine = 0
		j.in.drop(1)
	case b == '[' && j.listLine == 0 && j.in.atRecordList():
		j.listLine = j.in.line
		j.in.drop(1)
	case isOpener(b) || isQuote(b):
		return j.readRecord()
	case j.listLine > 0:
		n := 1
		for b := j.in.at(n); b != 0 && b != ',' && !structural[b]; b = j.in.at(n) {
			n++
		}
		defer j.in.drop(n)
		return j.addGridless(j.in.line, "", errNotGrid)
	default:
		return j.readOther()
	}
	return nil
}

// readOther takes text between records.
func (j *jsonReader) readOther() error {
	if n := j.in.assignment(); n > 0 {
		j.prose = true
		j.in.drop(n)
		return nil
	}
	line, next := j.in.lineAt(0)
	defer j.in.dropLine(next)
	if j.prose || bytes.HasPrefix(line, []byte(fence)) || bytes.HasPrefix(line, []byte("//")) {
		return nil
	}
	return j.addGridless(j.in.line, "", errBadJSON)
}

func (j *jsonReader) readRecord() error {
	line := j.in.line
	size, problem := j.in.frameValue()
	if errors.Is(problem, errTooLong) {
		if j.listLine > 0 {
			return j.fail(line, problem)
		}
		defer j.in.dropLine(size)
		return j.reject(line, "", problem)
	}
	record := j.in.window()[:size]
	defer j.in.drop(size)
	switch {
	case problem != nil:
		return j.addGridless(line, "", problem)
	case record[0] == '{':
		return j.addObject(line, record)
	}
	p, problem := j.decode(record, nil, (*gridText).fromJSON)
	if problem != nil && j.found == 0 && !j.isGridLike(record) {
		return j.addGridless(line, "", problem)
	}
	return j.add(line, "", p, problem)
}

// isGridLike tells a faulty grid from a string or list of something else.
func (j *jsonReader) isGridLike(value []byte) bool {
	text, err := j.grid.fromJSON(value)
	if err != nil {
		text = value
	}
	_, c := j.decoder.alphabets.closest(text)
	return c.mostlySymbols() && c.pieces() > 0
}

func (j *jsonReader) addObject(line int, object []byte) error {
	var err error
	if j.members, err = appendMembers(j.members[:0], object); err != nil {
		return j.addGridless(line, "", err)
	}
	name := ""
	if value := j.field(nameField); value != nil {
		j.name = appendScalar(j.name[:0], value)
		name = cleanName(j.name)
	} else {
		j.lacksName(line)
	}
	grid := j.field(gridField)
	if grid == nil {
		return j.addGridless(line, name, j.errNoGrid())
	}
	p, problem := j.decode(grid, j.field(fixedField), (*gridText).fromJSON)
	return j.add(line, name, p, problem)
}

// field returns a value of the current record, or nil.
func (j *jsonReader) field(f field) []byte {
	for _, path := range j.paths[f] {
		if value := j.lookUp(j.members, path); value != nil && string(value) != "null" {
			return value
		}
	}
	return nil
}

// lookUp follows a dotted path, in any letter case. A key may hold dots itself.
func (j *jsonReader) lookUp(members []member, path string) []byte {
	for _, m := range members {
		n := len(m.key)
		switch {
		case n > len(path) || n < len(path) && path[n] != '.' || !strings.EqualFold(string(m.key), path[:n]):
		case n == len(path):
			return m.value
		case m.value[0] == '{':
			outer := len(j.members)
			j.members, _ = appendMembers(j.members, m.value) // a broken object holds less
			value := j.lookUp(j.members[outer:], path[n+1:])
			if j.members = j.members[:outer]; value != nil {
				return value
			}
		}
	}
	return nil
}

// frameValue returns the length of the string, list or object that the input
// starts with. A broken one ends with its line if a string is open there, or
// where a line starts as the value did, which is the next of JSON Lines.
func (in *input) frameValue() (size int, problem error) {
	var s valueScanner
	for !s.scan(in.window()) {
		switch window := in.window(); {
		case s.pos < len(window) && window[s.pos] == '\n':
			if s.quote != 0 || in.at(1) != '\n' && in.at(s.pos+1) == in.at(0) && in.at(s.pos+2) == in.at(1) {
				return s.pos, errBadJSON
			}
			s.pos++
		case in.full():
			return len(window), errTooLong
		case !in.more():
			return len(window), errors.New("the input ends inside the record")
		}
	}
	return s.pos, nil
}

// pastFiller returns the offset of the first byte from i on that is no filler.
func (in *input) pastFiller(i int) int {
	for isFiller(in.at(i)) {
		i++
	}
	return i
}

// atRecordList tells a list of records from a list that is one grid.
func (in *input) atRecordList() bool {
	i := in.pastFiller(1)
	nested := in.at(i) == '['
	if nested {
		i = in.pastFiller(i + 1)
	}
	first := in.at(i)
	if !isQuote(first) {
		return isOpener(first) || !nested && (first == ']' || first == 'n' || first == 0)
	}
	end := i + 1
	for b := in.at(end); b != first && b != '\n' && b != 0; b = in.at(end) {
		end++
	}
	text := appendUnescaped(make([]byte, 0, 64), in.window()[i+1:end])
	if nested {
		return utf8.RuneCount(trimSpace(text)) > 1 // a row, not a cell
	}
	return bytes.ContainsAny(bytes.Trim(text, "\r\n|"), "\n|") // a grid, not a row
}

// assignment returns the length of a leading "grid =" or "Input: grid =", or 0.
func (in *input) assignment() int {
	const longest = 64
	for i := range longest {
		switch b := in.at(i); {
		case b == '=' && i > 0:
			return i + 1
		case b == '\n' || !isAlphanumeric(rune(b)) && !isFiller(b) && b != '_' && b != ':':
			return 0
		}
	}
	return 0
}

// atJSON reports whether JSON starts on this line, which may be of any length.
// Deep in prose, where snippets of any JSON turn up, only "grid = [[" counts.
func (in *input) atJSON(inProse bool) bool {
	i := in.assignment()
	assigned := i > 0
	for b := in.at(i); isFiller(b) && b != '\n'; b = in.at(i) {
		i++
	}
	if in.at(i) == '"' {
		line, _ := in.lineAt(i)
		return !inProse && isGridString(trimSpace(line))
	}
	depth := 0
	for ; isOpener(in.at(i)); i = in.pastFiller(i + 1) {
		depth++
	}
	if inProse && (!assigned || depth < 2) {
		return false
	}
	return depth > 0 && (isQuote(in.at(i)) || in.matches(i, "null,")) || depth > 1 && isDigit(in.at(i))
}

// isGridString reports whether a line is one JSON string that holds a grid.
func isGridString(line []byte) bool {
	value, rest, ok := cutValue(line)
	if !ok || len(rest) > 0 {
		return false
	}
	_, c := byContent.closest(inside(value))
	return bytes.Contains(value, []byte(`\n`)) || c.strays == 0 && c.pieces() >= 2
}
