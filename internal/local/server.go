package local

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/nats-io/nats-server/v2/server"
)

const fullDiskAdvice = "free some disk space, and run again"

// A stillRunning is the error of a server that only the end of the process will
// stop. Until then, no other may open its store.
type stillRunning struct{ error }

// startServer starts a server that only this machine can reach, and only with
// a token. Its store is in the data directory, and syncs every write.
func startServer(config Config) (endpoint Endpoint, shutdown func() error, err error) {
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

	dog := watchdog{config.Dir}
	// Start returns once the server listens or has failed, which a large store can delay for long.
	if err := dog.await(s.Start, math.MaxInt); err != nil {
		return endpoint, nil, stillRunning{err}
	}
	shutdown = guard(s, dog, config.OnFailure)
	if failure := logger.failure.Load(); failure != nil || s.Addr() == nil {
		return endpoint, nil, errors.Join(*cmp.Or(failure, new(errors.New("the embedded server did not start"))), shutdown())
	}
	endpoint.Address, endpoint.inProcess = s.Addr().String(), s.InProcessConn
	return endpoint, shutdown, nil
}

// guard calls onStuck if one of a running server's streams gets stuck.
func guard(s *server.Server, dog watchdog, onStuck func(error)) (shutdown func() error) {
	stop, verdict := make(chan struct{}), make(chan error, 1)
	go func() {
		lockStreams := func() { _, _ = s.Jsz(&server.JSzOptions{Accounts: true, Streams: true}) }
		err := dog.patrol(lockStreams, stop)
		if verdict <- err; err != nil {
			onStuck(err)
		}
	}()
	return func() error {
		close(stop)
		err := <-verdict
		if err == nil {
			err = dog.await(s.Shutdown, stuckTicks)
		}
		if err != nil {
			return stillRunning{err}
		}
		return nil
	}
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
		l.Fatalf(format+"; "+fullDiskAdvice, args...)
	}
	l.Warnf(format, args...)
}

func (l *serverLogger) Warnf(format string, args ...any) {
	l.config.Log.Debug("embedded server: " + fmt.Sprintf(format, args...))
}

func (*serverLogger) Noticef(string, ...any) {}
func (*serverLogger) Debugf(string, ...any)  {}
func (*serverLogger) Tracef(string, ...any)  {}
