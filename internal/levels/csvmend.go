package levels

import (
	"bytes"
	"errors"
)

// After a wrong quote, the CSV parser stops too late or too early. These move
// the end of the broken record to where the next one starts.

var errOpenQuote = errors.New("a quoted field has no closing quote")

// giveBackRecords reports whether an open quote has swallowed the start of
// another record. If so, it ends the current one there.
func (c *csvReader) giveBackRecords() bool {
	afterGrid := len(c.layout.header) - 1 - c.layout.columns[gridField]
	start, complete := 0, false
	for line := range bytes.Lines(c.in.window()[:c.taken]) {
		// Until the columns after the grid have come, a line may be its last row and those columns.
		mayBeRow := !complete && line[0] != '"' && bytes.Count(line, []byte(`"`))%2 == 0
		if start > 0 && (c.opensRecord(line) && !mayBeRow || complete && c.holdsGrid(line)) {
			c.taken = start
			return true
		}
		quoted := line[bytes.LastIndexByte(line, '"')+1:]
		start, complete = start+len(line), complete || bytes.Count(quoted, c.separator()) >= afterGrid
	}
	return false
}

// takeRestOfField adds the remaining rows of a quoted grid that the parser has
// given up in the middle.
func (c *csvReader) takeRestOfField() {
	taken := bytes.TrimSpace(c.in.window()[:c.taken])
	if taken[len(taken)-1] == '"' || taken[0] != '"' && !bytes.Contains(taken, append(c.separator(), '"')) {
		return
	}
	for start := c.taken; ; {
		line, next := c.in.lineAt(start)
		if next == start || c.opensRecord(line) || c.holdsGrid(line) {
			return
		} else if bytes.IndexByte(line, '"') >= 0 {
			c.taken = next
			return
		}
		start = next
	}
}

// opensRecord reports whether a line's first quote opens its grid, or a field before that.
func (c *csvReader) opensRecord(line []byte) bool {
	before, after, _ := bytes.Cut(bytes.TrimSpace(line), []byte(`"`))
	fields := bytes.Split(before, c.separator())
	return len(after) > 0 && !bytes.HasPrefix(after, c.separator()) &&
		len(fields) <= c.layout.columns[gridField]+1 && len(trimSpace(fields[len(fields)-1])) == 0
}

// holdsGrid reports whether a line is a record of several fields with an unquoted grid.
func (c *csvReader) holdsGrid(line []byte) bool {
	fields := bytes.Split(line, c.separator())
	if len(fields) == 1 || len(fields) < len(c.layout.header) {
		return false
	}
	grid := fields[c.layout.columns[gridField]]
	_, census := c.decoder.alphabets.closest(grid)
	return census.pieces() >= 2 && bytes.IndexByte(grid, '"') < 0
}

func (c *csvReader) separator() []byte { return []byte{byte(c.layout.comma)} }
