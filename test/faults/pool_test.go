//go:build unix

package faults

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pushbox/internal/batch"
)

// A pool starts the processes of one test.
type pool struct {
	t       *testing.T
	random  *rand.Rand
	scratch string
	flags   []string // that point a command at the pool

	servers   []*process // none in a local pool
	addresses []string   // of the servers
}

func newPool(t *testing.T) *pool {
	return &pool{t: t, random: rand.New(rand.NewPCG(*seed, uint64(crc32.ChecksumIEEE([]byte(t.Name()))))), scratch: t.TempDir()}
}

// localPool returns the pool of a data directory.
func localPool(t *testing.T, dir string) *pool {
	p := newPool(t)
	p.flags = []string{"--data", dir}
	return p
}

// outsidePool starts a server for each store: one alone, or a cluster.
func outsidePool(t *testing.T, stores ...string) *pool {
	p := newPool(t)
	var routes []string
	for range stores {
		p.addresses, routes = append(p.addresses, freeAddress()), append(routes, freeAddress())
	}
	for i, store := range stores {
		config := fmt.Sprintf("server_name: %s\nlisten: %q\njetstream {store_dir: %q, sync_interval: always, max_file_store: 1GB}\n",
			serverName(i), p.addresses[i], store)
		if len(stores) > 1 {
			config += fmt.Sprintf(`cluster {name: faults, listen: %q, routes: ["nats://%s"]}`, routes[i], strings.Join(routes, `", "nats://`))
		}
		p.servers = append(p.servers, start(t, "nats-server", "--config", p.file([]byte(config))))
	}
	for _, server := range p.servers {
		server.awaitLog("Server is ready")
	}
	p.flags = []string{"--nats", strings.Join(p.addresses, ","), "--replicas", fmt.Sprint(len(stores))}
	return p
}

func serverName(i int) string { return fmt.Sprint("server", i) }

var portsTaken atomic.Int32

// freeAddress picks a port below those that the system hands out, so that no
// connection takes it while its server is down.
func freeAddress() string {
	for {
		port := 10_000 + (os.Getpid()*100+int(portsTaken.Add(1)))%20_000
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			defer listener.Close()
			return listener.Addr().String()
		}
	}
}

// file writes a new file, and returns its path.
func (p *pool) file(contents []byte) string {
	p.t.Helper()
	file, err := os.CreateTemp(p.scratch, "")
	must(p.t, err)
	must(p.t, file.Close())
	must(p.t, os.WriteFile(file.Name(), contents, 0o600))
	return file.Name()
}

func (p *pool) submit(args ...string) *process {
	p.t.Helper()
	return start(p.t, "submit", slices.Concat(p.flags, []string{"--threads", "2", "--output", "jsonl"}, args)...)
}

func (p *pool) worker(args ...string) *process {
	p.t.Helper()
	worker := start(p.t, "worker", slices.Concat(p.flags, []string{"--threads", "2"}, args)...)
	worker.awaitLog("working")
	return worker
}

// solver starts a worker that never keeps the cache.
func (p *pool) solver(args ...string) *process {
	p.t.Helper()
	return p.worker(append(args, "--keeper", "no")...)
}

// keeper starts a worker that keeps the cache in dir.
func (p *pool) keeper(dir string, args ...string) *process {
	p.t.Helper()
	keeper := p.worker(append(args, "--data", dir)...)
	keeper.awaitLog("keeping the cache")
	return keeper
}

// solve runs some new puzzles to their end, and returns them.
func (p *pool) solve(count int) []board {
	p.t.Helper()
	return p.run(randomBoards(p.random, count)).finish()
}

func list[T any](p *pool, command string) []T {
	p.t.Helper()
	submit := p.submit(command)
	submit.wantStatus(0)
	return decode[T](p.t, submit.stdout.lines())
}

func (p *pool) status() batch.Status { return list[batch.Status](p, "status")[0] }

// A jobInfo is a line of `submit jobs`.
type jobInfo struct {
	ID, State string
	Detached  bool
	Chunks    int
}

func (p *pool) jobs() []jobInfo { return list[jobInfo](p, "jobs") }

// awaitWorker waits until a worker's line in `submit status` is as wanted.
func (p *pool) awaitWorker(worker *process, what string, wanted func(batch.WorkerInfo) bool) {
	p.t.Helper()
	eventually(p.t, worker.String()+" to "+what, func() bool {
		return slices.ContainsFunc(p.status().Workers, func(info batch.WorkerInfo) bool {
			return strings.HasSuffix(info.Name, fmt.Sprint(":", worker.PID())) && wanted(info)
		})
	})
}
