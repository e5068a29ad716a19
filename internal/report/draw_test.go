package report

import (
	"io"
	"strings"
	"testing"

	"pushbox/internal/puzzle"
)

func drawn(t *testing.T, p puzzle.Puzzle, solution string) string {
	t.Helper()
	return written(t, func(w io.Writer) error { return Draw(w, &puzzle.Result{Puzzle: p, Solution: solution}, false) })
}

func TestDrawWallsInAnOpenGrid(t *testing.T) {
	expect(t, drawn(t, grid(" .   /# #@ /   $ /#    "), "rdLLdlUU"), `
█████████████████████
███    ○          ███
██████ │ ███ @    ███
███    ╰─────■    ███
██████            ███
█████████████████████
@ player   ■ box   ○ goal   ── route
`)
}

func TestDrawLeavesAnEnclosedGridAsItIs(t *testing.T) {
	expect(t, drawn(t, grid("#### /#@*# /#### "), ""), `
████████████
███ @  ▣ ███
████████████
@ player   ■ box   ○ goal   ▣ box on goal
`)
}

func TestDrawFitsAScreenOrDrawsNothing(t *testing.T) {
	for width, want := range map[int]int{24: 78, 25: 54, 38: 80, 39: 0} {
		top, _, _ := strings.Cut(drawn(t, grid("@$."+strings.Repeat(" ", width-3)), "R"), "\n")
		if got := strings.Count(top, wallGlyph); got != want {
			t.Errorf("%d cells took %d columns, want %d", width, got, want)
		}
	}
	expect(t, drawn(t, puzzle.Puzzle{}, ""), "")
}
