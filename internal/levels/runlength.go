package levels

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"pushbox/internal/puzzle"
)

const (
	maxNesting = 64
	// maxExpansion allows for a row separator after every cell.
	maxExpansion = 2 * puzzle.MaxCells
)

var errRunLength = errors.New("has a run length that repeats nothing, or unmatched or too deep brackets")

func isRunLengthMark(r rune) bool { return r >= '0' && r <= '9' || r == '(' || r == ')' || r == '|' }

// isRunLength reports whether text uses run-length coding, and soundly.
func isRunLength(text []byte) bool {
	if !bytes.ContainsFunc(text, isRunLengthMark) {
		return false
	}
	_, _, ok := measureRuns(text, 0)
	return ok
}

// measureRuns returns the length that text expands to, up to the bracket that
// closes this depth, and what follows that. Past maxExpansion it stops counting.
func measureRuns(text []byte, depth int) (size int64, rest []byte, ok bool) {
	for len(text) > 0 && text[0] != ')' {
		times, item := cutRun(text)
		if times == 0 {
			return 0, text, false
		}
		_, width := utf8.DecodeRune(item)
		itemSize := int64(width)
		if text = item[width:]; item[0] == '(' {
			if depth == maxNesting {
				return 0, text, false
			}
			if itemSize, text, ok = measureRuns(text, depth+1); !ok || itemSize == 0 {
				return 0, text, false
			}
		}
		size = min(size+int64(times)*itemSize, maxExpansion+1)
	}
	if len(text) == 0 || depth == 0 {
		return size, text, len(text) == 0 && depth == 0
	}
	return size, text[1:], true
}

// cutRun splits text into a count, which is 0 if it is unsound, and the rest,
// which starts with what is repeated.
func cutRun(text []byte) (times int, item []byte) {
	times, item, counted := cutNumber(text)
	switch {
	case !counted:
		return 1, item
	case len(item) == 0 || item[0] == ')' || item[0] == '\n':
		return 0, item
	}
	return times, item
}

// appendRuns expands text, which measureRuns has passed, in the same way.
func appendRuns(out, text []byte) (expanded, rest []byte) {
	for len(text) > 0 {
		if text[0] == ')' {
			return out, text[1:]
		}
		times, item := cutRun(text)
		start := len(out)
		if item[0] == '(' {
			out, text = appendRuns(out, item[1:])
		} else {
			_, width := utf8.DecodeRune(item)
			out, text = append(out, item[:width]...), item[width:]
		}
		for end := len(out); times > 1; times-- {
			out = append(out, out[start:end]...)
		}
	}
	return out, nil
}

// isHuge reports whether text is run-length coding for more than any grid holds.
func isHuge(text []byte) bool {
	size, _, _ := measureRuns(text, 0)
	return size > puzzle.MaxCells
}
