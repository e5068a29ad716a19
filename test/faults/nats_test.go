//go:build unix

package faults

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// connect opens the test's own connection to an outside pool.
func (p *pool) connect() jetstream.JetStream {
	p.t.Helper()
	var conn *nats.Conn
	eventually(p.t, "a server to answer", func() bool {
		var err error
		conn, err = nats.Connect(strings.Join(p.addresses, ","))
		return err == nil
	})
	p.t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	must(p.t, err)
	return js
}

// streams returns those of the pool's streams that answer.
func streams(ctx context.Context, js jetstream.JetStream) (infos []*jetstream.StreamInfo) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for info := range js.ListStreams(ctx).Info() {
		infos = append(infos, info)
	}
	return infos
}

// leader returns the server that leads one of a cluster's streams.
func (p *pool) leader() (server *process) {
	p.t.Helper()
	js, choice := p.connect(), p.random.Int()
	defer js.Conn().Close()
	eventually(p.t, "a stream to have a leader", func() bool {
		infos := streams(p.t.Context(), js)
		for i := range p.servers {
			if len(infos) > 0 && infos[choice%len(infos)].Cluster.Leader == serverName(i) {
				server = p.servers[i]
			}
		}
		return server != nil
	})
	return server
}

// watchReturns returns a channel that is closed once a worker has handed a chunk
// back, which the server tells apart from letting it time out.
func (p *pool) watchReturns() <-chan struct{} {
	p.t.Helper()
	conn, returned := p.connect().Conn(), make(chan struct{})
	signal := sync.OnceFunc(func() { close(returned) })
	_, err := conn.Subscribe("$JS.EVENT.ADVISORY.CONSUMER.MSG_NAKED.>", func(*nats.Msg) { signal() })
	must(p.t, err)
	must(p.t, conn.Flush())
	return returned
}

func (p *pool) deleteConsumer(job string) {
	p.t.Helper()
	js := p.connect()
	for _, stream := range streams(p.t.Context(), js) {
		if stream.State.Consumers > 0 {
			must(p.t, js.DeleteConsumer(p.t.Context(), stream.Config.Name, job))
			return
		}
	}
	p.t.Fatal("no stream has a consumer")
}
