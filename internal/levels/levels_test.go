package levels

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"pushbox/internal/puzzle"
)

// An item is an entry that outlives its call. Its grid is in sok letters with
// "/" between rows, or is "!" and the problem.
type item struct {
	line int
	name string
	grid string
}

// An outcome is everything that reading an input gives.
type outcome struct {
	items    []item
	sources  []string
	warnings []string
	err      string
}

func (o outcome) grids() []string {
	var grids []string
	for _, it := range o.items {
		grids = append(grids, it.grid)
	}
	return grids
}

func describe(e *puzzle.Entry) item {
	if e.Problem != "" {
		return item{e.Line, e.Name, "!" + e.Problem}
	}
	return item{e.Line, e.Name, strings.ReplaceAll(e.Puzzle.String(), "\n", "/")}
}

func collect(opts Options, open func(Options) puzzle.Source) outcome {
	var o outcome
	opts.Warn = func(message string) { o.warnings = append(o.warnings, message) }
	if err := open(opts)(func(e *puzzle.Entry) error {
		o.items, o.sources = append(o.items, describe(e)), append(o.sources, e.Source)
		return nil
	}); err != nil {
		o.err = err.Error()
	}
	return o
}

func readFrom(r io.Reader, opts Options) outcome {
	return collect(opts, func(opts Options) puzzle.Source { return Read(r, "in", opts) })
}

// read reads text whole and a byte at a time, which must give the same.
func read(t testing.TB, text string, opts Options) outcome {
	t.Helper()
	whole := readFrom(strings.NewReader(text), opts)
	if split := readFrom(iotest.OneByteReader(strings.NewReader(text)), opts); !reflect.DeepEqual(whole, split) {
		t.Fatalf("%q\nread whole gives  %+v\nbyte by byte gives %+v", text, whole, split)
	}
	return whole
}

// A readCase says what a text must give. Problems, the warning and the error
// need only contain what is wanted.
type readCase struct {
	name, text   string
	opts         Options
	want         []item
	warning, err string
}

func runCases(t *testing.T, cases []readCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { c.check(t, read(t, c.text, c.opts)) })
	}
}

func (c readCase) check(t *testing.T, got outcome) {
	t.Helper()
	for i, want := range c.want[:min(len(c.want), len(got.items))] {
		if cause, bad := strings.CutPrefix(want.grid, "!"); bad && got.items[i].grid[0] == '!' && strings.Contains(got.items[i].grid, cause) {
			got.items[i].grid = want.grid
		}
	}
	if !reflect.DeepEqual(got.items, c.want) {
		t.Errorf("entries:\n got %#v\nwant %#v", got.items, c.want)
	}
	checkMessage(t, "warning", strings.Join(got.warnings, "\n"), c.warning)
	checkMessage(t, "error", got.err, c.err)
}

func checkMessage(t *testing.T, kind, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("%s: got %q, want %q", kind, got, want)
	}
}

// Two small boards, as text and as items show them.
const (
	right, rightGrid = "#####\n#@$.#\n#####\n", "#####/#@$.#/#####"
	left, leftGrid   = "#####\n#.$@#\n#####\n", "#####/#.$@#/#####"
)

func TestNoPuzzle(t *testing.T) {
	for _, text := range []string{
		"", "\n\n", "4\n-1\n3\n10\n23\n40\n", "12 45\n3 7\n", "Maze #1\nSS\n\nMaze #2\nImpossible.\n",
		"# Notes\n\n## 1\n\n* * *\n\n...\n\n| a | b |\n|---|---|\n\n- item\n[link](x)\n[[wiki]]\n",
		"#########\n# Title #\n#########\n", "name\tpushes\n696/1\t20\n", `{"version": 2}`, "[]", "id,grid\n",
		"说明\n", "## SYNOPSIS\n\n#### iOS\n\n* ...\n\n| 4014735833 | **9** |\n", "tags = [\"go\", \"toml\"]\n", "{\"a\": 1}\n\"b\\n\"\n",
		"\x89PNG\r\n\x1a\n\x00\x00\n@$.\n", "<?xml version='1.0'?><svg/>",
	} {
		err := Read(strings.NewReader(text), "in", Options{})(func(e *puzzle.Entry) error {
			return fmt.Errorf("found %v", describe(e))
		})
		if !errors.Is(err, ErrNoPuzzle) {
			t.Errorf("%q: got %v, want ErrNoPuzzle", text, err)
		}
	}
	checkMessage(t, "error", read(t, "hello", Options{}).err, "looked for grids in any of hdu, poj")
	checkMessage(t, "error", read(t, "hello", Options{Format: "gym"}).err, "looked for gym grids")
}

func TestNamesAreBoundedText(t *testing.T) {
	long := strings.Repeat("x", maxName-1) + "ééé"
	for raw, want := range map[string]string{"=1+1": "=1+1", "<b>\x1b[1m": "<b>\x1b[1m", "caf\xe9": "caf\uFFFD", long: long[:maxName-1]} {
		got := read(t, "; "+raw+"\n"+right, Options{}).items[0].name
		if got != want || !utf8.ValidString(got) {
			t.Errorf("title %q became %q", raw, got)
		}
	}
}

func TestOptions(t *testing.T) {
	for want, opts := range map[string]Options{
		"":                         {Symbols: "#_O√XPS"},
		"--format: unknown format": {Format: "xml"},
		"7 characters, not 3":      {Symbols: "abc"},
		"'a' is given twice":       {Symbols: "abcdefa"},
		"cannot be a symbol":       {Symbols: "abcdef\n"},
		"only for floor":           {Symbols: " bcdefg"},
		"--symbols and --format":   {Symbols: "abcdefg", Format: "sok"},
	} {
		got := ""
		if err := opts.Validate(); err != nil {
			got = err.Error()
		}
		checkMessage(t, "error", got, want)
	}
	for _, name := range FormatNames() {
		if format, err := ParseFormat(name); err != nil || alphabetOf[format] == nil {
			t.Errorf("format %s has no alphabet: %v", name, err)
		}
	}
}
