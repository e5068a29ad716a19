package levels

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Format names the alphabet that grids are written in. The empty Format
// means that it is recognised by content. JSON and CSV are always recognised
// by content, and can carry any alphabet.
type Format string

// FormatNames lists the values of --format.
func FormatNames() []string {
	return []string{"hdu", "poj", "sok", "slc", "ragen", "reasoning-gym", "gym", "pcgrl"}
}

// ParseFormat returns the Format of that name, or the empty one for no name.
func ParseFormat(name string) (Format, error) {
	if name != "" && !slices.Contains(FormatNames(), name) {
		return "", fmt.Errorf("unknown format %q: use %s (JSON and CSV are recognised by content)",
			name, strings.Join(FormatNames(), ", "))
	}
	return Format(name), nil
}

// Options say how to read. The zero value recognises everything by content.
type Options struct {
	Format    Format
	GridField string               // a record's grid, by dotted path; default "grid"
	IDField   string               // a record's name, by dotted path; default "id", then "name"
	Symbols   string               // wall, floor, goal, box on goal, box, player, player on goal
	Warn      func(message string) // told what is odd but costs no puzzle; may be nil

	several bool // there are other inputs
}

// Validate reports wrong usage, naming the flag.
func (o Options) Validate() error {
	_, err := o.alphabets()
	return err
}

// alphabets returns the alphabets that the options allow.
func (o Options) alphabets() (*alphabetSet, error) {
	if _, err := ParseFormat(string(o.Format)); err != nil {
		return nil, fmt.Errorf("--format: %w", err)
	}
	switch {
	case o.Symbols != "" && o.Format != "":
		return nil, fmt.Errorf("--symbols and --format %s each give an alphabet: use one of them", o.Format)
	case o.Symbols != "":
		custom, err := parseSymbols(o.Symbols)
		if err != nil {
			return nil, fmt.Errorf("--symbols %q: %w", o.Symbols, err)
		}
		return newAlphabetSet(custom), nil
	case o.Format != "":
		return newAlphabetSet(alphabetOf[o.Format]), nil
	}
	return byContent, nil
}

func (o Options) gridField() string { return cmp.Or(o.GridField, "grid") }

func (o Options) warn(message string) {
	if o.Warn != nil {
		o.Warn(message)
	}
}

// lookedFor says what an input without puzzles was searched for.
func (o Options) lookedFor() string {
	grids := "grids in any of " + strings.Join(FormatNames(), ", ")
	switch {
	case o.Symbols != "":
		grids = fmt.Sprintf("grids in the symbols %q", o.Symbols)
	case o.Format != "":
		grids = string(o.Format) + " grids"
	}
	return fmt.Sprintf("looked for %s, and for JSON or CSV with the field %q (see --grid-field)", grids, o.gridField())
}
