package puzzle

// A Game plays moves on a puzzle. The zero Game is ready for Reset.
type Game struct {
	cells  []Cell // bordered
	steps  [4]int
	player int
	astray int // boxes that are not on a goal
}

// Reset starts a game of p, which it does not change.
func (g *Game) Reset(p Puzzle) {
	g.cells = p.bordered(g.cells)
	g.steps = Steps(p.Width + 2)
	g.player = p.borderedIndex(p.Player)
	g.astray = 0
	for i := 0; i < len(p.Cells); i += 8 {
		word := load(p.Cells, i)
		g.astray += count(word&^(word>>1), Box) // Goal is the bit above Box
	}
}

// Solved reports whether every box is on a goal.
func (g *Game) Solved() bool { return g.astray == 0 }

// An Effect is what a move did.
type Effect uint8

// The effects of a move.
const (
	Blocked Effect = iota // nothing changed
	Walked
	Pushed
)

// Move moves the player one step, if it can.
func (g *Game) Move(d Direction) Effect {
	next := g.player + g.steps[d]
	if g.free(next) {
		g.player = next
		return Walked
	}
	beyond := next + g.steps[d]
	if g.cells[next]&Box == 0 || !g.free(beyond) {
		return Blocked
	}
	g.cells[next] &^= Box
	g.cells[beyond] |= Box
	g.astray += int(g.cells[next]/Goal) - int(g.cells[beyond]/Goal)
	g.player = next
	return Pushed
}

func (g *Game) free(i int) bool { return g.cells[i]&(Floor|Box) == Floor }
