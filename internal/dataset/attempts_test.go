package dataset

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"pushbox/internal/levels"
)

var attemptLines = map[string]Attempt{
	`{"name":"a","moves":"rR","model":"m"}`:          {Name: "a", Moves: "rR"},
	`{"name":12345678901234567890123,"moves":[4,1]}`: {Name: "12345678901234567890123", Moves: "4,1"},
	`{"index":3.0,"name":null,"moves":["Up","Up"]}`:  {Index: 3, Moves: "Up,Up"},
	`{"index":"3","moves":[]}`:                       {Index: 3},
	`{"index":1,"moves":2,"solution":"rR"}`:          {Index: 1, Moves: "rR"},
	`{"index":1,"moves":"u","solution":"rR"}`:        {Index: 1, Moves: "u"},
	`{"index":0,"moves":"r"}`:                        {Problem: `"index" must be a whole number, counting from 1`},
	`{"name":["a"],"moves":"r"}`:                     {Problem: `"name" must be a string or a number`},
	`{"moves":"r"}`:                                  {Problem: `no "name" or "index"`},
	`{"name":"a","moves":null}`:                      {Name: "a", Problem: `no "moves"`},
	`{"name":"a","moves":2}`:                         {Name: "a", Problem: errMovesType.Error()},
	`{"name":"a","moves":["Up",null]}`:               {Name: "a", Problem: errMovesType.Error()},
	`{"name":"a","mo`:                                {Problem: "the line is not JSON: unexpected end of JSON input"},
	`["a"]`:                                          {Problem: "the line is not a JSON object"},
}

func mustRead(t *testing.T, text string) []Attempt {
	t.Helper()
	attempts, err := ReadAttempts(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return attempts
}

func TestReadAttempts(t *testing.T) {
	for line, want := range attemptLines {
		want.Line = 1
		if got := mustRead(t, line); !slices.Equal(got, []Attempt{want}) {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}

func TestReadAttemptsAsEditorsSaveThem(t *testing.T) {
	long := strings.Repeat("r", 200_000)
	text := "{\"index\":1,\"moves\":\"u\"}\r\n \r\n{\"name\":\"é\",\"moves\":\"" + long + "\"}"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	want := []Attempt{{Line: 1, Index: 1, Moves: "u"}, {Line: 3, Name: "é", Moves: long}}
	for name, saved := range map[string]string{"UTF-8": text, "UTF-8 with a mark": "\ufeff" + text, "UTF-16": utf16} {
		decoded, err := levels.Text(strings.NewReader(saved)) // as `submit check` does
		if err != nil {
			t.Fatal(err)
		}
		if got, err := ReadAttempts(decoded); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s was misread: %v", name, err)
		}
	}
}

func TestReadAttemptsReturnsTheReadersError(t *testing.T) {
	if _, err := ReadAttempts(iotest.ErrReader(iotest.ErrTimeout)); !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}
