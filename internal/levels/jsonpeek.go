package levels

import (
	"bytes"
	"unicode/utf8"
)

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

// leadIn returns the length of the code before a value, such as "grid =",
// "Input: grid =" or "np.array(", or 0.
func (in *input) leadIn() (n int) {
	const longest = 64
	for i := range longest {
		switch b := in.at(i); {
		case (b == '=' || b == '(' && in.at(i+1) == '[') && i > 0:
			n = i + 1
		case b == '\n' || !isAlphanumeric(rune(b)) && !isFiller(b) && b != '_' && b != ':' && b != '.':
			return n
		}
	}
	return n
}

// atJSON reports whether JSON starts on this line, which may be of any length.
// Deep in prose, where snippets of any JSON turn up, only "grid = [[" counts.
func (in *input) atJSON(inProse bool) bool {
	if n := in.leadIn(); n > 0 || inProse {
		return in.valueAt(n, inProse)
	}
	// Faulty records above the first sound one are records too, and not a title.
	for start, lines := 0, 0; !in.valueAt(start, false); lines++ {
		if b := in.at(start); lines == maxPreamble || b != '{' && b != '"' && !in.matches(start, "null\n") {
			return false
		}
		line, next := in.lineAt(start)
		if line[0] == '"' && !bytes.HasSuffix(line, []byte("}")) { // unless it has lost its "{"
			return false
		}
		start = in.pastFiller(next)
	}
	return true
}

// valueAt reports whether a value that may hold grids starts at offset i.
func (in *input) valueAt(i int, inProse bool) bool {
	assigned := i > 0
	for b := in.at(i); isFiller(b) && b != '\n'; b = in.at(i) {
		i++
	}
	if in.at(i) == '"' {
		line, _ := in.lineAt(i)
		return !inProse && isGridString(trimSpace(line))
	}
	depth := 0
	for ; depth < maxNesting && isOpener(in.at(i)); i = in.pastFiller(i + 1) {
		depth++
	}
	if inProse && (!assigned || depth < 2) {
		return false
	}
	return depth > 0 && (isQuote(in.at(i)) || in.matches(i, "null,") || in.atKey(i)) || depth > 1 && isDigit(in.at(i))
}

// atKey reports whether a key that has lost its opening quote stands at offset i.
func (in *input) atKey(i int) bool {
	for isAlphanumeric(rune(in.at(i))) {
		i++
	}
	return in.matches(i, `":`)
}

// isGridString reports whether a line is one JSON string that holds a grid.
func isGridString(line []byte) bool {
	value, rest, ok := cutValue(line)
	if !ok || len(rest) > 0 {
		return false
	}
	_, c := byContent.closest(inside(value))
	return bytes.Contains(value, []byte(`\n`)) || c.pieces() >= 2 && (c.strays == 0 || c.walls > 0 && c.mostlySymbols())
}
