package main

import (
	"os"

	"pushbox/internal/puzzle"
	"pushbox/internal/testbed"
)

// costs reports the processor time that each part of a pool spends on the
// million. The keeper starts only afterwards, so that its share stands alone.
func (b *bench) costs() {
	w, data := b.smallGrids(), "--data="+b.tempDir()
	stop := func(name string, process *testbed.Process) {
		process.Signal(os.Interrupt)
		report("CPU of "+name, w.count, timing{elapsed: process.CPUTime()})
	}
	server, pool := b.serverProcess()

	worker := b.worker(pool, "--keeper", "no")
	report("CPU of submit", w.count, timing{elapsed: w.verify(b.submit(w.path, pool), puzzle.Pushes).cpu})
	stop("a worker", worker)
	stop("the keeper, to store", b.worker(pool, data))
	keeper := b.worker(pool, data)
	w.verify(b.submit("query", w.path, pool), puzzle.Pushes)
	stop("the keeper, to look up", keeper)
	stop("the server, for all that", server)
}
