package report

import (
	"encoding/hex"
	"strconv"
	"strings"

	"pushbox/internal/puzzle"
)

const csvHeader = "index,source,line,name,metric,status,pushes,moves,solution,key,cached,error\n"

func (o *Options) appendCSV(dst []byte, r *puzzle.Result) []byte {
	dst = append(appendInt(dst, r.Index), ',')
	dst = append(appendCSVText(dst, r.Source), ',')
	dst = append(appendInt(dst, r.Line), ',')
	dst = append(appendCSVText(dst, r.Name), ',')
	if hasMetric(r) {
		dst = append(dst, r.Metric.String()...)
	}
	dst = append(append(append(dst, ','), r.Status.String()...), ',')
	pushes, moves := o.counts(r)
	dst = append(appendCount(dst, pushes), ',')
	dst = append(appendCount(dst, moves), ',')
	if o.showsSolution(r) {
		dst = appendCSVMoves(dst, o.Notation, r.Solution)
	}
	dst = append(dst, ',')
	if r.Key != (puzzle.Key{}) {
		dst = hex.AppendEncode(dst, r.Key[:])
	}
	dst = append(strconv.AppendBool(append(dst, ','), r.Cached), ',')
	return append(appendCSVText(dst, r.Error), '\n')
}

func appendCSVMoves(dst []byte, notation puzzle.Notation, lurd string) []byte {
	if !notation.HasCommas() {
		return notation.Append(dst, lurd)
	}
	return append(notation.Append(append(dst, '"'), lurd), '"')
}

// appendCSVText appends a field that a spreadsheet shows and does not run.
func appendCSVText(dst []byte, text string) []byte {
	formula := isFormula(text)
	if !formula && isOrdinary(text) {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	if formula {
		dst = append(dst, '\'')
	}
	for _, r := range text {
		switch r {
		case '"':
			dst = append(dst, `""`...)
		case '\n', '\t':
			dst = append(dst, byte(r))
		default:
			dst = appendSafeRune(dst, r)
		}
	}
	return append(dst, '"')
}

// isFormula reports whether a spreadsheet could evaluate text. It cannot a
// signed number, nor the lone "-" that names standard input.
func isFormula(text string) bool {
	if text = strings.TrimSpace(text); text == "" {
		return false
	}
	switch text[0] {
	case '=', '@':
		return true
	case '+', '-':
		return strings.TrimLeft(text[1:], "0123456789.") != ""
	}
	return false
}
