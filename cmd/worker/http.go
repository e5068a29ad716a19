package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/urfave/cli/v3"
	"golang.org/x/sync/errgroup"

	"pushbox/internal/app"
	"pushbox/internal/web"
)

const probeTimeout = 3 * time.Second

// httpSettings are the flags for the page, the API and the metrics.
type httpSettings struct {
	address, token, tokenFile string
}

func (h *httpSettings) flags() []cli.Flag {
	const category = "HTTP"
	return []cli.Flag{
		&cli.StringFlag{
			Name: "http", Category: category, DefaultText: "off", Destination: &h.address,
			Usage: "serve the page, API, /metrics and /healthz on `ADDR`: a port on loopback, or HOST:PORT",
		},
		&cli.StringFlag{
			Name: "http-token", Category: category, Sources: cli.EnvVars("PUSHBOX_HTTP_TOKEN"), Destination: &h.token,
			Usage: "make the page and API ask for `TOKEN`; beyond loopback they are off without one",
		},
		&cli.StringFlag{
			Name: "http-token-file", Category: category, Destination: &h.tokenFile, TakesFile: true,
			Usage: "without --http-token, use the token in `FILE`, which is made at random if there is none",
		},
		&cli.StringFlag{Name: "probe", Category: category, Usage: "only GET `URL`, and exit 0 if it answers 200: a container's health check"},
	}
}

// check validates the flags, and completes the address and the token.
func (h *httpSettings) check() (err error) {
	if h.address == "" {
		return nil
	}
	if h.address, err = web.ParseAddress(h.address); err != nil {
		return app.Usagef("--http: %w", err)
	}
	if h.token == "" && h.tokenFile != "" {
		if h.token, err = readToken(h.tokenFile); err != nil {
			return err
		}
	}
	if strings.ContainsFunc(h.token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return app.Usagef("--http-token must be printable ASCII without spaces, since it travels in a header")
	}
	return nil
}

// beside runs work, and serves HTTP meanwhile if the flags say to. If either
// fails, the other stops.
func (h *httpSettings) beside(ctx context.Context, node *app.Node, log *slog.Logger, work func(context.Context) error) error {
	if h.address == "" {
		return work(ctx)
	}
	listener, err := net.Listen("tcp", h.address)
	if err != nil {
		return fmt.Errorf("--http: %w", err)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return work(ctx) })
	group.Go(func() error {
		return web.Serve(ctx, listener, web.Config{Queue: node.Queue, Member: node.Member, Token: h.token, Log: log})
	})
	return group.Wait()
}

// probe fails unless target answers 200. The image has no other HTTP client.
func probe(ctx context.Context, target string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil || request.URL.Host == "" {
		return app.Usagef("--probe takes a URL, such as http://127.0.0.1:8080/healthz")
	}
	// A transport of its own ignores HTTP_PROXY, which Docker may set in every container.
	client := http.Client{Transport: new(http.Transport), Timeout: probeTimeout}
	reply, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("%s does not answer: %w", request.URL.Host, failure.Err) // the URL may hold a credential
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", request.URL.Host, reply.Status)
	}
	return nil
}
