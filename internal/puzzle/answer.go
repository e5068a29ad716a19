package puzzle

import (
	"encoding/binary"
	"errors"
)

// A Direction is one of the four ways to move.
type Direction uint8

// The directions, in the order of the letters "lurd".
const (
	Left Direction = iota
	Up
	Right
	Down
)

// Opposite returns the direction that undoes d.
func (d Direction) Opposite() Direction { return d ^ 2 }

// Steps returns, by Direction, what a move adds to an index into a grid whose
// rows are stride cells long.
func Steps(stride int) [4]int { return [4]int{Left: -1, Up: -stride, Right: 1, Down: stride} }

// A Push moves the box on a cell by one step.
type Push struct {
	Cell      int32 // an index into Puzzle.Cells
	Direction Direction
}

// An Answer is the optimum of a puzzle under one metric, or the proved fact
// that it has no solution.
type Answer struct {
	Solvable bool
	Moves    int    // 0 unless the metric counts moves
	Pushes   []Push // an optimal solution, without the walks between pushes
}

// A PackedAnswer is an Answer as it is queued and cached. It is never empty:
//
//	header   uvarint: (pushes+1, or 0 if unsolvable) <<2 | metric
//	moves    uvarint, if the metric counts them
//	pushes   a varint each: cells from the last push's cell <<2 | direction
//
// The metric is included so that a key alone can be answered in full.
type PackedAnswer []byte

// ErrMalformedAnswer reports bytes that Answer.AppendPacked did not write.
var ErrMalformedAnswer = errors.New("the packed answer is malformed")

// AppendPacked appends a as a PackedAnswer.
func (a Answer) AppendPacked(dst []byte, metric Metric) []byte {
	if !a.Solvable {
		return binary.AppendUvarint(dst, uint64(metric))
	}
	dst = binary.AppendUvarint(dst, uint64(len(a.Pushes)+1)<<2|uint64(metric))
	if metric.CountsMoves() {
		dst = binary.AppendUvarint(dst, uint64(a.Moves))
	}
	var last int32
	for _, push := range a.Pushes {
		dst = binary.AppendVarint(dst, int64(push.Cell-last)<<2|int64(push.Direction))
		last = push.Cell
	}
	return dst
}

// A Score is the head of a PackedAnswer: all but the list of pushes.
type Score struct {
	Metric        Metric
	Solvable      bool
	Pushes, Moves int
}

// Score decodes the head of a.
func (a PackedAnswer) Score() (Score, error) {
	score, _, err := a.split()
	return score, err
}

// AppendPushes decodes a's pushes and appends them to dst.
func (a PackedAnswer) AppendPushes(dst []Push) ([]Push, error) {
	score, rest, err := a.split()
	if err != nil {
		return dst, err
	}
	var cell int32
	for range score.Pushes {
		push, n := binary.Varint(rest)
		if n <= 0 {
			return dst, ErrMalformedAnswer
		}
		cell += int32(push >> 2)
		dst, rest = append(dst, Push{cell, Direction(push & 3)}), rest[n:]
	}
	return dst, nil
}

func (a PackedAnswer) split() (score Score, pushes []byte, err error) {
	header, n := binary.Uvarint(a)
	score = Score{Metric: Metric(header & 3), Solvable: header>>2 > 0}
	if n <= 0 || !score.Metric.Valid() || header>>2 > uint64(len(a)) {
		return Score{}, nil, ErrMalformedAnswer
	}
	if !score.Solvable {
		return score, nil, nil
	}
	score.Pushes, pushes = int(header>>2)-1, a[n:]
	if score.Metric.CountsMoves() {
		moves, n := binary.Uvarint(pushes)
		if n <= 0 {
			return Score{}, nil, ErrMalformedAnswer
		}
		score.Moves, pushes = int(moves), pushes[n:]
	}
	return score, pushes, nil
}

// An AnswerList is a sequence of keys with their answers. Each entry is a key,
// the length of its answer as a uvarint, and the PackedAnswer.
type AnswerList []byte

// Append adds an entry to l.
func (l AnswerList) Append(key Key, answer PackedAnswer) AnswerList {
	l = append(l, key[:]...)
	l = binary.AppendUvarint(l, uint64(len(answer)))
	return append(l, answer...)
}

// Cut returns l's first entry and the list after it. The answer is nil, and so
// is the rest, if l does not start with a whole entry.
func (l AnswerList) Cut() (key Key, answer PackedAnswer, rest AnswerList) {
	if len(l) <= KeySize {
		return Key{}, nil, nil
	}
	size, n := binary.Uvarint(l[KeySize:])
	if n <= 0 || size == 0 || size > uint64(len(l)-KeySize-n) {
		return Key{}, nil, nil
	}
	end := KeySize + n + int(size)
	return Key(l), PackedAnswer(l[KeySize+n : end : end]), l[end:]
}

// Split returns l's entries for as long as take accepts them, and the rest. take
// is given each entry's key, and the offsets at which the entry starts and ends.
func (l AnswerList) Split(take func(key Key, start, end int) bool) (head, tail AnswerList) {
	for tail = l; len(tail) > 0; {
		key, _, rest := tail.Cut()
		if !take(key, len(l)-len(tail), len(l)-len(rest)) {
			break
		}
		tail = rest
	}
	return l[:len(l)-len(tail)], tail
}

// Find returns key's answer in l, which must be sorted, or nil.
func (l AnswerList) Find(key Key) PackedAnswer {
	for prefix := key.Prefix(); len(l) > KeySize; {
		// This runs a dozen times for each look-up, so it steps over a short answer by hand.
		if end := KeySize + 1 + int(l[KeySize]); binary.BigEndian.Uint64(l) < prefix && l[KeySize] < 0x80 && end <= len(l) {
			l = l[end:]
			continue
		}
		found, answer, rest := l.Cut()
		if found == key {
			return answer
		} else if found.Prefix() > prefix {
			break
		}
		l = rest
	}
	return nil
}

// All iterates over l's entries.
func (l AnswerList) All(yield func(Key, PackedAnswer) bool) {
	for {
		key, answer, rest := l.Cut()
		if answer == nil || !yield(key, answer) {
			return
		}
		l = rest
	}
}
