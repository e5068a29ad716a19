package report

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pushbox/internal/puzzle"
)

const (
	none    = puzzle.NotCounted
	keyText = "ab000000000000000000000000000000"
)

var (
	key     = puzzle.Key{0xab}
	formats = []Format{Plain, Table, JSONL, CSV, POJ}
)

// grid reads Sokoban letters, with a slash between rows.
func grid(text string) puzzle.Puzzle {
	rows := strings.Split(text, "/")
	p := puzzle.Puzzle{Width: len(rows[0]), Height: len(rows)}
	letters := strings.Join(rows, "")
	for _, letter := range letters {
		p.Cells = append(p.Cells, puzzle.Cell(strings.IndexRune("# ?$?.?*", letter)))
	}
	p.Player = strings.IndexByte(letters, '@')
	p.Cells[p.Player] = puzzle.Floor
	return p
}

func at(line int, name string) puzzle.Origin {
	return puzzle.Origin{Source: "a.txt", Line: line, Name: name}
}

func solved() puzzle.Result {
	return puzzle.Result{Index: 1, Origin: at(2, ""), Pushes: 1, Moves: 2, Solution: "rR", Key: key, Puzzle: grid("@ $./####")}
}

// outcomes has one result of each kind.
func outcomes() []puzzle.Result {
	return []puzzle.Result{
		solved(),
		{Index: 2, Origin: at(7, ""), Key: key, Cached: true},
		{Index: 3, Origin: at(12, ""), Status: puzzle.Unsolvable, Pushes: none, Moves: none, Key: key},
		{Index: 4, Origin: at(17, ""), Status: puzzle.Unknown, Pushes: none, Moves: none, Key: key, Error: "out of time"},
		{Index: 5, Origin: at(22, ""), Status: puzzle.Invalid, Pushes: none, Moves: none, Error: "no player"},
		{Index: 6, Status: puzzle.Miss, Pushes: none, Moves: none, Key: key},
	}
}

func render(opts Options, results ...puzzle.Result) string {
	var out strings.Builder
	sink := NewWriter(&out, opts)
	for i := range results {
		_ = sink.Write(&results[i])
	}
	_ = sink.Flush()
	return out.String()
}

// expect compares got with want, less a newline that opens it.
func expect(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestParseFormat(t *testing.T) {
	for _, format := range formats {
		if got, err := ParseFormat(string(format)); got != format || err != nil {
			t.Errorf("ParseFormat(%q) = %q, %v", format, got, err)
		}
	}
	if _, err := ParseFormat("xml"); err == nil {
		t.Error("an unknown format was accepted")
	}
}

func TestPlain(t *testing.T) {
	const rest = "0\n-1\nunknown\ninvalid\nmiss\n"
	expect(t, render(Options{}, outcomes()...), "1\n"+rest)
	expect(t, render(Options{Solution: true}, outcomes()...), "1 rR\n"+rest)
	expect(t, render(Options{Solution: true, Notation: puzzle.Words}, solved()), "1 Right,Right\n")
}

func TestPOJ(t *testing.T) {
	expect(t, render(Options{Format: POJ}, outcomes()...),
		"Maze #1\neE\n\nMaze #2\n\n\nMaze #3\nImpossible.\n\nMaze #4\nUnknown.\n\nMaze #5\nInvalid.\n\nMaze #6\nMiss.\n\n")
}

func TestJSONL(t *testing.T) {
	got := render(Options{Format: JSONL, Solution: true}, outcomes()...)
	expect(t, strings.ReplaceAll(got, keyText, "K"), `
{"index":1,"source":"a.txt","line":2,"name":"","metric":"pushes","status":"solved","pushes":1,"moves":2,"solution":"rR","key":"K","cached":false}
{"index":2,"source":"a.txt","line":7,"name":"","metric":"pushes","status":"solved","pushes":0,"moves":0,"solution":"","key":"K","cached":true}
{"index":3,"source":"a.txt","line":12,"name":"","metric":"pushes","status":"unsolvable","key":"K","cached":false}
{"index":4,"source":"a.txt","line":17,"name":"","metric":"pushes","status":"unknown","key":"K","cached":false,"error":"out of time"}
{"index":5,"source":"a.txt","line":22,"name":"","metric":"pushes","status":"invalid","cached":false,"error":"no player"}
{"index":6,"source":"","line":0,"name":"","status":"miss","key":"K","cached":false}
`)
}

func TestOnlyWhatIsAskedForIsWritten(t *testing.T) {
	for metric, counts := range map[puzzle.Metric]string{
		puzzle.Pushes: `"pushes":1`, puzzle.Moves: `"moves":2`, puzzle.PushesMoves: `"pushes":1,"moves":2`,
	} {
		r := solved()
		r.Metric = metric
		_, got, _ := strings.Cut(render(Options{Format: JSONL}, r), `"solved",`)
		expect(t, got, counts+`,"key":"`+keyText+`","cached":false}`+"\n")
	}
}

func TestGrid(t *testing.T) {
	var record struct{ Grid []string }
	err := json.Unmarshal([]byte(render(Options{Format: JSONL, Grid: true}, solved())), &record)
	if err != nil || !slices.Equal(record.Grid, []string{"@ $.", "####"}) {
		t.Errorf("got %q, %v", record.Grid, err)
	}
}

func TestCSV(t *testing.T) {
	got := render(Options{Format: CSV, Solution: true, Notation: puzzle.Gym}, outcomes()...)
	expect(t, strings.ReplaceAll(got, keyText, "K"), `
index,source,line,name,metric,status,pushes,moves,solution,key,cached,error
1,a.txt,2,,pushes,solved,1,2,"4,4",K,false,
2,a.txt,7,,pushes,solved,0,0,"",K,true,
3,a.txt,12,,pushes,unsolvable,,,,K,false,
4,a.txt,17,,pushes,unknown,,,,K,false,out of time
5,a.txt,22,,pushes,invalid,,,,,false,no player
6,,0,,,miss,,,,K,false,
`)
}

func named(name string) puzzle.Result {
	r := solved()
	r.Name = name
	return r
}

func csvName(name string) (string, error) {
	records, err := csv.NewReader(strings.NewReader(render(Options{Format: CSV}, named(name)))).ReadAll()
	if err != nil {
		return "", err
	}
	return records[1][3], nil
}

func TestCSVNamesStayText(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)", "-2+3": "'-2+3", "+cmd": "'+cmd", "\t \t=1": "'\t \t=1",
		"-12": "-12", "+1.5": "+1.5", "-": "-", "007": "007",
		"a,\"b\"\nc": "a,\"b\"\nc", "a;=1": "a;=1", "\x1b[2J": `\x1b[2J`, "倉\xff": "倉\ufffd",
	} {
		if got, err := csvName(name); got != want || err != nil {
			t.Errorf("%q became %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestAnyNameSurvives(t *testing.T) {
	pieces := []string{"a", " ", "=", `"`, `\`, ",", "\r\n", "\x00", "\x1b", "\u009b", "\u202e", "\xff", "é", "📦"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		random.Shuffle(len(pieces), reflect.Swapper(pieces))
		name := strings.Join(pieces[:random.IntN(6)], "")
		var record struct{ Name string }
		err := json.Unmarshal([]byte(render(Options{Format: JSONL}, named(name))), &record)
		if err != nil || record.Name != string([]rune(name)) {
			t.Fatalf("JSONL gave %q, %v", record.Name, err)
		}
		if _, err := csvName(name); err != nil {
			t.Fatal(err)
		}
		for _, format := range formats {
			if got := render(Options{Format: format}, named(name)); strings.ContainsAny(got, "\r\x1b\u009b\u202e") {
				t.Fatalf("%s is unsafe: %q", format, got)
			}
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(text []byte) (int, error) { return f(text) }

func TestLongRunsAreWrittenInWholeLinesUntilAWriteFails(t *testing.T) {
	for _, format := range formats {
		writes, r := 0, solved()
		sink := NewWriter(writerFunc(func(text []byte) (int, error) {
			if text[len(text)-1] != '\n' {
				t.Errorf("%s split a line", format)
			}
			if writes++; writes > 1 {
				return 0, syscall.EPIPE
			}
			return len(text), nil
		}), Options{Format: format})
		var err error
		for i := 0; i < 2*bufferSize && err == nil; i++ {
			err = sink.Write(&r)
		}
		if !errors.Is(err, syscall.EPIPE) || !errors.Is(sink.Flush(), syscall.EPIPE) || writes != 2 {
			t.Errorf("%s: %v after %d writes", format, err, writes)
		}
	}
}

func TestWritersDoNotAllocate(t *testing.T) {
	for _, format := range formats {
		sink, r := NewWriter(io.Discard, Options{Format: format, Solution: true, Terminal: true}), named(`Zoë's "first"`)
		allocations := testing.AllocsPerRun(100, func() {
			_ = sink.Write(&r)
			_ = sink.Flush()
		})
		if allocations != 0 {
			t.Errorf("%s allocates %v times a record", format, allocations)
		}
	}
}

func BenchmarkWriter(b *testing.B) {
	for _, format := range formats {
		b.Run(string(format), func(b *testing.B) {
			sink, r := NewWriter(io.Discard, Options{Format: format}), named("417")
			r.Index, r.Line = 123456, 987654
			for b.Loop() {
				_ = sink.Write(&r)
			}
		})
	}
}
