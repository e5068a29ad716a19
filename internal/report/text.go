package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Text makes s safe to show on a terminal. Control and bidirectional characters
// are spelt out as in Go, such as \x1b, and bad UTF-8 becomes U+FFFD.
func Text(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, isUnsafe) {
		return s
	}
	return string(appendText(nil, s))
}

func appendText(dst []byte, s string) []byte {
	if isOrdinary(s) {
		return append(dst, s...)
	}
	for _, r := range s {
		dst = appendSafeRune(dst, r)
	}
	return dst
}

func appendSafeRune(dst []byte, r rune) []byte {
	if !isUnsafe(r) {
		return utf8.AppendRune(dst, r)
	}
	var scratch [len(`'\u0000'`)]byte
	quoted := strconv.AppendQuoteRuneToASCII(scratch[:0], r)
	return append(dst, quoted[1:len(quoted)-1]...)
}

// isUnsafe reports whether r can command a terminal, break a line or reorder one.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// ordinary marks the bytes that every format writes as they are, one column wide.
var ordinary = func() (table [256]bool) {
	for c := ' '; c <= '~'; c++ {
		table[c] = c != '"' && c != '\\' && c != ',' && c != ';'
	}
	return table
}()

func isOrdinary(s string) bool {
	for i := range len(s) {
		if !ordinary[s[i]] {
			return false
		}
	}
	return true
}

// textWidth returns how many columns of a terminal Text(s) takes.
func textWidth(s string) int {
	if isOrdinary(s) {
		return len(s)
	}
	return runewidth.StringWidth(Text(s))
}

// appendSpaces appends n spaces, or none if n is negative.
func appendSpaces(dst []byte, n int) []byte {
	const spaces = "                                "
	for ; n > len(spaces); n -= len(spaces) {
		dst = append(dst, spaces...)
	}
	return append(dst, spaces[:max(n, 0)]...)
}

// endLine ends a line, without the padding of its empty last cells.
func endLine(dst []byte) []byte {
	for len(dst) > 0 && dst[len(dst)-1] == ' ' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, '\n')
}
