// Package dataset answers questions about a set of puzzles as a whole: which of
// them are the same puzzle, and how well others' attempts solve them.
//
// It solves nothing. FindDuplicates needs only keys, and a Grader is handed each
// optimum as a puzzle.Result.
package dataset
