package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"pushbox/internal/testbed"
)

// A timing is one run of a process.
type timing struct {
	elapsed time.Duration
	memory  uint64 // its peak, less mapped files; 0 where the system does not say
	cpu     time.Duration
	output  []byte
}

// tempDir returns a directory that lasts as long as the current scope.
func (b *bench) tempDir() string {
	dir := must(os.MkdirTemp(b.dir, ""))
	b.cleanups = append(b.cleanups, func() { os.RemoveAll(dir) })
	return dir
}

// start starts a process that lasts at most as long as the current scope.
func (b *bench) start(command *exec.Cmd) *testbed.Process {
	process := must(testbed.Start(command))
	b.cleanups = append(b.cleanups, process.Kill)
	return process
}

// time runs a command to its end, with its output going to a file.
func (b *bench) time(command *exec.Cmd) (t timing) {
	output := must(os.Create(filepath.Join(b.dir, "output")))
	defer output.Close()
	command.Stdout = output

	began := time.Now()
	process := b.start(command)
	for running := true; running; {
		select {
		case <-process.Exited():
			t.elapsed, running = time.Since(began), false
		case <-time.After(10 * time.Millisecond):
			t.memory = max(t.memory, anonymousMemory(process.PID()))
		}
	}
	const someUnanswered = 3 // which the check of its answers judges
	if status := process.Wait(); status != 0 && status != someUnanswered {
		failf("%s exited with %d: %s", command, status, process.Log())
	}
	t.cpu, t.output = process.CPUTime(), must(os.ReadFile(output.Name()))
	return t
}

func anonymousMemory(pid int) uint64 {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	_, field, _ := bytes.Cut(status, []byte("RssAnon:"))
	var kibibytes uint64
	_, _ = fmt.Sscan(string(field), &kibibytes) // it stays 0 without /proc
	return kibibytes << 10
}

// median repeats a run, each time in a scope of its own. It returns the run of
// median time, with the greatest memory of any.
func (b *bench) median(rounds int, run func() timing) timing {
	runs, memory := make([]timing, rounds), uint64(0)
	for i := range runs {
		b.scoped(func() { runs[i] = run() })
		memory = max(memory, runs[i].memory)
	}
	slices.SortFunc(runs, func(a, b timing) int { return cmp.Compare(a.elapsed, b.elapsed) })
	runs[rounds/2].memory = memory
	return runs[rounds/2]
}

// submit times one run of submit.
func (b *bench) submit(args ...string) timing { return b.time(b.programs.Command("submit", args...)) }

// cold times submit on an empty cache.
func (b *bench) cold(args ...string) timing {
	return b.median(b.rounds, func() timing { return b.submit(append(args, "--data", b.tempDir())...) })
}

// warm times submit on a pool that lasts between the rounds.
func (b *bench) warm(args ...string) timing {
	return b.median(b.rounds, func() timing { return b.submit(args...) })
}

// report prints a row of figures.
func report(name string, puzzles int, t timing, notes ...string) {
	var rate, memory string
	if puzzles > 1 {
		rate = humanize.Comma(int64(float64(puzzles)/t.elapsed.Seconds())) + "/s"
	}
	if t.memory > 0 {
		memory = humanize.Bytes(t.memory)
	}
	row := fmt.Sprintf("  %-54s %9.4f s %12s %7s  %s", name, t.elapsed.Seconds(), rate, memory, strings.Join(notes, "; "))
	fmt.Println(strings.TrimRight(row, " "))
}

// share says how a time compares with that of a baseline.
func share(t, baseline timing, name string) string {
	return fmt.Sprintf("%.2f× the time of %s", t.elapsed.Seconds()/baseline.elapsed.Seconds(), name)
}

// A rival is a peer's run on some workload.
type rival struct {
	name string
	timing
}

// A comparison is pushbox beside a peer on one workload.
type comparison struct {
	work         string
	peer         string
	ours, theirs time.Duration
}

// rivals times each peer of a kind on a workload.
func (b *bench) rivals(kind string, w *workload, rounds int) (rivals []rival) {
	for _, p := range b.peers {
		if p.kind != kind {
			continue
		}
		t := b.median(rounds, func() timing {
			input := must(os.Open(w.path))
			defer input.Close()
			command := exec.Command("sh", "-c", "exec "+p.command)
			command.Stdin = input
			return b.time(command)
		})
		report(p.name, w.count, t)
		rivals = append(rivals, rival{p.name, t})
	}
	return rivals
}

// compare reports a run beside the rivals', and counts where their answers differ.
func (b *bench) compare(name string, w *workload, t timing, rivals []rival) {
	var notes []string
	for _, r := range rivals {
		c := comparison{name, r.name, t.elapsed, r.elapsed}
		note := fmt.Sprintf("%.1f× as fast as %s", c.ratio(), r.name)
		ours, theirs, differences := lines(t.output), lines(r.output), 0
		for i := range ours {
			if i >= len(theirs) || ours[i] != theirs[i] {
				differences++
			}
		}
		if differences > 0 {
			note += fmt.Sprintf(" (%d answers differ)", differences)
		}
		notes = append(notes, note)
		b.comparisons = append(b.comparisons, c)
	}
	report(name, w.count, t, notes...)
}

func lines(output []byte) []string {
	return strings.Split(strings.TrimSuffix(string(output), "\n"), "\n")
}
