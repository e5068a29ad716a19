// Worker solves a pool's puzzles until it is stopped.
package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"

	"github.com/urfave/cli/v3"

	"pushbox/internal/app"
	"pushbox/internal/keeper"
)

func main() { app.Main(new(worker).command()) }

// A worker holds the command's flags.
type worker struct {
	app.Settings
	http      httpSettings
	keeper    string
	logFormat string
	logLevel  string
}

func (w *worker) command() *cli.Command {
	return &cli.Command{
		Name:  "worker",
		Usage: "solve a pushbox pool's puzzles until stopped",
		Description: `Start as many as you like, at any time. One of them keeps the cache.
SIGTERM or Ctrl-C hands unfinished work back and exits; a second exits at once.

Examples:
   worker                                   solve the local pool's jobs
   worker --http 8080                       and serve the page, API and metrics
   worker --nats nats://TOKEN@queue:4222    join a team's pool`,
		Flags: append(append(w.Flags(), w.http.flags()...),
			&cli.StringFlag{
				Name: "keeper", Value: "auto", Category: "Pool", Destination: &w.keeper,
				Usage: "keep the cache: `WHEN` is auto (if the pool has no cache yet, or has this one), yes (replace its keeper) or no",
			},
			&cli.StringFlag{Name: "log-format", Value: "text", Usage: "log as `FORMAT`: text or json", Category: "Log", Destination: &w.logFormat},
			&cli.StringFlag{Name: "log-level", Value: "info", Usage: "log from `LEVEL`: debug, info, warn or error", Category: "Log", Destination: &w.logLevel},
		),
		Action: w.run,
	}
}

func (w *worker) run(ctx context.Context, command *cli.Command) error {
	if command.IsSet("probe") {
		return probe(ctx, command.String("probe"))
	}
	log, err := w.logger()
	switch err := cmp.Or(err, w.http.check()); {
	case err != nil:
		return err
	case command.Args().Present():
		return app.Usagef("worker takes no arguments: give puzzles to `submit`")
	case w.keeper != "auto" && w.keeper != "yes" && w.keeper != "no":
		return app.Usagef("--keeper %q: use auto, yes or no", w.keeper)
	}
	err = w.Join(ctx, log, true, func(ctx context.Context, node *app.Node) error { return w.serve(ctx, node, log) })
	if errors.Is(err, app.ErrInterrupted) {
		return nil
	}
	return err
}

func (w *worker) serve(ctx context.Context, node *app.Node, log *slog.Logger) (err error) {
	if mode, ok := map[string]keeper.Mode{"auto": keeper.Auto, "yes": keeper.Replace}[w.keeper]; ok {
		stop, startErr := node.Keep(ctx, mode)
		if startErr != nil {
			return startErr
		}
		defer func() { err = errors.Join(err, stop()) }()
	}
	log.Info("working", "pool", node.Queue.Name(), "version", app.Version())
	defer log.Info("stopping")
	return w.http.beside(ctx, node, log, node.Work)
}

func (w *worker) logger() (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(w.logLevel)) != nil {
		return nil, app.Usagef("--log-level %q: use debug, info, warn or error", w.logLevel)
	}
	switch options := (&slog.HandlerOptions{Level: level}); w.logFormat {
	case "text":
		return slog.New(slog.NewTextHandler(os.Stderr, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(os.Stderr, options)), nil
	}
	return nil, app.Usagef("--log-format %q: use text or json", w.logFormat)
}
