package web

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"pushbox/internal/batch"
	"pushbox/internal/levels"
	"pushbox/internal/puzzle"
	"pushbox/internal/report"
)

// params are a request's query parameters, which mirror submit's flags.
type params struct {
	input    levels.Options
	options  batch.Options
	notation puzzle.Notation
}

// parseParams refuses a name that is not allowed: ignoring a misspelt one would
// answer another question than was asked.
func parseParams(query string, allowed []string) (*params, error) {
	values, err := url.ParseQuery(query)
	if err != nil {
		return nil, fmt.Errorf("the query string is malformed: %w", err)
	}
	p := &params{options: batch.Options{TimeLimit: batch.DefaultTimeLimit}}
	for name, given := range values {
		switch {
		case len(allowed) == 0:
			return nil, fmt.Errorf("unknown parameter %q: this route takes none", name)
		case !slices.Contains(allowed, name):
			return nil, fmt.Errorf("unknown parameter %q: use %s", name, strings.Join(slices.Sorted(slices.Values(allowed)), ", "))
		case len(given) > 1:
			return nil, fmt.Errorf("%s is given %d times", name, len(given))
		}
		if err := p.set(name, given[0]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return p, p.input.Validate()
}

func (p *params) set(name, value string) (err error) {
	switch name {
	case "format":
		p.input.Format, err = levels.ParseFormat(value)
	case "grid_field":
		p.input.GridField = value
	case "id_field":
		p.input.IDField = value
	case "symbols":
		p.input.Symbols = value
	case "metric":
		p.options.Metric, err = puzzle.ParseMetric(value)
	case "time_limit":
		p.options.TimeLimit, err = batch.ParseTimeLimit(value)
	case "solution":
		p.options.Solution, err = parseSwitch(value)
	case "grid":
		p.options.Grid, err = parseSwitch(value)
	case "notation":
		p.notation, err = puzzle.ParseNotation(value)
	}
	return err
}

func parseSwitch(text string) (bool, error) {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("%q is not true or false", text)
	}
	return on, nil
}

func (p *params) output() report.Options {
	return report.Options{Format: report.JSONL, Solution: p.options.Solution, Grid: p.options.Grid, Notation: p.notation}
}
