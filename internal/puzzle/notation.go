package puzzle

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Notation is a way of writing moves.
type Notation uint8

// The notations.
const (
	LURD  Notation = iota // small letters walk, capitals push
	UDLR                  // all capitals, for reasoning-gym
	Words                 // Up, Down, Left and Right
	NSEW                  // compass points, capitals pushing, as in POJ 1475
	Gym                   // gym-sokoban's actions 1 to 4
)

// A spelling defines a Notation, for writing and for reading.
type spelling struct {
	name       string
	walk, push [4]string // by Direction; the same but for letter case
	commas     bool      // between moves
}

var spellings = []spelling{
	LURD:  {"lurd", [4]string{"l", "u", "r", "d"}, [4]string{"L", "U", "R", "D"}, false},
	UDLR:  {"udlr", [4]string{"L", "U", "R", "D"}, [4]string{"L", "U", "R", "D"}, false},
	Words: {"words", [4]string{"Left", "Up", "Right", "Down"}, [4]string{"Left", "Up", "Right", "Down"}, true},
	NSEW:  {"nsew", [4]string{"w", "n", "e", "s"}, [4]string{"W", "N", "E", "S"}, false},
	Gym:   {"gym", [4]string{"3", "1", "4", "2"}, [4]string{"3", "1", "4", "2"}, true},
}

// ParseNotation is the inverse of Notation.String.
func ParseNotation(name string) (Notation, error) {
	i := slices.IndexFunc(spellings, func(s spelling) bool { return s.name == name })
	if i < 0 {
		return 0, fmt.Errorf("unknown notation %q: use lurd, udlr, words, nsew or gym", name)
	}
	return Notation(i), nil
}

func (n Notation) String() string { return spellings[n].name }

// HasCommas reports whether n puts commas between moves.
func (n Notation) HasCommas() bool { return spellings[n].commas }

// lurdDirections gives the Direction of each LURD letter.
var lurdDirections = [256]Direction{'u': Up, 'U': Up, 'r': Right, 'R': Right, 'd': Down, 'D': Down}

// Append appends the solution lurd, written in n. It writes only letters,
// digits and commas.
func (n Notation) Append(dst []byte, lurd string) []byte {
	if n == LURD {
		return append(dst, lurd...)
	}
	s := &spellings[n]
	for i := range len(lurd) {
		if i > 0 && s.commas {
			dst = append(dst, ',')
		}
		words := &s.walk
		if lurd[i] < 'a' {
			words = &s.push
		}
		dst = append(dst, words[lurdDirections[lurd[i]]]...)
	}
	return dst
}

const (
	// moveSeparators may stand between moves. Brackets and quotes are among
	// them so that a printed Python list reads as it is.
	moveSeparators = " \t\r\n,;|[]'\""

	// maxRepeated bounds what a few bytes of repeat counts can expand to.
	maxRepeated = 1 << 20
)

var errTooRepeated = errors.New("repeat counts expand to over 1,048,576 moves")

// ParseMoves reads moves in any one notation, ignoring letter case and
// separators. Except in Gym, whose moves are digits, a count may stand before a
// move or a group in parentheses: "2(3rU)".
func ParseMoves(text string) ([]Direction, error) {
	var failure error
	least := len(text) + 1
	for n := range spellings {
		reader := moveReader{notation: Notation(n), rest: text}
		err := reader.read()
		if err == nil {
			return reader.moves, nil
		}
		// The notation that read furthest is the one that the writer meant.
		if len(reader.rest) < least {
			failure, least = err, len(reader.rest)
		}
	}
	return nil, failure
}

// A moveReader reads a text as one notation.
type moveReader struct {
	notation Notation
	rest     string
	moves    []Direction
	open     []repeat // the groups that are not yet closed
}

// A repeat says that the moves from start on are played count times.
type repeat struct{ start, count int }

func (r *moveReader) read() error {
	for r.skipSeparators(); r.rest != ""; r.skipSeparators() {
		if err := r.readItem(); err != nil {
			return err
		}
	}
	if len(r.open) > 0 {
		return errors.New("a parenthesis is not closed")
	}
	return nil
}

func (r *moveReader) skipSeparators() {
	for r.rest != "" && strings.IndexByte(moveSeparators, r.rest[0]) >= 0 {
		r.rest = r.rest[1:]
	}
}

// readItem reads a move or a parenthesis, with its count.
func (r *moveReader) readItem() error {
	if last := len(r.open) - 1; last >= 0 && r.cut(")") {
		group := r.open[last]
		r.open = r.open[:last]
		return r.expand(group)
	}
	from := r.rest
	item := repeat{len(r.moves), r.readCount()}
	if r.cut("(") {
		r.open = append(r.open, item)
		return nil
	}
	for d, word := range &spellings[r.notation].walk {
		if r.cut(word) {
			r.moves = append(r.moves, Direction(d))
			return r.expand(item)
		}
	}
	r.rest = from
	return notAMove(from)
}

// readCount reads a repeat count, which is 1 if there is none.
func (r *moveReader) readCount() int {
	if r.notation == Gym || r.rest[0] < '1' || r.rest[0] > '9' {
		return 1
	}
	after := strings.TrimLeft(r.rest, "0123456789")
	count, _ := strconv.Atoi(r.rest[:len(r.rest)-len(after)]) // the largest int on overflow
	r.rest = after
	return count
}

// cut consumes word, in any letter case, if it comes next.
func (r *moveReader) cut(word string) bool {
	found := len(r.rest) >= len(word) && strings.EqualFold(r.rest[:len(word)], word)
	if found {
		r.rest = r.rest[len(word):]
	}
	return found
}

func (r *moveReader) expand(item repeat) error {
	once := r.moves[item.start:]
	if item.count == 1 || len(once) == 0 {
		return nil
	}
	if item.count > (maxRepeated-item.start)/len(once) {
		return errTooRepeated
	}
	for range item.count - 1 {
		r.moves = append(r.moves, once...)
	}
	return nil
}

// notAMove is the error for the text at which reading stopped.
type notAMove string

func (text notAMove) Error() string {
	const shown = 12
	if utf8.RuneCountInString(string(text)) > shown {
		return fmt.Sprintf("expected a move at %.*q…", shown, string(text))
	}
	return fmt.Sprintf("expected a move at %q", string(text))
}
