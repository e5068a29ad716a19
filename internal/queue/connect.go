package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/mod/semver"
	"golang.org/x/time/rate"
)

const (
	oldestServer = "v2.10.0"
	// A cluster of 2.10.0 drops jobs when its members restart. This one passes the fault tests.
	oldestCluster = "v2.10.29"
)

// A Config says how to reach a pool: at Servers, or else through Local.
type Config struct {
	Servers Servers
	Local   Dialer

	Creds, TLSCA, TLSCert, TLSKey string // paths of files
	Replicas                      int    // for streams that do not exist yet
	Patient                       bool   // wait for Servers that are not up yet
	Log                           *slog.Logger
}

// A Dialer connects to a local pool's server, wherever that is by now.
type Dialer interface {
	fmt.Stringer
	Dial(network, address string) (net.Conn, error)
	// Token returns the token of the server that was dialled last.
	Token() string
	// Explain says who is being waited for when the pool does not answer.
	Explain() string
}

// Connect joins a pool, and creates its streams if it has none. From then on it
// reconnects for as long as it takes.
func Connect(ctx context.Context, config Config) (*Queue, error) {
	q := &Queue{
		name:     config.Servers.String(),
		replicas: config.Replicas,
		log:      config.Log,
		waiting:  rate.Sometimes{Interval: 10 * time.Second},
	}
	if config.Local != nil {
		q.name, q.local = config.Local.String(), config.Local
	}
	q.relink()
	if err := q.dial(ctx, config); err != nil {
		return nil, err
	}
	if err := q.prepare(ctx); err != nil {
		q.conn.Close()
		return nil, err
	}
	return q, nil
}

func (q *Queue) dial(ctx context.Context, config Config) (err error) {
	options := append(q.handlers(config.Local != nil), config.options()...)
	for patience := q.newPatience(); ; {
		q.conn, err = nats.Connect(config.Servers.String(), options...)
		switch {
		case err == nil:
			return nil
		case config.Local != nil: // the host is starting, stopping or stuck
		case refusesLogin(err):
			return fmt.Errorf("%s refused the login (%w): check the token or password in the URL, or --creds", q.name, err)
		case !unreachable(err):
			return fmt.Errorf("cannot connect to %s: %w", q.name, err)
		case !config.Patient:
			return fmt.Errorf("no NATS server answers at %s (%w): start one, or leave out --nats to run locally", q.name, err)
		}
		if err := patience.wait(ctx, err); err != nil {
			return err
		}
	}
}

func refusesLogin(err error) bool {
	return errors.Is(err, nats.ErrAuthorization) || errors.Is(err, nats.ErrAuthExpired) || errors.Is(err, nats.ErrAuthRevoked)
}

func unreachable(err error) bool {
	var network *net.OpError
	return errors.Is(err, nats.ErrNoServers) || errors.Is(err, nats.ErrTimeout) ||
		errors.As(err, &network) && network.Op != "remote error" // which is a TLS alert
}

func (c Config) options() []nats.Option {
	options := []nats.Option{
		nats.Name("pushbox"),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectBufSize(-1), // fail at once, and let retry decide
		nats.PingInterval(3 * time.Second),
		nats.MaxPingsOutstanding(3),
		nats.FlusherTimeout(10 * time.Second),
		nats.NoCallbacksAfterClientClose(),
		nats.SyncQueueLen(2048), // unread replies; each look-up allocates room for them
	}
	if c.Local != nil {
		return append(options, nats.SetCustomDialer(c.Local), nats.TokenHandler(c.Local.Token),
			nats.ReconnectWait(10*time.Millisecond), nats.ReconnectJitter(5*time.Millisecond, 0))
	}
	options = append(options, nats.ReconnectWait(250*time.Millisecond), c.Servers.login())
	if c.Creds != "" {
		options = append(options, nats.UserCredentials(c.Creds))
	}
	if c.TLSCA != "" {
		options = append(options, nats.RootCAs(c.TLSCA))
	}
	if c.TLSCert != "" {
		options = append(options, nats.ClientCert(c.TLSCert, c.TLSKey))
	}
	return options
}

func (q *Queue) handlers(local bool) []nats.Option {
	lossLevel := slog.LevelWarn
	if local {
		lossLevel = slog.LevelDebug // hosts come and go
	}
	return []nats.Option{
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			q.relink()
			q.log.Log(context.Background(), lossLevel, "lost the server; reconnecting", "pool", q.name, "cause", err)
		}),
		nats.ReconnectHandler(func(*nats.Conn) {
			q.relink()
			q.log.Log(context.Background(), lossLevel, "reconnected", "pool", q.name)
			if q.ready.Load() {
				go q.restoreStreams()
			}
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if !errors.As(err, new(*net.OpError)) { // which is reported as a lost server
				q.waiting.Do(func() { q.log.Warn("the server reports an error", "pool", q.name, "cause", err) })
			}
		}),
	}
}

func (q *Queue) prepare(ctx context.Context) (err error) {
	oldest := oldestServer
	if q.conn.ConnectedClusterName() != "" {
		oldest = oldestCluster
	}
	// The version is empty if the connection has dropped again already.
	if version := "v" + q.conn.ConnectedServerVersion(); version != "v" && semver.Compare(version, oldest) < 0 {
		return fmt.Errorf("%s runs nats-server %s: upgrade it to %s or later", q.name, version, oldest)
	}
	if q.js, err = jetstream.New(q.conn); err != nil {
		return err
	}
	streams, err := q.openStreams(ctx)
	if err != nil {
		return err
	}
	q.work, q.results, q.answers, q.state = streams[0], streams[1], streams[2], streams[3]
	q.foundEmpty = q.work.CachedInfo().State.Msgs+q.results.CachedInfo().State.Msgs+q.state.CachedInfo().State.Msgs == 0
	q.ready.Store(true)
	return nil
}
