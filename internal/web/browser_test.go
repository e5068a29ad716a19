package web

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// browserTurn keeps parallel tests from starving a small machine with browsers.
var browserTurn sync.Mutex

// A tab is a site's page in a headless browser.
type tab struct {
	*site
	ctx context.Context
}

func findBrowser(t *testing.T) string {
	named := os.Getenv("PUSHBOX_BROWSER")
	path, err := exec.LookPath(cmp.Or(named, "chromium"))
	if err != nil && named != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("no chromium found: install it, or name a browser in PUSHBOX_BROWSER")
	}
	return path
}

// open loads the page, and fails the test if its scripts throw or break its policy.
func (s *site) open() tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser(s.T)), chromedp.NoSandbox,
		chromedp.WindowSize(1200, 1000), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	browserTurn.Lock()
	s.Cleanup(browserTurn.Unlock)
	ctx, stop := chromedp.NewExecAllocator(s.Context(), options...)
	s.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	var listening sync.WaitGroup
	s.Cleanup(func() { closeTab(); listening.Wait() })

	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			} else if message.Type == chromedp.ConsoleException || strings.Contains(message.Text, "Content Security Policy") {
				s.Errorf("the page logged: %s", message.Text)
			}
		}
	})
	page := tab{s, ctx}
	page.do(chromedp.Navigate(s.url))
	return page
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// await waits until a JavaScript expression is true. In it, $ finds an element.
func (t tab) await(format string, args ...any) {
	t.Helper()
	condition := fmt.Sprintf(format, args...)
	poll := chromedp.Poll[bool](`($ => Boolean(`+condition+`))(s => document.querySelector(s))`,
		chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(patience))
	if _, err := chromedp.Run(t.ctx, poll); err != nil {
		text, _ := chromedp.Run(t.ctx, chromedp.Evaluate[string]("document.body.innerText"))
		t.Fatalf("waiting for %s: %v; the page says:\n%s", condition, err, text)
	}
}

// see waits until the element is visible, and has the text.
func (t tab) see(selector, text string) {
	t.Helper()
	t.await(`$(%q)?.checkVisibility() && $(%[1]q).innerText.includes(%q)`, selector, text)
}

// click waits until the element is visible and uncovered, and clicks it. It aims
// and clicks in one step, as a refresh of the tables above can move the element.
func (t tab) click(selector string) {
	t.Helper()
	t.await(`(target => {
		target?.scrollIntoView({ block: "center" });
		const box = target?.getBoundingClientRect();
		if (!box || !target.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))) return false;
		target.focus();
		target.click();
		return true;
	})($(%q))`, selector)
}

func (t tab) solve(puzzles string) {
	t.Helper()
	t.see("#puzzles", "")
	t.do(chromedp.SetValue("#puzzles", puzzles))
	t.click("#solve .primary")
}
