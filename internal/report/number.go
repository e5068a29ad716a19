package report

import (
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"pushbox/internal/puzzle"
)

func appendInt(dst []byte, n int) []byte { return strconv.AppendInt(dst, int64(n), 10) }

// appendCount appends n, unless it is NotCounted.
func appendCount(dst []byte, n int) []byte {
	if n == puzzle.NotCounted {
		return dst
	}
	return appendInt(dst, n)
}

// digits returns the length of n, which is not negative, in decimal.
func digits(n int) int {
	length := 1
	for ; n >= 10; n /= 10 {
		length++
	}
	return length
}

// commas writes n for people: 1,000.
func commas(n int) string { return humanize.Comma(int64(n)) }

// quantity writes n with a noun: 1 puzzle, 2 puzzles.
func quantity(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return commas(n) + " " + noun
}

// rate writes how many were done in a second.
func rate(done int, elapsed time.Duration) string {
	perSecond := float64(done) / max(elapsed, time.Microsecond).Seconds()
	if perSecond < 10 {
		return humanize.FtoaWithDigits(perSecond, 2) + "/s"
	}
	return commas(int(perSecond)) + "/s"
}

// duration writes d with no more digits than people read.
func duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < time.Minute:
		return d.Round(10 * time.Millisecond).String()
	}
	return d.Round(time.Second).String()
}
