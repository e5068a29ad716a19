package report

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// A screen is a terminal that knows only how to erase a line.
type screen struct {
	mu   sync.Mutex
	text string
}

func (s *screen) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, part := range strings.Split(string(text), eraseLine) {
		if i > 0 {
			s.text = s.text[:strings.LastIndexByte(s.text, '\n')+1]
		}
		s.text += part
	}
	return len(text), nil
}

// after returns what s shows once d has passed on the test's fake clock.
func (s *screen) after(d time.Duration) string {
	time.Sleep(d)
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text
}

func TestProgressStaysBelowOtherLines(t *testing.T) {
	t.Setenv("NO_COLOR", "1")
	synctest.Test(t, func(t *testing.T) {
		var (
			terminal screen
			stdout   strings.Builder
		)
		p := startProgress(&terminal, func() int { return 80 })
		out := p.Above(io.MultiWriter(&terminal, &stdout))
		p.Update(1000, 7, 4000, false)
		expect(t, terminal.after(progressDelay-1), "")

		const bar = "━━━━━━──────────────────  1,000 of 4,000+ · 1,000/s · 7 cached · 1s"
		expect(t, terminal.after(time.Second-progressDelay+1), bar)
		fmt.Fprintln(out, "first")
		expect(t, terminal.after(0), "first\n"+bar)
		fmt.Fprint(out, "sec")
		expect(t, terminal.after(time.Second), "first\nsec")
		fmt.Fprintln(out, "ond")
		p.Update(4000, 7, 4000, true)
		expect(t, terminal.after(2*time.Second), "first\nsecond\n"+strings.Repeat("━", 24)+"  4,000 of 4,000 · 1,000/s · 7 cached · 4s")

		p.Close()
		fmt.Fprintln(out, "third")
		expect(t, terminal.after(time.Second), "first\nsecond\nthird\n")
		expect(t, stdout.String(), "first\nsecond\nthird\n")
	})
}

func TestProgressNeverWraps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal screen
		p := startProgress(&terminal, func() int { return 12 })
		defer p.Close()
		expect(t, terminal.after(time.Second), "0 of 0+ · …")
	})
}

func TestProgressIsSilentOffATerminal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log screen
		p := NewProgress(&log)
		defer p.Close()
		p.Update(1, 0, 2, true)
		fmt.Fprintln(p.Above(&log), "a warning")
		expect(t, log.after(time.Second), "a warning\n")
	})
}
