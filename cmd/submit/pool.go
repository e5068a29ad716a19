package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v3"

	"pushbox/internal/app"
	"pushbox/internal/batch"
	"pushbox/internal/keeper"
	"pushbox/internal/report"
)

// inspect is join for a command that takes no argument, and prints a list.
func (s *submit) inspect(ctx context.Context, command *cli.Command, use func(context.Context, *app.Node, batch.Client) error) error {
	if command.Args().Present() {
		return app.Usagef("%s takes no arguments", command.Name)
	}
	if err := s.listFormat(command); err != nil {
		return err
	}
	return s.join(ctx, use)
}

func writeJSONL[T any](w io.Writer, values ...T) error {
	encoder := json.NewEncoder(w)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return nil
}

func (s *submit) status(ctx context.Context, command *cli.Command) error {
	return s.inspect(ctx, command, func(ctx context.Context, _ *app.Node, client batch.Client) error {
		status, err := client.Status(ctx)
		if err != nil {
			return err
		} else if s.output.Format == report.JSONL {
			return writeJSONL(s.console.stdout, status)
		}
		return writeStatus(s.console.stdout, status)
	})
}

func writeStatus(w io.Writer, status batch.Status) error {
	rows := [][]string{
		{"pool", status.Pool},
		{"queue", fmt.Sprintf("%s chunks to solve, %s of answers to commit",
			humanize.Comma(int64(status.Queue.Chunks)), humanize.Bytes(status.Queue.AnswerBytes))},
	}
	if k := status.Keeper; k == nil {
		rows = append(rows, []string{"keeper", "none; start the worker that has the pool's cache"})
	} else {
		rows = append(rows, []string{"keeper", k.Name + ", " + k.Path},
			[]string{"cache", fmt.Sprintf("%s answers, %s; %.1f%% of %s look-ups were hits",
				humanize.Comma(k.Answers), humanize.Bytes(uint64(k.Bytes)), 100*k.HitRate, humanize.Comma(k.Lookups))})
	}
	if len(status.Workers) == 0 {
		return report.WriteTable(w, nil, append(rows, []string{"workers", "none; start one with `worker`"}))
	}
	if err := report.WriteTable(w, nil, append(rows, []string{"workers", strconv.Itoa(len(status.Workers)) + " running"}, nil)); err != nil {
		return err
	}

	rows = nil
	for _, worker := range status.Workers {
		rows = append(rows, []string{
			worker.Name, strconv.Itoa(worker.Threads), strconv.Itoa(worker.Busy), humanize.Comma(int64(worker.Rate)),
			humanize.Comma(worker.Puzzles), humanize.Comma(worker.Cached), cmp.Or(string(worker.OnlyJob), "all"),
		})
	}
	return report.WriteTable(w, []string{"worker", "threads", "busy", "puzzles/s", "puzzles", "cached", "jobs"}, rows)
}

func (s *submit) backup(ctx context.Context, command *cli.Command) error {
	path, err := onlyArgument(command)
	if err != nil {
		return err
	}
	if path == "-" {
		return app.Usagef("a backup is a database, and cannot go to standard output: name a file")
	}
	// It might be the running cache, or the only good backup.
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists: name a new file, or delete it first", path)
	}
	return s.join(ctx, func(ctx context.Context, node *app.Node, _ batch.Client) error {
		answers, err := keeper.Backup(ctx, node.Queue, path)
		if err == nil {
			s.console.log.Warn(fmt.Sprintf("copied %s answers to %s", humanize.Comma(answers), path))
		}
		return err
	})
}
