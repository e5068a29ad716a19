package dataset

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pushbox/internal/puzzle"
)

// grid reads Sokoban letters, with a slash between rows.
func grid(text string) (puzzle.Puzzle, error) {
	const floor = puzzle.Floor
	flags := map[rune]puzzle.Cell{
		' ': floor, '$': floor | puzzle.Box, '.': floor | puzzle.Goal, '*': floor | puzzle.Box | puzzle.Goal, '@': floor | puzzle.Player,
	}
	rows := strings.Split(text, "/")
	var cells []puzzle.Cell
	for _, letter := range strings.Join(rows, "") {
		cells = append(cells, flags[letter])
	}
	return puzzle.New(len(rows[0]), len(rows), cells)
}

// files is a Source of "file=grid" items. Item i, from 0, is on line 10i and is named "n<i>".
func files(items ...string) puzzle.Source {
	return func(yield func(*puzzle.Entry) error) error {
		for i, item := range items {
			source, text, _ := strings.Cut(item, "=")
			entry := puzzle.Entry{Origin: puzzle.Origin{Source: source, Line: 10 * i, Name: fmt.Sprint("n", i)}}
			var err error
			if entry.Puzzle, err = grid(text); err != nil {
				entry.Problem = err.Error()
			}
			if err := yield(&entry); err != nil {
				return err
			}
		}
		return nil
	}
}

var twoArguments = []puzzle.Source{
	files("a=@ $.", "a=@$ .", "a=@$", "b=.$ @", "b=@$  ."),
	files("c=#@#/#$#/# #/#.#", "c= @$.", "c=@$."),
}

func TestFindDuplicates(t *testing.T) {
	for _, test := range []struct {
		metric puzzle.Metric
		across bool
		want   [][]int
	}{
		{puzzle.Pushes, false, [][]int{{1, 4, 7}, {2, 6}}},
		{puzzle.Moves, false, [][]int{{1, 4}, {2, 6}}},
		{puzzle.Pushes, true, [][]int{{1, 4, 7}, {2, 6}}},
		{puzzle.Moves, true, [][]int{{2, 6}}},
	} {
		var problems []string
		found, err := FindDuplicates(twoArguments, test.metric, test.across, func(e *puzzle.Entry) { problems = append(problems, e.Problem) })
		if err != nil {
			t.Fatal(err)
		}
		var got [][]int
		for group := range found.Groups {
			var indexes []int
			for _, member := range group.Members {
				indexes = append(indexes, member.Index)
			}
			got = append(got, indexes)
		}
		if !reflect.DeepEqual(got, test.want) || found.GroupCount != len(got) || found.Grouped != len(slices.Concat(got...)) {
			t.Errorf("%s, across %t: groups %v in %+v, want %v", test.metric, test.across, got, found, test.want)
		}
		if found.Puzzles != 8 || found.Invalid != 1 || !slices.Equal(problems, []string{"no goal"}) {
			t.Errorf("%d puzzles, %d invalid, problems %q", found.Puzzles, found.Invalid, problems)
		}
	}
}

func TestMembersKeepTheirOrigins(t *testing.T) {
	twice := files("a=@$.")
	found, err := FindDuplicates([]puzzle.Source{twice, twice, files("b=@ $.", "c=.$@")}, puzzle.Pushes, true, nil)
	if err != nil {
		t.Fatal(err)
	}
	p, _ := grid("@$.")
	want := []puzzle.Group{{Key: new(puzzle.Canonicalizer).Form(p, puzzle.Pushes).Key, Members: []puzzle.Member{
		{Index: 1, Argument: 1, Origin: puzzle.Origin{Source: "a", Name: "n0"}},
		{Index: 2, Argument: 2, Origin: puzzle.Origin{Source: "a", Name: "n0"}},
		{Index: 4, Argument: 3, Origin: puzzle.Origin{Source: "c", Line: 10, Name: "n1"}},
	}}}
	if got := slices.Collect(found.Groups); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestFindDuplicatesReturnsASourcesError(t *testing.T) {
	failure := errors.New("unreadable")
	broken := func(func(*puzzle.Entry) error) error { return failure }
	if _, err := FindDuplicates([]puzzle.Source{broken}, puzzle.Pushes, false, nil); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
