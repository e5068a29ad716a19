package report

import (
	"os"

	"pushbox/internal/puzzle"
)

// A style is the escape sequence that starts a colour or a weight.
type style string

const (
	unstyled style = ""
	bold     style = "\x1b[1m"
	faint    style = "\x1b[2m"
	red      style = "\x1b[31m"
	green    style = "\x1b[32m"
	yellow   style = "\x1b[33m"
	blue     style = "\x1b[34m"
	magenta  style = "\x1b[35m"
	cyan     style = "\x1b[36m"
	grey     style = "\x1b[90m"

	resetStyle = "\x1b[0m"
)

var (
	statusStyles = [puzzle.StatusCount]style{
		puzzle.Solved: green, puzzle.Unsolvable: blue, puzzle.Unknown: yellow, puzzle.Invalid: red, puzzle.Miss: yellow,
	}
	verdictStyles = [puzzle.VerdictCount]style{
		puzzle.AttemptOptimal: green, puzzle.AttemptSolved: cyan, puzzle.AttemptUnsolved: yellow, puzzle.AttemptUnreadable: red,
	}
)

// A painter applies styles if it is true.
type painter bool

func newPainter(colour bool) painter {
	return painter(colour && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

// append appends text, made safe, in style s.
func (p painter) append(dst []byte, s style, text string) []byte {
	if !p || s == unstyled || text == "" {
		return appendText(dst, text)
	}
	return append(appendText(append(dst, s...), text), resetStyle...)
}

func (p painter) paint(s style, text string) string { return string(p.append(nil, s, text)) }
