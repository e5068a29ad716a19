package report

import (
	"bytes"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

const (
	progressDelay    = 300 * time.Millisecond // a run that ends sooner shows no bar
	progressInterval = 100 * time.Millisecond
	progressWidth    = 24

	eraseLine = "\r\x1b[K"
)

// Progress keeps a bar on the last line of a terminal. It is safe for concurrent
// use.
//
// mpb draws the bar, but its container does not place it: that sends the lines
// above a bar to the bar's own stream, and results must reach standard output.
type Progress struct {
	w       io.Writer
	columns func() int // nil if w is not a terminal
	filler  mpb.BarFiller
	start   time.Time

	mu                  sync.Mutex // also held while writing to the terminal
	timer               *time.Timer
	done, cached, total int
	totalKnown          bool
	shown               bool
	midLine             bool // the cursor follows someone else's text
	closed              bool
}

// NewProgress starts a bar on stderr. If that is not a terminal, the Progress
// does nothing.
func NewProgress(stderr io.Writer) *Progress {
	file, ok := stderr.(*os.File)
	if !ok || !isTerminal(file) || os.Getenv("TERM") == "dumb" {
		return &Progress{}
	}
	return startProgress(file, func() int {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			return columns
		}
		return screenWidth
	})
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func startProgress(w io.Writer, columns func() int) *Progress {
	paint := newPainter(true)
	filled := func(s string) string { return paint.paint(cyan, s) }
	filler := mpb.BarStyle().Lbound("").Rbound("").
		Filler("━").FillerMeta(filled).Tip("━").TipMeta(filled).
		Padding("─").PaddingMeta(func(s string) string { return paint.paint(faint, s) }).
		Build()
	p := &Progress{w: w, columns: columns, filler: filler, start: time.Now()}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(progressDelay, p.tick)
	return p
}

// Update sets the counts. Until totalKnown, total is what has been read so far.
func (p *Progress) Update(done, cached, total int, totalKnown bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.cached, p.total, p.totalKnown = done, cached, total, totalKnown
}

// Above returns a writer to w whose lines appear above the bar.
func (p *Progress) Above(w io.Writer) io.Writer {
	if file, ok := w.(*os.File); p.columns == nil || ok && !isTerminal(file) {
		return w
	}
	return above{p, w}
}

// Close removes the bar for good. The writers from Above go on working.
func (p *Progress) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	p.closed = true
	p.erase()
}

func (p *Progress) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.draw()
		p.timer.Reset(progressInterval)
	}
}

// draw and erase ignore errors: a lost bar is no reason to stop a run.
func (p *Progress) draw() {
	if p.midLine {
		return
	}
	// The last column stays empty, since filling it makes some terminals wrap.
	room := p.columns() - 1
	caption := runewidth.Truncate(p.caption(), room, "…")
	line := bytes.NewBufferString(eraseLine)
	if width := min(progressWidth, room-textWidth(caption)-len(gap)); width >= progressWidth/3 {
		_ = p.filler.Fill(line, decor.Statistics{AvailableWidth: width, Total: int64(p.total), Current: int64(p.done)})
		line.WriteString(gap)
	}
	line.WriteString(caption)
	_, _ = line.WriteTo(p.w)
	p.shown = true
}

func (p *Progress) erase() {
	if p.shown {
		_, _ = io.WriteString(p.w, eraseLine)
		p.shown = false
	}
}

func (p *Progress) caption() string {
	elapsed := time.Since(p.start)
	count := commas(p.done) + " of " + commas(p.total)
	if !p.totalKnown {
		count += "+"
	}
	parts := []string{count, rate(p.done, elapsed), commas(p.cached) + " cached", elapsed.Truncate(time.Second).String()}
	return strings.Join(parts, separator)
}

// above is the writer that Progress.Above returns.
type above struct {
	progress *Progress
	w        io.Writer
}

func (a above) Write(text []byte) (int, error) {
	p := a.progress
	p.mu.Lock()
	defer p.mu.Unlock()
	wasShown := p.shown
	p.erase()
	n, err := a.w.Write(text)
	if n > 0 {
		p.midLine = text[n-1] != '\n'
	}
	if wasShown {
		p.draw()
	}
	return n, err
}
