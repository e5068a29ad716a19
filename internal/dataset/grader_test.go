package dataset

import (
	"fmt"
	"strings"
	"testing"

	"pushbox/internal/puzzle"
)

// gradeAll grades attempts at a fixed set of puzzles, given only those it wants.
func gradeAll(t *testing.T, metric puzzle.Metric, attempts string) *puzzle.Grades {
	t.Helper()
	grader := NewGrader(mustRead(t, attempts))
	for i, known := range []struct {
		name, grid    string
		status        puzzle.Status
		pushes, moves int
	}{
		{"open", "      /@ $.  /      ", puzzle.Solved, 1, 2},
		{"7", "@*", puzzle.Solved, 0, 0},
		{"twin", "@$.", puzzle.Solved, 1, 1},
		{"twin", ".$@", puzzle.Solved, 1, 1},
		{"twin", ".$@", puzzle.Solved, 1, 1},
		{"stuck", "$@.", puzzle.Unsolvable, -1, -1},
		{"hard", "@$.", puzzle.Unknown, -1, -1},
		{"bad", "@", puzzle.Invalid, -1, -1},
	} {
		if !grader.Wants(i+1, known.name) {
			continue
		}
		p, _ := grid(known.grid)
		if err := grader.Write(&puzzle.Result{
			Index: i + 1, Origin: puzzle.Origin{Name: known.name}, Metric: metric, Puzzle: p,
			Status: known.status, Pushes: known.pushes, Moves: known.moves, Error: "why",
		}); err != nil {
			t.Fatal(err)
		}
	}
	return grader.Grades()
}

func describe(g puzzle.Grade) string {
	text := fmt.Sprintf("#%d %s", g.Index, g.Verdict)
	if g.Moves != puzzle.NotCounted {
		text += fmt.Sprintf(" %dp %dm %db", g.Pushes, g.Moves, g.Blocked)
	}
	if g.Excess != puzzle.NotCounted {
		text += fmt.Sprintf(" %d+%d %s", g.Optimum, g.Excess, g.Unit)
	}
	return strings.TrimSuffix(text+": "+g.Error, ": ")
}

func TestGrader(t *testing.T) {
	for _, test := range []struct {
		metric        puzzle.Metric
		attempt, want string
		ungraded      int
	}{
		{puzzle.Pushes, `"name":"open","moves":"Right || Right"`, "#1 optimal 1p 2m 0b 1+0 pushes", 0},
		{puzzle.Pushes, `"index":1,"moves":"rrrr"`, "#1 optimal 1p 2m 0b 1+0 pushes", 0},
		{puzzle.Pushes, `"index":1,"moves":"lrr"`, "#1 optimal 1p 3m 1b 1+0 pushes", 0},
		{puzzle.Moves, `"index":1,"moves":"lrr"`, "#1 solved 1p 3m 1b 2+1 moves", 0},
		{puzzle.PushesMoves, `"index":1,"moves":"lrr"`, "#1 solved 1p 3m 1b 2+1 moves", 0},
		{puzzle.PushesMoves, `"index":1,"moves":[4,4]`, "#1 optimal 1p 2m 0b 2+0 moves", 0},
		{puzzle.PushesMoves, `"index":1,"moves":"u3rdLulldRR"`, "#1 solved 3p 12m 0b 1+2 pushes", 0},
		{puzzle.Pushes, `"index":1,"moves":"r"`, "#1 unsolved 0p 1m 0b", 0},
		{puzzle.Pushes, `"index":1,"moves":"rrx"`, `#1 unreadable: expected a move at "x"`, 0},
		{puzzle.Moves, `"name":7,"moves":"l"`, "#2 optimal 0p 0m 0b 0+0 moves", 0},
		{puzzle.Pushes, `"name":"twin","moves":"r"`, `#-1 unreadable: puzzles 3 and 4 both have this name: give an "index"`, 1},
		{puzzle.Pushes, `"name":"twin","index":4,"moves":"l"`, "#4 optimal 1p 1m 0b 1+0 pushes", 0},
		{puzzle.Pushes, `"name":"open","index":4,"moves":"l"`, `#4 unreadable: the puzzle with this index is named "twin"`, 1},
		{puzzle.Pushes, `"name":"stuck","moves":"l"`, "#6 unsolved 0p 1m 1b: the puzzle has no solution", 0},
		{puzzle.Pushes, `"name":"hard","moves":"r"`, "#7 solved 1p 1m 0b: the optimum is unknown: why", 1},
		{puzzle.Pushes, `"name":"bad","moves":"r"`, "#8 unreadable: the puzzle is invalid: why", 1},
		{puzzle.Pushes, `"name":"nobody","moves":"r"`, "#-1 unreadable: no puzzle has this name", 1},
		{puzzle.Pushes, `"index":9,"moves":"r"`, "#9 unreadable: no puzzle has this index", 1},
		{puzzle.Pushes, `"index":1`, `#1 unreadable: no "moves"`, 1},
	} {
		grades := gradeAll(t, test.metric, "{"+test.attempt+"}")
		if got := describe(grades.Attempts[0]); got != test.want || grades.Ungraded != test.ungraded {
			t.Errorf("%s under %s:\n got %s (%d ungraded)\nwant %s", test.attempt, test.metric, got, grades.Ungraded, test.want)
		}
	}
}

func TestGradesKeepTheAttemptsOrder(t *testing.T) {
	grades := gradeAll(t, puzzle.Pushes, `{"index":3,"moves":"r"}
		broken
		{"index":1,"moves":"u"}
		{"index":3,"moves":"e"}`)
	var got []string
	for _, grade := range grades.Attempts {
		got = append(got, fmt.Sprint(grade.Line, " ", grade.Name, " ", grade.Verdict))
	}
	const want = "1 twin optimal, 2  unreadable, 3 open unsolved, 4 twin optimal"
	if strings.Join(got, ", ") != want || grades.Total != [...]int{2, 0, 1, 1} {
		t.Errorf("got %q, totals %v", got, grades.Total)
	}
}

func TestWantsOnlyWhatIsAttempted(t *testing.T) {
	grader := NewGrader([]Attempt{{Index: 2}, {Name: "a"}, {Index: 3, Problem: "broken"}})
	if !grader.Wants(2, "") || !grader.Wants(5, "a") || grader.Wants(1, "") || grader.Wants(3, "b") {
		t.Error("the wrong puzzles are wanted")
	}
}

// Any file gives each attempt one grade, and each unreadable one a cause.
func FuzzAttempts(f *testing.F) {
	for line := range attemptLines {
		f.Add(line)
	}
	f.Add("{\"index\":1,\"moves\":\"u3rdLulldRR\"}\n{\"name\":\"twin\",\"moves\":\"2(ew)\"}")
	f.Fuzz(func(t *testing.T, text string) {
		grades := gradeAll(t, puzzle.PushesMoves, text)
		if want := len(mustRead(t, text)); len(grades.Attempts) != want {
			t.Fatalf("%d grades for %d attempts", len(grades.Attempts), want)
		}
		for _, g := range grades.Attempts {
			if g.Verdict == puzzle.AttemptUnreadable && g.Error == "" || g.Excess < puzzle.NotCounted {
				t.Fatalf("%+v", g)
			}
		}
	})
}
