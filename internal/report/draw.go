package report

import (
	"io"
	"slices"

	"pushbox/internal/puzzle"
)

// The screen that a drawing must fit.
const (
	screenWidth  = 80
	screenHeight = 40
)

const (
	wallGlyph         = "█"
	playerGlyph       = "@"
	playerOnGoalGlyph = "+"
	boxGlyph          = "■"
	boxOnGoalGlyph    = "▣"
	goalGlyph         = "○"
)

var (
	// routeGlyphs is indexed by a trace's links.
	routeGlyphs = [16]string{" ", "╴", "╵", "╯", "╶", "─", "╰", "┴", "╷", "╮", "│", "┤", "╭", "┬", "├", "┼"}
	boxStyles   = [...]style{yellow, cyan, magenta, green, blue, red}
)

// Draw draws r.Puzzle as it starts, with the route that each box takes in
// r.Solution. It draws nothing if there is no puzzle, or it is too large for a
// screen.
func Draw(w io.Writer, r *puzzle.Result, colour bool) error {
	p := r.Puzzle
	if len(p.Cells) == 0 || 2*(p.Width+2) > screenWidth || p.Height+2 > screenHeight {
		return nil
	}
	d := drawing{Puzzle: p, traces: traceRoutes(p, r.Solution), painter: newPainter(colour)}
	d.roomy = 3*(p.Width+2) <= screenWidth
	margin := 0
	if reachesEdge(p) {
		margin = 1 // show the wall that lies beyond it
	}
	var text []byte
	for y := -margin; y < p.Height+margin; y++ {
		for x := -margin; x < p.Width+margin; x++ {
			text = d.appendCell(text, x, y)
		}
		text = endLine(text)
	}
	_, err := w.Write(endLine(d.painter.append(text, faint, legend(r))))
	return err
}

func legend(r *puzzle.Result) string {
	text := playerGlyph + " player   " + boxGlyph + " box   " + goalGlyph + " goal"
	if slices.Contains(r.Puzzle.Cells, puzzle.Floor|puzzle.Box|puzzle.Goal) {
		text += "   " + boxOnGoalGlyph + " box on goal"
	}
	if r.Solution != "" {
		text += "   ── route"
	}
	return text
}

type drawing struct {
	puzzle.Puzzle
	traces  []trace
	painter painter
	roomy   bool // cells take three columns, which centres them, instead of two
}

func (d *drawing) appendCell(dst []byte, x, y int) []byte {
	i := y*d.Width + x
	left, centre, right := wallGlyph, wallGlyph, wallGlyph
	look, sides := grey, grey
	if contains(d.Puzzle, x, y) && d.Cells[i] != puzzle.Wall {
		t := d.traces[i]
		left, right, sides = t.side(puzzle.Left), t.side(puzzle.Right), t.style
		centre, look = d.glyph(i)
	}
	if d.roomy {
		dst = d.painter.append(dst, sides, left)
	}
	return d.painter.append(d.painter.append(dst, look, centre), sides, right)
}

// glyph returns what stands on floor cell i, or else what passes over it.
func (d *drawing) glyph(i int) (string, style) {
	cell, t := d.Cells[i], d.traces[i]
	switch onGoal := cell&puzzle.Goal != 0; {
	case i == d.Player && onGoal:
		return playerOnGoalGlyph, bold
	case i == d.Player:
		return playerGlyph, bold
	case cell&puzzle.Box != 0 && onGoal:
		return boxOnGoalGlyph, t.start
	case cell&puzzle.Box != 0:
		return boxGlyph, t.start
	case onGoal:
		return goalGlyph, t.style
	}
	return routeGlyphs[t.links], t.style
}

// A trace is what the boxes leave on a cell.
type trace struct {
	links uint8 // a bit for each Direction in which a route leaves or enters
	start style // of the box that starts here
	style style // of the last box to be here
}

func (t trace) side(d puzzle.Direction) string {
	if t.links&(1<<d) != 0 {
		return "─"
	}
	return " "
}

// traceRoutes plays solution on p, and returns each cell's trace.
func traceRoutes(p puzzle.Puzzle, solution string) []trace {
	traces, boxes := make([]trace, len(p.Cells)), 0
	for i, cell := range p.Cells {
		if cell&puzzle.Box != 0 {
			look := boxStyles[boxes%len(boxStyles)]
			traces[i] = trace{start: look, style: look}
			boxes++
		}
	}
	moves, _ := puzzle.ParseMoves(solution) // a solution is always LURD
	var game puzzle.Game
	game.Reset(p)
	player, steps := p.Player, puzzle.Steps(p.Width)
	for _, d := range moves {
		effect := game.Move(d)
		if effect != puzzle.Blocked {
			player += steps[d]
		}
		if effect == puzzle.Pushed {
			from, to := &traces[player], &traces[player+steps[d]]
			from.links |= 1 << d
			to.links |= 1 << d.Opposite()
			to.style = from.style
		}
	}
	return traces
}

// reachesEdge reports whether p's own walls fail to enclose its player.
func reachesEdge(p puzzle.Puzzle) bool {
	seen := make([]bool, len(p.Cells))
	var escapes func(x, y int) bool
	escapes = func(x, y int) bool {
		i := y*p.Width + x
		if !contains(p, x, y) {
			return true
		}
		if seen[i] || p.Cells[i] == puzzle.Wall {
			return false
		}
		seen[i] = true
		return escapes(x-1, y) || escapes(x+1, y) || escapes(x, y-1) || escapes(x, y+1)
	}
	return escapes(p.Player%p.Width, p.Player/p.Width)
}

func contains(p puzzle.Puzzle, x, y int) bool {
	return 0 <= x && x < p.Width && 0 <= y && y < p.Height
}
