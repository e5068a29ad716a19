package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"pushbox/internal/batch"
	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
	"pushbox/internal/testbed"
)

// await waits until a process logs a match of pattern, and returns its last group.
func await(process *testbed.Process, pattern string) string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	match := must(process.Await(ctx, pattern))
	return match[len(match)-1]
}

// server starts a NATS server that syncs every write, and returns the flag to reach it.
func (b *bench) server() string {
	_, pool := b.serverProcess()
	return pool
}

func (b *bench) serverProcess() (server *testbed.Process, pool string) {
	dir := b.tempDir()
	config := filepath.Join(dir, "nats.conf")
	check(os.WriteFile(config, fmt.Appendf(nil, "listen: \"127.0.0.1:-1\"\njetstream {store_dir: %q, sync_interval: always}\n", dir), 0o600))
	server = b.start(b.programs.Command("nats-server", "-c", config))
	return server, "--nats=" + await(server, `client connections on (\S+)\n`)
}

// worker starts a worker with a data directory of its own, unless args give one.
func (b *bench) worker(args ...string) *testbed.Process {
	command := b.programs.Command("worker", args...)
	command.Env = append(command.Env, "PUSHBOX_DATA="+b.tempDir())
	process := b.start(command)
	await(process, "msg=working")
	return process
}

func (b *bench) status(pool ...string) (status batch.Status) {
	check(json.Unmarshal(b.submit(append(pool, "status", "--output", "jsonl")...).output, &status))
	return status
}

func (b *bench) redelivered(pool string) (chunks int64) {
	for _, worker := range b.status(pool).Workers {
		chunks += worker.Redelivered
	}
	return chunks
}

// onPool times submit on a new outside pool of this many workers.
func (b *bench) onPool(workers int, threads string, args ...string) (t timing, redelivered int64) {
	t = b.median(b.rounds, func() timing {
		pool := b.server()
		for range workers {
			b.worker(pool, "--threads", threads)
		}
		defer func() { redelivered += b.redelivered(pool) }()
		return b.submit(append(args, pool)...)
	})
	t.memory = 0 // it is only the submitter's
	return t, redelivered
}

// behind times a job of ten puzzles while a long one runs.
func (b *bench) behind(name string, long ...string) {
	ten := b.generate(b.tempDir(), hdu, 10, random(8, 0.2))
	report(name, 1, b.median(b.rounds, func() timing {
		pool := b.server()
		b.submit(append(long, "--detach", pool)...)
		b.worker(pool)
		t := ten.verify(b.submit(ten.path, pool), puzzle.Pushes)
		var job batch.JobInfo
		if check(json.Unmarshal(b.submit("jobs", "--output", "jsonl", pool).output, &job)); job.State != queue.Running {
			failf("the long job was %s by the time that the short one was", job.State)
		}
		return t
	}))
}

func (b *bench) outside() {
	w := b.smallGrids()
	local := b.cold(w.path)
	t, _ := b.onPool(1, strconv.Itoa(runtime.GOMAXPROCS(0)), w.path)
	report("a million 7×7 through an outside server", w.count, w.verify(t, puzzle.Pushes), share(t, local, "a local run"))
	t, redelivered := b.onPool(32, "1", w.path)
	report("the same on 32 workers", w.count, w.verify(t, puzzle.Pushes), fmt.Sprint(redelivered, " chunks delivered twice"))
	b.behind("ten puzzles behind the million", w.path)
}

// A stallWatch is a submitter's output. Once it has some, it calls fault, and
// from then on keeps the longest wait for more.
type stallWatch struct {
	fault   func()
	output  []byte
	last    time.Time
	longest time.Duration
}

func (s *stallWatch) Write(text []byte) (int, error) {
	const underWay = 400_000 // bytes, of about two million
	s.output = append(s.output, text...)
	if now := time.Now(); !s.last.IsZero() {
		s.longest, s.last = max(s.longest, now.Sub(s.last)), now
	} else if len(s.output) > underWay {
		s.last = now
		s.fault()
	}
	return len(text), nil
}

// stall returns the longest that the million's results pause once victim is killed.
func (b *bench) stall(victim *testbed.Process, pool string) timing {
	w, watch := b.smallGrids(), &stallWatch{fault: victim.Kill}
	command := b.programs.Command("submit", w.path, pool)
	command.Stdout = watch
	if submit := b.start(command); submit.Wait() != 0 {
		failf("submit failed: %s", submit.Log())
	}
	return w.verify(timing{elapsed: watch.longest, output: watch.output}, puzzle.Pushes)
}

// worst returns the longest of several runs.
func (b *bench) worst(rounds int, run func() timing) (longest timing) {
	for range rounds {
		if t := b.median(1, run); t.elapsed > longest.elapsed {
			longest = t
		}
	}
	return longest
}

func (b *bench) recovery() {
	report("longest stall after a worker is killed", 1, b.worst(b.rounds, func() timing {
		pool := b.server()
		b.worker(pool, "--threads", "1")
		t := b.stall(b.worker(pool, "--threads", "4"), pool)
		if b.redelivered(pool) == 0 {
			failf("the killed worker held no chunk; run this again")
		}
		return t
	}))
	report("longest stall after a local pool's host is killed", 1, b.worst(5*b.rounds, func() timing {
		pool := "--data=" + b.tempDir()
		return b.stall(b.worker(pool), pool)
	}))
	report("from cancel until the thread has solved another job", 1, b.worst(5*b.rounds, b.cancelSearch))
}

// cancelSearch cancels the job that holds a pool's only thread, and times that
// together with a job that needs the thread.
func (b *bench) cancelSearch() timing {
	pool, path := b.server(), filepath.Join(b.tempDir(), "endless.sok")
	check(os.WriteFile(path, []byte(testbed.Endless), 0o600))
	b.worker(pool, "--threads", "1")
	id := lines(b.submit("--detach", path, pool).output)[0]
	for b.status(pool).Workers[0].Busy == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	next := b.generate(b.tempDir(), hdu, 1, random(8, 0.2))
	cancel := b.submit("cancel", id, pool)
	return timing{elapsed: cancel.elapsed + next.verify(b.submit(next.path, pool), puzzle.Pushes).elapsed}
}
