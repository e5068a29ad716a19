package pool

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"pushbox/internal/batch"
	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
)

func TestRepeatsAreNotSolvedAgain(t *testing.T) {
	f, puzzles := newFixture(t), randomPuzzles(1, 30_000)
	var searches atomic.Int64
	f.work(3, func(context.Context, puzzle.Puzzle) error { searches.Add(1); return nil })
	options := batch.Options{TimeLimit: byPushes.TimeLimit, Solution: true}

	first := f.solve(options, puzzles)
	f.check(puzzles, first)
	searches.Store(0)
	for _, again := range []results{f.solve(options, puzzles), f.query(options, puzzles)} {
		f.check(puzzles, again)
		for i, r := range again {
			if !r.Cached || r.Solution != first[i].Solution || r.Key != first[i].Key {
				t.Fatalf("result %+v was first %+v", r, first[i])
			}
		}
	}
	if jobs := must(f.Jobs(t.Context())); searches.Load() > 0 || len(jobs) > 0 {
		t.Errorf("%d searches for cached puzzles; jobs left: %v", searches.Load(), jobs)
	}
}

func TestFailedSearchCostsOnePuzzleAndIsNotCached(t *testing.T) {
	for name, fail := range map[string]func() error{
		"a limit": func() error { return errors.New("a limit") },
		"a panic": func() error { panic("a panic") },
	} {
		t.Run(name, func(t *testing.T) {
			f, puzzles := newFixture(t), withMarked(randomPuzzles(2, 40))
			f.work(1, func(_ context.Context, p puzzle.Puzzle) error {
				if isMarked(p) {
					return fail()
				}
				return nil
			})
			got := f.solve(byPushes, puzzles)
			if f.check(puzzles, got); !strings.Contains(got[20].Error, name) {
				t.Errorf("reason = %q", got[20].Error)
			}
			for i, r := range f.query(byPushes, puzzles) {
				if (r.Status == puzzle.Miss) != (i == 20) {
					t.Errorf("query %d = %v", i, r.Status)
				}
			}
		})
	}
}

const (
	doomedVariable = "POOL_TEST_DOOMED_WORKER"
	doomedStatus   = 42
)

func runDoomedWorker(url string) {
	ctx := context.Background()
	panic(hookedWorker(connect(ctx, url), 1, func(_ context.Context, p puzzle.Puzzle) error {
		if isMarked(p) {
			os.Exit(doomedStatus)
		}
		return nil
	}).Run(ctx))
}

func TestPuzzleThatKillsWorkersIsSingledOut(t *testing.T) {
	f, puzzles := newFixture(t), withMarked(randomPuzzles(3, 20))
	job := must(f.Detach(t.Context(), byPushes, sourceOf(puzzles)))
	for range trustedAttempts + 1 { // handing it back blames no puzzle, and saves waiting for deaths
		var delivery *queue.Delivery
		for delivery == nil {
			delivery = must(f.Queue.Feed(job.ID).Next(t.Context()))
		}
		delivery.Return()
	}
	for range fatalDeaths {
		worker := exec.CommandContext(t.Context(), must(os.Executable()))
		worker.Env = append(os.Environ(), doomedVariable+"="+f.url)
		if output, _ := worker.CombinedOutput(); worker.ProcessState.ExitCode() != doomedStatus {
			t.Fatalf("%v: %s", worker.ProcessState, output)
		}
	}

	f.work(1, nil)
	got := f.results(job)
	if f.check(puzzles, got); !strings.Contains(got[10].Error, "2 workers died") {
		t.Errorf("reason = %q", got[10].Error)
	}
}

// stuckOnMarked returns a hook that holds the marked puzzle until its search is
// stopped, and signals both moments.
func stuckOnMarked() (stuck hook, started, stopped chan struct{}) {
	started, stopped = make(chan struct{}), make(chan struct{})
	return func(ctx context.Context, p puzzle.Puzzle) error {
		if !isMarked(p) {
			return nil
		}
		close(started)
		<-ctx.Done()
		close(stopped)
		return ctx.Err()
	}, started, stopped
}

func TestCancelStopsTheSearchAndKeepsAnswers(t *testing.T) {
	f, puzzles := newFixture(t), withMarked(randomPuzzles(4, 200))
	stuck, started, stopped := stuckOnMarked()
	var solved atomic.Int64
	stop := f.work(1, func(ctx context.Context, p puzzle.Puzzle) error {
		err := stuck(ctx, p)
		if err == nil {
			solved.Add(1)
		}
		return err
	})
	id, ended := queue.NewJobID(), make(chan error)
	go func() { ended <- f.Solve(t.Context(), id, byPushes, sourceOf(puzzles), new(results)) }()

	<-started
	if err := f.Queue.CancelJob(t.Context(), id); err != nil {
		t.Fatal(err)
	}
	<-stopped
	if err := <-ended; !errors.Is(err, queue.ErrCancelled) {
		t.Errorf("the submitter got %v", err)
	}
	stop()
	cached := slices.DeleteFunc(f.query(byPushes, puzzles), func(r puzzle.Result) bool { return !r.Cached })
	if solved.Load() == 0 || int64(len(cached)) < solved.Load() {
		t.Errorf("%d were solved, and %d are cached", solved.Load(), len(cached))
	}
}

func TestSmallJobWaitsForOneChunk(t *testing.T) {
	f := newFixture(t)
	for seed := range uint64(3) {
		must(f.Detach(t.Context(), byPushes, sourceOf(randomPuzzles(seed, 20_000))))
	}
	started, queued, chunksBefore := make(chan struct{}), make(chan struct{}), make(chan int, 1)
	begin := sync.OnceFunc(func() { close(started); <-queued })
	f.work(1, func(ctx context.Context, p puzzle.Puzzle) error {
		if begin(); isMarked(p) {
			done := 0
			for _, job := range must(f.Jobs(ctx)) {
				done += job.ChunksDone
			}
			chunksBefore <- done
		}
		return nil
	})

	<-started
	heard := make(chan struct{}, 1)
	defer must(f.Queue.Listen(queue.AnyJob, queue.ChunkQueued, func(queue.JobID) { heard <- struct{}{} }))()
	must(f.Detach(t.Context(), byPushes, sourceOf([]puzzle.Puzzle{marked})))
	<-heard
	close(queued)
	if done := <-chunksBefore; done > 1 {
		t.Errorf("%d chunks went first", done)
	}
}

func TestAttachedJobOutlivesItsExpiry(t *testing.T) {
	f, puzzles := newFixture(t), randomPuzzles(5, 5000)
	id, heard := queue.NewJobID(), make(chan struct{}, 100)
	defer must(f.Queue.Listen(id, queue.ChunkQueued, func(queue.JobID) { heard <- struct{}{} }))()
	var got results
	ended := make(chan error)
	go func() { ended <- f.Solve(t.Context(), id, byPushes, sourceOf(puzzles), &got) }()

	<-heard
	if err := f.Queue.DeleteJob(t.Context(), id); err != nil {
		t.Fatal(err)
	}
	f.work(1, nil)
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	f.check(puzzles, got)
}

func TestSourceThatFails(t *testing.T) {
	f, puzzles := newFixture(t), randomPuzzles(6, 10)
	f.work(1, nil)
	failing := func(yield func(*puzzle.Entry) error) error {
		return errors.Join(sourceOf(puzzles)(yield), iotest.ErrTimeout)
	}
	var got results
	if err := f.Solve(t.Context(), queue.NewJobID(), byPushes, failing, &got); !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("attached: %v", err)
	}
	f.check(puzzles, got)
	if _, err := f.Detach(t.Context(), byPushes, failing); !errors.Is(err, iotest.ErrTimeout) || len(must(f.Jobs(t.Context()))) > 0 {
		t.Errorf("detached: %v, leaving %v", err, must(f.Jobs(t.Context())))
	}
}

func TestResultsDoNotWaitForMoreInput(t *testing.T) {
	f, answered := newFixture(t), make(signalSink)
	f.work(1, nil)
	err := f.Solve(t.Context(), queue.NewJobID(), byPushes, func(yield func(*puzzle.Entry) error) error {
		err := yield(&puzzle.Entry{Puzzle: marked})
		if pushes := <-answered; pushes != 7 {
			t.Errorf("pushes = %d", pushes)
		}
		return err
	}, answered)
	if err != nil {
		t.Error(err)
	}
}

type signalSink chan int

func (s signalSink) Write(r *puzzle.Result) error { s <- r.Pushes; return nil }
func (signalSink) Flush() error                   { return nil }

func TestWorkerValidatesGrids(t *testing.T) {
	f, noGoal := newFixture(t), oracle.Parse("@$.")
	noGoal.Cells[2] = puzzle.Floor
	f.work(1, nil)
	if got := f.solve(byPushes, []puzzle.Puzzle{noGoal, marked}); got[0].Error != "no goal" || got[1].Pushes != 7 {
		t.Errorf("results = %+v", got)
	}
}

func TestAnswerLargerThanAMessage(t *testing.T) {
	const pushes = 1_500_000
	f, corridor := newFixture(t), []puzzle.Puzzle{oracle.Parse("@$" + strings.Repeat("-", pushes-1) + ".")}
	f.work(1, nil)
	options := batch.Options{TimeLimit: byPushes.TimeLimit, Solution: true}
	solved, pending := f.solve(options, corridor), f.query(options, corridor)
	if err := f.Queue.Flush(t.Context(), time.Minute); err != nil {
		t.Fatal(err)
	}
	for i, got := range []results{solved, pending, f.query(options, corridor)} {
		if r := got[0]; r.Pushes != pushes || r.Solution != strings.Repeat("R", pushes) || r.Cached != (i > 0) {
			t.Errorf("run %d: %v in %d, cached %v: %s", i, r.Status, r.Pushes, r.Cached, r.Error)
		}
	}
}
