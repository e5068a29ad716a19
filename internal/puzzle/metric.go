package puzzle

import (
	"fmt"
	"slices"
)

// A Metric says what a solution minimises. Its values are part of every key.
type Metric uint8

// The metrics.
const (
	Pushes      Metric = iota // fewest pushes
	Moves                     // fewest moves, pushes included
	PushesMoves               // fewest moves among the solutions with fewest pushes
)

var metricNames = []string{Pushes: "pushes", Moves: "moves", PushesMoves: "pushes-moves"}

// ParseMetric is the inverse of Metric.String.
func ParseMetric(name string) (Metric, error) {
	i := slices.Index(metricNames, name)
	if i < 0 {
		return 0, fmt.Errorf("unknown metric %q: use pushes, moves or pushes-moves", name)
	}
	return Metric(i), nil
}

func (m Metric) String() string { return metricNames[m] }

// Valid reports whether m is one of the metrics.
func (m Metric) Valid() bool { return int(m) < len(metricNames) }

// CountsPushes reports whether m minimises the number of pushes.
func (m Metric) CountsPushes() bool { return m != Moves }

// CountsMoves reports whether m minimises the number of moves.
func (m Metric) CountsMoves() bool { return m != Pushes }

// MarshalText implements encoding.TextMarshaler.
func (m Metric) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Metric) UnmarshalText(text []byte) (err error) {
	*m, err = ParseMetric(string(text))
	return err
}
