package local

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/nats-io/nats-server/v2/server"
)

// startServer starts a server that only this machine can reach, and only with
// a token. Its store is in the data directory, and syncs every write.
func startServer(config Config) (endpoint Endpoint, shutdown func(), err error) {
	endpoint = Endpoint{Secret: rand.Text(), PID: os.Getpid(), Dir: config.Dir}
	s, err := server.NewServer(&server.Options{
		ServerName:         "pushbox",
		Host:               "127.0.0.1",
		Port:               server.RANDOM_PORT,
		Authorization:      endpoint.Secret,
		NoSigs:             true,
		JetStream:          true,
		StoreDir:           filepath.Join(config.Dir, "queue"),
		SyncAlways:         true,
		JetStreamMaxMemory: 1,
		JetStreamMaxStore:  1 << 60, // the default depends on the free space at each start
	})
	if err != nil {
		return endpoint, nil, err
	}
	logger := &serverLogger{config: config}
	s.SetLogger(logger, false, false)
	shutdown = func() {
		s.Shutdown()
		s.WaitForShutdown()
	}

	s.Start() // it returns once the server listens, or has failed
	if failure := logger.failure.Load(); failure != nil || s.Addr() == nil {
		shutdown()
		return endpoint, nil, *cmp.Or(failure, new(errors.New("the embedded server did not start")))
	}
	endpoint.Address, endpoint.inProcess = s.Addr().String(), s.InProcessConn
	return endpoint, shutdown, nil
}

// A serverLogger passes the server's log on at debug level, and watches it for
// the failures that the server reports nowhere else.
type serverLogger struct {
	config  Config
	failure atomic.Pointer[error]
}

func (l *serverLogger) Fatalf(format string, args ...any) {
	err := fmt.Errorf("the queue in %s failed: %s", l.config.Dir, fmt.Sprintf(format, args...))
	l.failure.CompareAndSwap(nil, &err)
	l.config.OnFailure(err)
}

func (l *serverLogger) Errorf(format string, args ...any) {
	// After these, a stream or all of JetStream refuses writes until a restart.
	if text := strings.ToLower(format); strings.Contains(text, "critical write error") || strings.Contains(text, "will be disabled") {
		l.Fatalf(format+"; free some disk space, and run again", args...)
	}
	l.Warnf(format, args...)
}

func (l *serverLogger) Warnf(format string, args ...any) {
	l.config.Log.Debug("embedded server: " + fmt.Sprintf(format, args...))
}

func (*serverLogger) Noticef(string, ...any) {}
func (*serverLogger) Debugf(string, ...any)  {}
func (*serverLogger) Tracef(string, ...any)  {}
