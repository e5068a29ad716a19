package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	maxBins  = 12
	barWidth = 40
)

// A histogram counts solutions by their length.
type histogram struct {
	short [256]int // nearly all of them, kept out of the map for speed
	long  map[int]int
}

func (h *histogram) add(length int) {
	if uint(length) < uint(len(h.short)) {
		h.short[length]++
		return
	}
	if h.long == nil {
		h.long = map[int]int{}
	}
	h.long[length]++
}

// sorted returns the lengths that occur, in order, and the count of each.
func (h *histogram) sorted() (lengths, counts []int) {
	for length, n := range &h.short {
		if n > 0 {
			lengths, counts = append(lengths, length), append(counts, n)
		}
	}
	for _, length := range slices.Sorted(maps.Keys(h.long)) {
		lengths, counts = append(lengths, length), append(counts, h.long[length])
	}
	return lengths, counts
}

// A bin counts the lengths from low to high, both included.
type bin struct{ low, high, count int }

func (b bin) label() string {
	if b.low == b.high {
		return strconv.Itoa(b.low)
	}
	return fmt.Sprintf("%d–%d", b.low, b.high)
}

// bins divides h, which is not empty, evenly. The longest hundredth does not
// set the scale, or one outlier would crowd all else into a single bin: what
// lies beyond the scale shares one more bin.
func (h *histogram) bins() []bin {
	lengths, counts := h.sorted()
	last := len(lengths) - 1
	for spare := sum(counts) / 100; counts[last] <= spare; last-- {
		spare -= counts[last]
	}
	step := binStep(lengths[0], lengths[last])
	var bins []bin
	for low := lengths[0] / step * step; low <= lengths[last]; low += step {
		bins = append(bins, bin{low: low, high: low + step - 1})
	}
	if end, longest := bins[len(bins)-1].high, slices.Max(lengths); longest > end {
		bins = append(bins, bin{low: end + 1, high: longest})
	}
	for i, length := range lengths {
		bins[min((length-bins[0].low)/step, len(bins)-1)].count += counts[i]
	}
	return bins
}

// binStep returns the least of 1, 2, 5, 10, 20… that spans low to high in fewer
// than maxBins.
func binStep(low, high int) int {
	for power := 1; ; power *= 10 {
		for _, step := range [...]int{power, 2 * power, 5 * power} {
			if high/step-low/step+1 < maxBins {
				return step
			}
		}
	}
}

// appendChart draws h between blank lines.
func (h *histogram) appendChart(dst []byte, unit string, paint painter) []byte {
	const title = "puzzles"
	bins := h.bins()
	most := slices.MaxFunc(bins, func(a, b bin) int { return a.count - b.count }).count
	labels, counts := max(len(unit), textWidth(bins[len(bins)-1].label())), max(len(title), len(commas(most)))
	row := func(label, count string) string { return fmt.Sprintf("%*s"+gap+"%*s", labels, label, counts, count) }

	dst = endLine(paint.append(append(dst, '\n'), bold, row(unit, title)))
	for _, b := range bins {
		dst = append(dst, row(b.label(), commas(b.count))+gap...)
		dst = endLine(paint.append(dst, cyan, bar(b.count, most)))
	}
	return append(dst, '\n')
}

// bar draws count to an eighth of a column, rounding up so that no puzzle is invisible.
func bar(count, most int) string {
	eighths := (count*barWidth*8 + most - 1) / most
	return strings.Repeat("█", eighths/8) + [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
