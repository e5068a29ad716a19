package oracle

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"pushbox/internal/puzzle"
)

// Random places the player, boxes and goals uniformly, then makes each other
// cell a wall with the given probability. One box, its goal and the player get
// three distinct cells, as the hdu format needs; with more boxes, a goal may lie
// under a box or the player. It panics if the grid is too small for that.
func Random(r *rand.Rand, width, height, boxes int, walls float64) puzzle.Puzzle {
	cells := make([]puzzle.Cell, width*height)
	if len(cells) < max(3, boxes+1) {
		panic(fmt.Sprintf("oracle: no room for %d boxes in %d×%d", boxes, width, height))
	}
	place := func(flag, avoid puzzle.Cell) int {
		for {
			if i := r.IntN(len(cells)); cells[i]&avoid == 0 {
				cells[i] |= puzzle.Floor | flag
				return i
			}
		}
	}
	player := place(puzzle.Player, 0)
	for range boxes {
		place(puzzle.Box, puzzle.Box|puzzle.Player)
		if boxes == 1 {
			place(puzzle.Goal, puzzle.Floor)
		} else {
			place(puzzle.Goal, puzzle.Goal)
		}
	}
	cells[player] &^= puzzle.Player
	for i := range cells {
		if r.Float64() >= walls {
			cells[i] |= puzzle.Floor
		}
	}
	return puzzle.Puzzle{Width: width, Height: height, Cells: cells, Player: player}
}

var sokCells = map[byte]puzzle.Cell{
	'#': puzzle.Wall,
	' ': puzzle.Floor,
	'-': puzzle.Floor,
	'_': puzzle.Floor,
	'$': puzzle.Floor | puzzle.Box,
	'.': puzzle.Floor | puzzle.Goal,
	'*': puzzle.Floor | puzzle.Box | puzzle.Goal,
	'@': puzzle.Floor | puzzle.Player,
	'+': puzzle.Floor | puzzle.Player | puzzle.Goal,
}

// Parse reads a puzzle in sok letters, with a newline or '/' between rows.
// Short rows are filled with wall. It panics unless the puzzle is valid.
func Parse(rows string) puzzle.Puzzle {
	lines := strings.FieldsFunc(rows, func(r rune) bool { return r == '\n' || r == '/' })
	width := len(slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) }))
	cells := make([]puzzle.Cell, width*len(lines))
	for y, line := range lines {
		for x, letter := range []byte(line) {
			cell, ok := sokCells[letter]
			if !ok {
				panic(fmt.Sprintf("oracle: %q in %q is not a sok letter", letter, rows))
			}
			cells[y*width+x] = cell
		}
	}
	p, err := puzzle.New(width, len(lines), cells)
	if err != nil {
		panic(fmt.Sprintf("oracle: %q: %v", rows, err))
	}
	return p
}

// HDU writes one-box puzzles as a file in the hdu format, count first. It panics
// if a goal lies under the box or the player, which the format cannot say.
func HDU(puzzles ...puzzle.Puzzle) []byte {
	file := fmt.Appendf(nil, "%d\n", len(puzzles))
	for _, p := range puzzles {
		file = fmt.Appendf(file, "%d %d\n", p.Height, p.Width)
		for i, cell := range p.Cells {
			if i == p.Player {
				cell |= puzzle.Player
			}
			file = append(file, hduDigit(cell), ' ')
			if (i+1)%p.Width == 0 {
				file[len(file)-1] = '\n'
			}
		}
	}
	return file
}

func hduDigit(cell puzzle.Cell) byte {
	switch cell {
	case puzzle.Floor:
		return '0'
	case puzzle.Wall:
		return '1'
	case puzzle.Floor | puzzle.Box:
		return '2'
	case puzzle.Floor | puzzle.Goal:
		return '3'
	case puzzle.Floor | puzzle.Player:
		return '4'
	}
	panic("oracle: the hdu format has no digit for a covered goal")
}
