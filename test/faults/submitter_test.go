//go:build unix

package faults

import (
	"os"
	"slices"
	"syscall"
	"testing"

	"pushbox/internal/testbed"
)

func TestInterruptCancelsTheJob(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir())
	worker := p.keeper(t.TempDir())
	easy := randomBoards(p.random, 20)
	job := p.run(append(easy, testbed.Endless), "--time-limit", "1h")
	job.await("print the easy records", func() bool { return job.stdout.count() == len(easy) })
	p.awaitWorker(worker, "search", isBusy)

	job.strike(syscall.SIGINT)
	job.wantStatus(exitInterrupted)
	if jobs := p.jobs(); len(jobs) > 0 {
		t.Errorf("jobs left: %+v", jobs)
	}
	p.awaitWorker(worker, "stop searching", isIdle)
	p.wantCached(job.finish())
}

func TestKilledSubmittersJobsExpire(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir())
	worker := p.keeper(t.TempDir())
	attached, unsealed := p.run([]board{testbed.Endless}, "--time-limit", "1h"), p.stream("--detach")
	p.awaitWorker(worker, "search", isBusy)
	var id string
	eventually(t, "the detached job to have chunks", func() bool {
		return slices.ContainsFunc(p.jobs(), func(job jobInfo) bool {
			id = job.ID
			return job.Detached && job.Chunks > 0
		})
	})
	attached.kill()
	unsealed.kill()
	if printed := unsealed.stdout.lines(); len(printed) > 0 {
		t.Errorf("an unsealed job's id was printed: %q", printed)
	}

	results := p.submit("results", id)
	results.wantStatus(exitFailed)
	results.awaitLog("results are not available")
	eventually(t, "both jobs to expire", func() bool {
		jobs := p.jobs()
		if slices.ContainsFunc(jobs, func(job jobInfo) bool { return job.State == "done" }) {
			t.Fatalf("an unfinished job is shown as done: %+v", jobs)
		}
		return len(jobs) == 0
	})
	p.awaitWorker(worker, "stop searching", isIdle)
	eventually(t, "the queue to empty", func() bool { return p.status().Queue.Chunks == 0 })
}

func TestPausedSubmitterOutlivesItsJob(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir())
	p.keeper(t.TempDir())
	job := p.midJob()
	job.Signal(syscall.SIGSTOP)
	eventually(t, "the job to expire", func() bool { return len(p.jobs()) == 0 })
	job.Signal(syscall.SIGCONT)
	job.advance(2 * lead)
	p.wantCached(job.finish())
}

func TestDetachedJobSurvivesEveryProcess(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir())
	results := p.detach(100)
	killAndRestart(p.servers...)
	p.servers[0].awaitLog("Server is ready")

	job := results()
	job.awaitLog("waiting for a worker")
	p.keeper(t.TempDir())
	p.wantCached(job.finish())
}

func TestServerLosesItsStore(t *testing.T) {
	t.Parallel()
	store := t.TempDir()
	p := outsidePool(t, store)
	p.keeper(t.TempDir())
	job := p.midJob()
	p.servers[0].kill()
	must(t, os.RemoveAll(store))
	p.servers[0].restart()

	job.advance(2 * lead)
	job.finish()
	p.wantCached(p.solve(20))
}

// A job's consumer can go without its record, if the job is revived while it is
// being deleted.
func TestJobLosesItsConsumer(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir())
	job := p.stream()
	job.awaitLog("waiting for a worker")
	p.deleteConsumer(p.jobs()[0].ID)
	p.keeper(t.TempDir())
	p.wantCached(job.finish())
}
