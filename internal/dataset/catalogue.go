package dataset

import (
	"iter"
	"sort"
	"strings"

	"pushbox/internal/puzzle"
)

// A catalogue remembers where millions of puzzles came from. What it keeps for
// each holds no pointer, so the garbage collector has nothing to trace.
type catalogue struct {
	files  []file
	places []place // by index, less one
	names  strings.Builder
}

// A file is a run of consecutive puzzles from one source.
type file struct {
	source   string
	argument int
	first    int // the index of its first puzzle
}

type place struct {
	line    int
	nameEnd int // in catalogue.names; the name starts where the last one ended
}

// add records the next puzzle, and returns its index.
func (c *catalogue) add(argument int, origin puzzle.Origin) int {
	c.names.WriteString(origin.Name)
	c.places = append(c.places, place{origin.Line, c.names.Len()})
	index := len(c.places)
	if last := len(c.files) - 1; last < 0 || c.files[last].source != origin.Source || c.files[last].argument != argument {
		c.files = append(c.files, file{origin.Source, argument, index})
	}
	return index
}

func (c *catalogue) fileOf(index int) file {
	next := sort.Search(len(c.files), func(i int) bool { return c.files[i].first > index })
	return c.files[next-1]
}

func (c *catalogue) member(index int) puzzle.Member {
	nameStart := 0
	if index > 1 {
		nameStart = c.places[index-2].nameEnd
	}
	file, place := c.fileOf(index), c.places[index-1]
	origin := puzzle.Origin{Source: file.source, Line: place.line, Name: c.names.String()[nameStart:place.nameEnd]}
	return puzzle.Member{Index: index, Argument: file.argument, Origin: origin}
}

// withinOneArgument reports whether all of group, which is in input order, came
// from the same argument.
func (c *catalogue) withinOneArgument(group []keyed) bool {
	return c.fileOf(group[0].index).argument == c.fileOf(group[len(group)-1].index).argument
}

// describe gives groups their origins, one group at a time.
func (c *catalogue) describe(groups [][]keyed) iter.Seq[puzzle.Group] {
	return func(yield func(puzzle.Group) bool) {
		var members []puzzle.Member
		for _, group := range groups {
			members = members[:0]
			for _, p := range group {
				members = append(members, c.member(p.index))
			}
			if !yield(puzzle.Group{Key: group[0].key, Members: members}) {
				return
			}
		}
	}
}
