//go:build unix

package faults

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"pushbox/internal/testbed"
)

// A disk is a small file system that a test can fill.
type disk struct {
	t   *testing.T
	dir string
}

func newDisk(t *testing.T) disk {
	d := disk{t, t.TempDir()}
	if output, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", d.dir).CombinedOutput(); err != nil {
		giveUp := t.Skipf
		if os.Getenv("CI") != "" && os.Geteuid() == 0 {
			giveUp = t.Fatalf
		}
		giveUp("a full disk needs a tmpfs, which only root on Linux can mount: %v: %s", err, output)
	}
	t.Cleanup(func() { must(t, exec.Command("umount", d.dir).Run()) })
	return d
}

func (d disk) filler() string { return filepath.Join(d.dir, "filler") }

// fill takes all the space that is free now.
func (d disk) fill() {
	d.t.Helper()
	file, err := os.OpenFile(d.filler(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	must(d.t, err)
	defer file.Close()
	for block := make([]byte, 1<<20); err == nil; {
		_, err = file.Write(block)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatal(err)
	}
}

// fillUntil also takes the space that is freed meanwhile, until victim says so.
func (d disk) fillUntil(victim *process, pattern string) {
	d.t.Helper()
	victim.await("log "+pattern, func() bool {
		d.fill()
		return victim.logged(pattern)
	})
}

func (d disk) free() { must(d.t, os.Remove(d.filler())) }

func TestServersDiskFills(t *testing.T) {
	t.Parallel()
	d := newDisk(t)
	p := outsidePool(t, d.dir)
	results := p.detach(300)
	worker := p.keeper(t.TempDir())
	job := p.midJob()
	d.fillUntil(job.process, "disk")
	worker.awaitLog("disk")

	d.free()
	killAndRestart(p.servers...)
	job.advance(2 * lead)
	p.wantCached(append(job.finish(), results().finish()...))
}

func TestLocalDiskFills(t *testing.T) {
	t.Parallel()
	d := newDisk(t)
	p := localPool(t, d.dir)
	results := p.detach(50)
	job := p.midJob()
	job.struck = true
	d.fillUntil(job.process, "no space left on device")
	job.wantStatus(exitFailed)
	printed := job.finish()

	d.fill()
	refused := p.run(printed)
	refused.wantStatus(exitFailed)
	refused.awaitLog("no space left on device")

	d.free()
	p.wantCached(append(printed, results().finish()...))
}

// Here the first write to fail is a purge's, which deadlocks the server.
func TestLocalDiskFillsDuringAPurge(t *testing.T) {
	t.Parallel()
	d := newDisk(t)
	p := localPool(t, d.dir)
	results := p.detach(10) // so that the purge cannot just delete a file
	doomed := p.run(slices.Repeat([]board{testbed.Endless}, 2000), "--detach")
	doomed.wantStatus(0)
	host := p.submit() // it waits for input
	host.await("host the pool", func() bool {
		_, err := os.Stat(filepath.Join(d.dir, "host.json"))
		return err == nil
	})

	d.fill()
	cancel := p.submit("cancel", doomed.stdout.lines()[0])
	d.fillUntil(host, "no space left on device")
	host.wantStatus(exitFailed)

	d.free()
	cancel.status()
	p.wantCached(results().finish())
}

func TestKeepersDiskFills(t *testing.T) {
	t.Parallel()
	d := newDisk(t)
	p := outsidePool(t, t.TempDir())
	keeper := p.keeper(d.dir)
	d.fill()
	boards := p.solve(3000) // more than the file's free pages hold

	backup := p.submit("backup", filepath.Join(t.TempDir(), "backup.db")) // which forces a commit
	backup.wantStatus(exitFailed)
	backup.awaitLog("no space left on device")
	keeper.awaitLog("no space left on device")
	boards = append(boards, p.solve(20)...)
	p.wantCached(boards)

	// What it cannot write stays in the queue, even if it stops.
	keeper.stop()
	keeper.awaitLog("failed while stopping")
	d.free()
	keeper = p.keeper(d.dir)
	keeper.stop()
	localPool(t, d.dir).wantCached(boards)
}
