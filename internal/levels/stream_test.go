package levels

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"pushbox/internal/puzzle"
)

// readerFunc lets a test see the moment at which more input is asked for.
type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

var errStop = errors.New("stop")

func TestCompleteGridIsNotKeptWaiting(t *testing.T) {
	for _, text := range []string{
		"5\n1 3\n4 2 3\n", "1 3\r4 2 3\r", "1 3\nSBT\n", "2 3\n4 2\n0 0 0\n", "SBT\n\n", "PXO\n\n", "5 4 2\n\n",
		"; 1\n" + right + "\n", right + "Title: 1\n", right + "\n\n", right + "\n#####\n",
		`{"grid":"SBT"}`, `[{"grid":"SBT"}`, `[["S","B","T"]]`, "id,grid\n1,SBT\n", "<Level><L>@$.</L></Level>",
	} {
		waited := false
		rest := readerFunc(func([]byte) (int, error) { waited = true; return 0, io.EOF })
		err := Read(io.MultiReader(strings.NewReader(text), rest), "in", Options{})(func(*puzzle.Entry) error { return errStop })
		if waited || !errors.Is(err, errStop) {
			t.Errorf("%q: waited for more: %v; ended with %v", text, waited, err)
		}
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestLiesAllocateLittle(t *testing.T) {
	for _, text := range []string{
		"2000 2000\n4 2 3\n", "1000000 1000000\n4 2 3\n", "@$.9(9(9(9(9(9(9(9(9(9(#))))))))))\n", "@$.9999#|9999(#|)\n",
		`<SokobanLevels><Level Width="999999" Height="999999"><L>999999999#</L></Level>`,
	} {
		var got outcome
		size := allocated(func() { got = readFrom(strings.NewReader(text), Options{}) })
		if size > 1<<20 || len(got.items) != 1 || got.items[0].grid[0] != '!' {
			t.Errorf("%q: allocated %d bytes for %q", text, size, got.grids())
		}
	}
	const hugeWindow = "\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00"
	checkMessage(t, "error", read(t, hugeWindow, Options{}).err, "window size")
}

func TestOverlongRecordCostsOnlyItself(t *testing.T) {
	if testing.Short() {
		t.Skip("reads several lines of 32 MiB")
	}
	zeros, walls := strings.Repeat("0", maxRecord+9), strings.Repeat("#", maxRecord+9)
	for _, parts := range [][3]string{
		{"1 3\n4 2 3\n1 5\n", zeros, "\n1 3\n4 2 3\n"},
		{"@$.\n\n", walls, "\n\n@$.\n"},
		{"{\"grid\":\"SBT\"}\n{\"grid\":\"", walls, "\"}\n{\"grid\":\"SBT\"}\n"},
		{"<Level><L>@$.</L></Level><Level><L>", walls, "</L></Level><Level><L>@$.</L></Level>"},
	} {
		got := readFrom(strings.NewReader(strings.Join(parts[:], "")), Options{})
		checkGrids(t, got, []string{"@$.", "!" + errTooLong.Error(), "@$."})
	}
	checkMessage(t, "error", readFrom(strings.NewReader("id,grid\n1,\""+walls+zeros[:1<<20]), Options{}).err, "32 MiB")
}

// drain reads text, all of whose entries must be valid.
func drain(tb testing.TB, text string, opts Options) {
	if err := Read(strings.NewReader(text), "in", opts)(func(e *puzzle.Entry) error {
		if e.Problem != "" {
			return errors.New(e.Problem)
		}
		return nil
	}); err != nil {
		tb.Fatal(err)
	}
}

func TestAllocationsPerPuzzle(t *testing.T) {
	const n = 2000
	for _, l := range layouts {
		text, _ := l.sample(n)
		want := strings.Count(l.write(small), "12") // the name
		if strings.HasPrefix(l.name, "csv") {
			want++ // encoding/csv's record
		}
		if got := testing.AllocsPerRun(1, func() { drain(t, text, l.opts) }); int(got)/n > want {
			t.Errorf("%s: %v allocations for %d puzzles, want %d each", l.name, got, n, want)
		}
	}
}

var small = board{"#######", "#  #  #", "# $   #", "#  @# #", "##   .#", "#     #", "#######"}

func BenchmarkSmall(b *testing.B) {
	const n = 10000
	for _, l := range layouts {
		text := l.head + strings.Repeat(l.write(small)+l.gap, n-1) + l.write(small) + l.tail
		b.Run(l.name, func(b *testing.B) { benchmarkPuzzles(b, text, n, l.opts) })
	}
}

func BenchmarkBoxoban(b *testing.B) {
	const n, level = 10000, "; 123\n##########\n#  #######\n# $ .#####\n#  $  .  #\n## . $ @ #\n###  .  ##\n#### $  ##\n#####   ##\n##########\n##########\n\n"
	benchmarkPuzzles(b, strings.Repeat(level, n), n, Options{})
}

func benchmarkPuzzles(b *testing.B, text string, n int, opts Options) {
	for b.Loop() {
		drain(b, text, opts)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/puzzle")
}

func BenchmarkLarge(b *testing.B) {
	text := openHDU(1500, 1500)
	for b.Loop() {
		drain(b, text, Options{})
	}
}
