package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"pushbox/internal/puzzle"
)

// quickRounds is how often a run of some milliseconds is repeated.
const quickRounds = 21

// timeOne times one small puzzle, which is new to the cache in each round.
func (b *bench) timeOne(dir func() string) timing {
	skip := 0
	return b.median(quickRounds, func() timing {
		skip++
		w := b.generate(b.tempDir(), hdu, 1, func(r *rand.Rand) puzzle.Puzzle {
			for range skip {
				r.Uint64()
			}
			return random(8, 0.2)(r)
		})
		return w.verify(b.submit(w.path, "--data", dir()), puzzle.Pushes)
	})
}

func (b *bench) onePuzzle() {
	report("one puzzle, new data directory", 1, b.timeOne(b.tempDir))
	dir := b.tempDir()
	report("one puzzle, used data directory", 1, b.timeOne(func() string { return dir }))
	w := b.generate(b.tempDir(), hdu, 1000, random(7, 0.2))
	report("a thousand 7×7", w.count, w.verify(b.cold(w.path), puzzle.Pushes))
}

func (b *bench) million() {
	w, dir := b.smallGrids(), b.tempDir()
	rivals := b.rivals("small", w, 1)
	b.compare("a million 7×7, empty cache", w, w.verify(b.cold(w.path), puzzle.Pushes), rivals)
	b.submit(w.path, "--data", dir)
	b.compare("a million 7×7, from the cache", w, w.verify(b.warm(w.path, "--data", dir), puzzle.Pushes), rivals)
	report("the same by query", w.count, w.verify(b.warm("query", w.path, "--data", dir), puzzle.Pushes))
}

func (b *bench) tenMillion() {
	million := b.cold(b.smallGrids().path)
	w, dir := b.generate(b.tempDir(), hdu, 10_000_000, random(7, 0.2)), b.tempDir()
	t := w.verify(b.submit(w.path, "--data", dir), puzzle.Pushes)
	cache := b.status("--data", dir).Keeper
	report("ten million 7×7, empty cache", w.count, t, share(t, million, "a million"),
		fmt.Sprintf("%.1f bytes of disk an answer", float64(cache.Bytes)/float64(cache.Answers)))
	report("ten million 7×7, from the cache", w.count, w.verify(b.submit(w.path, "--data", dir), puzzle.Pushes))

	empty := b.tempDir()
	baseline, one := b.timeOne(func() string { return empty }), b.timeOne(func() string { return dir })
	report("one puzzle on that cache", 1, one, share(one, baseline, "an empty one"))
}

// tools times the commands that work on a set, or on the cache.
func (b *bench) tools() {
	w, dir := b.smallGrids(), b.tempDir()
	solved := w.verify(b.submit(w.path, "--solution", "--data", dir), puzzle.Pushes)

	var attempts bytes.Buffer
	count := 0
	for i, line := range lines(solved.output) {
		if _, moves, found := strings.Cut(line, " "); found {
			fmt.Fprintf(&attempts, "{\"index\":%d,\"moves\":%q}\n", i+1, moves)
			count++
		}
	}
	path := filepath.Join(b.tempDir(), "attempts.jsonl")
	check(os.WriteFile(path, attempts.Bytes(), 0o600))
	graded := b.warm("check", w.path, "--attempts", path, "--output", "jsonl", "--data", dir)
	if optimal := bytes.Count(graded.output, []byte(`"verdict":"optimal"`)); optimal != count {
		failf("%d of %d optimal attempts were graded so", optimal, count)
	}
	report("check of each solvable one of the million", count, graded)

	report("dupes of the million", w.count, b.warm("dupes", w.path))

	restored := b.tempDir()
	report("backup of the million's cache", w.count, b.submit("backup", filepath.Join(restored, "cache.db"), "--data", dir))
	w.verify(b.submit("query", w.path, "--data", restored), puzzle.Pushes)

	dir = b.tempDir()
	detached := b.submit("--detach", w.path, "--data", dir)
	id := strings.TrimSpace(string(detached.output))
	report("--detach of the million", w.count, detached)
	report("results, solving it", w.count, w.verify(b.submit("results", id, "--data", dir), puzzle.Pushes))
	report("results, once it is done", w.count, w.verify(b.warm("results", id, "--data", dir), puzzle.Pushes))
}
