package report

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"pushbox/internal/puzzle"
)

func (o *Options) appendJSON(dst []byte, r *puzzle.Result) []byte {
	dst = object(dst).number(`{"index":`, r.Index).origin(&r.Origin)
	if hasMetric(r) {
		dst = object(dst).word(`,"metric":`, r.Metric.String())
	}
	pushes, moves := o.counts(r)
	dst = object(dst).word(`,"status":`, r.Status.String()).number(`,"pushes":`, pushes).number(`,"moves":`, moves)
	if o.showsSolution(r) {
		dst = append(o.Notation.Append(append(dst, `,"solution":"`...), r.Solution), '"')
	}
	if r.Key != (puzzle.Key{}) {
		dst = object(dst).key(`,"key":`, &r.Key)
	}
	dst = strconv.AppendBool(append(dst, `,"cached":`...), r.Cached)
	dst = object(dst).cause(r.Error)
	if o.Grid && len(r.Puzzle.Cells) > 0 {
		rows := strings.ReplaceAll(r.Puzzle.String(), "\n", `","`)
		dst = fmt.Appendf(dst, `,"grid":["%s"]`, rows)
	}
	return append(dst, "}\n"...)
}

// An object is a buffer that ends in an unfinished JSON object. Its methods
// append one field each, after a prefix that holds the name and its punctuation.
type object []byte

// number appends nothing if n is NotCounted.
func (o object) number(prefix string, n int) object {
	if n == puzzle.NotCounted {
		return o
	}
	return appendInt(append(o, prefix...), n)
}

// word appends a string that needs no escaping.
func (o object) word(prefix, word string) object {
	return append(append(append(append(o, prefix...), '"'), word...), '"')
}

func (o object) key(prefix string, key *puzzle.Key) object {
	return append(hex.AppendEncode(append(append(o, prefix...), '"'), key[:]), '"')
}

// text appends any string. It escapes more than JSON requires, so that the
// record is safe on a terminal too.
func (o object) text(prefix, text string) object {
	if isOrdinary(text) {
		return o.word(prefix, text)
	}
	o = append(append(o, prefix...), '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			o = append(o, '\\', byte(r))
		case isUnsafe(r):
			o = hex.AppendEncode(append(o, `\u`...), []byte{byte(r >> 8), byte(r)})
		default:
			o = utf8.AppendRune(o, r)
		}
	}
	return append(o, '"')
}

func (o object) origin(origin *puzzle.Origin) object {
	return o.text(`,"source":`, origin.Source).number(`,"line":`, origin.Line).text(`,"name":`, origin.Name)
}

// cause appends "error", if there is one.
func (o object) cause(text string) object {
	if text == "" {
		return o
	}
	return o.text(`,"error":`, text)
}
