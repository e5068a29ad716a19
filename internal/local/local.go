// Package local runs a pool with no outside server. The process that holds a
// data directory's lock hosts an embedded NATS server; the others join it.
//
// A Hub is a dialer that first tries the lock. So when the host exits or dies,
// the ordinary reconnect of the others elects the next.
package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// A Config says where a local pool lives, and what its host does.
type Config struct {
	Dir string
	Log *slog.Logger
	// OnHost is called when this process has become the host, before any other
	// can join. takeOver says that it was using another host until now. stop is
	// called before the server shuts down.
	OnHost func(server Endpoint, takeOver bool) (stop func() error, err error)
	// OnFailure is called if the process cannot host, or its server can no
	// longer write. The process should then close the Hub and exit.
	OnFailure context.CancelCauseFunc
}

// An Endpoint is the way to a host's server. It is kept in a file that only the
// directory's owner can read.
type Endpoint struct {
	Address string `json:"address"`
	Secret  string `json:"token"`
	PID     int    `json:"pid"`
	Dir     string `json:"-"`

	inProcess func() (net.Conn, error) // set in the host, which needs no socket
}

// Dial connects to the endpoint, whatever address is asked for.
func (e Endpoint) Dial(_, _ string) (net.Conn, error) {
	if e.inProcess != nil {
		return e.inProcess()
	}
	return net.DialTimeout("tcp", e.Address, time.Second)
}

// Token returns the token that the server asks for.
func (e Endpoint) Token() string { return e.Secret }

func (e Endpoint) String() string { return "the local pool in " + e.Dir }

// Explain says who is being waited for when the server does not answer.
func (e Endpoint) Explain() string {
	return fmt.Sprintf("process %d hosts it; if that is suspended or stuck, resume it or end it", e.PID)
}

// A Hub connects to a directory's pool, and hosts it if nobody does.
type Hub struct {
	config Config
	lock   *flock.Flock

	mu       sync.Mutex
	endpoint Endpoint     // the one dialled last
	stopHost func() error // set while this process hosts
	joined   bool
	closed   bool
}

// New returns a hub for a directory, which it creates if need be.
func New(config Config) (*Hub, error) {
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the data directory; choose another with --data: %w", err)
	}
	return &Hub{config: config, lock: flock.New(filepath.Join(config.Dir, "host.lock"))}, nil
}

func (h *Hub) String() string { return Endpoint{Dir: h.config.Dir}.String() }

func (h *Hub) endpointPath() string { return filepath.Join(h.config.Dir, "host.json") }

// Dial connects to the pool's host, which may now be this process.
func (h *Hub) Dial(network, address string) (net.Conn, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, net.ErrClosed
	}
	if h.stopHost == nil {
		if err := h.elect(); err != nil {
			return nil, err
		}
	}
	conn, err := h.endpoint.Dial(network, address)
	h.joined = h.joined || err == nil
	return conn, err
}

// elect hosts the pool if its lock is free, and else finds the host.
func (h *Hub) elect() error {
	won, err := h.lock.TryLock()
	if won {
		if err = h.host(); err != nil {
			err = h.resign(err)
		}
	}
	if err != nil {
		h.closed = true
		h.config.OnFailure(fmt.Errorf("cannot run %s: %w", h, err))
	}
	if won || err != nil {
		return err
	}
	h.endpoint, err = h.readEndpoint()
	return err
}

func (h *Hub) readEndpoint() (endpoint Endpoint, err error) {
	if text, err := os.ReadFile(h.endpointPath()); err != nil || json.Unmarshal(text, &endpoint) != nil {
		return Endpoint{}, errors.New("its host is starting or stopping")
	}
	return endpoint, nil
}

func (h *Hub) host() error {
	if err := os.Remove(h.endpointPath()); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	endpoint, shutdown, err := startServer(h.config)
	if err != nil {
		return err
	}
	stop, err := h.config.OnHost(endpoint, h.joined)
	if err != nil {
		return errors.Join(err, shutdown())
	}
	stopHost := func() error { return errors.Join(stop(), shutdown()) }
	text, err := json.Marshal(endpoint)
	if err == nil {
		err = os.WriteFile(h.endpointPath(), text, 0o600)
	}
	if err != nil {
		return errors.Join(err, stopHost())
	}
	h.endpoint, h.stopHost = endpoint, stopHost
	return nil
}

// resign lets another process host, once this one has stopped with err.
func (h *Hub) resign(err error) error {
	if errors.As(err, new(stillRunning)) {
		return err
	}
	return errors.Join(err, h.lock.Unlock())
}

// Token returns the token of the server that was dialled last.
func (h *Hub) Token() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.endpoint.Secret
}

// Hosting reports whether this process is the host.
func (h *Hub) Hosting() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.stopHost != nil
}

// Explain says who is being waited for when the pool does not answer.
func (h *Hub) Explain() string {
	if host, err := h.readEndpoint(); err == nil {
		return host.Explain()
	}
	return "another process holds " + h.lock.Path() + " and is not serving; if it is stuck, end it"
}

// Close stops hosting, if this process does, and so lets another take over.
func (h *Hub) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	if h.stopHost == nil {
		return nil
	}
	err := h.resign(errors.Join(os.Remove(h.endpointPath()), h.stopHost()))
	h.stopHost = nil
	return err
}
