package puzzle

// An Origin says where a puzzle came from.
type Origin struct {
	Source string // a file's path, or "-" for standard input
	Line   int    // where the puzzle starts, counting from 1
	Name   string // its title or id, if it has one
}

// An Entry is one item of a user's input: a valid puzzle, or the reason why
// what stood there is not one.
type Entry struct {
	Origin
	Puzzle  Puzzle
	Problem string // empty if Puzzle is valid
}

// A Source passes each entry of some input to yield, in order, and stops at the
// first error, which it returns. An entry is valid only during the call.
type Source func(yield func(*Entry) error) error

// A Status is the kind of outcome that a puzzle had.
type Status uint8

// The statuses. Their values are stored in results.
const (
	Solved     Status = iota
	Unsolvable        // proved
	Unknown           // a limit ended the search
	Invalid           // the input was not a puzzle
	Miss              // a query did not find it in the cache

	StatusCount = iota
)

func (s Status) String() string {
	return [StatusCount]string{"solved", "unsolvable", "unknown", "invalid", "miss"}[s]
}

// NotCounted stands in a Result for a count that is neither minimised by the
// metric nor shown by a solution.
const NotCounted = -1

// A Result is the one record that each entry of the input gets.
type Result struct {
	Index int // counts from 1 across all inputs
	Origin
	Metric        Metric
	Status        Status
	Pushes, Moves int    // NotCounted unless Solved
	Solution      string // LURD, if asked for; capitals push
	Key           Key    // zero if Invalid, not asked for, or finding it failed
	Cached        bool
	Error         string // why it is Unknown or Invalid
	Puzzle        Puzzle // if asked for, and not Invalid
}

// Optimum returns what the metric minimises first: moves under Moves, and
// otherwise pushes.
func (r *Result) Optimum() int {
	if r.Metric == Moves {
		return r.Moves
	}
	return r.Pushes
}

// A Sink receives results in input order.
type Sink interface {
	// Write takes a result, which is valid only during the call.
	Write(*Result) error
	// Flush is called whenever the next result may be a while in coming, and
	// after the last.
	Flush() error
}
