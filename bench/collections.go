package main

import (
	"bytes"
	"fmt"
	"path/filepath"

	"pushbox/internal/puzzle"
)

// boxobanFiles returns the levels of the files that match patterns, or nil
// without -boxoban.
func (b *bench) boxobanFiles(patterns ...string) *workload {
	if b.boxoban == "" {
		fmt.Println("  skipped: it needs -boxoban")
		return nil
	}
	var paths []string
	for _, pattern := range patterns {
		paths = append(paths, must(filepath.Glob(filepath.Join(b.boxoban, pattern)))...)
	}
	return b.concatenate(paths)
}

func (b *bench) boxobanHard() {
	if w := b.boxobanFiles("hard/00[1-3].txt"); w != nil {
		b.compare("Boxoban hard by pushes", w, b.timeAndReplay(w), b.rivals("boxoban", w, 1))
	}
	if w := b.boxobanFiles("hard/*.txt"); w != nil {
		b.compare("all of Boxoban hard by pushes", w, b.timeAndReplay(w), b.rivals("boxoban", w, 1))
	}
}

func (b *bench) boxobanMedium() {
	w := b.boxobanFiles("medium/valid/*.txt")
	if w == nil {
		return
	}
	report("Boxoban medium by pushes", w.count, b.timeAndReplay(w))
	w = b.boxobanFiles("medium/valid/00?.txt")
	for _, metric := range []puzzle.Metric{puzzle.Moves, puzzle.PushesMoves} {
		report("Boxoban medium by "+metric.String(), w.count, w.verify(b.cold(w.path, "--metric", metric.String()), metric))
	}
}

func (b *bench) boxobanPool() {
	w := b.boxobanFiles("medium/valid/00?.txt")
	if w == nil {
		return
	}
	one, _ := b.onPool(1, "1", w.path, "--metric", "moves")
	two, _ := b.onPool(2, "1", w.path, "--metric", "moves")
	report("by moves on one thread of one worker", w.count, w.verify(one, puzzle.Moves))
	report("by moves on one thread of two workers", w.count, w.verify(two, puzzle.Moves),
		fmt.Sprintf("%.2f× as fast as one", one.elapsed.Seconds()/two.elapsed.Seconds()))
	b.behind("ten puzzles behind a job by moves", w.path, "--metric", "moves")
}

func (b *bench) boxobanAll() {
	w := b.boxobanFiles("hard/*.txt", "*/*/*.txt")
	if w == nil {
		return
	}
	dir := b.tempDir()
	report("all of Boxoban by pushes", w.count, w.verify(b.submit(w.path, "--data", dir), puzzle.Pushes))
	report("the same from the cache", w.count, w.verify(b.warm(w.path, "--data", dir), puzzle.Pushes))
	t := b.warm("dupes", w.path, "--output", "jsonl")
	report("dupes", w.count, t, fmt.Sprint(bytes.Count(t.output, []byte("\n")), " groups"))
}

func (b *bench) microban() {
	if b.microbanFile == "" {
		fmt.Println("  skipped: it needs -microban")
		return
	}
	w := b.concatenate([]string{b.microbanFile})
	t := b.submit(w.path, "--solution", "--data", b.tempDir())
	report("Microban by pushes", w.count, t, fmt.Sprintf("%d of %d solved", w.count-w.verifySome(t, puzzle.Pushes), w.count))
}
