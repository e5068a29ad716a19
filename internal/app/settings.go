package app

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"path/filepath"
	"runtime"

	"github.com/adrg/xdg"
	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v3"

	"pushbox/internal/pool"
	"pushbox/internal/queue"
)

const (
	maxThreads  = 4096
	maxReplicas = 5 // JetStream's own limit
	minMemory   = 1 << 20
)

// Settings are the flags that both commands have.
type Settings struct {
	url, data, memory string
	threads           int
	queue             queue.Config
}

// Flags returns the flags that fill s.
func (s *Settings) Flags() []cli.Flag {
	const pool, login = "Pool", "Outside NATS"
	file := func(name, usage string, path *string) cli.Flag {
		return &cli.StringFlag{Name: name, Usage: usage, Category: login, Destination: path, TakesFile: true}
	}
	return []cli.Flag{
		&cli.StringFlag{
			Name: "nats", Usage: "use the NATS server or cluster at `URL`[,URL...]", DefaultText: "a local pool",
			Category: pool, Sources: cli.EnvVars("NATS_URL"), Destination: &s.url,
		},
		&cli.StringFlag{
			Name: "data", Usage: "keep cache.db and the local queue in `DIR`", DefaultText: defaultDataDir(),
			Category: pool, Sources: cli.EnvVars("PUSHBOX_DATA"), Destination: &s.data, TakesFile: true,
		},
		&cli.IntFlag{
			Name: "threads", Usage: "solve on `N` threads", DefaultText: "all cores",
			Category: pool, Value: runtime.GOMAXPROCS(0), Destination: &s.threads,
		},
		&cli.StringFlag{
			Name: "memory", Usage: "let all searches together use `SIZE`, such as 4GB", DefaultText: "half of RAM",
			Category: pool, Destination: &s.memory,
		},
		file("creds", "log in with the credentials in `FILE`", &s.queue.Creds),
		file("tlsca", "trust the certificate authority in `FILE`", &s.queue.TLSCA),
		file("tlscert", "present the client certificate in `FILE`", &s.queue.TLSCert),
		file("tlskey", "the client certificate's key is in `FILE`", &s.queue.TLSKey),
		&cli.IntFlag{
			Name: "replicas", Usage: "keep `N` copies of a new pool's streams",
			Category: login, Value: 1, Destination: &s.queue.Replicas,
		},
	}
}

func defaultDataDir() string { return filepath.Join(xdg.DataHome, "pushbox") }

// Local reports whether the pool is the data directory's own.
func (s *Settings) Local() bool { return s.url == "" }

// A config is Settings that have been checked.
type config struct {
	dir    string
	queue  queue.Config
	worker pool.Config
}

func (s *Settings) check(log *slog.Logger) (c config, err error) {
	c.queue, c.queue.Log = s.queue, log
	c.worker = pool.Config{Threads: s.threads, Memory: machineMemory() / 2, Log: log}
	if s.memory != "" {
		bytes, err := humanize.ParseBytes(s.memory)
		if err != nil || bytes < minMemory || bytes > math.MaxInt64 {
			return c, Usagef("--memory %q is not a size of 1MiB or more, such as 512MB or 4GiB", s.memory)
		}
		c.worker.Memory = int64(bytes)
	}
	if c.dir, err = filepath.Abs(cmp.Or(s.data, defaultDataDir())); err != nil {
		return c, err
	}

	switch q := s.queue; {
	case s.threads < 1 || s.threads > maxThreads:
		err = fmt.Errorf("--threads must be from 1 to %d", maxThreads)
	case q.Replicas < 1 || q.Replicas > maxReplicas:
		err = fmt.Errorf("--replicas must be from 1 to %d", maxReplicas)
	case (q.TLSCert == "") != (q.TLSKey == ""):
		err = errors.New("--tlscert and --tlskey go together")
	case !s.Local():
		if c.queue.Servers, err = queue.ParseServers(s.url); err != nil {
			err = fmt.Errorf("--nats: %w", err)
		}
	case q.Replicas > 1 || q.Creds+q.TLSCA+q.TLSCert != "":
		err = errors.New("--creds, --replicas and the TLS flags need --nats")
	}
	if err != nil {
		return c, usageError{err}
	}
	return c, nil
}
