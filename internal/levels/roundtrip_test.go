package levels

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A board is rows of sok letters.
type board []string

// randomBoard returns a walled board, with pieces on goals only if stacked.
func randomBoard(rng *rand.Rand, boxes int, stacked bool) board {
	width, height := 3+rng.IntN(8), 3+rng.IntN(8)
	cells := []byte("@" + strings.Repeat("$.", boxes))
	if stacked {
		cells = append(cells, '*')
		if rng.IntN(2) == 0 {
			cells[0], cells[2] = '+', ' '
		}
	}
	for len(cells) < width*height {
		cells = append(cells, "#   "[rng.IntN(4)])
	}
	rng.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
	rows := board{strings.Repeat("#", width+2)}
	for row := range slices.Chunk(cells, width) {
		rows = append(rows, "#"+string(row)+"#")
	}
	return append(rows, rows[0])
}

// spell rewrites the board in symbols, with a gap between cells.
func (b board) spell(symbols, gap string) board {
	var rows board
	for _, row := range b {
		var cells []string
		for _, letter := range row {
			cells = append(cells, string([]rune(symbols)[strings.IndexRune("# .*$@+", letter)]))
		}
		rows = append(rows, strings.Join(cells, gap))
	}
	return rows
}

func (b board) text() string { return strings.Join(b, "\n") + "\n" }

func (b board) size() string { return fmt.Sprintln(len(b), len(b[0])) }

func (b board) runLength() string {
	var coded strings.Builder
	for text := strings.Join(b.spell("#-.*$@+", ""), "|"); text != ""; {
		rest := strings.TrimLeft(text, text[:1])
		if n := len(text) - len(rest); n > 1 {
			fmt.Fprint(&coded, n)
		}
		coded.WriteByte(text[0])
		text = rest
	}
	return coded.String()
}

func (b board) matrix() string { return "[[" + strings.Join(b.spell("0123456", ", "), "], [") + "]]" }

func marshal(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func csvLine(fields ...string) string {
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{fields})
	return line.String()
}

func countLines(text string) int { return strings.Count(text, "\n") }

// A layout writes boards in one of the ways that users' files do.
type layout struct {
	name            string
	head, gap, tail string
	write           func(b board) string
	opts            Options
	oneBox          bool // and nothing on a goal
}

var layouts = []layout{
	{name: "hdu", oneBox: true, write: func(b board) string { return b.size() + b.spell("103?24?", " ").text() }},
	{name: "poj", oneBox: true, tail: "0 0\n", write: func(b board) string { return b.size() + b.spell("#.T?BS?", "").text() }},
	{name: "bare poj", oneBox: true, gap: "\n", write: func(b board) string { return b.spell("#.T?BS?", "").text() }},
	{name: "leetcode", oneBox: true, write: func(b board) string {
		return `grid = [["` + strings.Join(b.spell("#.T?BS?", `","`), "\"],\n[\"") + "\"]]\n"
	}},
	{name: "sok", gap: "\n", write: func(b board) string { return "; 12\n" + b.text() }},
	{name: "run-length", gap: "\n", write: func(b board) string { return b.runLength() + "\nTitle: 12\n" }},
	{name: "slc", head: "<SokobanLevels>\n", tail: "</SokobanLevels>\n", write: func(b board) string {
		return "<Level Id=\"12\">\n  <L>" + strings.Join(b, "</L>\n  <L>") + "</L>\n</Level>\n"
	}},
	{name: "ragen", gap: "\n", write: func(b board) string { return b.spell("#_O√XPS", "").text() }},
	{name: "vagen", gap: "\n", write: func(b board) string { return b.spell("#_O√XPS", " \t ").text() }},
	{name: "reasoning-gym", gap: "\n", write: func(b board) string { return b.spell("+-X$@*%", " ").text() }},
	{name: "gym", gap: "\n", write: func(b board) string { return b.spell("0123456", " ").text() }},
	{name: "pcgrl", oneBox: true, gap: "\n", opts: Options{Format: "pcgrl"}, write: func(b board) string { return b.spell("104?32?", ",").text() }},
	{name: "symbols", gap: "\n", opts: Options{Symbols: "WFGXBPQ"}, write: func(b board) string { return b.spell("WFGXBPQ", "").text() }},
	{name: "jsonl string", write: func(b board) string { return marshal(map[string]any{"id": 12, "grid": b.text()}) + "\n" }},
	{name: "jsonl matrix", write: func(b board) string { return `{"id": 12, "grid": ` + b.matrix() + "}\n" }},
	{name: "json rows", head: "[", gap: ",", tail: "]\n", write: func(b board) string { return marshal(b) }},
	{name: "csv string", head: "id,grid\n", write: func(b board) string { return csvLine("12", b.text()) }},
	{name: "csv matrix", head: "id,grid\n", write: func(b board) string { return csvLine("12", b.matrix()) }},
}

// sample returns a file of n random boards, and the grids that it must give.
func (l layout) sample(n int) (text string, grids []string) {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	var parts []string
	for range n {
		b := randomBoard(rng, 1, false)
		if !l.oneBox {
			b = randomBoard(rng, 1+rng.IntN(3), rng.IntN(2) == 0)
		}
		parts, grids = append(parts, l.write(b)), append(grids, strings.Join(b, "/"))
	}
	return l.join(parts), grids
}

func (l layout) join(parts []string) string { return l.head + strings.Join(parts, l.gap) + l.tail }

func checkGrids(t *testing.T, got outcome, want []string) {
	t.Helper()
	checkMessage(t, "error", got.err, "")
	checkMessage(t, "warning", strings.Join(got.warnings, "\n"), "")
	for i, grid := range got.grids()[:min(len(got.items), len(want))] {
		if grid != want[i] {
			t.Fatalf("grid %d: got %q, want %q", i+1, grid, want[i])
		}
	}
	if len(got.items) != len(want) {
		t.Errorf("got %d grids, want %d", len(got.items), len(want))
	}
}

func TestRoundTrip(t *testing.T) {
	for _, l := range layouts {
		t.Run(l.name, func(t *testing.T) {
			text, want := l.sample(500)
			checkGrids(t, read(t, text, l.opts), want)
		})
	}
}

func TestStrayAnywhereCostsOneGrid(t *testing.T) {
	for _, l := range layouts {
		good := l.write(small)
		// The cells are the bytes in which these two differ.
		walls, floor := l.write(small.spell("#######", "")), l.write(small.spell("       ", ""))
		if len(walls) != len(good) || len(floor) != len(good) {
			continue // run lengths
		}
		for i := range len(good) {
			if walls[i] == floor[i] {
				continue
			}
			for _, slip := range []string{"?", "z"} {
				bad := good[:i] + slip + good[i+1:]
				got := readFrom(strings.NewReader(l.join([]string{bad, good, bad, good})), l.opts).grids()
				if len(got) != 4 || got[0][0] != '!' || got[1][0] == '!' || got[2][0] != '!' || got[3][0] == '!' {
					t.Fatalf("%s: %q gives %q", l.name, bad, got)
				}
			}
		}
	}
}
