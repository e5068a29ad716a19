package levels

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

func replacing(old, replacement string) func(string) string {
	return func(text string) string { return strings.ReplaceAll(text, old, replacement) }
}

func inUTF16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		text, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return text
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	w.Close()
	return packed.String()
}

func zstded(text string) string {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	return string(w.EncodeAll([]byte(text), nil))
}

func TestSavedAs(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"CRLF":            replacing("\n", "\r\n"),
		"CR":              replacing("\n", "\r"),
		"no-break spaces": replacing(" ", "\u00a0"),
		"BOM":             func(text string) string { return "\uFEFF" + text },
		"UTF-16LE":        inUTF16(unicode.LittleEndian),
		"UTF-16BE":        inUTF16(unicode.BigEndian),
		"blank lines":     func(text string) string { return "\n \n" + text + "\n\t\n" },
		"no last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"title":           func(text string) string { return "Our puzzles, 2nd set\n" + text },
		"fence":           func(text string) string { return "```text\n" + text + "```\n" },
		"tabs":            replacing(" ", "\t"),
		"gzip":            gzipped,
		"zstd":            zstded,
		"gzipped UTF-16":  func(text string) string { return gzipped(inUTF16(unicode.LittleEndian)(text)) },
	} {
		for _, l := range layouts {
			t.Run(name+"/"+l.name, func(t *testing.T) {
				text, want := l.sample(5)
				checkGrids(t, read(t, save(text), l.opts), want)
			})
		}
	}
}

func TestBrokenCompression(t *testing.T) {
	for _, l := range layouts {
		text, want := l.sample(200)
		packed := gzipped(text)
		got := read(t, packed[:len(packed)/2], l.opts)
		checkMessage(t, l.name, got.err, "unexpected EOF")
		for i, grid := range got.grids() {
			if grid != want[i] && (grid[0] != '!' || i < len(got.items)-1) {
				t.Errorf("%s: grid %d is %q, want %q", l.name, i+1, grid, want[i])
			}
		}
	}
}
