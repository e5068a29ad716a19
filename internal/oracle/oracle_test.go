package oracle_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

func TestSolve(t *testing.T) {
	const detour = "##  #/## $@/#    /#   ."
	for _, test := range []struct {
		rows   string
		metric puzzle.Metric
		want   oracle.Optimum
	}{
		{"@*", puzzle.Pushes, oracle.Optimum{Solvable: true}},
		{"@ $.", puzzle.Pushes, oracle.Optimum{Solvable: true, Pushes: 1, Moves: 2}},
		{"@$$..", puzzle.Pushes, oracle.Optimum{}},
		{"#@$/.##", puzzle.Moves, oracle.Optimum{}}, // rows do not wrap
		{".$@$.", puzzle.Moves, oracle.Optimum{Solvable: true, Pushes: 2, Moves: 3}},
		{".$@$." + strings.Repeat("#", 200), puzzle.Moves, oracle.Optimum{Solvable: true, Pushes: 2, Moves: 3}},
		{detour, puzzle.PushesMoves, oracle.Optimum{Solvable: true, Pushes: 3, Moves: 11}},
		{detour, puzzle.Moves, oracle.Optimum{Solvable: true, Pushes: 5, Moves: 9}},
	} {
		if got := oracle.Solve(oracle.Parse(test.rows), test.metric); got != test.want {
			t.Errorf("%q by %v: got %+v, want %+v", test.rows, test.metric, got, test.want)
		}
	}
}

func TestReplay(t *testing.T) {
	p := oracle.Parse("@ $.")
	if got, err := oracle.Replay(p, "rRl"); err != nil || got != (oracle.Optimum{Solvable: true, Pushes: 1, Moves: 3}) {
		t.Errorf("got %+v, %v", got, err)
	}
	for lurd, want := range map[string]string{
		"r": "off the goals", "rr": "wrong case", "RR": "wrong case", "u": "blocked", "rRR": "blocked", "rx": "not a direction",
	} {
		if _, err := oracle.Replay(p, lurd); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want one with %q", lurd, err, want)
		}
	}
}

func TestRandomIsValid(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		boxes := 1 + i%5
		p := oracle.Random(r, 3, 2, boxes, 0.5)
		text := p.String()
		if got := oracle.Parse(text); got.String() != text || got.Tally().Boxes != boxes {
			t.Fatalf("asked for %d boxes, got\n%s", boxes, text)
		}
		if boxes == 1 && strings.ContainsAny(text, "*+") {
			t.Fatalf("the one goal is covered\n%s", text)
		}
	}
}

func TestHDU(t *testing.T) {
	got := string(oracle.HDU(oracle.Parse("@$./# "), oracle.Parse(".$@")))
	if want := "2\n2 3\n4 2 3\n1 0 1\n1 3\n3 2 4\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
