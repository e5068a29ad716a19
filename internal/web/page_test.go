package web

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"pushbox/internal/levels"
	"pushbox/internal/oracle"
)

func TestPagePlaysASolution(t *testing.T) {
	page := newSite(t, working).open()
	const boxAt = `$("#board .box").style.translate === %q && $("#board .box").classList.contains("home") === %t`
	page.solve(corridor)
	page.see("#verdict", "2 pushes, 2 moves")
	page.await(boxAt, "2px 1px", false)
	page.click("#forward")
	page.await(boxAt, "3px 1px", false)
	page.do(chromedp.KeyEvent(kb.ArrowRight))
	page.await(boxAt, "4px 1px", true)
	page.see("#position", "Solved · 2 / 2")
	page.do(chromedp.KeyEvent(kb.Home))
	page.await(boxAt, "2px 1px", false)
	page.click("#play")
	page.see("#position", "Solved")

	page.click("#example")
	page.see("#outcome", "3 puzzles")
	page.click(".result:nth-child(2)")
	page.do(chromedp.KeyEvent(kb.End))
	page.see("#position", "Solved")
}

func TestPageFollowsAndCancelsJobs(t *testing.T) {
	page := newSite(t).open()
	page.see("main", "No jobs")
	page.see("#workers", "alder:41")
	row := func(id string) string { return fmt.Sprintf("#jobs [data-key='%s']", id) }
	kept, dropped := page.detach(), page.detach()
	page.see(row(kept), "running")
	page.click(row(dropped) + " button")
	page.see(row(dropped), "cancelled")
	page.call("GET /v1/jobs/"+dropped, "").expect(http.StatusOK, `"state":"cancelled"`)

	page.solve(corridor)
	page.awaitJobs(3)
	page.click("#stop")
	page.see("#outcome", "Stopped")
	page.awaitJobs(2)

	page.work()
	page.see(row(kept), "done")
	page.await(`$(%q).position === 1`, row(kept)+" progress")
	page.await(`$("#plot .all.line").getAttribute("d")`)
	page.do(chromedp.EmulateViewport(360, 700))
	page.await(`[document.documentElement, ...document.querySelectorAll(".scroll")].every(e => e.scrollWidth <= e.clientWidth)`)

	page.stop()
	page.see("#outage", "does not answer")
}

func TestPageTakesAnyInput(t *testing.T) {
	page := newSite(t, working).open()
	const title = `<script>document.title = "taken"</script><img src=x>`
	page.solve(corridor + "Title: " + title)
	page.see("#title", title)
	page.see(".result", title)
	page.await(`document.title === "pushbox" && !$("main script, main img")`)

	page.solve("some prose")
	page.see("#solve-error", "No puzzle found")
	page.solve("#####\n# $.#\n#####")
	page.see("#board", "no player")
	page.solve(string(oracle.HDU(randomPuzzles(201)...)))
	page.see("#outcome", "200 puzzles.\nThe input has more")
	page.await(`[...document.querySelectorAll(".result, .result > .quiet")].every(e => e.clientHeight > 0 && e.scrollHeight <= e.clientHeight)`)

	page.solve("[[4,2,3,0],[0,0,0,0]]")
	page.see("#reading select", "") // which the refusal has unfolded
	page.await(`[...$("#reading select").options].slice(1).map(o => o.value).join() === %q`, strings.Join(levels.FormatNames(), ","))
	page.do(chromedp.SetValue("#reading select", "pcgrl"))
	page.click("#solve .primary")
	page.see("#verdict", "2 pushes")
	page.do(chromedp.Reload())

	page.do(chromedp.SetUploadFiles("#file", []string{must(filepath.Abs("../../examples/levels.slc"))}))
	page.see("#results", "Left & right")
	page.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%q], "level.sok"));
		document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
	}`, corridor+"Title: Dropped")))
	page.see("#title", "Dropped")
}

func TestPageAsksForTheToken(t *testing.T) {
	page := newSite(t, beyondLoopback, withToken, working).open()
	page.see("#sign-in", "Sign in")
	page.do(chromedp.KeyEvent("wrong" + kb.Enter))
	page.see("#wrong-token", "")
	page.do(chromedp.KeyEvent(page.config.Token + kb.Enter))
	page.see("#workers", "keeper")
	page.do(chromedp.Reload())
	page.solve(corridor)
	page.see("#verdict", "2 pushes")
}
