//go:build unix

package faults

import (
	"fmt"
	"slices"
	"syscall"
	"testing"
)

// Each host leaves while all the others are in mid-job.
func TestLocalHostsComeAndGo(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	p := localPool(t, data)
	jobs := make([]job, 5)
	for i := range jobs {
		jobs[i] = p.stream()
	}
	old := p.solve(20)
	var answered []board
	for len(jobs) > 0 {
		host := -1
		eventually(t, "a new host", func() bool {
			pid := hostPID(data)
			host = slices.IndexFunc(jobs, func(j job) bool { return j.PID() == pid })
			return host >= 0
		})
		for _, j := range jobs {
			j.advance(1)
		}
		p.wantCached(old)
		if len(jobs)%2 == 0 {
			jobs[host].kill()
		}
		answered = append(answered, jobs[host].finish()...)
		jobs = slices.Delete(jobs, host, host+1)
	}
	p.wantCached(answered)
}

// Short runs start and end all at once, so that some join a host that is leaving.
func TestLocalCrowd(t *testing.T) {
	t.Parallel()
	p := localPool(t, t.TempDir())
	old := p.solve(20)
	var jobs []job
	for range 6 {
		jobs = append(jobs, p.run(randomBoards(p.random, 1+p.random.IntN(30))), p.run(old, "query"))
	}
	var answered []board
	for _, j := range jobs {
		answered = append(answered, j.finish()...)
	}
	p.wantCached(answered)
}

func TestSuspendedHostIsNamed(t *testing.T) {
	t.Parallel()
	p := localPool(t, t.TempDir())
	host := p.worker()
	guest := p.midJob()
	host.Signal(syscall.SIGSTOP)
	latecomer, impatient := p.stream(), p.stream()
	for _, j := range []job{guest, latecomer, impatient} {
		j.awaitLog(fmt.Sprintf("process %d hosts it", host.PID()))
	}
	impatient.strike(syscall.SIGINT)
	impatient.wantStatus(exitInterrupted)

	host.Signal(syscall.SIGCONT)
	p.wantCached(append(guest.finish(), latecomer.finish()...))
}
