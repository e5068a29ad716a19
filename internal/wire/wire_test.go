package wire

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

var (
	options = Options{Metric: puzzle.PushesMoves, TimeLimit: time.Minute, Solution: true, Grid: true}
	entries = []puzzle.Entry{
		{Origin: puzzle.Origin{Source: "a.sok", Line: 40, Name: "é\n"}, Puzzle: oracle.Parse("@$.")},
		{Origin: puzzle.Origin{Source: "a.sok", Line: 44}, Problem: "no player"},
		{Origin: puzzle.Origin{Source: "-", Line: 1}, Puzzle: oracle.Parse("@.$")},
	}
	outcomes = []Outcome{
		{Status: puzzle.Solved, Key: puzzle.Key{1}, Cached: true, Pushes: 1, Moves: 1, Solution: []byte("R")},
		{Status: puzzle.Invalid, Error: "no player"},
		{Status: puzzle.Unknown, Key: puzzle.Key{2}, Error: "too hard"},
	}
)

// sample returns a writer's second chunk, and its results.
func sample(t testing.TB) (chunk, results []byte) {
	w := NewChunkWriter(options)
	w.Add(&entries[0])
	w.Cut()
	for i := range entries {
		w.Add(&entries[i])
	}
	chunk = w.Cut()
	var decoded Chunk
	if err := decoded.Decode(chunk); err != nil {
		t.Fatal(err)
	}
	r := NewResultsWriter(decoded.Header)
	for i := range decoded.Items {
		r.Add(&decoded.Items[i], &outcomes[i])
	}
	return chunk, r.Bytes()
}

func TestEntriesComeBackInResults(t *testing.T) {
	const none = puzzle.NotCounted
	want := []puzzle.Result{
		{Index: 2, Origin: entries[0].Origin, Status: puzzle.Solved, Pushes: 1, Moves: 1, Solution: "R", Key: puzzle.Key{1}, Cached: true, Puzzle: entries[0].Puzzle},
		{Index: 3, Origin: entries[1].Origin, Status: puzzle.Invalid, Pushes: none, Moves: none, Error: "no player"},
		{Index: 4, Origin: entries[2].Origin, Status: puzzle.Unknown, Pushes: none, Moves: none, Key: puzzle.Key{2}, Error: "too hard", Puzzle: entries[2].Puzzle},
	}
	_, results := sample(t)
	err := ReadResults(results, func(got *puzzle.Result) error {
		if want[0].Metric = options.Metric; !reflect.DeepEqual(*got, want[0]) {
			t.Errorf("got  %+v\nwant %+v", *got, want[0])
		}
		want = want[1:]
		return nil
	})
	if err != nil || len(want) > 0 {
		t.Errorf("%v, with %d results missing", err, len(want))
	}
}

func TestKeysCanBeLeftOut(t *testing.T) {
	w := NewResultsWriter(Header{Options: Options{OmitKey: true}, First: 1, Count: 2})
	w.Add(&Item{}, &outcomes[0])
	w.Add(&Item{}, &outcomes[2])
	var got []puzzle.Result
	err := ReadResults(w.Bytes(), func(r *puzzle.Result) error {
		got = append(got, *r)
		return nil
	})
	if err != nil || got[0].Key != (puzzle.Key{}) || got[0].Solution != "R" || got[1].Error != "too hard" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestCutOrExtendedMessagesAreMalformed(t *testing.T) {
	chunk, results := sample(t)
	for name, c := range map[string]struct {
		data   []byte
		decode func([]byte) error
	}{
		"chunk":   {chunk, new(Chunk).Decode},
		"results": {results, func(data []byte) error { return ReadResults(data, func(*puzzle.Result) error { return nil }) }},
	} {
		longer := append(slices.Clone(c.data), 0)
		for n := range len(longer) + 1 {
			if err := c.decode(longer[:n]); errors.Is(err, ErrMalformed) == (n == len(c.data)) {
				t.Errorf("%s: %d of %d bytes give %v", name, n, len(c.data), err)
			}
		}
	}
}

func TestLookupRoundTrip(t *testing.T) {
	keys := []puzzle.Key{{1}, {2, 3}}
	if got, err := DecodeKeys(AppendKeys(nil, keys)); err != nil || !slices.Equal(got, keys) {
		t.Errorf("keys = %v, %v", got, err)
	}
	answers, got := []puzzle.PackedAnswer{nil, bytes.Repeat([]byte{7}, 300)}, make([]puzzle.PackedAnswer, 2)
	if err := DecodeAnswers(AppendAnswers(nil, answers), got); err != nil || len(got[0]) != 0 || !bytes.Equal(got[1], answers[1]) {
		t.Errorf("answers = %v, %v", got, err)
	}
}

func FuzzDecoders(f *testing.F) {
	chunk, results := sample(f)
	f.Add(chunk)
	f.Add(results)
	f.Add([]byte(puzzle.AnswerList{}.Append(puzzle.Key{}, puzzle.Answer{Solvable: true, Pushes: make([]puzzle.Push, 3)}.AppendPacked(nil, puzzle.Moves))))
	f.Fuzz(func(t *testing.T, data []byte) {
		var c Chunk
		_ = c.Decode(data)
		made := len(c.Items)
		_ = ReadResults(data, func(r *puzzle.Result) error {
			_, _ = r.Status.String(), r.Metric.String() // which panic out of range
			made = max(made, len(r.Puzzle.Cells)/8)
			return nil
		})
		_ = DecodeAnswers(data, make([]puzzle.PackedAnswer, 3))
		for _, answer := range puzzle.AnswerList(data).All {
			pushes, _ := answer.AppendPushes(nil)
			made = max(made, len(pushes))
		}
		if made > len(data) {
			t.Errorf("%d bytes decoded to %d values", len(data), made)
		}
	})
}
