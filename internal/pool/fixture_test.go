package pool

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"pushbox/internal/batch"
	"pushbox/internal/cache"
	"pushbox/internal/keeper"
	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
	"pushbox/internal/testbed"
)

func TestMain(m *testing.M) {
	cache.RunCheck()
	if url := os.Getenv(doomedVariable); url != "" {
		runDoomedWorker(url)
	}
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/nats-io/nats-server/v2/internal/ats.Register.func1"))
}

var (
	quiet    = slog.New(slog.DiscardHandler)
	byPushes = batch.Options{TimeLimit: time.Minute}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(ctx context.Context, url string) *queue.Queue {
	return must(queue.Connect(ctx, queue.Config{Servers: must(queue.ParseServers(url)), Log: quiet}))
}

// A fixture is a pool in the test's process, with a keeper and no worker yet.
type fixture struct {
	*testing.T
	batch.Client
	url string
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	url := testbed.Server(t).ClientURL()
	q := connect(t.Context(), url)
	t.Cleanup(q.Close)
	k := must(keeper.Start(t.Context(), q, keeper.Config{Dir: t.TempDir(), Log: quiet}))
	t.Cleanup(func() {
		if err := k.Close(); err != nil {
			t.Error(err)
		}
	})
	return &fixture{t, batch.Client{Queue: q, Log: quiet}, url}
}

// A hook runs before each search. If it fails, so does the search.
type hook func(context.Context, puzzle.Puzzle) error

func hookedWorker(q *queue.Queue, threads int, before hook) *Worker {
	w := New(q, Config{Threads: threads, Memory: 1 << 30, Log: quiet})
	if newSolver := w.newSolver; before != nil {
		w.newSolver = func() solveFunc {
			solve := newSolver()
			return func(ctx context.Context, p puzzle.Puzzle, m puzzle.Metric, limit time.Duration) (puzzle.Answer, error) {
				if err := before(ctx, p); err != nil {
					return puzzle.Answer{}, err
				}
				return solve(ctx, p, m, limit)
			}
		}
	}
	return w
}

// work runs a worker until stop is called, or the test ends.
func (f *fixture) work(threads int, before hook) (stop func()) {
	ctx, cancel := context.WithCancel(f.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := hookedWorker(f.Queue, threads, before).Run(ctx); err != nil {
			f.Error(err)
		}
	})
	f.Cleanup(running.Wait)
	return func() { cancel(); running.Wait() }
}

func (f *fixture) solve(options batch.Options, puzzles []puzzle.Puzzle) (got results) {
	f.Helper()
	if err := f.Solve(f.Context(), queue.NewJobID(), options, sourceOf(puzzles), &got); err != nil {
		f.Fatal(err)
	}
	return got
}

func (f *fixture) query(options batch.Options, puzzles []puzzle.Puzzle) (got results) {
	f.Helper()
	if err := f.Query(f.Context(), options, sourceOf(puzzles), &got); err != nil {
		f.Fatal(err)
	}
	return got
}

func (f *fixture) results(job queue.Job) (got results) {
	f.Helper()
	if err := f.Results(f.Context(), job, &got); err != nil {
		f.Fatal(err)
	}
	return got
}

// check compares results with the brute force. Those of marked puzzles must be unknown.
func (f *fixture) check(puzzles []puzzle.Puzzle, got results) {
	f.Helper()
	if len(got) != len(puzzles) {
		f.Fatalf("%d results for %d puzzles", len(got), len(puzzles))
	}
	for i, p := range puzzles {
		want := puzzle.Result{Status: puzzle.Unsolvable, Pushes: puzzle.NotCounted}
		if optimum := oracle.Solve(p, puzzle.Pushes); isMarked(p) {
			want.Status = puzzle.Unknown
		} else if optimum.Solvable {
			want.Status, want.Pushes = puzzle.Solved, optimum.Pushes
		}
		if r := got[i]; r.Index != i+1 || r.Line != i || r.Status != want.Status || r.Pushes != want.Pushes {
			f.Fatalf("result %d = %+v, want %v in %d", i+1, r, want.Status, want.Pushes)
		}
	}
}

type results []puzzle.Result

func (r *results) Write(result *puzzle.Result) error {
	*r = append(*r, *result)
	return nil
}

func (*results) Flush() error { return nil }

func sourceOf(puzzles []puzzle.Puzzle) puzzle.Source {
	return func(yield func(*puzzle.Entry) error) error {
		for i, p := range puzzles {
			if err := yield(&puzzle.Entry{Origin: puzzle.Origin{Line: i}, Puzzle: p}); err != nil {
				return err
			}
		}
		return nil
	}
}

func randomPuzzles(seed uint64, count int) []puzzle.Puzzle {
	r, puzzles := rand.New(rand.NewPCG(seed, 0)), make([]puzzle.Puzzle, count)
	for i := range puzzles {
		puzzles[i] = oracle.Random(r, 5, 5, 1, 0.15)
	}
	return puzzles
}

// marked is a puzzle that hooks can tell from the random ones.
var marked = oracle.Parse("@$------.")

func isMarked(p puzzle.Puzzle) bool { return p.Width == marked.Width }

func withMarked(puzzles []puzzle.Puzzle) []puzzle.Puzzle {
	return slices.Insert(puzzles, len(puzzles)/2, marked)
}
