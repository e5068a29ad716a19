//go:build unix

package faults

import (
	"bytes"
	"io"
	"net"
	"sync/atomic"
	"testing"
)

// A proxy stands for the network between a worker and its server.
type proxy struct {
	t       *testing.T
	address string
	// era is odd while the network is cut. A connection that has met a cut stays
	// open and mute at both ends, as when a router has forgotten it.
	era     atomic.Int32
	onChunk atomic.Pointer[func()]
}

func newProxy(t *testing.T, server string) *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	p := &proxy{t: t, address: listener.Addr().String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.serve(client, server)
		}
	}()
	return p
}

func (p *proxy) cut()  { p.era.Add(1) }
func (p *proxy) mend() { p.era.Add(1) }

// atNextChunk runs fault when the server has handed the worker a chunk, before
// the worker has seen it.
func (p *proxy) atNextChunk(fault func()) {
	p.t.Helper()
	done := make(chan struct{})
	p.onChunk.Store(new(func() {
		fault()
		close(done)
	}))
	eventually(p.t, "the worker to take a chunk", closed(done))
}

func (p *proxy) serve(client net.Conn, address string) {
	defer client.Close()
	era := p.era.Load()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	mute := func() bool { return era%2 == 1 || p.era.Load() != era }
	ended := make(chan struct{}, 2)
	forward := func(to, from net.Conn) {
		_, _ = io.Copy(wire{p, to, mute}, from) // either end may go at any time
		ended <- struct{}{}
	}
	go forward(client, server)
	go forward(server, client)
	if <-ended; mute() {
		<-p.t.Context().Done()
	}
}

// A wire carries one direction of a connection.
type wire struct {
	*proxy
	to   net.Conn
	mute func() bool
}

func (w wire) Write(data []byte) (int, error) {
	// Only a delivery has both a chunk's subject and an address for its ack.
	if bytes.Contains(data, []byte(".work.")) && bytes.Contains(data, []byte(" $JS.ACK.")) && !w.mute() {
		if fault := w.onChunk.Swap(nil); fault != nil {
			(*fault)()
		}
	}
	if w.mute() {
		return len(data), nil
	}
	return w.to.Write(data)
}
