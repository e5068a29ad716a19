package dataset

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// An Attempt is someone's try at a puzzle, which it picks by index, by name, or
// by both.
type Attempt struct {
	Line    int // counting from 1
	Index   int // 0 if not given
	Name    string
	Moves   string // for puzzle.ParseMoves
	Problem string // why the line is not an attempt; empty if it is one
}

// ReadAttempts reads JSON Lines in UTF-8. Every line that is not blank gives an
// Attempt, so the only errors are r's own.
func ReadAttempts(r io.Reader) ([]Attempt, error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, math.MaxInt)
	var attempts []Attempt
	for number := 1; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		attempt := Attempt{Line: number}
		if err := attempt.decode(line); err != nil {
			attempt.Problem = err.Error()
		}
		attempts = append(attempts, attempt)
	}
	return attempts, lines.Err()
}

// decode fills in as much of a as line gives before its first fault.
func (a *Attempt) decode(line []byte) (err error) {
	var fields struct{ Index, Name, Moves, Solution *json.RawMessage } // nil if absent or null
	if line[0] != '{' {
		return errors.New("the line is not a JSON object")
	}
	if err := json.Unmarshal(line, &fields); err != nil {
		return fmt.Errorf("the line is not JSON: %w", err)
	}
	if fields.Name != nil {
		var ok bool
		if a.Name, ok = scalar(*fields.Name); !ok {
			return errors.New(`"name" must be a string or a number`)
		}
	}
	if fields.Index != nil {
		if a.Index, err = decodeIndex(*fields.Index); err != nil {
			return err
		}
	}
	if fields.Solution != nil && (fields.Moves == nil || isNumber(*fields.Moves)) {
		fields.Moves = fields.Solution // as in a record of results, where "moves" is their count
	}
	switch {
	case a.Index == 0 && a.Name == "":
		return errors.New(`no "name" or "index"`)
	case fields.Moves == nil:
		return errors.New(`no "moves"`)
	}
	a.Moves, err = decodeMoves(*fields.Moves)
	return err
}

func isNumber(value json.RawMessage) bool {
	return value[0] == '-' || '0' <= value[0] && value[0] <= '9'
}

// scalar returns the text of a JSON string, or every digit of a JSON number.
func scalar(value json.RawMessage) (text string, ok bool) {
	if isNumber(value) {
		return string(value), true
	}
	ok = value[0] == '"' && json.Unmarshal(value, &text) == nil
	return text, ok
}

func decodeIndex(value json.RawMessage) (int, error) {
	text, _ := scalar(value)
	// pandas writes 3.0 for 3 in a column that has gaps.
	index, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	if err != nil || index < 1 {
		return 0, errors.New(`"index" must be a whole number, counting from 1`)
	}
	return index, nil
}

var errMovesType = errors.New(`"moves" must be a string, or an array of strings or numbers`)

func decodeMoves(value json.RawMessage) (string, error) {
	if value[0] == '"' {
		text, _ := scalar(value)
		return text, nil
	}
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		return "", errMovesType
	}
	moves := make([]string, len(items))
	for i, item := range items {
		var ok bool
		if moves[i], ok = scalar(item); !ok {
			return "", errMovesType
		}
	}
	return strings.Join(moves, ","), nil
}
