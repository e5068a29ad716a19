package oracle

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"pushbox/internal/puzzle"
)

// Replay plays LURD moves on p and counts them. It fails unless every capital
// pushes a box, no small letter does, and p ends solved.
func Replay(p puzzle.Puzzle, lurd string) (Optimum, error) {
	at, counts := start(p), Optimum{Solvable: true}
	for _, letter := range lurd {
		counts.Moves++
		direction := strings.IndexRune(letters, unicode.ToLower(letter))
		if direction < 0 {
			return Optimum{}, fmt.Errorf("move %d, %q, is not a direction", counts.Moves, letter)
		}
		switch legal, pushed := at.move(p, direction); {
		case !legal:
			return Optimum{}, fmt.Errorf("move %d, %q, is blocked", counts.Moves, letter)
		case pushed != unicode.IsUpper(letter):
			return Optimum{}, fmt.Errorf("move %d, %q, is in the wrong case", counts.Moves, letter)
		case pushed:
			counts.Pushes++
		}
	}
	if !at.solved(p) {
		return Optimum{}, errors.New("the moves leave a box off the goals")
	}
	return counts, nil
}
