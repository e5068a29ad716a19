//go:build unix

package faults

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"pushbox/internal/testbed"
)

// A process is one of the programs, whose failings are the test's.
type process struct {
	*testbed.Process
	t       *testing.T
	program string
	args    []string
	stdin   io.WriteCloser
	stdout  *output
	struck  bool // the test has ended it on purpose
}

var crash = regexp.MustCompile(`DATA RACE|panic|fatal error|SIGQUIT`)

// start runs a program until it exits or the test ends.
func start(t *testing.T, program string, args ...string) *process {
	t.Helper()
	p := &process{t: t, program: program, args: args, stdout: new(output)}
	command := programs.Command(program, args...)
	command.Stdout = p.stdout
	var err error
	p.stdin, err = command.StdinPipe()
	must(t, err)
	p.Process, err = testbed.Start(command)
	must(t, err)
	t.Cleanup(new(*p).end) // a copy, since restart overwrites p
	return p
}

func (p *process) end() {
	p.Kill()
	if log := p.Log(); crash.MatchString(log) {
		p.t.Errorf("%s crashed:\n%s", p, log)
	} else if p.t.Failed() && log != "" {
		p.t.Logf("%s, process %d, logged:\n%s", p, p.PID(), log[max(0, len(log)-2000):])
	}
}

func (p *process) String() string { return "`" + p.program + " " + strings.Join(p.args, " ") + "`" }

// restart runs the program again in p's place, once that has exited.
func (p *process) restart() {
	p.t.Helper()
	p.status()
	*p = *start(p.t, p.program, p.args...)
}

// strike sends a signal that ends the process, and returns its exit status.
func (p *process) strike(signal syscall.Signal) int {
	p.t.Helper()
	if p.gone() {
		p.t.Fatalf("%s exited with status %d before it was struck", p, p.Wait())
	}
	p.struck = true
	p.Signal(signal)
	return p.status()
}

func (p *process) kill() {
	p.t.Helper()
	p.strike(syscall.SIGKILL)
}

// stop stops a worker in good order.
func (p *process) stop() {
	p.t.Helper()
	p.awaitLog("working") // a signal could otherwise come before its handler
	p.strike(syscall.SIGTERM)
	p.wantStatus(0)
}

func (p *process) gone() bool { return closed(p.Exited())() }

func (p *process) status() int {
	p.t.Helper()
	defer p.dumpIfStuck()
	eventually(p.t, p.String()+" to exit", p.gone)
	return p.Wait()
}

// dumpIfStuck makes a process that should have exited log where it is waiting.
func (p *process) dumpIfStuck() {
	if !p.gone() {
		p.Signal(syscall.SIGQUIT)
		p.Wait()
	}
}

func (p *process) wantStatus(want int) {
	p.t.Helper()
	if got := p.status(); got != want {
		p.t.Fatalf("%s exited with status %d, want %d", p, got, want)
	}
}

func (p *process) logged(pattern string) bool {
	return regexp.MustCompile(pattern).MatchString(p.Log())
}

func (p *process) awaitLog(pattern string) {
	p.t.Helper()
	p.await("log "+pattern, func() bool { return p.logged(pattern) })
}

// await is eventually for what cannot happen once the process has exited.
func (p *process) await(what string, done func() bool) {
	p.t.Helper()
	eventually(p.t, p.String()+" to "+what, func() bool { return p.gone() || done() })
	if !done() {
		p.t.Fatalf("%s exited with status %d, and did not %s", p, p.Wait(), what)
	}
}

// An output holds a process's standard output.
type output struct {
	mu    sync.Mutex
	text  []byte
	whole int // lines
}

func (o *output) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, text...)
	o.whole += bytes.Count(text, []byte("\n"))
	return len(text), nil
}

func (o *output) count() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.whole
}

// lines leaves out a last line that was cut short.
func (o *output) lines() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return strings.Split(string(o.text), "\n")[:o.whole]
}
