package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/urfave/cli/v3"

	"pushbox/internal/app"
	"pushbox/internal/batch"
	"pushbox/internal/dataset"
	"pushbox/internal/levels"
	"pushbox/internal/puzzle"
	"pushbox/internal/report"
)

func (s *submit) dupes(ctx context.Context, command *cli.Command) error {
	paths, across := command.Args().Slice(), command.Bool("across")
	if err := s.listFormat(command); err != nil {
		return err
	} else if across && len(paths) < 2 {
		return app.Usagef("--across compares two or more arguments, as in `submit dupes --across train/ test/`")
	}
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	sources := make([]puzzle.Source, len(paths))
	for i, path := range paths {
		var err error
		if sources[i], err = s.source([]string{path}); err != nil {
			return err
		}
	}

	found, err := interruptibly(ctx, func() (*puzzle.Duplicates, error) {
		return dataset.FindDuplicates(sources, s.options.Metric, across, func(entry *puzzle.Entry) {
			s.console.explainCause(entry.Origin, puzzle.Invalid, entry.Problem)
		})
	})
	if err != nil {
		return err
	}
	if err := report.WriteDuplicates(s.console.stdout, found, s.output); err != nil {
		return err
	}
	if err := report.WriteDuplicatesSummary(s.console.stderr, found, isTerminal(os.Stderr)); err != nil {
		return err
	}
	if found.Invalid > 0 {
		return app.ErrUnanswered
	}
	return nil
}

// interruptibly gives up waiting for read, which may be stuck on a pipe, when ctx ends.
func interruptibly[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

func (s *submit) check(ctx context.Context, command *cli.Command) error {
	paths, attemptsPath := command.Args().Slice(), command.String("attempts")
	switch err := s.listFormat(command); {
	case err != nil:
		return err
	case attemptsPath == "":
		return app.Usagef("write `submit check FILE --attempts FILE`")
	case attemptsPath == "-" && (len(paths) == 0 || slices.Contains(paths, "-")):
		return app.Usagef("only one of the puzzles and the attempts can come from standard input")
	}
	source, err := s.source(paths)
	if err != nil {
		return err
	}
	attempts, err := interruptibly(ctx, func() ([]dataset.Attempt, error) { return readAttempts(attemptsPath) })
	if err != nil {
		return err
	}

	grader := dataset.NewGrader(attempts)
	wanted := &selection{Grader: grader}
	options := s.options
	options.Solution, options.Grid = false, true
	err = s.join(ctx, func(ctx context.Context, node *app.Node, client batch.Client) error {
		return solveOn(ctx, node, client, options, wanted.from(source), followed{Sink: wanted, console: s.console})
	})
	if err != nil {
		return err
	}
	s.console.progress.Close()
	grades := grader.Grades()
	if err := report.WriteGrades(s.console.stdout, grades, options.Metric, s.output); err != nil {
		return err
	}
	if err := report.WriteGradesSummary(s.console.stderr, grades, options.Metric, isTerminal(os.Stderr)); err != nil {
		return err
	}
	if grades.Ungraded > 0 {
		return app.ErrUnanswered
	}
	return nil
}

func readAttempts(path string) (attempts []dataset.Attempt, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	text, err := levels.Text(file)
	if err == nil {
		defer text.Close()
		attempts, err = dataset.ReadAttempts(text)
	}
	if err == nil && len(attempts) == 0 {
		err = errors.New(`no attempts: each line should be like {"index":1,"moves":"rrU"}`)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return attempts, nil
}

// A selection lets only the attempted puzzles be solved, and hands their results
// to the grader under the indexes that they have in the whole input.
type selection struct {
	*dataset.Grader

	mu      sync.Mutex
	indexes []int // of the puzzles let through, and not yet graded
}

func (s *selection) from(source puzzle.Source) puzzle.Source {
	return func(yield func(*puzzle.Entry) error) error {
		index := 0
		return source(func(entry *puzzle.Entry) error {
			if index++; !s.Wants(index, entry.Name) {
				return nil
			}
			s.mu.Lock()
			s.indexes = append(s.indexes, index)
			s.mu.Unlock()
			return yield(entry)
		})
	}
}

func (s *selection) Write(result *puzzle.Result) error {
	s.mu.Lock()
	result.Index, s.indexes = s.indexes[0], s.indexes[1:]
	s.mu.Unlock()
	return s.Grader.Write(result)
}
