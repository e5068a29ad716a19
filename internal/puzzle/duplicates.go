package puzzle

import "iter"

// Duplicates is what a search for puzzles that share a key found.
type Duplicates struct {
	Metric Metric // whose keys were compared
	Across bool   // only groups that span several arguments were kept

	Puzzles    int // entries read, the invalid ones included
	Invalid    int
	GroupCount int
	Grouped    int // puzzles in all the groups together

	// Groups yields the groups in the order of their first members, as often as
	// it is called. A group is valid only until the next.
	Groups iter.Seq[Group]
}

// A Group is two or more puzzles with one key, in input order.
type Group struct {
	Key     Key
	Members []Member
}

// A Member is a puzzle in a Group.
type Member struct {
	Index    int // counts from 1 across all inputs, as in a Result
	Argument int // which input it is from, counting from 1
	Origin
}
