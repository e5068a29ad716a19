package testbed

import (
	"testing"

	"github.com/nats-io/nats-server/v2/server"
)

// Server starts a JetStream server inside the test's process, for as long as the
// test lasts. Each of configure may change its options first.
func Server(t testing.TB, configure ...func(*server.Options)) *server.Server {
	t.Helper()
	options := &server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: t.TempDir()}
	for _, change := range configure {
		change(options)
	}
	s, err := server.NewServer(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	if s.Start(); s.Addr() == nil {
		t.Fatal("the NATS server did not start")
	}
	return s
}
