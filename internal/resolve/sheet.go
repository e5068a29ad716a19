// Package resolve takes a chunk's items to their results. It finds the distinct
// questions that they ask, and leaves its caller to answer them: a worker from
// the cache and the solver, a query from the cache alone.
package resolve

import (
	"context"
	"fmt"
	"slices"

	"pushbox/internal/puzzle"
	"pushbox/internal/wire"
)

// A Sheet holds the questions of some items. The zero Sheet is ready for Load.
// Keys, Answers and Questions run in parallel, in key order, which is the order
// that the cache reads fastest.
type Sheet struct {
	Keys      []puzzle.Key
	Answers   []puzzle.PackedAnswer // empty until found
	Questions []Question

	options       wire.Options
	items         []wire.Item
	rows          []row // by item
	order         []uint64
	sorter        hashSorter
	canonicalizer puzzle.Canonicalizer
	grid          puzzle.Puzzle
	walker        puzzle.Walker
	pushes        []puzzle.Push
	moves         []byte
}

// A Question is one distinct canonical puzzle.
type Question struct {
	Searched bool   // its answer, if it has one, did not come from the cache
	Failure  string // why a search found no answer
}

type row struct {
	form     puzzle.Form
	question int32
	first    bool // no earlier row has its question
}

// Load starts on items, of which there are at most wire.MaxPuzzles. It
// validates every grid, and sets the Problem of each item that fails.
func (s *Sheet) Load(options wire.Options, items []wire.Item) {
	s.options, s.items = options, items
	s.canonicalizer.Reset()
	s.rows = slices.Grow(s.rows[:0], len(items))[:len(items)]

	// Sorting words that hold a key's top bits and its row is several times
	// faster than sorting rows. Keys that tie in those bits only lose the order.
	const rowMask = 1<<16 - 1
	s.order = s.order[:0]
	for i := range items {
		if s.rows[i].first = false; items[i].Problem != "" {
			continue
		}
		if err := s.grid.Unpack(items[i].Packed); err != nil {
			items[i].Problem = err.Error()
			continue
		}
		s.rows[i].form = s.canonicalizer.Form(s.grid, options.Metric)
		s.order = append(s.order, s.rows[i].form.Key.Prefix()&^rowMask|uint64(i))
	}

	s.Keys, s.Answers, s.Questions = s.Keys[:0], s.Answers[:0], s.Questions[:0]
	for _, word := range s.sorter.sort(s.order) {
		i := int32(word & rowMask)
		if key := s.rows[i].form.Key; len(s.Keys) == 0 || s.Keys[len(s.Keys)-1] != key {
			s.Keys = append(s.Keys, key)
			s.Answers = append(s.Answers, nil)
			s.Questions = append(s.Questions, Question{})
			s.rows[i].first = true
		}
		s.rows[i].question = int32(len(s.Keys) - 1)
	}
}

// Unanswered iterates over the questions that have no answer, with their
// canonical puzzles, in the order of the items.
func (s *Sheet) Unanswered(yield func(question int, p puzzle.Puzzle) bool) {
	for i := range s.rows {
		row := &s.rows[i]
		if row.first && len(s.Answers[row.question]) == 0 && !yield(int(row.question), row.form.Puzzle) {
			return
		}
	}
}

// A Tally counts results.
type Tally struct {
	ByStatus [puzzle.StatusCount]int
	Cached   int
}

// WriteResults adds the result of every item to w, and counts it in tally. A
// question that was neither answered nor searched is a miss. It fails only if
// ctx ends.
func (s *Sheet) WriteResults(ctx context.Context, w *wire.ResultsWriter, tally *Tally) error {
	for i := range s.items {
		item := &s.items[i]
		outcome := wire.Outcome{Status: puzzle.Invalid, Error: item.Problem}
		if item.Problem == "" {
			if err := s.settle(ctx, &outcome, item, &s.rows[i]); err != nil {
				outcome.Status, outcome.Cached, outcome.Error = puzzle.Unknown, false, err.Error()
			}
		}
		w.Add(item, &outcome)
		tally.ByStatus[outcome.Status]++
		if outcome.Cached {
			tally.Cached++
		}
	}
	return ctx.Err()
}

// settle fills in the outcome of a valid item.
func (s *Sheet) settle(ctx context.Context, outcome *wire.Outcome, item *wire.Item, row *row) error {
	question, answer := &s.Questions[row.question], s.Answers[row.question]
	outcome.Key = row.form.Key
	if question.Failure != "" {
		outcome.Status, outcome.Error = puzzle.Unknown, question.Failure
		return nil
	}
	_, err := Score(outcome, answer)
	outcome.Cached = outcome.Cached && !question.Searched
	if err != nil || outcome.Status != puzzle.Solved || !s.options.Solution {
		return err
	}

	if s.pushes, err = answer.AppendPushes(s.pushes[:0]); err != nil {
		return err
	}
	row.form.Frame.Restore(s.pushes)
	if err := s.grid.Unpack(item.Packed); err != nil {
		return err
	}
	if err := s.walk(ctx); err != nil {
		return err
	}
	outcome.Solution, outcome.Pushes, outcome.Moves = s.moves, len(s.pushes), len(s.moves)
	return nil
}

// walk turns s.pushes on s.grid into s.moves.
func (s *Sheet) walk(ctx context.Context) (err error) {
	const quickCells = 10_000 // up to here, the walks are too short to be worth a timer
	if limit := s.options.TimeLimit; len(s.grid.Cells) > quickCells {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit,
			fmt.Errorf("writing out the moves passed the time limit of %v; raise --time-limit", limit))
		defer cancel()
	}
	s.moves, err = s.walker.AppendSolution(ctx, s.moves[:0], s.grid, s.pushes)
	return err
}

// Score sets the status and counts of outcome from a look-up's answer, which is
// empty for a miss. It returns the metric that the answer is for.
func Score(outcome *wire.Outcome, answer puzzle.PackedAnswer) (puzzle.Metric, error) {
	outcome.Status, outcome.Pushes, outcome.Moves = puzzle.Miss, puzzle.NotCounted, puzzle.NotCounted
	if len(answer) == 0 {
		return 0, nil
	}
	score, err := answer.Score()
	if err != nil {
		return 0, err
	}
	outcome.Status, outcome.Cached = puzzle.Unsolvable, true
	if score.Solvable {
		outcome.Status = puzzle.Solved
		if score.Metric.CountsPushes() {
			outcome.Pushes = score.Pushes
		}
		if score.Metric.CountsMoves() {
			outcome.Moves = score.Moves
		}
	}
	return score.Metric, nil
}
