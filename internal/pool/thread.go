package pool

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
	"pushbox/internal/resolve"
	"pushbox/internal/wire"
)

// A thread solves one chunk at a time, and reuses its buffers for the next.
type thread struct {
	*Worker
	solve solveFunc // made on first use
	chunk wire.Chunk
	sheet resolve.Sheet
}

// An outcome is what solving a chunk has produced.
type outcome struct {
	answers puzzle.AnswerList // the new ones, which are worth keeping whatever err is
	results wire.ResultsWriter
	tally   resolve.Tally
	err     error // why results are not whole
}

// A panicError is a panic that was caught.
type panicError struct{ cause string }

func (e panicError) Error() string { return "an internal error, worth reporting: " + e.cause }

func (t *thread) solveChunk(ctx context.Context, delivery *queue.Delivery) *outcome {
	out := new(outcome)
	data, err := delivery.Chunk(ctx)
	if err != nil {
		out.err = err
		return out
	}
	if err := t.chunk.Decode(data); err != nil {
		// Results that are just as malformed tell the submitter, and end the chunk.
		t.config.Log.Error("cannot read a chunk", "job", delivery.Job, "chunk", delivery.Number, "cause", err)
		return out
	}

	out.results = wire.NewResultsWriter(t.chunk.Header)
	if delivery.Attempt > trustedAttempts {
		out.err = t.solveSuspect(ctx, delivery, out)
	} else if out.err = t.solveItems(ctx, t.chunk.Items, out); errors.As(out.err, new(panicError)) {
		out.err = nil
		for i := 0; i < len(t.chunk.Items) && out.err == nil; i++ {
			out.err = t.solveAlone(ctx, i, out)
		}
	}
	return out
}

// solveAlone adds the result of one item, so that a panic costs no other.
func (t *thread) solveAlone(ctx context.Context, i int, out *outcome) error {
	err := t.solveItems(ctx, t.chunk.Items[i:i+1], out)
	if errors.As(err, new(panicError)) {
		t.giveUp(i, err.Error(), out)
		return nil
	}
	return err
}

// giveUp adds an unknown result for an item without touching its grid.
func (t *thread) giveUp(i int, reason string, out *outcome) {
	out.results.Add(&t.chunk.Items[i], &wire.Outcome{Status: puzzle.Unknown, Error: reason})
	out.tally.ByStatus[puzzle.Unknown]++
}

// solveItems adds the results of items. After a panic it has added none.
func (t *thread) solveItems(ctx context.Context, items []wire.Item, out *outcome) (err error) {
	results, tally := out.results, out.tally
	defer func() {
		if cause := recover(); cause != nil {
			t.config.Log.Error("recovered from a panic", "cause", cause, "stack", string(debug.Stack()))
			t.solve, t.sheet = nil, resolve.Sheet{}
			out.results, out.tally, err = results, tally, panicError{fmt.Sprint(cause)}
		}
	}()

	t.sheet.Load(t.chunk.Options, items)
	t.lookup(ctx, t.sheet.Keys, t.sheet.Answers)
	if err := t.solveMisses(ctx, out); err != nil {
		return err
	}
	return t.sheet.WriteResults(ctx, &out.results, &out.tally)
}

func (t *thread) solveMisses(ctx context.Context, out *outcome) error {
	sheet, options := &t.sheet, t.chunk.Options
	var packed []byte
	for i, p := range sheet.Unanswered {
		if out.answers == nil {
			const usualEntry = puzzle.KeySize + 8
			out.answers = make(puzzle.AnswerList, 0, usualEntry*len(sheet.Keys))
		}
		if t.solve == nil {
			t.solve = t.newSolver()
		}
		answer, err := t.solve(ctx, p, options.Metric, options.TimeLimit)
		sheet.Questions[i].Searched = true
		if err == nil {
			packed = answer.AppendPacked(packed[:0], options.Metric)
			out.answers = out.answers.Append(sheet.Keys[i], packed)
			sheet.Answers[i] = puzzle.PackedAnswer(out.answers[len(out.answers)-len(packed):])
		} else {
			sheet.Questions[i].Failure = err.Error()
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}
