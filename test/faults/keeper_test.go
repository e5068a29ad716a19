//go:build unix

package faults

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"pushbox/internal/cache"
)

// wantKeeper fails unless the pool's keeper has the cache in dir.
func (p *pool) wantKeeper(dir string) {
	p.t.Helper()
	eventually(p.t, "the keeper to be that of "+dir, func() bool {
		keeper := p.status().Keeper
		return keeper != nil && keeper.Path == cache.Path(dir)
	})
}

func TestKeeperCatchesUp(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir())
	keeper, worker := p.keeper(t.TempDir()), p.solver()
	job := p.midJob()
	keeper.kill()
	job.advance(2 * lead)
	boards := job.finish()
	worker.awaitLog("solving without the cache")

	query := p.run(boards, "query")
	query.wantStatus(exitFailed)
	query.awaitLog("no keeper answers")
	if records := query.records(); len(records) > 0 {
		t.Errorf("a query without a keeper printed %+v", records)
	}

	keeper.restart()
	p.wantCached(boards)
	keeper.stop()
	if left := p.status().Queue.AnswerBytes; left > 0 {
		t.Errorf("%d bytes of answers are still queued", left)
	}
}

func TestQueryOutlastsAnOutage(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir())
	p.keeper(t.TempDir())
	boards := p.solve(20)
	query := job{p.submit("query", "--solution", "--format", "sok"), func() []board { return slices.Concat(boards, boards) }}
	ask := func() {
		_, err := query.stdin.Write(sokFile(boards...))
		must(t, err)
	}
	ask()
	query.await("print a record", func() bool { return query.stdout.count() > 0 })

	p.servers[0].kill()
	ask()
	must(t, query.stdin.Close())
	query.awaitLog("(?s)waiting for.*waiting for") // by when it would have given up on a keeper
	p.servers[0].restart()
	query.finish()
}

// The server takes minutes to drop a mute connection, and its subscriptions.
func TestKeeperReturnsBesideItsGhost(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir())
	network, data := newProxy(t, p.addresses[0]), t.TempDir()
	ghost := p.keeper(data, "--nats", network.address)
	boards := p.solve(20)
	network.cut()
	ghost.kill()

	p.keeper(data)
	for range 10 {
		p.run(boards, "query").finish()
	}
}

func TestSecondFileNeverSplitsTheCache(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir())
	first, second, empty := t.TempDir(), t.TempDir(), t.TempDir()
	own := localPool(t, second).solve(20)

	refuser := p.solver("--data", empty)
	old := p.solve(20)
	keeper := p.keeper(first)
	rival, newcomer := p.worker("--data", second), p.worker("--data", empty)
	keeper.kill()
	rival.awaitLog("its cache is another file")
	old = append(old, p.solve(20)...)
	for _, worker := range []*process{refuser, rival, newcomer} {
		if worker.logged("keeping the cache") {
			t.Fatalf("%s took the keeper's place", worker)
		}
	}
	if cache.Exists(empty) {
		t.Error("a worker that is not the keeper made a cache file")
	}
	keeper.restart()
	p.wantCached(old)

	p.keeper(second, "--keeper", "yes")
	keeper.awaitLog("another keeper has taken over")
	keeper.stop()
	keeper.restart()
	keeper.awaitLog("working")
	p.wantKeeper(second)
	p.wantCached(append(own, p.solve(20)...))
	if keeper.logged("keeping the cache") {
		t.Error("the replaced keeper took its place back")
	}
}

func TestOutageDoesNotDeposeTheKeeper(t *testing.T) {
	t.Parallel()
	store, data, copied := t.TempDir(), t.TempDir(), t.TempDir()
	p := outsidePool(t, store)
	keeper := p.keeper(data)
	p.solve(1)
	p.submit("backup", cache.Path(copied)).wantStatus(0)
	rivals := []*process{p.worker("--data", copied), p.worker("--data", t.TempDir())}
	for _, rival := range rivals {
		rival.awaitLog("working")
	}

	p.servers[0].kill()
	must(t, os.RemoveAll(store))
	keeper.Signal(syscall.SIGSTOP) // so that it is the last to come back
	p.servers[0].restart()
	for _, rival := range rivals {
		rival.awaitLog("reconnected")
	}
	time.Sleep(1200 * time.Millisecond) // the fault: long enough for each to look for a keeper
	keeper.Signal(syscall.SIGCONT)

	p.wantCached(p.solve(20))
	p.wantKeeper(data)
}

func TestBackupAndRestore(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir())
	keeper := p.keeper(t.TempDir())
	boards := p.solve(100)
	job := p.midJob()
	backup := filepath.Join(t.TempDir(), "backup.db")
	p.submit("backup", backup).wantStatus(0)
	job.finish()

	// A pool takes a backup of its cache for its own, on any machine.
	keeper.kill()
	p.solver()
	boards = slices.Concat(boards, p.solve(20))
	restored := t.TempDir()
	must(t, os.Rename(backup, cache.Path(restored)))
	p.keeper(restored)
	p.wantCached(boards)
}
