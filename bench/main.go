// Bench times the built commands, whole process, on seeded workloads, checks
// their answers, and prints ratios against any peers that it is given.
//
//	go run ./bench -run 'million|large' -peer 'small/reference=./reference'
//
// docs/performance.md describes the scenarios and the peers.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"pushbox/internal/testbed"
)

var scenarios = []struct {
	name string
	run  func(*bench)
}{
	{"one", (*bench).onePuzzle},
	{"million", (*bench).million},
	{"large", (*bench).largeGrids},
	{"shapes", (*bench).shapes},
	{"formats", (*bench).formats},
	{"tools", (*bench).tools},
	{"outside", (*bench).outside},
	{"costs", (*bench).costs},
	{"recovery", (*bench).recovery},
	{"http", (*bench).http},
	{"ten-million", (*bench).tenMillion},
	{"boxoban-hard", (*bench).boxobanHard},
	{"boxoban-medium", (*bench).boxobanMedium},
	{"boxoban-pool", (*bench).boxobanPool},
	{"boxoban-all", (*bench).boxobanAll},
	{"microban", (*bench).microban},
}

// A bench is one run of the benchmark.
type bench struct {
	rounds                int
	seed                  uint64
	peers                 []peer
	boxoban, microbanFile string // paths of outside data
	dir                   string // scratch
	programs              testbed.Programs
	small                 *workload // the million 7×7 grids, once made
	comparisons           []comparison
	cleanups              []func()
}

// A peer is another solver: a shell command that reads a workload on standard
// input and prints an answer a line.
type peer struct{ kind, name, command string }

func (b *bench) addPeer(text string) error {
	label, command, _ := strings.Cut(text, "=")
	kind, name, _ := strings.Cut(label, "/")
	if !slices.Contains([]string{"small", "large", "boxoban"}, kind) || name == "" || command == "" {
		return errors.New("write KIND/NAME=COMMAND, where KIND is small, large or boxoban")
	}
	b.peers = append(b.peers, peer{kind, name, command})
	return nil
}

func main() {
	var b bench
	pattern := flag.String("run", ".*", "run only the scenarios whose whole name matches `REGEXP`")
	plot := flag.String("plot", "", "draw the comparisons with peers in the SVG `FILE`")
	flag.IntVar(&b.rounds, "rounds", 3, "report the median of `N` runs")
	flag.Uint64Var(&b.seed, "seed", 1, "make workloads from this seed")
	flag.StringVar(&b.boxoban, "boxoban", "", "a checkout of google-deepmind/boxoban-levels is in `DIR`")
	flag.StringVar(&b.microbanFile, "microban", "", "the Microban collection is in `FILE`")
	flag.Func("peer", "also time `KIND/NAME=COMMAND`; KIND is small (hdu), large (poj) or boxoban (sok)", b.addPeer)
	flag.Parse()
	if err := b.run(*pattern, *plot); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(pattern, plot string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			failed, ok := cause.(failure)
			if !ok {
				panic(cause)
			}
			err = failed
		}
	}()
	chosen := must(regexp.Compile("^(" + pattern + ")$"))
	b.dir = must(os.MkdirTemp("", "pushbox-bench-"))
	defer os.RemoveAll(b.dir)
	b.programs = must(testbed.Build(b.dir))

	for _, scenario := range scenarios {
		if chosen.MatchString(scenario.name) {
			fmt.Printf("\n%s\n", scenario.name)
			b.scoped(func() { scenario.run(b) })
		}
	}
	if plot != "" {
		return os.WriteFile(plot, drawPlot(b.comparisons), 0o644)
	}
	return nil
}

// scoped runs do, and then stops the processes and deletes the directories that it made.
func (b *bench) scoped(do func()) {
	before := len(b.cleanups)
	defer func() {
		for _, cleanup := range slices.Backward(b.cleanups[before:]) {
			cleanup()
		}
		b.cleanups = b.cleanups[:before]
	}()
	do()
}

// A failure ends the benchmark. Scenarios raise it as a panic, so that they
// read as the steps that they time.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func failf(format string, args ...any) { check(fmt.Errorf(format, args...)) }
