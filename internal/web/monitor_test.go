package web

import (
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pushbox/internal/batch"
	"pushbox/internal/queue"
)

func TestHistoryFollowsWorkersThatComeAndGo(t *testing.T) {
	worker := func(name string, puzzles int64) batch.WorkerInfo {
		return batch.WorkerInfo{Name: name, WorkerStatus: queue.WorkerStatus{Puzzles: puzzles, Cached: puzzles / 2}}
	}
	var h history
	now := time.Now()
	if samples := h.add(now, []batch.WorkerInfo{worker("a", 1000)}); len(samples) != 0 {
		t.Errorf("one roll call gave the rates %v", samples)
	}
	for _, step := range []struct {
		what    string
		workers []batch.WorkerInfo
		rate    float64
	}{
		{"b joins", []batch.WorkerInfo{worker("a", 1020), worker("b", 40)}, 30},
		{"a is silent", []batch.WorkerInfo{worker("b", 60)}, 10},
		{"a is back", []batch.WorkerInfo{worker("a", 1100), worker("b", 60)}, 40},
		{"a restarts", []batch.WorkerInfo{worker("a", 8)}, 4},
	} {
		now = now.Add(2 * time.Second)
		samples := h.add(now, step.workers)
		if got := samples[len(samples)-1]; got.Puzzles != step.rate || got.Cached != step.rate/2 {
			t.Errorf("%s: got %+v, want a rate of %v", step.what, got, step.rate)
		}
	}
	if samples := h.add(now.Add(2*historySpan), nil); len(samples) != 1 || len(h.workers) != 0 {
		t.Errorf("still remembers %v and %v", samples, h.workers)
	}
}

func TestStatusShowsThePool(t *testing.T) {
	s := newSite(t)
	s.call("GET /v1/status", "").expect(http.StatusOK, `"jobs":[]`)
	id := s.detach()
	s.call("GET /v1/status", "").expect(http.StatusOK, id)
	s.work()
	s.eventually("throughput", func() bool {
		view := decode[overview](s.call("GET /v1/status", "").expect(http.StatusOK))
		return view.Keeper != nil && slices.ContainsFunc(view.History, func(s sample) bool { return s.Puzzles > 0 })
	})
}

func TestPagesShareRollCalls(t *testing.T) {
	s := newSite(t)
	var calls atomic.Int64
	t.Cleanup(must(s.config.Queue.ServeStatus(func() queue.Member { calls.Add(1); return queue.Member{} })))
	const pages = 50
	for range pages {
		s.call("GET /v1/status", "").expect(http.StatusOK)
	}
	if calls.Load() >= pages/2 {
		t.Errorf("%d requests made %d roll calls", pages, calls.Load())
	}
}

func TestMetrics(t *testing.T) {
	s := newSite(t, working)
	for range 2 {
		s.call("POST /v1/solve", corridor).expect(http.StatusOK)
	}
	var got reply
	s.eventually("both chunks to be counted", func() bool {
		got = s.call("GET /metrics", "")
		return strings.Contains(got.body, "pushbox_chunks_total 2\n")
	})
	got.expect(http.StatusOK, `pushbox_puzzles_total{status="solved"} 2`, "pushbox_puzzles_cached_total 1\n",
		"pushbox_cache_hits_total 1\n", "pushbox_keeper 1\n", "pushbox_threads 2\n", "go_goroutines")

	docs := string(must(os.ReadFile("../../docs/web.md")))
	for _, match := range regexp.MustCompile(`# TYPE (pushbox_\w+)`).FindAllStringSubmatch(got.body, -1) {
		if !strings.Contains(docs, "`"+match[1]+"`") {
			t.Errorf("%s is not documented", match[1])
		}
	}
}

func TestOutageIsReported(t *testing.T) {
	s := newSite(t, func(s *site) { s.config.limits.pool = 50 * time.Millisecond })
	s.call("GET /healthz", "").expect(http.StatusOK)
	s.nats.Shutdown()
	s.eventually("a failed health check", func() bool { return s.call("GET /healthz", "").status == http.StatusServiceUnavailable })
	s.call("GET /metrics", "").expect(http.StatusOK, "pushbox_connected 0\n")
	for _, line := range []string{"POST /v1/solve", "GET /v1/jobs", "GET /v1/status"} {
		s.call(line, corridor).expect(http.StatusServiceUnavailable, "out of reach")
	}
}
