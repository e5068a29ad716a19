package main

import (
	"fmt"
	"html"
	"math"
)

// drawPlot draws, as SVG, how many times as fast as each peer pushbox is. The
// scale is logarithmic, and starts at a tenth if some peer was the faster.
func drawPlot(comparisons []comparison) []byte {
	const (
		width, left, right = 820, 270, 190
		top, rowHeight     = 44, 40
	)
	low, high := 0.0, 1.0
	for _, c := range comparisons {
		power := math.Log10(c.ratio())
		low, high = min(low, math.Floor(power)), max(high, math.Ceil(power*2)/2)
	}
	x := func(power float64) float64 { return left + (power-low)/(high-low)*(width-left-right) }
	bottom := top + rowHeight*len(comparisons)

	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="12" y="24" font-size="15" font-weight="bold">Times as fast as the peer, whole process</text>
`, width, bottom+32)
	for power := low; power <= high; power++ {
		svg = fmt.Appendf(svg, `<path d="M%.0f %dV%d" stroke="#ccc"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle" fill="#666">%g×</text>`+"\n",
			x(power), top, bottom, bottom+18, math.Pow(10, power))
	}
	for i, c := range comparisons {
		y, from, to := top+rowHeight*i, x(0), x(math.Log10(c.ratio()))
		svg = fmt.Appendf(svg, `<text x="12" y="%d">%s</text><text x="12" y="%d" fill="#666" font-size="11">against %s</text>`+"\n",
			y+17, html.EscapeString(c.work), y+31, html.EscapeString(c.peer))
		svg = fmt.Appendf(svg, `<rect x="%.0f" y="%d" width="%.0f" height="20" fill="#2f6fb0"/>`, min(from, to), y+10, math.Abs(to-from))
		svg = fmt.Appendf(svg, `<text x="%.0f" y="%d"><tspan font-weight="bold">%.1f×</tspan> <tspan fill="#666">%.2f s for %.2f s</tspan></text>`+"\n",
			max(from, to)+8, y+25, c.ratio(), c.ours.Seconds(), c.theirs.Seconds())
	}
	return append(svg, "</svg>\n"...)
}

func (c comparison) ratio() float64 { return c.theirs.Seconds() / c.ours.Seconds() }
