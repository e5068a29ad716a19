package dataset

import (
	"cmp"
	"fmt"
	"strings"

	"pushbox/internal/puzzle"
)

// A Grader is a puzzle.Sink that grades attempts as their puzzles' results
// arrive. Each result must carry its Puzzle, and its Index in the whole input.
type Grader struct {
	cases   []gradedAttempt
	byIndex map[int][]*gradedAttempt
	byName  map[string][]*gradedAttempt // those that give no index
	game    puzzle.Game
}

// A gradedAttempt is an attempt with the grade that stands so far.
type gradedAttempt struct {
	Attempt
	grade    puzzle.Grade
	matched  int  // the index of the first puzzle that it picked, or 0
	ungraded bool // as puzzle.Grades.Ungraded counts
}

// NewGrader returns a Grader of attempts.
func NewGrader(attempts []Attempt) *Grader {
	g := &Grader{
		cases:   make([]gradedAttempt, len(attempts)),
		byIndex: map[int][]*gradedAttempt{},
		byName:  map[string][]*gradedAttempt{},
	}
	for i, attempt := range attempts {
		a := &g.cases[i]
		a.Attempt = attempt
		switch {
		case a.Problem != "":
			a.reject(a.Problem)
		case a.Index != 0:
			a.reject("no puzzle has this index")
			g.byIndex[a.Index] = append(g.byIndex[a.Index], a)
		default:
			a.reject("no puzzle has this name")
			g.byName[a.Name] = append(g.byName[a.Name], a)
		}
	}
	return g
}

// Wants reports whether any attempt picks this puzzle; the others need not be
// solved. It may be called while another goroutine calls Write.
func (g *Grader) Wants(index int, name string) bool {
	return g.byIndex[index] != nil || g.byName[name] != nil
}

// Write grades the attempts at r's puzzle. It never fails.
func (g *Grader) Write(r *puzzle.Result) error {
	for _, a := range g.byIndex[r.Index] {
		if a.Name != "" && a.Name != r.Name {
			a.reject(fmt.Sprintf("the puzzle with this index is named %q", r.Name))
			continue
		}
		g.grade(a, r)
	}
	for _, a := range g.byName[r.Name] {
		switch a.matched {
		case 0:
			g.grade(a, r)
		case a.grade.Index: // not yet rejected as ambiguous
			a.reject(fmt.Sprintf(`puzzles %d and %d both have this name: give an "index"`, a.matched, r.Index))
		}
	}
	return nil
}

// Flush does nothing: a later puzzle can still make a name ambiguous.
func (g *Grader) Flush() error { return nil }

// Grades returns every attempt's grade. Call it after the last Write.
func (g *Grader) Grades() *puzzle.Grades {
	grades := &puzzle.Grades{Attempts: make([]puzzle.Grade, len(g.cases))}
	for i := range g.cases {
		a := &g.cases[i]
		grades.Attempts[i] = a.grade
		grades.Total[a.grade.Verdict]++
		if a.ungraded {
			grades.Ungraded++
		}
	}
	return grades
}

// reject replaces a's grade with that of an attempt that was not played.
func (a *gradedAttempt) reject(cause string) {
	const none = puzzle.NotCounted
	a.ungraded = true
	a.grade = puzzle.Grade{
		Line: a.Line, Index: cmp.Or(a.Index, none), Name: a.Name,
		Verdict: puzzle.AttemptUnreadable, Error: cause,
		Pushes: none, Moves: none, Blocked: none, Optimum: none, Excess: none,
	}
}

func (g *Grader) grade(a *gradedAttempt, r *puzzle.Result) {
	grade := &a.grade
	a.matched, grade.Index, grade.Name = r.Index, r.Index, strings.Clone(r.Name)
	if r.Status == puzzle.Invalid {
		grade.Error = "the puzzle is invalid: " + r.Error
		return
	}
	moves, err := puzzle.ParseMoves(a.Moves)
	if err != nil {
		grade.Error, a.ungraded = err.Error(), false
		return
	}
	g.play(grade, r.Puzzle, moves)
	compare(grade, r)
	a.ungraded = grade.Verdict == puzzle.AttemptSolved && r.Status != puzzle.Solved
}

// play follows the rules of the ML environments: a blocked move counts but
// changes nothing, and play stops once the puzzle is solved.
func (g *Grader) play(grade *puzzle.Grade, p puzzle.Puzzle, moves []puzzle.Direction) {
	g.game.Reset(p)
	var effects [puzzle.Pushed + 1]int
	played := 0
	for ; played < len(moves) && !g.game.Solved(); played++ {
		effects[g.game.Move(moves[played])]++
	}
	grade.Moves, grade.Pushes, grade.Blocked = played, effects[puzzle.Pushed], effects[puzzle.Blocked]
	grade.Verdict, grade.Error = puzzle.AttemptUnsolved, ""
	if g.game.Solved() {
		grade.Verdict = puzzle.AttemptSolved
	}
}

// compare measures a played attempt against r's optimum.
func compare(grade *puzzle.Grade, r *puzzle.Result) {
	if r.Status == puzzle.Unsolvable {
		grade.Error = "the puzzle has no solution"
		return
	}
	if r.Status != puzzle.Solved {
		grade.Error = "the optimum is unknown: " + cmp.Or(r.Error, r.Status.String())
		return
	}
	solved, used := grade.Verdict == puzzle.AttemptSolved, grade.Pushes
	grade.Unit, grade.Optimum = puzzle.Pushes, r.Pushes
	if r.Metric == puzzle.Moves || r.Metric == puzzle.PushesMoves && solved && grade.Pushes == r.Pushes {
		grade.Unit, grade.Optimum, used = puzzle.Moves, r.Moves, grade.Moves
	}
	if !solved {
		return
	}
	if grade.Excess = used - grade.Optimum; grade.Excess == 0 {
		grade.Verdict = puzzle.AttemptOptimal
	}
}
