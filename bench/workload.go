package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"pushbox/internal/levels"
	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

const (
	// The brute force tries every position, so it checks only this many in all.
	// The answers of larger puzzles are checked by replay, and by the peers.
	bruteForceBudget = 30_000_000
	maxSample        = 2000
)

// A workload is a file of puzzles, with a sample of them to check answers by.
type workload struct {
	path   string
	count  int
	sample map[int]puzzle.Puzzle // by place in the file, from 0
	optima map[optimumKey]string
}

type optimumKey struct {
	place  int
	metric puzzle.Metric
}

// A generator makes a workload's next puzzle.
type generator func(*rand.Rand) puzzle.Puzzle

func random(side int, walls float64) generator {
	return func(r *rand.Rand) puzzle.Puzzle { return oracle.Random(r, side, side, 1, walls) }
}

// generate writes count puzzles in a format. The same generator always makes the same.
func (b *bench) generate(dir string, format format, count int, next generator) *workload {
	file := must(os.CreateTemp(dir, "workload"))
	w := &workload{path: file.Name(), count: count, sample: map[int]puzzle.Puzzle{}}
	r, out := rand.New(rand.NewPCG(b.seed, 0)), bufio.NewWriter(file)
	format.write(out, count, func(i int) puzzle.Puzzle {
		p := next(r)
		if i%(1+count/maxSample) == 0 {
			w.sample[i] = p
		}
		return p
	})
	check(errors.Join(out.Flush(), file.Close()))
	return w
}

func (b *bench) smallGrids() *workload {
	if b.small == nil {
		b.small = b.generate(b.dir, hdu, 1_000_000, random(7, 0.2))
	}
	return b.small
}

// concatenate makes one workload of outside files.
func (b *bench) concatenate(paths []string) *workload {
	file := must(os.CreateTemp(b.tempDir(), "workload"))
	for _, path := range paths {
		must(file.Write(append(must(os.ReadFile(path)), '\n')))
	}
	check(file.Close())
	w := &workload{path: file.Name(), sample: map[int]puzzle.Puzzle{}}
	check(levels.Paths([]string{w.path}, nil, levels.Options{})(func(entry *puzzle.Entry) error {
		if w.count < maxSample/2 || w.count%maxSample == 0 {
			p := entry.Puzzle
			p.Cells = slices.Clone(p.Cells)
			w.sample[w.count] = p
		}
		w.count++
		return nil
	}))
	return w
}

// positions returns how many positions p has at most.
func positions(p puzzle.Puzzle) float64 {
	tally := p.Tally()
	count := float64(tally.Floor)
	for i := range tally.Boxes {
		count *= float64(tally.Floor-i) / float64(i+1)
	}
	return count
}

// verify fails unless a run's plain output answers every puzzle, and the sample
// as the brute force does. It returns t.
func (w *workload) verify(t timing, metric puzzle.Metric) timing {
	if unknown := w.verifySome(t, metric); unknown > 0 {
		failf("%d puzzles are unknown", unknown)
	}
	return t
}

// verifySome is verify where puzzles may be unknown. It returns how many are.
func (w *workload) verifySome(t timing, metric puzzle.Metric) (unknown int) {
	answers := lines(t.output)
	if len(answers) != w.count || slices.Contains(answers, "invalid") || slices.Contains(answers, "miss") {
		failf("%d records for %d puzzles, or some are invalid or missed", len(answers), w.count)
	}
	budget := float64(bruteForceBudget)
	for _, place := range slices.Sorted(maps.Keys(w.sample)) {
		p := w.sample[place]
		count, moves, _ := strings.Cut(answers[place], " ")
		if moves != "" {
			if replayed, err := oracle.Replay(p, moves); err != nil || show(replayed, metric) != count {
				failf("the solution of puzzle %d replays as %+v, not %s: %v", place+1, replayed, count, err)
			}
		}
		if cost := positions(p); cost <= budget && count != "unknown" {
			if budget -= cost; count != w.optimum(place, metric) {
				failf("puzzle %d has answer %s, not %s:\n%v", place+1, count, w.optimum(place, metric), p)
			}
		}
	}
	return bytes.Count(t.output, []byte("unknown"))
}

func (w *workload) optimum(place int, metric puzzle.Metric) string {
	key := optimumKey{place, metric}
	if w.optima == nil {
		w.optima = map[optimumKey]string{}
	}
	if w.optima[key] == "" {
		w.optima[key] = show(oracle.Solve(w.sample[place], metric), metric)
	}
	return w.optima[key]
}

func show(optimum oracle.Optimum, metric puzzle.Metric) string {
	switch {
	case !optimum.Solvable:
		return "-1"
	case metric == puzzle.Moves:
		return strconv.Itoa(optimum.Moves)
	}
	return strconv.Itoa(optimum.Pushes)
}

// asPlain returns t with its jsonl or csv output rewritten as plain.
func asPlain(t timing, output string) timing {
	var plain bytes.Buffer
	add := func(status, pushes, solution string) {
		answer := map[string]string{"solved": strings.TrimSpace(pushes + " " + solution), "unsolvable": "-1"}[status]
		plain.WriteString(cmp.Or(answer, status) + "\n")
	}
	if output == "csv" {
		for _, row := range must(csv.NewReader(bytes.NewReader(t.output)).ReadAll())[1:] {
			add(row[5], row[6], row[8])
		}
	} else {
		for line := range bytes.Lines(t.output) {
			var record struct {
				Status, Solution string
				Pushes           json.Number
			}
			check(json.Unmarshal(line, &record))
			add(record.Status, record.Pushes.String(), record.Solution)
		}
	}
	t.output = plain.Bytes()
	return t
}
