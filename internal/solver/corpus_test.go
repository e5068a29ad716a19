package solver

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"pushbox/internal/levels"
	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
)

// corpusPath locates a file of other people's levels, or skips the test.
func corpusPath(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("PUSHBOX_CORPUS")
	if dir == "" {
		t.Skip("PUSHBOX_CORPUS is not set")
	}
	return filepath.Join(dir, name)
}

// corpusPuzzles returns the canonical puzzles of a file.
func corpusPuzzles(t testing.TB, name string, m puzzle.Metric) (puzzles []puzzle.Puzzle) {
	t.Helper()
	var canonicalizer puzzle.Canonicalizer
	err := levels.Paths([]string{corpusPath(t, name)}, nil, levels.Options{})(func(e *puzzle.Entry) error {
		if e.Problem != "" {
			t.Fatalf("%s:%d: %s", name, e.Line, e.Problem)
		}
		puzzles = append(puzzles, canonicalizer.Form(e.Puzzle, m).Puzzle)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return puzzles
}

func corpusLines(t *testing.T, name string) []string {
	t.Helper()
	text, err := os.ReadFile(corpusPath(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\r' || r == '\n' })
}

// corpusOptima reads a table with a header, and the columns name, pushes and,
// if m needs them, moves and moves at the fewest pushes.
func corpusOptima(t *testing.T, name string, m puzzle.Metric) (optima []oracle.Optimum) {
	t.Helper()
	for _, line := range corpusLines(t, name)[1:] {
		column := func(i int) int {
			n, err := strconv.Atoi(strings.Split(line, "\t")[i])
			if err != nil {
				t.Fatal(err)
			}
			return n
		}
		optima = append(optima, oracle.Optimum{Solvable: true, Pushes: column(1), Moves: column(1 + int(m))})
	}
	return optima
}

func expectAll(t *testing.T, name string, m puzzle.Metric, want []oracle.Optimum) {
	t.Helper()
	s, puzzles := newSolver(), corpusPuzzles(t, name, m)
	if len(puzzles) != len(want) {
		t.Fatalf("%s has %d puzzles for %d answers", name, len(puzzles), len(want))
	}
	for i, p := range puzzles {
		expect(t, s, p, m, want[i])
	}
}

func TestCorpusBoxoban(t *testing.T) {
	for _, m := range metrics {
		expectAll(t, "boxoban/hard-000.txt", m, corpusOptima(t, "boxoban/hard-000.tsv", m))
	}
}

func TestCorpusKeyed(t *testing.T) {
	expectAll(t, "keyed/levels.xsb", puzzle.Pushes, corpusOptima(t, "keyed/pushes.tsv", puzzle.Pushes))
}

func TestCorpusPOJ(t *testing.T) {
	for _, name := range []string{"onebox/poj1475", "onebox/poj1475-extra"} {
		var want []oracle.Optimum
		for _, line := range slices.DeleteFunc(corpusLines(t, name+".out"), func(line string) bool { return strings.HasPrefix(line, "Maze") }) {
			var o oracle.Optimum
			if line != "Impossible." {
				walks := len(strings.Join(strings.FieldsFunc(line, unicode.IsUpper), ""))
				o = oracle.Optimum{Solvable: true, Pushes: len(line) - walks, Moves: len(line)}
			}
			want = append(want, o)
		}
		expectAll(t, name+".in", puzzle.Pushes, want)
		expectAll(t, name+".in", puzzle.PushesMoves, want)
	}
}
