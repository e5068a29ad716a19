package batch

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
	"pushbox/internal/wire"
)

// chunkSizes returns how many puzzles each chunk gets, with no cuts for idle input.
func chunkSizes(t *testing.T, metric puzzle.Metric, puzzles []puzzle.Puzzle) (sizes []int) {
	c := newChunker(t.Context(), Options{Metric: metric}, searchTime(metric), time.Hour)
	go c.read(func(yield func(*puzzle.Entry) error) (err error) {
		for i := 0; i < len(puzzles) && err == nil; i++ {
			err = yield(&puzzle.Entry{Puzzle: puzzles[i]})
		}
		return err
	})
	for {
		next, ok, err := c.next()
		if err != nil {
			t.Fatal(err)
		} else if !ok {
			return sizes
		}
		sizes = append(sizes, next.puzzles)
	}
}

func TestSmallGridsFillAChunkToItsLimit(t *testing.T) {
	easy := oracle.Random(rand.New(rand.NewPCG(1, 1)), 7, 7, 1, 0.2)
	if sizes := chunkSizes(t, puzzle.Pushes, slices.Repeat([]puzzle.Puzzle{easy}, 200_000)); slices.Max(sizes) != wire.MaxPuzzles {
		t.Errorf("sizes = %v", sizes)
	}
}

func TestChunksStartSmallAndGrow(t *testing.T) {
	easy := oracle.Random(rand.New(rand.NewPCG(1, 1)), 16, 16, 1, 0.2)
	sizes := chunkSizes(t, puzzle.Pushes, slices.Repeat([]puzzle.Puzzle{easy}, 200_000))
	if full := sizes[:len(sizes)-1]; sizes[0] > wire.MaxPuzzles/4 || !slices.IsSorted(full) || slices.Max(full) < 3*sizes[0] {
		t.Errorf("sizes = %v", sizes)
	}
}

func TestHardPuzzleGoesAlone(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	easy, hard := oracle.Random(r, 7, 7, 1, 0.2), oracle.Random(r, 12, 12, 8, 0.2)
	for _, metric := range []puzzle.Metric{puzzle.Pushes, puzzle.Moves} {
		if sizes := chunkSizes(t, metric, []puzzle.Puzzle{easy, easy, hard, hard, easy}); !slices.Equal(sizes, []int{2, 1, 1, 1}) {
			t.Errorf("under %v, sizes = %v", metric, sizes)
		}
	}
}
