package levels

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// separators are what spreadsheets put between and around cells.
const separators = `,;"`

// fence surrounds text that was copied from Markdown.
const fence = "```"

func isDigit(b byte) bool { return b-'0' < 10 }

// isInvisible reports whether r is a byte-order mark or a zero-width space,
// which joining files and copying from web pages leave behind.
func isInvisible(r rune) bool { return r == '\uFEFF' || r == '\u200B' }

func isSpace(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) }

func isSeparator(r rune) bool { return r == ',' || r == ';' || r == '"' || isSpace(r) }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isInk reports whether b is ASCII that is not a space.
func isInk(b byte) bool { return b > ' ' && b < utf8.RuneSelf }

// isBlank reports whether a line is empty, as a spreadsheet's empty row is too.
func isBlank(line []byte) bool { return len(trimSeparators(line)) == 0 }

// trimSeparators drops the spaces and separators that text starts with.
func trimSeparators(text []byte) []byte {
	for i, b := range text {
		switch {
		case b == ' ' || b == ',' || b == ';' || b == '"':
		case isInk(b):
			return text[i:]
		default:
			return bytes.TrimLeftFunc(text[i:], isSeparator)
		}
	}
	return nil
}

func trimSpace(text []byte) []byte {
	for len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	if n := len(text); n == 0 || isInk(text[0]) && isInk(text[n-1]) {
		return text
	}
	return bytes.TrimFunc(text, isSpace)
}

// cutLine splits text after its first line.
func cutLine(text []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(text, newline)
	return line, rest
}

// cutNumber splits text after the digits that it starts with. Their value stops
// growing at a billion, which is beyond every limit.
func cutNumber(text []byte) (value int, rest []byte, ok bool) {
	const most = 1_000_000_000
	n := 0
	for ; n < len(text) && isDigit(text[n]); n++ {
		value = min(min(value, most/10)*10+int(text[n]-'0'), most)
	}
	return value, text[n:], n > 0
}
