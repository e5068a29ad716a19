package puzzle_test

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

func TestNewNamesWhatIsWrong(t *testing.T) {
	const floor, box, goal, player = puzzle.Floor, puzzle.Floor | puzzle.Box, puzzle.Floor | puzzle.Goal, puzzle.Floor | puzzle.Player
	for want, cells := range map[string][]puzzle.Cell{
		"no player":                        {floor, box, goal},
		"2 players":                        {player, box, goal, floor, floor, floor, floor, floor, player},
		"no box":                           {player, goal},
		"no goal":                          {player, box},
		"unequal boxes and goals: 2 and 1": {player, box, box, goal},
		"the grid is empty":                {},
	} {
		if _, err := puzzle.New(len(cells), 1, cells); err == nil || err.Error() != want {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
}

func TestCheckSize(t *testing.T) {
	if err := puzzle.CheckSize(2048, 2048); err != nil {
		t.Errorf("the limit itself is refused: %v", err)
	}
	for _, size := range [][2]int{{2048, 2049}, {1, puzzle.MaxCells + 1}, {1 << 32, 1 << 32}} {
		if err := puzzle.CheckSize(size[0], size[1]); !errors.Is(err, puzzle.ErrTooLarge) {
			t.Errorf("%v gives %v", size, err)
		}
	}
}

func TestPackRoundTrip(t *testing.T) {
	var got puzzle.Puzzle
	eachRandom(t, 2000, 40, 9, func(_ *rand.Rand, p puzzle.Puzzle, _ puzzle.Metric) {
		if err := got.Unpack(p.AppendPacked(nil)); err != nil || !reflect.DeepEqual(got, p) {
			t.Errorf("%v; got\n%v\nwant\n%v", err, got, p)
		}
	})
}

func TestWalkerRefusesWrongPushes(t *testing.T) {
	p := oracle.Parse("@$-./##-#")
	for name, pushes := range map[string][]puzzle.Push{
		"too few":      {{1, puzzle.Right}},
		"no box":       {{2, puzzle.Right}},
		"into a wall":  {{1, puzzle.Right}, {2, puzzle.Up}},
		"out of reach": {{1, puzzle.Left}},
		"off the grid": {{99, puzzle.Right}},
	} {
		if moves, err := new(puzzle.Walker).AppendSolution(t.Context(), nil, p, pushes); err == nil {
			t.Errorf("%s: got %s", name, moves)
		}
	}
}

// Whatever unpacks is canonicalised by a worker, so that must hold up too.
func FuzzUnpack(f *testing.F) {
	f.Add(oracle.Parse("@$-./##-#").AppendPacked(nil))
	f.Add(oracle.Parse("@$-.-------*/##-#").AppendPacked(nil))
	f.Add([]byte{0x80, 0x10, 0x80, 0x10, 0})
	f.Fuzz(func(t *testing.T, packed []byte) {
		var p puzzle.Puzzle
		if p.Unpack(packed) != nil {
			return
		}
		if len(p.Cells) > 8*len(packed) {
			t.Fatalf("%d bytes made %d cells", len(packed), len(p.Cells))
		}
		wantKey(t, p, formOf(p, puzzle.Pushes).Puzzle, puzzle.Pushes)
	})
}
