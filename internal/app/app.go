// Package app is what the submit and worker commands share: their common flags,
// joining a pool, signals, and exit statuses.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"pushbox/internal/cache"
	"pushbox/internal/report"
)

// Exit statuses.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitUnanswered  = 3
	exitInterrupted = 130
)

var (
	// ErrUnanswered ends a run in which some puzzle was invalid, unknown or
	// missed. Their records have said so, so it is not printed.
	ErrUnanswered = errors.New("some puzzles are unanswered")
	// ErrInterrupted is the cause of the context's end after a signal.
	ErrInterrupted = errors.New("interrupted")
)

// A usageError is a mistake on the command line.
type usageError struct{ error }

// Usagef returns an error that ends the command as wrongly used.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// version is set by the release build.
var version string

// Version returns the release's version, or else what Go knows of the build.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// Main runs a command with the process's arguments, and exits.
func Main(command *cli.Command) {
	cache.RunCheck()
	tuneRuntime()
	command.Version = Version()
	command.EnableShellCompletion = true
	command.HideHelpCommand = true
	command.ExitErrHandler = func(context.Context, *cli.Command, error) {} // exitStatus decides
	for _, c := range append(command.Commands, command) {
		c.OnUsageError = misused
	}
	ctx := watchSignals()
	err := profiled(os.Getenv("PUSHBOX_CPU_PROFILE"), func() error { return command.Run(ctx, os.Args) })
	os.Exit(exitStatus(ctx, command.Name, err))
}

// misused marks a mistake in the flags, and names the flag that may have been meant.
func misused(_ context.Context, command *cli.Command, err error, _ bool) error {
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return usageError{err}
	}
	flags := slices.Concat(command.VisibleFlags(), command.VisiblePersistentFlags())
	return Usagef("there is no flag --%s here; the nearest is %s", name, cmp.Or(cli.SuggestFlag(flags, name, false), "--help"))
}

// profiled runs run, and writes its CPU profile to path unless that is empty.
func profiled(path string, run func() error) error {
	if path == "" {
		return run()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	return run()
}

// watchSignals returns a context that the first signal ends. The second ends
// the process.
func watchSignals() context.Context {
	signal.Ignore(syscall.SIGPIPE) // so that a write fails instead, and the job is cleaned up
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		<-signals
		cancel(ErrInterrupted)
		<-signals
		os.Exit(exitInterrupted)
	}()
	return ctx
}

// login matches that of a URL, which an error quotes if --nats was left out before it.
var login = regexp.MustCompile(`://\S*@`)

// exitStatus says what went wrong, if anything, and returns the status for it.
func exitStatus(ctx context.Context, name string, err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, ErrInterrupted), errors.Is(err, context.Canceled) && ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, syscall.EPIPE): // whoever reads the output has had enough
		return exitFailed
	case errors.Is(err, ErrUnanswered):
		return exitUnanswered
	}
	message := login.ReplaceAllString(strings.ReplaceAll(err.Error(), "\n", "; "), "://***@")
	fmt.Fprintf(os.Stderr, "%s: %s\n", name, report.Text(message))
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(os.Stderr, "Run `%s --help` for usage.\n", name)
		return exitUsage
	}
	return exitFailed
}
