package levels

import (
	"bytes"
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"

	"pushbox/internal/puzzle"
)

// byContent holds the alphabets that a grid's own characters can identify. It
// lacks hdu and pcgrl, which share theirs.
var byContent = newAlphabetSet(sok, poj, ragen, reasoningGym, gym)

// An alphabetSet holds the alphabets that a grid may be in.
type alphabetSet struct {
	list    []*alphabet
	accepts [256]choice
}

// A choice has a bit for each alphabet in an alphabetSet's list.
type choice uint8

func newAlphabetSet(list ...*alphabet) *alphabetSet {
	s := &alphabetSet{list: list}
	for i, a := range list {
		for b, c := range a.codes {
			if c != stray {
				s.accepts[b] |= 1 << i
			}
		}
	}
	return s
}

func (s *alphabetSet) all() choice { return 1<<len(s.list) - 1 }

func (s *alphabetSet) first(c choice) *alphabet { return s.list[bits.TrailingZeros8(uint8(c))] }

func (s *alphabetSet) only(a *alphabet) choice { return 1 << slices.Index(s.list, a) }

// fitting returns the alphabets in which text has no stray.
func (s *alphabetSet) fitting(text []byte) choice {
	fit := s.all()
	for _, b := range text {
		fit &= s.accepts[b]
	}
	if fit == 0 {
		return s.fittingRunes(text)
	}
	return fit
}

func (s *alphabetSet) fittingRunes(text []byte) choice {
	fit := s.all()
	for len(text) > 0 && fit != 0 {
		r, size := rune(text[0]), 1
		if r < utf8.RuneSelf {
			fit &= s.accepts[r]
		} else {
			r, size = utf8.DecodeRune(text)
			for i, a := range s.list {
				if fit>>i&1 != 0 && a.code(r) == stray {
					fit &^= 1 << i
				}
			}
		}
		text = text[size:]
	}
	return fit
}

// closest returns the alphabet in which text has the fewest strays.
func (s *alphabetSet) closest(text []byte) (*alphabet, census) {
	best, least := s.list[0], s.list[0].census(text)
	for _, a := range s.list[1:] {
		if least.strays == 0 {
			break
		}
		if c := a.census(text); c.strays < least.strays {
			best, least = a, c
		}
	}
	return best, least
}

// A census counts the characters of a text by what they mean in one alphabet.
type census struct {
	symbols, walls, strays int    // spaces are none of these
	cells                  uint16 // a bit for each kind of Cell seen
	wordy                  bool   // three stray letters stand together
	startsWithWall         bool
}

func (a *alphabet) census(text []byte) census {
	var c census
	coded := a == sok && bytes.ContainsAny(text, "#|") && isRunLength(text)
	for letters := 0; len(text) > 0; {
		r, size := a.next(text)
		text = text[size:]
		meaning := a.code(r)
		if letters++; meaning != stray || !unicode.IsLetter(r) {
			letters = 0
		}
		switch {
		case meaning == padding || isSpace(r) || coded && isRunLengthMark(r):
		case meaning == stray:
			c.strays++
			c.wordy = c.wordy || letters >= 3
		default:
			c.count(meaning.cell())
		}
	}
	return c
}

func (c *census) count(cell puzzle.Cell) {
	if cell == puzzle.Wall {
		c.startsWithWall = c.startsWithWall || c.symbols+c.strays == 0
		c.walls++
	}
	c.symbols++
	c.cells |= 1 << cell
}

func (c census) saw(cell puzzle.Cell) bool { return c.cells>>cell&1 != 0 }

// pieces returns how many kinds of symbol were seen, besides wall and floor.
func (c census) pieces() int {
	return bits.OnesCount16(c.cells &^ (1<<puzzle.Wall | 1<<puzzle.Floor))
}

// mostlySymbols reports whether the text is more like a row than like prose.
func (c census) mostlySymbols() bool {
	if c.strays == 0 {
		return c.symbols > 0
	}
	return !c.wordy && c.symbols >= 2 && c.strays <= max(1, c.symbols/2)
}
