package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"pushbox/internal/app"
	"pushbox/internal/batch"
	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
	"pushbox/internal/report"
)

func (s *submit) solve(ctx context.Context, command *cli.Command) error {
	source, err := s.source(command.Args().Slice())
	if err != nil {
		return err
	}
	if command.IsSet("notation") && !s.options.Solution {
		s.console.log.Warn("--notation sets how moves are written; add --solution to get them")
	}
	if command.Bool("detach") {
		if command.IsSet("output") || command.IsSet("notation") {
			s.console.log.Warn("--detach prints only the job's id; give --output and --notation to `submit results`")
		}
		return s.detach(ctx, source)
	}
	return s.printResults(ctx, source, func(ctx context.Context, node *app.Node, client batch.Client, source puzzle.Source, sink puzzle.Sink) error {
		return solveOn(ctx, node, client, s.options, source, sink)
	})
}

func solveOn(ctx context.Context, node *app.Node, client batch.Client, options batch.Options, source puzzle.Source, sink puzzle.Sink) error {
	id := queue.NewJobID()
	return node.WhileSolving(ctx, id, func() error { return client.Solve(ctx, id, options, source, sink) })
}

func (s *submit) query(ctx context.Context, command *cli.Command) error {
	if command.IsSet("key") {
		return s.queryKeys(ctx, command)
	}
	source, err := s.source(command.Args().Slice())
	if err != nil {
		return err
	}
	return s.printResults(ctx, source, func(ctx context.Context, _ *app.Node, client batch.Client, source puzzle.Source, sink puzzle.Sink) error {
		return client.Query(ctx, s.options, source, sink)
	})
}

func (s *submit) queryKeys(ctx context.Context, command *cli.Command) error {
	switch {
	case command.Args().Present():
		return app.Usagef("give query either files or --key")
	case s.options.Solution:
		return app.Usagef("a solution is moves on a grid, which a key does not give: query the puzzle's file")
	}
	var keys []puzzle.Key
	for _, text := range command.StringSlice("key") {
		key, err := puzzle.ParseKey(text)
		if err != nil {
			return app.Usagef("--key: %w", err)
		}
		keys = append(keys, key)
	}
	err := s.join(ctx, func(ctx context.Context, _ *app.Node, client batch.Client) error {
		sink := s.console.results(s.output)
		if command.IsSet("metric") {
			sink = onlyMetric{sink, s.options.Metric}
		}
		return client.QueryKeys(ctx, s.options.Metric, keys, sink)
	})
	if err != nil {
		return err
	}
	return s.console.conclude()
}

// An onlyMetric refuses an answer under another metric, whose number would mislead.
type onlyMetric struct {
	puzzle.Sink
	metric puzzle.Metric
}

func (o onlyMetric) Write(result *puzzle.Result) error {
	if result.Metric != o.metric {
		return app.Usagef("%v is a key for %v, and each metric has its own: query the puzzle's file for %v", result.Key, result.Metric, o.metric)
	}
	return o.Sink.Write(result)
}

// An answerFunc passes sink the results of source.
type answerFunc func(ctx context.Context, node *app.Node, client batch.Client, source puzzle.Source, sink puzzle.Sink) error

// printResults prints the results of source. On a terminal, it draws a puzzle
// that is the only one.
func (s *submit) printResults(ctx context.Context, source puzzle.Source, answer answerFunc) error {
	s.options.OmitKey = s.output.Format != report.JSONL && s.output.Format != report.CSV
	var first *puzzle.Entry
	if s.output.Terminal && s.output.Format == report.Table {
		source = keepFirst(source, &first)
	}
	err := s.join(ctx, func(ctx context.Context, node *app.Node, client batch.Client) error {
		err := answer(ctx, node, client, source, s.console.results(s.output))
		if err != nil || first == nil || s.console.summary.Total() > 1 || !node.Queue.KeeperAlive(ctx, 0) {
			return err
		}
		// Asking afterwards spares every longer run the solutions that this needs.
		options := s.options
		options.Solution, options.Grid = true, true
		return client.Query(ctx, options, func(yield func(*puzzle.Entry) error) error { return yield(first) }, drawer{s.console})
	})
	if err != nil {
		return err
	}
	return s.console.conclude()
}

func keepFirst(source puzzle.Source, first **puzzle.Entry) puzzle.Source {
	return func(yield func(*puzzle.Entry) error) error {
		return source(func(entry *puzzle.Entry) error {
			if *first == nil {
				*first = new(*entry)
				(*first).Puzzle.Cells = slices.Clone(entry.Puzzle.Cells)
			}
			return yield(entry)
		})
	}
}

// A drawer is a sink that draws its results.
type drawer struct{ *console }

func (d drawer) Write(result *puzzle.Result) error { return report.Draw(d.stdout, result, true) }
func (drawer) Flush() error                        { return nil }

func (s *submit) detach(ctx context.Context, source puzzle.Source) error {
	return s.join(ctx, func(ctx context.Context, node *app.Node, client batch.Client) error {
		job, err := client.Detach(ctx, s.options, source)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(s.console.stdout, job.ID); err != nil {
			return err
		}
		// The job is queued whatever becomes of this, so it is no failure.
		switch found, _ := node.Queue.HasWorker(ctx, job.ID); {
		case found && s.Local():
			s.console.log.Warn(fmt.Sprintf("queued; the running worker will solve it, and `submit results %s` prints the results", job.ID))
		case s.Local():
			s.console.log.Warn(fmt.Sprintf("queued; no worker is running, so it waits for `submit results %s` or `worker` to solve it", job.ID))
		case !found:
			s.console.log.Warn("queued; " + node.Queue.Name() + " has no worker yet, so it waits for one")
		}
		return nil
	})
}
