package levels

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

// fuzzRead checks what holds for any input that starts with prefix: the result
// is the same however reads are split, and its entries are sound and in order.
func fuzzRead(f *testing.F, prefix string, seeds ...string) {
	for _, l := range layouts {
		for _, seed := range seeds {
			if strings.HasPrefix(l.name, seed) {
				f.Add(l.write(small), uint8(0))
			}
		}
	}
	formats := append([]string{""}, FormatNames()...)
	f.Fuzz(func(t *testing.T, text string, format uint8) {
		got := read(t, prefix+text, Options{Format: Format(formats[int(format)%len(formats)])})
		if len(got.items) == 0 && got.err == "" {
			t.Error("neither an entry nor an error")
		}
		line := 1
		for _, it := range got.items {
			if it.line < line || !utf8.ValidString(it.name+it.grid) || len(it.name) > maxName {
				t.Errorf("unsound entry after line %d: %#v", line, it)
			}
			if line = it.line; it.grid[0] != '!' && strings.Count(it.grid, "@")+strings.Count(it.grid, "+") != 1 {
				t.Errorf("%q has not one player", it.grid)
			}
		}
	})
}

func FuzzSized(f *testing.F) { fuzzRead(f, "1 3\n4 2 3\n", "hdu", "poj") }

func FuzzBoards(f *testing.F) { fuzzRead(f, "", "") }

func FuzzJSON(f *testing.F) { fuzzRead(f, `{"grid":"SBT"}`, "json", "leetcode") }

func FuzzCSV(f *testing.F) { fuzzRead(f, "id,grid,room_fixed\n", "csv") }

func FuzzSLC(f *testing.F) { fuzzRead(f, "<?xml encoding='latin1'?>", "slc") }

func FuzzRunLength(f *testing.F) {
	f.Add([]byte("2(3(#-)#)|10$"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if size, _, ok := measureRuns(text, 0); ok && size < 1<<16 {
			if expanded, _ := appendRuns(nil, text); int64(len(expanded)) != size {
				t.Errorf("measured %d bytes, expanded to %d", size, len(expanded))
			}
		}
	})
}

// FuzzJSONScanner holds the scanner to encoding/json, on what that accepts.
func FuzzJSONScanner(f *testing.F) {
	f.Add(`{"a\u0062":"\ud83d\ude00\ud83d\n'","c":[{"d":"]\\"}], "e" : -1.5e3}`)
	f.Add("{\n\"a\":\n{\"b\":[\n{},\n[\n1]]}\n}")
	f.Fuzz(func(t *testing.T, text string) {
		var want map[string]json.RawMessage
		if json.Unmarshal([]byte(text), &want) != nil || want == nil || !utf8.ValidString(text) {
			t.Skip()
		}
		object := strings.TrimSpace(strings.ReplaceAll(text, "\r", " "))
		if size, problem := newInput(strings.NewReader(object + "\n{}")).frameValue(0); size != len(object) || problem != nil {
			t.Fatalf("framed %d of its %d bytes: %v", size, len(object), problem)
		}
		members, err := appendMembers(nil, []byte(strings.TrimSpace(text)))
		got := map[string][]byte{}
		for _, m := range members {
			got[string(m.key)] = m.value
		}
		if err != nil || len(got) != len(want) {
			t.Fatalf("got %q and %v, want %q", got, err, want)
		}
		for key, raw := range want {
			scalar := string(raw)
			if raw[0] == '"' {
				_ = json.Unmarshal(raw, &scalar)
			}
			if got[key] == nil || string(appendScalar(nil, got[key])) != scalar {
				t.Errorf("field %q is %s, want %s", key, got[key], raw)
			}
		}
	})
}
