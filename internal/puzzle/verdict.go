package puzzle

// A Verdict judges an attempt at a puzzle.
type Verdict uint8

// The verdicts.
const (
	AttemptOptimal    Verdict = iota
	AttemptSolved             // but not optimally, or the optimum is unknown
	AttemptUnsolved           // the moves ran out first
	AttemptUnreadable         // it could not be played

	VerdictCount = iota
)

func (v Verdict) String() string {
	return [VerdictCount]string{"optimal", "solved", "unsolved", "unreadable"}[v]
}

// A Grade is the one record that each attempt gets. A count that does not apply
// is NotCounted.
type Grade struct {
	Line    int // in the file of attempts
	Index   int // of the puzzle
	Name    string
	Verdict Verdict

	Pushes, Moves int // played before the puzzle was solved or the moves ran out
	Blocked       int // those of Moves that changed nothing

	Unit    Metric // Pushes or Moves: what Optimum and Excess count
	Optimum int
	Excess  int

	Error string // why it is unreadable, or has no Optimum
}

// Grades is the outcome of checking a file of attempts.
type Grades struct {
	Attempts []Grade // in the file's order
	Total    [VerdictCount]int

	// Ungraded counts the attempts that lack a full verdict through no fault of
	// their moves: a broken line, no one valid puzzle, or an unknown optimum.
	Ungraded int
}
