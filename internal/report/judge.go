package report

import "pushbox/internal/puzzle"

// appendPlain appends the line that HDU 1254's judge expects.
func (o *Options) appendPlain(dst []byte, r *puzzle.Result) []byte {
	switch r.Status {
	case puzzle.Solved:
		dst = appendInt(dst, r.Optimum())
		if o.Solution && r.Solution != "" {
			dst = o.Notation.Append(append(dst, ' '), r.Solution)
		}
	case puzzle.Unsolvable:
		dst = append(dst, "-1"...)
	default:
		dst = append(dst, r.Status.String()...)
	}
	return append(dst, '\n')
}

// appendPOJ appends the three lines that POJ 1475's judge expects.
func appendPOJ(dst []byte, r *puzzle.Result) []byte {
	dst = append(appendInt(append(dst, "Maze #"...), r.Index), '\n')
	switch r.Status {
	case puzzle.Solved:
		dst = puzzle.NSEW.Append(dst, r.Solution)
	case puzzle.Unsolvable:
		dst = append(dst, "Impossible."...)
	default:
		dst = append(dst, pojOutcomes[r.Status]...)
	}
	return append(dst, "\n\n"...)
}

var pojOutcomes = [puzzle.StatusCount]string{puzzle.Unknown: "Unknown.", puzzle.Invalid: "Invalid.", puzzle.Miss: "Miss."}
