package web

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"strings"
)

var (
	errClosed = refuse(http.StatusForbidden, "this worker listens beyond loopback and has no token, so only /healthz and /metrics "+
		"answer: restart it with --http-token or PUSHBOX_HTTP_TOKEN set")
	errHost = refuse(http.StatusForbidden, "without a token this worker answers only to localhost or a loopback address: "+
		"use one in the URL, or restart it with --http-token")
	errOrigin = refuse(http.StatusForbidden, "the request comes from another site's page")
	errToken  = refuse(http.StatusUnauthorized, "the token is missing or wrong: send the worker's --http-token as `Authorization: Bearer TOKEN`")
)

// A guard decides who may use the page and the API.
type guard struct {
	token    string
	loopback bool // only this machine can connect
	origins  *http.CrossOriginProtection
}

func newGuard(token string, address net.Addr) guard {
	return guard{token, address.(*net.TCPAddr).IP.IsLoopback(), http.NewCrossOriginProtection()}
}

// closed reports whether nobody may.
func (g guard) closed() bool { return g.token == "" && !g.loopback }

// page admits requests for what holds no data, such as the page that asks for
// the token.
func (g guard) page(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		switch {
		case g.closed():
			return errClosed
		// A site that points its own name at loopback is its own origin, and only
		// the name betrays it. It cannot know a token, so with one any name will do.
		case g.token == "" && !namesLoopback(r.Host):
			return errHost
		case g.origins.Check(r) != nil:
			return errOrigin
		}
		return next(w, r)
	}
}

// api is page, and asks for the token if there is one.
func (g guard) api(next handler) handler {
	return g.page(func(w http.ResponseWriter, r *http.Request) error {
		if g.token != "" && !bears(r, g.token) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			return errToken
		}
		return next(w, r)
	})
}

func namesLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

// bears compares digests, so that its time tells nothing, not even a length.
func bears(r *http.Request, token string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
