package web

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	nats "github.com/nats-io/nats-server/v2/server"

	"pushbox/internal/batch"
	"pushbox/internal/keeper"
	"pushbox/internal/oracle"
	"pushbox/internal/pool"
	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
	"pushbox/internal/testbed"
)

const (
	corridor = "######\n#@$ .#\n######\n"
	// patience only bounds a test that has failed.
	patience = time.Minute
)

var quiet = slog.New(slog.DiscardHandler)

// A site is a server on a pool of its own. The pool has a keeper, but no worker
// until work is called, so a job can be held still.
type site struct {
	*testing.T
	config  Config
	address net.Addr // what the server takes itself to listen on
	url     string
	nats    *nats.Server
	keeper  *keeper.Keeper
	worker  *pool.Worker
	stop    func()
}

func newSite(t *testing.T, configure ...func(*site)) *site {
	t.Parallel()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	s := &site{T: t, nats: testbed.Server(t), address: listener.Addr(), url: urlOf(listener.Addr())}
	q := must(queue.Connect(t.Context(), queue.Config{Servers: must(queue.ParseServers(s.nats.ClientURL())), Replicas: 1, Log: quiet}))
	t.Cleanup(q.Close)
	s.keeper = must(keeper.Start(t.Context(), q, keeper.Config{Dir: t.TempDir(), Mode: keeper.Sole, Log: quiet}))
	t.Cleanup(func() { s.keeper.Close() })
	s.worker = pool.New(q, pool.Config{Threads: 2, Memory: 64 << 20, Log: quiet})
	member := func() queue.Member {
		return queue.Member{Name: "alder:41", Worker: s.worker.Status(), Cache: s.keeper.Status()}
	}
	t.Cleanup(must(q.ServeStatus(member)))

	s.config = Config{Queue: q, Member: member, Log: quiet, limits: defaultLimits}
	for _, change := range configure {
		change(s)
	}
	s.stop = s.background(func(ctx context.Context) error { return Serve(ctx, disguised{listener, s.address}, s.config) })
	return s
}

// A disguised listens on loopback, whatever address it claims.
type disguised struct {
	net.Listener
	address net.Addr
}

func (d disguised) Addr() net.Addr { return d.address }

func beyondLoopback(s *site) { s.address = &net.TCPAddr{IP: net.IPv4zero} }
func withToken(s *site)      { s.config.Token = "open-sesame" }
func working(s *site)        { s.work() }

func (s *site) work() { s.background(s.worker.Run) }

func (s *site) background(run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(s.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := run(ctx); err != nil {
			s.Error(err)
		}
	})
	s.Cleanup(running.Wait)
	return func() { cancel(); running.Wait() }
}

// A reply is a response that has been read as far as it goes.
type reply struct {
	*testing.T
	status int
	header http.Header
	body   string
	broken error
}

// request makes a request from a line such as "GET /healthz". Headers come in pairs.
func (s *site) request(line, body string, headers ...string) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	request := must(http.NewRequestWithContext(s.Context(), method, s.url+path, strings.NewReader(body)))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return request
}

func (s *site) call(line, body string, headers ...string) reply {
	return s.send(s.request(line, body, headers...))
}

// send also holds every reply to the OpenAPI file.
func (s *site) send(request *http.Request) reply {
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return reply{T: s.T, broken: err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	got := reply{s.T, response.StatusCode, response.Header, string(body), err}
	got.conform(request)
	return got
}

// start sends a request that the test does not wait for yet.
func (s *site) start(request *http.Request) <-chan reply {
	done := make(chan reply, 1)
	go func() { done <- s.send(request) }()
	return done
}

// expect checks the status, and that the body is whole and has each of parts.
func (r reply) expect(status int, parts ...string) reply {
	r.Helper()
	if r.status != status || r.broken != nil {
		r.Fatalf("got status %d (%v), want %d: %.500s", r.status, r.broken, status, r.body)
	}
	for _, part := range parts {
		if !strings.Contains(r.body, part) {
			r.Errorf("the reply lacks %q: %.500s", part, r.body)
		}
	}
	return r
}

func decode[T any](r reply) (value T) {
	r.Helper()
	if err := json.Unmarshal([]byte(r.body), &value); err != nil {
		r.Fatalf("%v: %.500s", err, r.body)
	}
	return value
}

// A line is any line of a stream.
type line struct {
	notice
	Index, Pushes, Moves  int
	Status, Solution, Key string
	Cached                bool
}

func (r reply) lines() (lines []line) {
	r.Helper()
	for text := range strings.Lines(r.body) {
		lines = append(lines, decode[line](reply{T: r.T, body: text}))
	}
	return lines
}

// detach queues a job of one puzzle, and returns its id.
func (s *site) detach() string {
	s.Helper()
	return string(decode[batch.JobInfo](s.call("POST /v1/jobs", corridor).expect(http.StatusCreated)).ID)
}

// awaitJobs waits until the pool has that many jobs.
func (s *site) awaitJobs(count int) (jobs []batch.JobInfo) {
	s.Helper()
	s.eventually("the number of jobs", func() bool {
		jobs = decode[[]batch.JobInfo](s.call("GET /v1/jobs", "").expect(http.StatusOK))
		return len(jobs) == count
	})
	return jobs
}

func (s *site) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline, poll := time.Now().Add(patience), time.Tick(20*time.Millisecond); !holds(); <-poll {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting for %s", what)
		}
	}
}

func randomPuzzles(count int) []puzzle.Puzzle {
	r, puzzles := rand.New(rand.NewPCG(1, 2)), make([]puzzle.Puzzle, count)
	for i := range puzzles {
		puzzles[i] = oracle.Random(r, 5, 5, 1, 0.15)
	}
	return puzzles
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
