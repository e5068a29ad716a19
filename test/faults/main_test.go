//go:build unix

// Package faults breaks real submit, worker and nats-server processes in
// mid-job, and compares every record that they print with the brute force.
//
// The default run deals each fault once. docs/operations.md has the long run.
package faults

import (
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"pushbox/internal/testbed"
)

var (
	faultCount = flag.Int("faults", 0, "deal at least `N` faults in TestStorm, not just one of each kind")
	seed       = flag.Uint64("seed", 1, "seed of the puzzles, and of the order and moments of the faults")

	programs testbed.Programs
)

// patience bounds every wait. It is there to catch a hang, not to judge speed.
const patience = 2 * time.Minute

// Exit statuses of the commands.
const (
	exitFailed      = 1
	exitUnanswered  = 3
	exitInterrupted = 130
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) error {
	// The tests mostly wait for time-outs, so cores are no measure of how many
	// can run at once. The command line is parsed later, and still wins.
	if err := flag.Set("test.parallel", "6"); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "pushbox-faults-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if programs, err = testbed.Build(dir); err == nil {
		m.Run()
	}
	return err
}

// eventually waits until done reports true.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	began := time.Now()
	for !done() {
		waited := time.Since(began)
		if waited > patience {
			t.Fatalf("waited %v for %s", patience, what)
		}
		time.Sleep(min(time.Millisecond+waited/8, time.Second))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// closed returns a condition for eventually.
func closed(signal <-chan struct{}) func() bool {
	return func() bool {
		select {
		case <-signal:
			return true
		default:
			return false
		}
	}
}
