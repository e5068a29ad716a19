package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"pushbox/internal/app"
	"pushbox/internal/batch"
	"pushbox/internal/levels"
	"pushbox/internal/puzzle"
	"pushbox/internal/report"
)

// A submit holds what the flags say, for every subcommand.
type submit struct {
	app.Settings
	input   levels.Options
	options batch.Options
	output  report.Options
	console *console
}

func (s *submit) flags() []cli.Flag {
	const input, solving, output = "Input", "Solving", "Output"
	return append(s.Flags(),
		&cli.StringFlag{Name: "format", Category: input, DefaultText: "by content", Usage: "read grids as `NAME`: " + strings.Join(levels.FormatNames(), ", ")},
		&cli.StringFlag{Name: "grid-field", Category: input, DefaultText: "grid", Usage: "find the grid of a JSON or CSV record at the dotted `PATH`", Destination: &s.input.GridField},
		&cli.StringFlag{Name: "id-field", Category: input, DefaultText: "id or name", Usage: "find a record's name at the dotted `PATH`", Destination: &s.input.IDField},
		&cli.StringFlag{Name: "symbols", Category: input, Usage: "read grids in another alphabet: the `SYMBOLS` for wall, floor, goal, box on goal, box, player, player on goal", Destination: &s.input.Symbols},

		&cli.StringFlag{Name: "metric", Category: solving, Value: "pushes", Usage: "minimise `METRIC`: pushes, moves or pushes-moves"},
		&cli.StringFlag{Name: "time-limit", Category: solving, Value: batch.DefaultTimeLimit.String(), Usage: "give up on a puzzle after `DURATION`"},
		&cli.BoolFlag{Name: "detach", Category: solving, Local: true, Usage: "queue the job durably, print its id and exit"},

		&cli.StringFlag{Name: "output", Category: output, DefaultText: "table on a terminal, else plain", Usage: "write `FORMAT`: plain, table, jsonl, csv or poj"},
		&cli.BoolFlag{Name: "solution", Category: output, Usage: "add the moves", Destination: &s.output.Solution},
		&cli.StringFlag{Name: "notation", Category: output, Value: "lurd", Usage: "write moves as `NAME`: lurd, udlr, words, nsew or gym"},
	)
}

// prepare checks the flags, before any subcommand runs.
func (s *submit) prepare(ctx context.Context, command *cli.Command) (context.Context, error) {
	s.console = newConsole()
	s.input.Warn = func(message string) { s.console.log.Warn(message) }
	s.output.Terminal, s.output.Format = isTerminal(os.Stdout), report.Plain
	if s.output.Terminal {
		s.output.Format = report.Table
	}
	for _, err := range []error{
		parseFlag(command, "format", levels.ParseFormat, &s.input.Format),
		parseFlag(command, "metric", puzzle.ParseMetric, &s.options.Metric),
		parseFlag(command, "output", report.ParseFormat, &s.output.Format),
		parseFlag(command, "notation", puzzle.ParseNotation, &s.output.Notation),
		s.input.Validate(),
	} {
		if err != nil {
			return ctx, app.Usagef("%w", err)
		}
	}
	var err error
	if s.options.TimeLimit, err = batch.ParseTimeLimit(command.String("time-limit")); err != nil {
		return ctx, app.Usagef("--time-limit must be a number above 0 with its unit, such as 500ms, 5s or 10m")
	}
	if name := command.Args().First(); command.Bool("detach") && command.Command(name) != nil {
		return ctx, app.Usagef("%s cannot be detached: leave --detach out", name)
	}
	s.options.Solution = s.output.Solution
	if s.output.Format == report.POJ {
		if command.IsSet("metric") && s.options.Metric != puzzle.PushesMoves {
			return ctx, app.Usagef("--output poj implies --metric pushes-moves: leave --metric out")
		}
		if command.IsSet("notation") && s.output.Notation != puzzle.NSEW {
			return ctx, app.Usagef("--output poj implies --notation nsew: leave --notation out")
		}
		s.options.Metric, s.options.Solution = puzzle.PushesMoves, true
	}
	return ctx, nil
}

// finish runs after any subcommand, even one that has failed.
func (s *submit) finish(context.Context, *cli.Command) error {
	if s.console != nil {
		s.console.progress.Close()
	}
	return nil
}

func parseFlag[T any](command *cli.Command, name string, parse func(string) (T, error), value *T) (err error) {
	if command.IsSet(name) {
		*value, err = parse(command.String(name))
	}
	return err
}

// join runs use with a client of the pool.
func (s *submit) join(ctx context.Context, use func(context.Context, *app.Node, batch.Client) error) error {
	return s.Join(ctx, s.console.log, false, func(ctx context.Context, node *app.Node) error {
		return use(ctx, node, batch.Client{Queue: node.Queue, Log: s.console.log, OnTotal: s.console.setTotal})
	})
}

// source returns the puzzles in paths, once it has seen that they exist.
func (s *submit) source(paths []string) (puzzle.Source, error) {
	if (len(paths) == 0 || slices.Contains(paths, "-")) && isTerminal(os.Stdin) {
		s.console.progress.Close() // it would draw over what is typed
		s.console.log.Warn("reading puzzles from the terminal; end with Ctrl-D, or see --help")
	}
	if err := levels.CheckPaths(paths); err != nil {
		return nil, fmt.Errorf("%w; `submit --help` lists the commands, and how to give puzzles", err)
	}
	return levels.Paths(paths, os.Stdin, s.input), nil
}

// listFormat checks --output for a command that prints no results.
func (s *submit) listFormat(command *cli.Command) error {
	if format := s.output.Format; format == report.CSV || format == report.POJ {
		return app.Usagef("%s writes --output table or jsonl", command.Name)
	}
	return nil
}

// onlyArgument returns the one argument that a command takes.
func onlyArgument(command *cli.Command) (string, error) {
	if command.NArg() != 1 {
		return "", app.Usagef("write `submit %s %s`", command.Name, command.ArgsUsage)
	}
	return command.Args().First(), nil
}
