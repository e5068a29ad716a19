package report

import (
	"io"
	"strings"
	"testing"

	"pushbox/internal/puzzle"
)

// written returns what write writes.
func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	expect(t, Text("Zoë \"a\"\x1b[0m\n\u009b\u202e\xff"), `Zoë "a"\x1b[0m\n\u009b\u202e`+"\ufffd")
}

func TestWriteTable(t *testing.T) {
	rows := [][]string{{"倉庫番", "1,200", "open"}, {"a\tb", "7", ""}}
	expect(t, written(t, func(w io.Writer) error { return WriteTable(w, []string{"job", "puzzles", "state"}, rows) }), `
job     puzzles  state
倉庫番    1,200  open
a\tb          7
`)
}

func TestResultTable(t *testing.T) {
	expect(t, render(Options{Format: Table}, outcomes()...), `
      #  status      pushes  cached  source
      1  solved           1          a.txt:2
      2  solved           0  yes     a.txt:7
      3  unsolvable                  a.txt:12
      4  unknown                     a.txt:17    out of time
      5  invalid                     a.txt:22    no player

      #  status      pushes  cached  source
      6  miss                        `+keyText+"\n")
}

func TestResultTableWidensUnderANewHeading(t *testing.T) {
	expect(t, render(Options{Format: Table, Solution: true}, named("one"), named("倉庫番"), named("a longer name")), `
      #  status      pushes   moves  cached  source      name       solution
      1  solved           1       2          a.txt:2     one        rR
      1  solved           1       2          a.txt:2     倉庫番     rR

      #  status      pushes   moves  cached  source      name                 solution
      1  solved           1       2          a.txt:2     a longer name        rR
`)
}

func TestColour(t *testing.T) {
	t.Setenv("TERM", "xterm")
	for noColor, want := range map[string]bool{"": true, "1": false} {
		t.Setenv("NO_COLOR", noColor)
		got := render(Options{Format: Table, Terminal: true}, solved())
		if strings.Contains(got, "\x1b[32msolved\x1b[0m") != want || strings.Contains(got, "\x1b") != want {
			t.Errorf("with NO_COLOR=%s: %q", noColor, got)
		}
	}
}

func TestDuplicates(t *testing.T) {
	group := puzzle.Group{Key: key, Members: []puzzle.Member{
		{Index: 1, Argument: 1, Origin: at(2, "x")},
		{Index: 14, Argument: 2, Origin: puzzle.Origin{Source: "-", Line: 9}},
	}}
	found := &puzzle.Duplicates{
		Metric: puzzle.Moves, Puzzles: 20, Invalid: 1, GroupCount: 1, Grouped: 2,
		Groups: func(yield func(puzzle.Group) bool) { yield(group) },
	}
	expect(t, written(t, func(w io.Writer) error { return WriteDuplicates(w, found, Options{}) }), `
group   #  source   name  key (moves)
    1   1  a.txt:2  x     `+keyText+`
       14  stdin:9
`)
	expect(t, written(t, func(w io.Writer) error { return WriteDuplicates(w, found, Options{Format: JSONL}) }),
		`{"group":1,"key":"`+keyText+`","metric":"moves","puzzles":[`+
			`{"index":1,"source":"a.txt","line":2,"name":"x","argument":1},{"index":14,"source":"-","line":9,"name":"","argument":2}]}`+"\n")
	expect(t, written(t, func(w io.Writer) error { return WriteDuplicatesSummary(w, found, false) }), `
20 puzzles: 2 in 1 group, 18 distinct, 1 invalid
Under --metric moves, turns, mirrors, padding and dead floor are ignored;
the player must start on the same cell.
`)
}

func TestGrades(t *testing.T) {
	grades := &puzzle.Grades{Total: [...]int{0, 1, 0, 1}, Attempts: []puzzle.Grade{
		{Line: 1, Index: 3, Name: "x", Verdict: puzzle.AttemptSolved, Pushes: 1, Moves: 3, Blocked: 1, Unit: puzzle.Moves, Optimum: 2, Excess: 1},
		{Line: 2, Index: none, Verdict: puzzle.AttemptUnreadable, Pushes: none, Moves: none, Blocked: none, Optimum: none, Excess: none, Error: "why"},
	}}
	expect(t, written(t, func(w io.Writer) error { return WriteGrades(w, grades, puzzle.Moves, Options{}) }), `
attempt  #  name  verdict     pushes  moves  blocked  note
      1  3  x     solved           1      3        1  1 over the fewest moves, 2
      2           unreadable                          why
`)
	expect(t, written(t, func(w io.Writer) error { return WriteGrades(w, grades, puzzle.Moves, Options{Format: JSONL}) }), `
{"attempt":1,"index":3,"name":"x","metric":"moves","verdict":"solved","pushes":1,"moves":3,"blocked":1,"optimum":2,"excess":1,"unit":"moves"}
{"attempt":2,"name":"","metric":"moves","verdict":"unreadable","error":"why"}
`)
	expect(t, written(t, func(w io.Writer) error { return WriteGradesSummary(w, grades, puzzle.Moves, false) }),
		"2 attempts: 1 solved, 1 unreadable · fewest moves\n")
}
