package puzzle_test

import (
	"slices"
	"strings"
	"testing"

	"pushbox/internal/puzzle"
)

var notationSamples = map[string]string{
	"lurd":  "lurdLURD",
	"udlr":  "LURDLURD",
	"words": "Left,Up,Right,Down,Left,Up,Right,Down",
	"nsew":  "wnesWNES",
	"gym":   "3,1,4,2,3,1,4,2",
}

func spell(moves []puzzle.Direction) string {
	letters := make([]byte, len(moves))
	for i, d := range moves {
		letters[i] = "lurd"[d]
	}
	return string(letters)
}

func TestNotationAppend(t *testing.T) {
	for name, want := range notationSamples {
		notation, err := puzzle.ParseNotation(name)
		if err != nil || notation.String() != name {
			t.Fatalf("ParseNotation(%q) = %v, %v", name, notation, err)
		}
		if got := string(notation.Append([]byte(">"), "lurdLURD")); got != ">"+want {
			t.Errorf("%s wrote %q, want %q", name, got, ">"+want)
		}
	}
	if _, err := puzzle.ParseNotation("wasd"); err == nil {
		t.Error("an unknown notation was accepted")
	}
}

var readableMoves = map[string]string{
	"":                        "",
	"rRuU":                    "rruu",
	"Right || Up":             "ru",
	"right,UP, down;Left":     "rudl",
	"RightUp":                 "ru",
	"['Up', \"Down\"]":        "ud",
	"eennWs":                  "rruuld",
	"1234":                    "udlr",
	"[4, 4, 1]":               "rru",
	"3r2U\n10d":               "rrruudddddddddd",
	"2(l2(uR))d":              "lururlururd",
	"2Right":                  "rr",
	"99999999999999999999()l": "l",
}

func TestParseMoves(t *testing.T) {
	for text, want := range readableMoves {
		if moves, err := puzzle.ParseMoves(text); err != nil || spell(moves) != want {
			t.Errorf("ParseMoves(%q) = %q, %v; want %q", text, spell(moves), err, want)
		}
	}
}

var unreadableMoves = map[string]string{
	"Right, Jump":                 `expected a move at "Jump"`,
	"unsure":                      `expected a move at "nsure"`,
	"I would first go right":      `expected a move at "I would firs"…`,
	"1 2 5":                       `expected a move at "5"`,
	"rr3":                         `expected a move at "3"`,
	"0r":                          `expected a move at "0r"`,
	"lu)":                         `expected a move at ")"`,
	"2(lu":                        "not closed",
	"99999999999999999999r":       "over 1,048,576 moves",
	"999(999(999(999(999(lr)))))": "over 1,048,576 moves",
}

func TestParseMovesRefuses(t *testing.T) {
	for text, want := range unreadableMoves {
		if _, err := puzzle.ParseMoves(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseMoves(%q): %v; want %s", text, err, want)
		}
	}
}

// Whatever is read stays within the limit, and reads back from every notation.
func FuzzParseMoves(f *testing.F) {
	for _, samples := range []map[string]string{readableMoves, unreadableMoves} {
		for text := range samples {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		moves, err := puzzle.ParseMoves(text)
		if err != nil {
			return
		}
		if len(moves) > len(text)+1<<20 {
			t.Fatalf("%d moves", len(moves))
		}
		moves = moves[:min(len(moves), 200)]
		for notation := puzzle.LURD; notation <= puzzle.Gym; notation++ {
			written := string(notation.Append(nil, spell(moves)))
			if again, err := puzzle.ParseMoves(written); err != nil || !slices.Equal(again, moves) {
				t.Fatalf("%s: %q read as %q, %v", notation, written, spell(again), err)
			}
		}
	})
}
