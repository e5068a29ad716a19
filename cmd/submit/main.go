// Submit solves box-pushing puzzles optimally on a pushbox pool, and manages
// that pool's jobs and cache.
package main

import (
	"github.com/urfave/cli/v3"

	"pushbox/internal/app"
)

func main() { app.Main(new(submit).command()) }

func (s *submit) command() *cli.Command {
	return &cli.Command{
		Name:      "submit",
		Usage:     "solve box-pushing (Sokoban) puzzles optimally",
		UsageText: "submit [options] [FILE|DIR|-]...\nsubmit COMMAND [options] [arguments]",
		Description: `Prints one record per puzzle, in input order. With no file, reads standard input.
Exit status: 0 all answered; 3 some invalid, unknown or missed; 2 wrong usage;
1 any other failure; 130 interrupted.

Examples:
   submit examples/hdu.txt                        fewest pushes, or -1
   submit --metric moves --solution levels.sok    fewest moves, with the moves
   submit --output jsonl train/ > answers.jsonl   every file in a directory
   submit results $(submit --detach big.txt.gz)   queue now, collect later`,
		Flags:    s.flags(),
		Before:   s.prepare,
		After:    s.finish,
		Action:   s.solve,
		Commands: s.commands(),
	}
}

func (s *submit) commands() []*cli.Command {
	return []*cli.Command{
		{
			Name: "query", Usage: "answer from the cache alone, never solving", ArgsUsage: "[FILE|DIR|-]...",
			Description: "Examples:\n   submit query examples/hdu.txt\n   submit query --key 0123456789abcdef0123456789abcdef",
			Flags:       []cli.Flag{&cli.StringSliceFlag{Name: "key", Usage: "look up the key `HEX`, not a file"}},
			Action:      s.query,
		},
		{
			Name: "results", Usage: "print a detached job's results, waiting for those still to come", ArgsUsage: "JOB",
			Description: "The metric, and whether there are solutions, were chosen with --detach.",
			Action:      s.results,
		},
		{Name: "jobs", Usage: "list the pool's jobs", Action: s.jobs},
		{Name: "cancel", Usage: "stop a job; the answers found so far stay cached", ArgsUsage: "JOB", Action: s.cancel},
		{Name: "status", Usage: "show the pool's workers, queue and cache", Action: s.status},
		{
			Name: "backup", Usage: "copy the running cache to a new file", ArgsUsage: "FILE",
			Description: "To restore it, stop the keeper and put the file in its data directory as cache.db.",
			Action:      s.backup,
		},
		{
			Name: "check", Usage: "replay others' moves, and grade them against the optimum", ArgsUsage: "[FILE|DIR|-]...",
			Description: `Each line of the attempts names a puzzle by "name" or "index", and has "moves".

Example:
   submit check --metric moves levels.sok --attempts model.jsonl`,
			Flags:  []cli.Flag{&cli.StringFlag{Name: "attempts", Usage: "read attempts from the JSON Lines `FILE`", TakesFile: true}},
			Action: s.check,
		},
		{
			Name: "dupes", Usage: "list groups of puzzles that share a key", ArgsUsage: "[FILE|DIR|-]...",
			Description: "Example:\n   submit dupes --across train/ test/",
			Flags:       []cli.Flag{&cli.BoolFlag{Name: "across", Usage: "list only the groups that span several arguments"}},
			Action:      s.dupes,
		},
	}
}
