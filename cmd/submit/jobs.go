package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v3"

	"pushbox/internal/app"
	"pushbox/internal/batch"
	"pushbox/internal/queue"
	"pushbox/internal/report"
)

// withJob runs use on the job that the command's argument names.
func (s *submit) withJob(ctx context.Context, command *cli.Command, use func(context.Context, *app.Node, batch.Client, queue.JobID) error) error {
	text, err := onlyArgument(command)
	if err != nil {
		return err
	}
	return s.join(ctx, func(ctx context.Context, node *app.Node, client batch.Client) error {
		id, err := node.Queue.ParseJobID(text)
		if err != nil {
			return err
		}
		return use(ctx, node, client, id)
	})
}

func (s *submit) results(ctx context.Context, command *cli.Command) error {
	err := s.withJob(ctx, command, func(ctx context.Context, node *app.Node, client batch.Client, id queue.JobID) error {
		job, err := client.Readable(ctx, id)
		switch {
		case err != nil:
			return err
		case s.options.Metric != job.Options.Metric && (command.IsSet("metric") || s.output.Format == report.POJ):
			return app.Usagef("job %s minimises %s: submit its puzzles again for %s", id, job.Options.Metric, s.options.Metric)
		case s.options.Solution && !job.Options.Solution:
			return app.Usagef("job %s was queued without --solution: `submit query --solution` on its files reads the moves from the cache", id)
		}
		s.output.Solution = job.Options.Solution
		return node.WhileSolving(ctx, id, func() error { return client.Results(ctx, job, s.console.results(s.output)) })
	})
	if errors.Is(err, app.ErrInterrupted) {
		s.console.log.Warn("the job stays queued; run this again for its results, or stop it with `submit cancel`")
	}
	if err != nil {
		return err
	}
	return s.console.conclude()
}

func (s *submit) cancel(ctx context.Context, command *cli.Command) error {
	return s.withJob(ctx, command, func(ctx context.Context, node *app.Node, _ batch.Client, id queue.JobID) error {
		err := node.Queue.CancelJob(ctx, id)
		if errors.Is(err, queue.ErrJobDone) {
			s.console.log.Warn(fmt.Sprintf("job %s is already done; `submit results %[1]s` prints its results", id))
			return nil
		}
		return err
	})
}

func (s *submit) jobs(ctx context.Context, command *cli.Command) error {
	return s.inspect(ctx, command, func(ctx context.Context, _ *app.Node, client batch.Client) error {
		jobs, err := client.Jobs(ctx)
		switch {
		case err != nil:
			return err
		case s.output.Format == report.JSONL:
			return writeJSONL(s.console.stdout, jobs...)
		case len(jobs) == 0:
			s.console.log.Warn(client.Queue.Name() + " has no jobs; `submit --detach FILE` queues one")
			return nil
		}
		rows := make([][]string, len(jobs))
		for i, job := range jobs {
			kind := "attached"
			if job.Detached {
				kind = "detached"
			}
			rows[i] = []string{
				string(job.ID), string(job.State), kind, job.Metric.String(), humanize.Comma(int64(job.Puzzles)),
				fmt.Sprintf("%d/%d", job.ChunksDone, job.Chunks), job.Created.Local().Format(time.DateTime),
			}
		}
		return report.WriteTable(s.console.stdout, []string{"job", "state", "kind", "metric", "puzzles", "chunks", "created"}, rows)
	})
}
