//go:build unix

package faults

import (
	"math/rand/v2"
	"sync"
	"time"
)

// A job is a submit command that prints the records of some puzzles.
type job struct {
	*process
	// boards ends the command's input, if that is still open, and returns it all.
	boards func() []board
}

// lead is how many puzzles a stream stays ahead of its records.
const lead = 60

// stream starts a job that has puzzles in hand until its boards are asked for.
// So however fast the machine is, any fault until then lands in mid-job.
func (p *pool) stream(args ...string) job {
	p.t.Helper()
	submit := p.submit(append(args, "--format", "sok", "--solution")...)
	random := rand.New(rand.NewPCG(p.random.Uint64(), 0))
	enough, fed := make(chan struct{}), make(chan []board, 1)
	go func() {
		defer submit.stdin.Close()
		fed <- feed(submit, random, enough)
	}()
	return job{submit, sync.OnceValue(func() []board {
		close(enough)
		return <-fed
	})}
}

// midJob returns a stream that has begun to print.
func (p *pool) midJob() job {
	p.t.Helper()
	j := p.stream()
	j.advance(10)
	return j
}

func feed(submit *process, random *rand.Rand, enough <-chan struct{}) (boards []board) {
	for {
		more := manyChunks(random, max(0, submit.stdout.count()+lead-len(boards)))
		boards = append(boards, more...)
		_, _ = submit.stdin.Write(sokFile(more...)) // it fails if submit has exited, which is judged elsewhere
		select {
		case <-enough:
			return boards
		case <-submit.Exited():
			return boards
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// run starts a command that reads boards from a file.
func (p *pool) run(boards []board, args ...string) job {
	p.t.Helper()
	return job{p.submit(append(args, "--solution", p.file(sokFile(boards...)))...), func() []board { return boards }}
}

// detach queues new puzzles, and returns a way to start reading their results.
func (p *pool) detach(count int) (results func() job) {
	p.t.Helper()
	submit := p.run(manyChunks(p.random, count), "--detach")
	submit.wantStatus(0)
	return func() job { return job{p.submit("results", submit.stdout.lines()[0]), submit.boards} }
}

// advance waits for some more records.
func (j job) advance(records int) {
	j.t.Helper()
	records += j.stdout.count()
	j.await("print more records", func() bool { return j.stdout.count() >= records })
}

// finish waits for the job to end, checks its records, and returns the puzzles
// that got one. That must be all, unless the test has struck the command.
func (j job) finish() []board {
	j.t.Helper()
	boards := j.boards()
	if !j.struck {
		j.wantStatus(0)
	}
	records := j.records()
	if len(records) > len(boards) || len(records) < len(boards) && !j.struck {
		j.t.Fatalf("%s printed %d records for %d puzzles", j, len(records), len(boards))
	}
	for i, r := range records {
		j.check(i, r)
	}
	return boards[:len(records)]
}

func (j job) records() []record {
	j.t.Helper()
	j.status()
	return decode[record](j.t, j.stdout.lines())
}

func (j job) check(i int, r record) {
	j.t.Helper()
	if err := r.check(i+1, j.boards()[i]); err != nil {
		j.t.Fatalf("%s printed %+v, but %v:\n%s", j, r, err, j.boards()[i])
	}
}

// query asks the cache about boards, once a keeper is there to answer.
func (p *pool) query(boards []board) (query job) {
	p.t.Helper()
	eventually(p.t, "a keeper to answer a query", func() bool {
		query = p.run(boards, "query")
		return query.status() != exitFailed || !query.logged("no keeper answers")
	})
	return query
}

// wantCached fails unless the cache has the right answer for each of boards.
func (p *pool) wantCached(boards []board) {
	p.t.Helper()
	if misses := p.misses(boards); misses > 0 {
		p.t.Fatalf("%d of %d answers are not cached", misses, len(boards))
	}
}

// misses counts the boards that are not cached, and checks all the others.
func (p *pool) misses(boards []board) (misses int) {
	p.t.Helper()
	query := p.query(boards)
	records := query.records()
	if len(records) != len(boards) {
		p.t.Fatalf("%s printed %d records for %d puzzles", query, len(records), len(boards))
	}
	for i, r := range records {
		if r.Status == "miss" {
			misses++
		} else {
			query.check(i, r)
		}
	}
	query.wantStatus(min(misses, 1) * exitUnanswered)
	return misses
}
