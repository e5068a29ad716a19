package solver

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

// endless is unsolvable, since the player must stand on each goal at the top to
// fill the other, but only a search of every layout would show that.
var endless = oracle.Parse(strings.Join([]string{
	"#   #   ####",
	"# #. .# ####",
	"# ## ## ####",
	"@           ",
	" $ $ $ $ $  ",
	"   $      $ ",
	" $ $ $ $ $  ",
	"            ",
	" . . . . .  ",
	"            ",
	" . . . . .  ",
}, "/"))

// hardCases need more time and memory than the tests give them.
func hardCases(t *testing.T, test func(*testing.T, puzzle.Puzzle, puzzle.Metric)) {
	t.Helper()
	for name, p := range map[string]puzzle.Puzzle{"one box": sealed(1500), "several": endless} {
		for _, m := range metrics {
			t.Run(fmt.Sprint(name, " by ", m), func(t *testing.T) { test(t, p, m) })
		}
	}
}

// expectRecovery checks that a stopped search leaves nothing behind.
func expectRecovery(t *testing.T, s *Solver) {
	t.Helper()
	if held := s.meter.budget.sum; held != 0 {
		t.Errorf("the budget still has %d bytes out", held)
	}
	r := seeded()
	agree(t, s, scrambled(r, 9, 4, 1, 0.1))
	agree(t, s, framed(scrambled(r, 4, 4, 5, 0.1), endless.Width, endless.Height, r))
}

func expectError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want one with %q", err, words)
	}
}

func TestTimeLimit(t *testing.T) {
	hardCases(t, func(t *testing.T, p puzzle.Puzzle, m puzzle.Metric) {
		s := newSolver()
		_, err := s.Solve(t.Context(), p, m, time.Microsecond)
		expectError(t, err, "time limit of 1µs; raise --time-limit")
		expectRecovery(t, s)
	})
}

func TestMemoryLimit(t *testing.T) {
	hardCases(t, func(t *testing.T, p puzzle.Puzzle, m puzzle.Metric) {
		s := New(NewBudget(1 << 20))
		_, err := s.Solve(t.Context(), p, m, ample)
		expectError(t, err, "1 MiB; raise --memory")
		expectRecovery(t, s)
	})
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	hardCases(t, func(t *testing.T, p puzzle.Puzzle, m puzzle.Metric) {
		s := newSolver()
		if _, err := s.Solve(ctx, p, m, ample); !errors.Is(err, context.Canceled) {
			t.Errorf("got error %v, want %v", err, context.Canceled)
		}
		expectRecovery(t, s)
	})
}

// A hookedContext calls its hook whenever a search looks at it.
type hookedContext struct {
	context.Context
	hook func()
}

func (c hookedContext) Err() error {
	c.hook()
	return c.Context.Err()
}

func TestPanicReturnsTheSearchesMemory(t *testing.T) {
	s := newSolver()
	defer func() {
		if recover() == nil {
			t.Error("the search never drew on the budget")
		}
		expectRecovery(t, s)
	}()
	_, _ = s.Solve(hookedContext{t.Context(), func() {
		if s.meter.budget.sum > 0 {
			panic("in mid-search")
		}
	}}, endless, puzzle.Pushes, ample)
}

// Wherever an allocation is refused, the result is an error or the right answer.
func TestRunningOutAnywhere(t *testing.T) {
	r := seeded()
	for _, p := range []puzzle.Puzzle{loop(300), scrambled(r, 40, 40, 1, 0.2), scrambled(r, 7, 6, 5, 0.2)} {
		for _, m := range metrics {
			want, _ := newSolver().Solve(t.Context(), p, m, ample)
			for room := int64(0); ; room += 50 + room/20 {
				s := New(NewBudget(0))
				s.meter.allocated = allowance - room
				got, err := s.Solve(t.Context(), p, m, ample)
				if err != nil {
					continue
				}
				if fmt.Sprint(got) != fmt.Sprint(want) {
					t.Errorf("by %v in %d bytes: got %v, want %v\n%v", m, room, got, want, p)
				}
				break
			}
		}
	}
}

func TestBoardLimit(t *testing.T) {
	p := framed(oracle.Parse("@$.$."), maxLayoutCells+1, 1, seeded())
	_, err := newSolver().Solve(t.Context(), p, puzzle.Pushes, ample)
	expectError(t, err, "at most 4096 cells")
}

func TestSearchesStayWithinTheBudget(t *testing.T) {
	const budget = 8 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := New(NewBudget(budget)).Solve(t.Context(), endless, puzzle.Pushes, ample)
	runtime.ReadMemStats(&after)
	expectError(t, err, "--memory")
	if got := after.TotalAlloc - before.TotalAlloc; got < budget || got > (budget+allowance)*11/10 {
		t.Errorf("the search allocated %d bytes of a budget of %d", got, budget)
	}
}

func TestHardPuzzlesDoNotStarveEasyOnes(t *testing.T) {
	budget := NewBudget(12 << 20)
	var hard sync.WaitGroup
	ctx, cancel := context.WithCancel(t.Context())
	defer hard.Wait()
	defer cancel()
	hard.Go(func() {
		for s := New(budget); ctx.Err() == nil; {
			if _, err := s.Solve(ctx, endless, puzzle.Moves, ample); ctx.Err() == nil {
				expectError(t, err, "--memory")
			}
		}
	})
	easy := open(1200) // it needs a little more than the allowance
	for range 20 {
		expect(t, New(budget), easy, puzzle.Pushes, oracle.Optimum{Solvable: true, Pushes: 2 * 1198})
	}
}

func TestLargestHolderGivesWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := NewBudget(100)
		var large, middling, small share
		if err := errors.Join(budget.reserve(t.Context(), &large, 60), budget.reserve(t.Context(), &middling, 30)); err != nil {
			t.Fatal(err)
		}
		expectError(t, budget.reserve(t.Context(), &small, 101), "--memory")
		if large.evicted.Load() {
			t.Error("a request that could never be met evicted a search")
		}

		granted := make(chan error, 1)
		go func() { granted <- budget.reserve(t.Context(), &small, 20) }()
		synctest.Wait()
		if len(granted) != 0 || !large.evicted.Load() || middling.evicted.Load() {
			t.Error("the small search should wait while only the largest gives up")
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := budget.reserve(ctx, &middling, 20); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled wait gave %v", err)
		}
		budget.release(&large)
		if err := <-granted; err != nil {
			t.Errorf("the small search got %v", err)
		}
		expectError(t, budget.reserve(t.Context(), &middling, 60), "--memory")
	})
}

func TestSmallPuzzlesAllocateNothing(t *testing.T) {
	s, r, ctx := newSolver(), seeded(), t.Context()
	var puzzles []puzzle.Puzzle
	for range 10 {
		puzzles = append(puzzles, scrambled(r, 7, 7, 1, 0.2), scrambled(r, 20, 20, 1, 0.2),
			scrambled(r, 6, 6, 4, 0.3), scrambled(r, 14, 5, 2, 0.3), scrambled(r, 5, 5, 5, 0.3))
	}
	allocations := testing.AllocsPerRun(2, func() {
		for _, p := range puzzles {
			for _, m := range metrics {
				if _, err := s.Solve(ctx, p, m, ample); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
	if allocations != 0 {
		t.Errorf("got %v allocations, want none", allocations)
	}
}
