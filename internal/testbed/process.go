package testbed

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"time"
)

// A Process is a running program whose standard error is kept.
type Process struct {
	command *exec.Cmd
	exited  chan struct{}

	mu      sync.Mutex
	log     bytes.Buffer
	changed chan struct{} // closed, and replaced, at each write to log
}

// Start starts command.
func Start(command *exec.Cmd) (*Process, error) {
	p := &Process{command: command, exited: make(chan struct{}), changed: make(chan struct{})}
	command.Stderr = (*logWriter)(p)
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(p.exited)
		_ = command.Wait() // Wait reports it as a status
	}()
	return p, nil
}

type logWriter Process

func (w *logWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	close(w.changed)
	w.changed = make(chan struct{})
	return w.log.Write(text)
}

// Log returns what the process has written to standard error so far.
func (p *Process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

// Await waits until the log matches pattern, and returns the submatches.
func (p *Process) Await(ctx context.Context, pattern string) ([]string, error) {
	wanted := regexp.MustCompile(pattern)
	for over := false; ; {
		p.mu.Lock()
		log, changed := p.log.String(), p.changed
		p.mu.Unlock()
		if match := wanted.FindStringSubmatch(log); match != nil {
			return match, nil
		} else if over {
			return nil, fmt.Errorf("%s never logged %q:\n%s", p.command, pattern, log)
		}
		select {
		case <-changed:
		case <-p.exited:
			over = true
		case <-ctx.Done():
			over = true
		}
	}
}

// PID returns the process's id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Signal sends a signal, unless the process has exited.
func (p *Process) Signal(signal os.Signal) { _ = p.command.Process.Signal(signal) }

// Exited is closed once the process has exited.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Wait returns the exit status, which is -1 if a signal ended the process.
func (p *Process) Wait() int {
	<-p.exited
	return p.command.ProcessState.ExitCode()
}

// CPUTime waits for the process to exit, and returns its user and system time.
func (p *Process) CPUTime() time.Duration {
	<-p.exited
	return p.command.ProcessState.UserTime() + p.command.ProcessState.SystemTime()
}

// Kill ends the process without warning, and waits for that.
func (p *Process) Kill() {
	p.Signal(os.Kill)
	p.Wait()
}
