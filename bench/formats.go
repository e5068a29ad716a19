package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"pushbox/internal/puzzle"
)

// A format is a way to write one-box puzzles. In its texts, {count} is how many
// there are, {size} a puzzle's rows and columns, and {n} its number.
type format struct {
	name                  string
	symbols               string // wall, floor, box, goal, player
	cellGap, rowGap       string
	head, before, after   string
	between, tail, option string
	walled                bool // its grids are drawn inside a ring of walls
}

var (
	hdu = format{name: "hdu", symbols: "10234", cellGap: " ", rowGap: "\n", head: "{count}\n", before: "{size}\n", after: "\n"}
	poj = format{name: "poj", symbols: "#.BTS", rowGap: "\n", before: "{size}\n", after: "\n", tail: "0 0\n"}

	otherFormats = []format{
		poj,
		{name: "LeetCode", symbols: "#.BTS", cellGap: `","`, rowGap: `"],["`, before: `grid = [["`, after: "\"]]\n"},
		{name: "sok", walled: true, symbols: "# $.@", rowGap: "\n", before: "; {n}\n", after: "\n\n"},
		{
			name: "slc", walled: true, symbols: "# $.@", rowGap: "</L><L>", before: `<Level Id="{n}"><L>`, after: "</L></Level>\n",
			head: "<?xml version=\"1.0\"?>\n<SokobanLevels><LevelCollection>\n", tail: "</LevelCollection></SokobanLevels>\n",
		},
		{name: "ragen", walled: true, symbols: "#_XOP", rowGap: "\n", after: "\n\n"},
		{name: "reasoning-gym in JSON Lines", symbols: "+-@X*", cellGap: " ", rowGap: `\n`, before: `{"id":{n},"grid":"`, after: "\"}\n"},
		{name: "gym in JSON", symbols: "01425", cellGap: ",", rowGap: "],[", head: "[", before: "[[", after: "]]", between: ",\n", tail: "]\n", option: "--format=gym"},
		{name: "pcgrl", symbols: "10342", cellGap: " ", rowGap: "\n", after: "\n\n", option: "--format=pcgrl"},
		{name: "poj in CSV", symbols: "#.BTS", rowGap: "\n", head: "id,grid\n", before: `{n},"`, after: "\"\n"},
	}
)

// write leaves errors in out, for Flush to report.
func (f format) write(out *bufio.Writer, count int, puzzleAt func(int) puzzle.Puzzle) {
	text := []byte(strings.ReplaceAll(f.head, "{count}", strconv.Itoa(count)))
	for i := range count {
		p := puzzleAt(i)
		if f.walled {
			p = walled(p)
		}
		if i > 0 {
			text = append(text, f.between...)
		}
		before := strings.ReplaceAll(f.before, "{size}", fmt.Sprint(p.Height, p.Width))
		text = append(text, strings.ReplaceAll(before, "{n}", strconv.Itoa(i+1))...)
		_, _ = out.Write(append(f.appendGrid(text, p), f.after...))
		text = text[:0]
	}
	_, _ = out.WriteString(f.tail)
}

func walled(p puzzle.Puzzle) puzzle.Puzzle {
	width := p.Width + 2
	cells := make([]puzzle.Cell, width*(p.Height+2))
	for y := range p.Height {
		copy(cells[(y+1)*width+1:], p.Cells[y*p.Width:][:p.Width])
	}
	return puzzle.Puzzle{Width: width, Height: p.Height + 2, Cells: cells, Player: (p.Player/p.Width+1)*width + p.Player%p.Width + 1}
}

func (f format) appendGrid(text []byte, p puzzle.Puzzle) []byte {
	for i, cell := range p.Cells {
		if i%p.Width > 0 {
			text = append(text, f.cellGap...)
		} else if i > 0 {
			text = append(text, f.rowGap...)
		}
		symbol := [...]int{puzzle.Floor: 1, puzzle.Floor | puzzle.Box: 2, puzzle.Floor | puzzle.Goal: 3}[cell]
		if i == p.Player {
			symbol = 4
		}
		text = append(text, f.symbols[symbol])
	}
	return text
}

// formats times the million through every input and output, with solutions.
func (b *bench) formats() {
	small := b.smallGrids()
	baseline := small.verify(b.cold(small.path), puzzle.Pushes)
	report("hdu to plain", small.count, baseline)
	run := func(name string, args ...string) timing {
		t := b.cold(append(args, "--solution")...)
		report(name+", with solutions", small.count, t, share(t, baseline, "hdu to plain"))
		return t
	}

	small.verify(run("hdu to plain", small.path), puzzle.Pushes)
	for _, output := range []string{"jsonl", "csv"} {
		small.verify(asPlain(run("hdu to "+output, small.path, "--output", output), output), puzzle.Pushes)
	}
	run("hdu to table", small.path, "--output", "table")
	run("hdu to poj (by pushes-moves)", small.path, "--output", "poj")
	for _, metric := range []puzzle.Metric{puzzle.Moves, puzzle.PushesMoves} {
		small.verify(run("hdu to plain by "+metric.String(), small.path, "--metric", metric.String()), metric)
	}

	toJSONL := func(name string, args ...string) {
		small.verify(asPlain(run(name+" to jsonl", append(args, "--output", "jsonl")...), "jsonl"), puzzle.Pushes)
	}
	toJSONL("gzip", b.compress(small.path, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }))
	toJSONL("zstd", b.compress(small.path, func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) }))
	for _, format := range otherFormats {
		b.scoped(func() {
			w := b.generate(b.tempDir(), format, small.count, random(7, 0.2))
			toJSONL(format.name, append(strings.Fields(format.option), w.path)...)
		})
	}
}

func (b *bench) compress(path string, newWriter func(io.Writer) io.WriteCloser) string {
	file := must(os.CreateTemp(b.tempDir(), "compressed"))
	w := newWriter(file)
	must(w.Write(must(os.ReadFile(path))))
	check(errors.Join(w.Close(), file.Close()))
	return file.Name()
}
