//go:build unix

package faults

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

// ballast is a walled-off room of boxes on goals. It changes no answer, but it
// makes a puzzle look hard, and so go in a chunk of its own. A job then keeps
// its workers' hands full with puzzles that the brute force solves at once.
const ballast = "#******#\n#******#\n########\n"

// A board is a puzzle in the sok format.
type board string

var sokLetters = map[puzzle.Cell]byte{
	puzzle.Wall:                                '#',
	puzzle.Floor:                               '-',
	puzzle.Floor | puzzle.Box:                  '$',
	puzzle.Floor | puzzle.Goal:                 '.',
	puzzle.Floor | puzzle.Box | puzzle.Goal:    '*',
	puzzle.Floor | puzzle.Player:               '@',
	puzzle.Floor | puzzle.Player | puzzle.Goal: '+',
}

// randomBoard returns a puzzle that is most unlikely to be cached.
func randomBoard(r *rand.Rand) board {
	const width, wall = 6, "########\n"
	p := oracle.Random(r, width, 6, 1+r.IntN(8)/7, 0.15)
	p.Cells[p.Player] |= puzzle.Player
	text := []byte(wall)
	for i, cell := range p.Cells {
		if i%width == 0 {
			text = append(text, '#')
		}
		if text = append(text, sokLetters[cell]); i%width == width-1 {
			text = append(text, "#\n"...)
		}
	}
	return board(text) + wall
}

func randomBoards(r *rand.Rand, count int) []board {
	boards := make([]board, count)
	for i := range boards {
		boards[i] = randomBoard(r)
	}
	return boards
}

// manyChunks returns random boards, half of them with ballast.
func manyChunks(r *rand.Rand, count int) []board {
	boards := randomBoards(r, count)
	for i := range boards {
		if r.IntN(2) == 0 {
			boards[i] += ballast
		}
	}
	return boards
}

func sokFile(boards ...board) []byte {
	var file []byte
	for _, b := range boards {
		file = append(append(file, b...), '\n')
	}
	return file
}

// A record is a line of --output jsonl.
type record struct {
	Index    int
	Status   string
	Pushes   int
	Solution string
	Cached   bool
}

func decode[T any](t *testing.T, lines []string) []T {
	t.Helper()
	values := make([]T, len(lines))
	for i, line := range lines {
		if err := json.NewDecoder(strings.NewReader(line)).Decode(&values[i]); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
	}
	return values
}

// optima holds each board's oracle.Optimum, since most are checked several times.
var optima sync.Map

func (b board) optimum() oracle.Optimum {
	optimum, known := optima.Load(b)
	if !known {
		optimum = oracle.Solve(oracle.Parse(string(b)), puzzle.Pushes)
		optima.Store(b, optimum)
	}
	return optimum.(oracle.Optimum)
}

// check compares the record of a job's index'th puzzle with the brute force.
func (r record) check(index int, b board) error {
	want := b.optimum()
	switch {
	case r.Index != index:
		return fmt.Errorf("it stands in the place of record %d", index)
	case !want.Solvable && r.Status == "unsolvable":
		return nil
	case !want.Solvable || r.Status != "solved" || r.Pushes != want.Pushes:
		return fmt.Errorf("the brute force finds %+v", want)
	}
	played, err := oracle.Replay(oracle.Parse(string(b)), r.Solution)
	if err == nil && played.Pushes != want.Pushes {
		return fmt.Errorf("its solution takes %d pushes", played.Pushes)
	}
	return err
}
