//go:build unix

package faults

import (
	"syscall"
	"testing"

	"pushbox/internal/batch"
	"pushbox/internal/testbed"
)

func isBusy(worker batch.WorkerInfo) bool { return worker.Busy > 0 }
func isIdle(worker batch.WorkerInfo) bool { return worker.Busy == 0 }

// Each fault lands just as the server hands the worker a chunk.
func TestWorkerLostWithAChunk(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]struct{ strike, heal func(*process, *proxy) }{
		"killed": {
			func(worker *process, _ *proxy) { worker.Kill() },
			func(worker *process, _ *proxy) { worker.restart() },
		},
		"paused": {
			func(worker *process, _ *proxy) { worker.Signal(syscall.SIGSTOP) },
			func(worker *process, _ *proxy) { worker.Signal(syscall.SIGCONT) },
		},
		"cut off": {
			func(_ *process, network *proxy) { network.cut() },
			func(worker *process, network *proxy) {
				worker.awaitLog("lost the server")
				network.mend()
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := outsidePool(t, t.TempDir())
			network := newProxy(t, p.addresses[0])
			victim := p.solver("--nats", network.address)
			job := p.midJob()
			network.atNextChunk(func() { fault.strike(victim, network) })

			data := t.TempDir()
			heir := p.keeper(data)
			p.awaitWorker(heir, "get the victim's chunk", func(worker batch.WorkerInfo) bool { return worker.Redelivered > 0 })
			job.advance(2 * lead)

			// The victim comes back with what it held, and has to finish the job alone.
			fault.heal(victim, network)
			heir.stop()
			job.advance(2 * lead)
			boards := job.finish()
			p.keeper(data)
			p.wantCached(boards)
		})
	}
}

func TestStoppedWorkerHandsBackItsChunk(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir())
	data := t.TempDir()
	first := p.keeper(data)
	boards := p.solve(20)
	p.run([]board{testbed.Endless}, "--time-limit", "1h")
	p.awaitWorker(first, "search", isBusy)

	returned := p.watchReturns()
	first.stop()
	eventually(t, "the chunk to be handed back", closed(returned))
	p.awaitWorker(p.solver(), "take the search over", isBusy)
	localPool(t, data).wantCached(boards) // so they are in the file, not just in the queue
}

func TestSecondSignalExitsAtOnce(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir())
	worker := p.keeper(t.TempDir())
	// A mute server holds up an orderly stop, which would end with status 0.
	p.servers[0].Signal(syscall.SIGSTOP)
	worker.Signal(syscall.SIGINT) // two signals of one kind could merge
	worker.Signal(syscall.SIGTERM)
	worker.wantStatus(exitInterrupted)
}

func TestWorkerStopsWithoutItsServer(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]syscall.Signal{"dead": syscall.SIGKILL, "mute": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := outsidePool(t, t.TempDir())
			worker := p.keeper(t.TempDir())
			job := p.midJob()
			p.servers[0].Signal(signal)
			job.awaitLog("waiting for nats://")
			worker.stop()
			job.strike(syscall.SIGINT)
			job.wantStatus(exitInterrupted)
			job.finish()
		})
	}
}
