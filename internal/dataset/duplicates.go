package dataset

import (
	"cmp"
	"slices"

	"pushbox/internal/puzzle"
)

// FindDuplicates reads each source, and groups the puzzles that share a key
// under metric. With across, it keeps only the groups that span several sources.
// It passes every invalid entry to invalid, and stops at a source's first error.
func FindDuplicates(sources []puzzle.Source, metric puzzle.Metric, across bool, invalid func(*puzzle.Entry)) (*puzzle.Duplicates, error) {
	var (
		origins   catalogue
		puzzles   []keyed
		canonical puzzle.Canonicalizer
	)
	for i, source := range sources {
		err := source(func(entry *puzzle.Entry) error {
			index := origins.add(i+1, entry.Origin)
			if entry.Problem != "" {
				invalid(entry)
				return nil
			}
			canonical.Reset()
			puzzles = append(puzzles, keyed{canonical.Form(entry.Puzzle, metric).Key, index})
			return nil
		})
		if err != nil {
			return nil, err
		}
	}

	groups := sharingKeys(puzzles)
	if across {
		groups = slices.DeleteFunc(groups, origins.withinOneArgument)
	}
	found := &puzzle.Duplicates{
		Metric: metric, Across: across,
		Puzzles: len(origins.places), Invalid: len(origins.places) - len(puzzles),
		GroupCount: len(groups), Groups: origins.describe(groups),
	}
	for _, group := range groups {
		found.Grouped += len(group)
	}
	return found, nil
}

// keyed is a puzzle reduced to its key and its index.
type keyed struct {
	key   puzzle.Key
	index int
}

// sharingKeys sorts puzzles, and returns the runs of two or more that have one
// key. The runs, and the puzzles in each, are in input order.
func sharingKeys(puzzles []keyed) [][]keyed {
	slices.SortFunc(puzzles, func(a, b keyed) int {
		return cmp.Or(a.key.Compare(b.key), a.index-b.index)
	})
	var groups [][]keyed
	for len(puzzles) > 0 {
		n := 1
		for n < len(puzzles) && puzzles[n].key == puzzles[0].key {
			n++
		}
		if n > 1 {
			groups = append(groups, puzzles[:n])
		}
		puzzles = puzzles[n:]
	}
	slices.SortFunc(groups, func(a, b []keyed) int { return a[0].index - b[0].index })
	return groups
}
