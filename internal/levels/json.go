package levels

import (
	"bytes"
	"errors"
	"strings"
)

// A jsonReader reads a sequence of JSON values, each a record or a list of them.
type jsonReader struct {
	recordReader
	members  []member
	name     []byte
	listLine int  // where the list of records being read starts, or 0
	indent   int  // of the current value
	lastLine int  // where the last record ended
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
		if j.indent++; b == '\n' {
			j.indent = 0
		}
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
		j.indent++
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
	if n := j.in.leadIn(); n > 0 {
		j.prose = true
		j.in.drop(n)
		return nil
	}
	line, next := j.in.lineAt(0)
	defer j.in.dropLine(next)
	if j.prose || bytes.HasPrefix(line, []byte(fence)) || bytes.HasPrefix(line, []byte("//")) {
		return nil
	} else if j.in.line != j.lastLine {
		return j.addGridless(j.in.line, "", errBadJSON)
	}
	if j.found > 0 { // as a record of its own, it would shift every later index
		j.warn(j.in.line, "passed over the rest of the line, which is not JSON")
	}
	return nil
}

func (j *jsonReader) readRecord() error {
	line := j.in.line
	size, problem := j.in.frameValue(j.indent)
	if errors.Is(problem, errTooLong) {
		if j.listLine > 0 {
			return j.fail(line, problem)
		}
		defer j.in.dropLine(size)
		return j.reject(line, "", problem)
	}
	record := j.in.window()[:size]
	defer func() {
		j.in.drop(size)
		j.lastLine = j.in.line
	}()
	switch {
	case problem != nil:
		return j.addGridless(line, "", spanning(line, record, problem))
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
	return c.mostlySymbols() && c.symbols >= 3
}

func (j *jsonReader) addObject(line int, object []byte) error {
	var err error
	if j.members, err = appendMembers(j.members[:0], object); err != nil {
		return j.addGridless(line, "", spanning(line, object, err))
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
