package main

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"golang.org/x/term"

	"pushbox/internal/app"
	"pushbox/internal/puzzle"
	"pushbox/internal/report"
)

// maxCauses is how many unanswered puzzles are explained on standard error.
const maxCauses = 20

// A console is the user's side of a run: its progress, warnings and summary.
type console struct {
	stdout, stderr io.Writer
	log            *slog.Logger
	progress       *report.Progress
	began          time.Time

	summary    report.Summary
	unanswered int
	total      int
	totalFinal bool
}

func newConsole() *console {
	c := &console{progress: report.NewProgress(os.Stderr), began: time.Now()}
	c.stdout, c.stderr = c.progress.Above(os.Stdout), c.progress.Above(os.Stderr)
	c.log = slog.New(report.NewLogHandler(c.stderr, "submit"))
	return c
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (c *console) setTotal(total int, final bool) { c.total, c.totalFinal = total, final }

// results returns a sink that prints results, and follows them.
func (c *console) results(options report.Options) puzzle.Sink {
	terse := options.Format == report.Plain || options.Format == report.POJ
	return followed{report.NewWriter(c.stdout, options), c, terse}
}

// A followed is a sink whose results the console counts.
type followed struct {
	puzzle.Sink
	*console
	explain bool // the sink has no place for why a puzzle is unanswered
}

func (f followed) Write(result *puzzle.Result) error {
	f.summary.Add(result)
	if f.explain && result.Error != "" {
		f.explainCause(result.Origin, result.Status, result.Error)
	}
	return f.Sink.Write(result)
}

func (f followed) Flush() error {
	f.progress.Update(f.summary.Total(), f.summary.Cached(), f.total, f.totalFinal)
	return f.Sink.Flush()
}

func (c *console) explainCause(origin puzzle.Origin, status puzzle.Status, cause string) {
	if c.unanswered++; c.unanswered <= maxCauses {
		c.log.Warn(fmt.Sprintf("%s:%d: %s: %s", origin.Source, origin.Line, status, cause))
	} else if c.unanswered == maxCauses+1 {
		c.log.Warn("more puzzles are invalid or unknown; `submit --output jsonl` gives the cause of each")
	}
}

// conclude ends a run of results, and returns its outcome.
func (c *console) conclude() error {
	c.progress.Close()
	if isTerminal(os.Stderr) {
		if err := c.summary.Write(c.stderr, time.Since(c.began), true); err != nil {
			return err
		}
	}
	if !c.summary.AllAnswered() {
		return app.ErrUnanswered
	}
	return nil
}
