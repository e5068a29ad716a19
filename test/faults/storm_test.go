//go:build unix

package faults

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pushbox/internal/local"
	"pushbox/internal/queue"
)

// A storm deals random faults to a pool, in rounds. Each round starts jobs, deals
// a few faults without waiting for the pool to recover, and checks every record.
type storm struct {
	*pool
	data    string     // the keeper's directory
	workers []*process // with an outside server, the first is the keeper
	jobs    []job      // of this round
}

// A fault breaks something, and starts again whatever it has stopped.
type fault func(*storm)

const faultsPerRound = 3

func TestStorm(t *testing.T) {
	t.Parallel()
	storms := []struct {
		name    string
		servers int
		faults  map[string]fault
	}{
		{"server", 1, map[string]fault{
			"kill a worker": killWorker, "kill the keeper": killKeeper, "stop a worker": stopWorker, "pause a worker": pauseWorker,
			"kill a submitter": killSubmitter, "kill the server": killServer, "kill all but the submitters": killPool,
		}},
		{"cluster", 3, map[string]fault{
			"kill a worker": killWorker, "kill the keeper": killKeeper, "kill a leader": killLeader,
		}},
		{"local", 0, map[string]fault{
			"kill a worker": killWorker, "kill a submitter": killSubmitter, "kill the host": killHost, "stop the host": stopHost,
		}},
	}
	for _, each := range storms {
		t.Run(each.name, func(t *testing.T) {
			t.Parallel()
			newStorm(t, each.servers).rage(each.faults, (*faultCount+len(storms)-1)/len(storms))
		})
	}
}

func newStorm(t *testing.T, servers int) *storm {
	s := &storm{data: t.TempDir()}
	if servers == 0 {
		s.pool = localPool(t, s.data)
		s.workers = []*process{s.worker(), s.worker()}
		return s
	}
	stores := make([]string, servers)
	for i := range stores {
		stores[i] = t.TempDir()
	}
	s.pool = outsidePool(t, stores...)
	s.workers = []*process{s.keeper(s.data), s.solver(), s.solver()}
	return s
}

// rage deals at least count faults, and each kind as often as any other.
func (s *storm) rage(kinds map[string]fault, count int) {
	var deck []string
	for len(deck) < max(count, 1) {
		deck = append(deck, slices.Sorted(maps.Keys(kinds))...)
	}
	s.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })

	var answered []board
	for names := range slices.Chunk(deck, faultsPerRound) {
		s.t.Log(strings.Join(names, ", "))
		answered = append(answered, s.round(func() {
			for _, name := range names {
				time.Sleep(time.Duration(s.random.IntN(300)) * time.Millisecond) // picks the moment
				kinds[name](s)
			}
		})...)
	}
	s.wantCached(answered)
	for _, worker := range s.workers {
		worker.stop()
	}
	s.t.Logf("seed %d: %d faults; %d records were right, and their answers cached", *seed, len(deck), len(answered))
}

// round runs attached and detached jobs through deal, and returns the puzzles
// that got a record.
func (s *storm) round(deal func()) (answered []board) {
	s.jobs = []job{s.stream(), s.stream()}
	results := s.detach(150)
	s.jobs = append(s.jobs, results())
	for _, j := range s.jobs {
		j.await("print a record", func() bool { return j.stdout.count() > 0 })
	}
	deal()
	s.jobs = append(s.jobs, results())
	for _, j := range s.jobs {
		j.boards()
	}
	for _, j := range s.jobs {
		answered = append(answered, j.finish()...)
	}
	return answered
}

func pick[T any](s *storm, items []T) T { return items[s.random.IntN(len(items))] }

func killAndRestart(victims ...*process) {
	for _, victim := range victims {
		victim.kill()
	}
	for _, victim := range victims {
		victim.restart()
	}
}

func killKeeper(s *storm) { killAndRestart(s.workers[0]) }
func killWorker(s *storm) { killAndRestart(pick(s, s.workers[1:])) }

func stopWorker(s *storm) {
	worker := pick(s, s.workers)
	worker.stop()
	worker.restart()
}

func pauseWorker(s *storm) {
	worker := pick(s, s.workers)
	worker.Signal(syscall.SIGSTOP)
	time.Sleep(queue.AckWait + time.Second) // the fault itself
	worker.Signal(syscall.SIGCONT)
}

func killServer(s *storm) {
	killAndRestart(s.servers...)
	s.servers[0].awaitLog("Server is ready")
}

func killPool(s *storm) {
	killAndRestart(slices.Concat(s.servers, s.workers)...)
	s.servers[0].awaitLog("Server is ready")
}

func killSubmitter(s *storm) {
	victim := s.midJob()
	victim.kill()
	s.jobs = append(s.jobs, victim)
}

// killLeader kills the leader of a stream, and keeps it down until the other
// two servers have shown that they can run a job.
func killLeader(s *storm) {
	leader := s.leader()
	leader.kill()
	s.solve(10)
	leader.restart()
	leader.awaitLog("Server is ready")
}

func killHost(s *storm) { s.strikeHost(syscall.SIGKILL) }
func stopHost(s *storm) { s.strikeHost(syscall.SIGTERM) }

// strikeHost strikes whichever process hosts the local pool.
func (s *storm) strikeHost(signal syscall.Signal) {
	var host *process
	eventually(s.t, "a worker or a stream to host the pool", func() bool {
		// The reader of the detached job is spared, since it may end by itself.
		members := append([]*process{s.jobs[0].process, s.jobs[1].process}, s.workers...)
		pid := hostPID(s.data)
		if i := slices.IndexFunc(members, func(p *process) bool { return p.PID() == pid && !p.gone() }); i >= 0 {
			host = members[i]
		}
		return host != nil
	})
	status := host.strike(signal)
	if want := map[string]int{"worker": 0, "submit": exitInterrupted}[host.program]; signal == syscall.SIGTERM && status != want {
		s.t.Fatalf("%s exited with status %d, want %d", host, status, want)
	}
	if host.program == "worker" {
		host.restart()
	}
}

// hostPID returns the process that last hosted the local pool in dir, or 0.
func hostPID(dir string) int {
	var host local.Endpoint
	if text, err := os.ReadFile(filepath.Join(dir, "host.json")); err != nil || json.Unmarshal(text, &host) != nil {
		return 0
	}
	return host.PID
}
