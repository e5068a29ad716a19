package levels

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pushbox/internal/puzzle"
)

func readPaths(stdin string, opts Options, paths ...string) outcome {
	return collect(opts, func(opts Options) puzzle.Source { return Paths(paths, strings.NewReader(stdin), opts) })
}

// enterTree makes the test's working directory one that holds these files.
func enterTree(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestPaths(t *testing.T) {
	enterTree(t, map[string]string{"set/b.gz": gzipped(right), "set/a/z.sok": left, "set/README": "Levels.\n", "notes/a.out": "1\n"})

	got := readPaths("SBT", Options{}, "set", "-")
	want := []string{filepath.Join("set", "a", "z.sok"), filepath.Join("set", "b.gz"), "-"}
	if !slices.Equal(got.sources, want) || got.err != "" {
		t.Errorf("got %q and error %q, want %q", got.sources, got.err, want)
	}
	checkMessage(t, "warning", strings.Join(got.warnings, "\n"), "README: no puzzle found")

	checkGrids(t, readPaths("SBT", Options{}), []string{"@$."})
	checkMessage(t, "error", readPaths("", Options{}, "notes").err, "no puzzle found in any input: looked for")
	readCase{err: "a.out: no puzzle found"}.check(t, readPaths("", Options{}, "notes/a.out"))

	if err := CheckPaths([]string{"set", "-"}); err != nil {
		t.Error(err)
	}
	if err := CheckPaths([]string{"set", "missing"}); err == nil || !strings.HasPrefix(err.Error(), "missing: ") {
		t.Errorf("got %v for a missing path", err)
	}
}

func TestAmbiguousFileCostsNoOther(t *testing.T) {
	enterTree(t, map[string]string{"set/a": "4 2 3 0\n0 0 0 0\n", "set/b": right})
	if got := readPaths("", Options{}, "set"); len(got.items) != 2 || got.err != "" {
		t.Errorf("got %v and error %q", got.items, got.err)
	}
	checkMessage(t, "error", readPaths("", Options{}, "set/a").err, "--format")
}

func TestGitsFilesArePassedOver(t *testing.T) {
	enterTree(t, map[string]string{"set/a": right, "set/.git/a": right, "set/.git/b": "ref", "set/.other/a": right})
	if got := readPaths("", Options{}, "set"); len(got.items) != 2 || len(got.warnings) != 1 {
		t.Errorf("got %+v, want two puzzles and one warning", got)
	}
}

func TestLinks(t *testing.T) {
	enterTree(t, map[string]string{"set/a": right})
	for link, target := range map[string]string{"set/b": "a", "set/dangling": "nowhere", "set/loop": "."} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	if got := readPaths("", Options{}, "set"); len(got.items) != 2 || len(got.warnings) != 2 || got.err != "" {
		t.Errorf("got %+v, want two puzzles and two warnings", got)
	}
}

func checkAllValid(t *testing.T, path string, opts Options, want int) outcome {
	t.Helper()
	got := readPaths("", opts, path)
	valid := slices.DeleteFunc(got.grids(), func(grid string) bool { return grid[0] == '!' })
	if len(valid) != want || len(got.items) != want || got.err != "" {
		t.Errorf("%s: %d of %d entries are valid, want %d; error %q", path, len(valid), len(got.items), want, got.err)
	}
	return got
}

func TestExamples(t *testing.T) {
	t.Chdir("../../examples")
	for path, want := range map[string]int{
		"hdu.txt": 3, "poj.txt": 2, "leetcode.txt": 1, "levels.sok": 4, "levels.slc": 2, "levels.csv": 3, "ragen.txt": 2, "gym.json": 2,
	} {
		checkAllValid(t, path, Options{}, want)
	}
	checkAllValid(t, "reasoning-gym.jsonl", Options{GridField: "metadata.gamestr"}, 2)
	checkAllValid(t, "pcgrl.txt", Options{Format: "pcgrl"}, 1)
}

func TestCorpus(t *testing.T) {
	corpus := os.Getenv("PUSHBOX_CORPUS")
	if corpus == "" {
		t.Skip("PUSHBOX_CORPUS does not name the folder of outside levels")
	}
	t.Chdir(corpus)
	for path, want := range map[string]int{
		"onebox/published.in": 52, "onebox/poj1475.in": 26, "keyed/levels.xsb": 1147, "boxoban": 21000,
		"collections/SokEvo.sok": 107, "collections/YASGen.sok": 28, "collections/GRIGoRusha_Comet.sok": 30,
		"collections/interior-empty-rows.sok": 8,
	} {
		checkAllValid(t, path, Options{}, want)
	}
	pasted := checkAllValid(t, "onebox/pasted.in", Options{}, 8)
	checkMessage(t, "warning", strings.Join(pasted.warnings, "\n"), "is 100, but it holds 8")

	corners := readPaths("", Options{}, "collections/Parsing.sok").grids()
	if i := slices.IndexFunc(corners, func(grid string) bool { return grid[0] == '!' }); len(corners) != 12 || i != 9 {
		t.Errorf("Parsing.sok: %d entries with the first invalid at %d, want 12 and 9", len(corners), i)
	}
	text, xml := keys(t, "collections/Microban.txt"), keys(t, "collections/microban.slc")
	if len(text) != 155 || !slices.Equal(text, xml) {
		t.Errorf("the Microban files give %d and %d keys, want the same 155", len(text), len(xml))
	}
}

func keys(t *testing.T, path string) (keys []puzzle.Key) {
	var canonicalizer puzzle.Canonicalizer
	if err := Paths([]string{path}, nil, Options{})(func(e *puzzle.Entry) error {
		keys = append(keys, canonicalizer.Form(e.Puzzle, puzzle.Moves).Key)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return keys
}
