package web

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
)

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]string{
		"8080": "127.0.0.1:8080", ":0": "127.0.0.1:0", "0.0.0.0:80": "0.0.0.0:80", "[::1]:80": "[::1]:80",
		"localhost": "", "70000": "", "host:": "", "http://localhost:80": "",
	} {
		if got, err := ParseAddress(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

// expectEverywhere checks that every route of the API refuses a request, and
// that the others answer it.
func (s *site) expectEverywhere(status int, cause string, headers ...string) {
	s.Helper()
	for pattern := range operations() {
		got := s.call(regexp.MustCompile(`\{.*\}`).ReplaceAllString(pattern, "x"), corridor, headers...)
		if strings.Contains(pattern, "/v1/") {
			got.expect(status, cause)
		} else {
			got.expect(http.StatusOK)
		}
	}
}

func TestBeyondLoopbackNeedsAToken(t *testing.T) {
	s := newSite(t, beyondLoopback)
	s.expectEverywhere(http.StatusForbidden, "--http-token")
	s.expectEverywhere(http.StatusForbidden, "--http-token", "Authorization", "Bearer ")
	s.call("GET /", "").expect(http.StatusForbidden, "--http-token")
}

func TestToken(t *testing.T) {
	s := newSite(t, beyondLoopback, withToken)
	for _, wrong := range []string{"", "Bearer ", "Bearer open", "Basic " + s.config.Token, s.config.Token} {
		s.expectEverywhere(http.StatusUnauthorized, "Bearer TOKEN", "Authorization", wrong)
	}
	s.call("GET /v1/jobs", "", "Authorization", "Bearer "+s.config.Token, "Host", "pool.example").expect(http.StatusOK)
	s.call("GET /", "").expect(http.StatusOK, "Sign in")
}

func TestLoopbackAnswersOnlyToItsOwnNames(t *testing.T) {
	s := newSite(t)
	for _, host := range []string{"other.example", "localhost.other.example:80", "127.0.0.1.other.example"} {
		s.expectEverywhere(http.StatusForbidden, "localhost", "Host", host)
		s.call("GET /", "", "Host", host).expect(http.StatusForbidden)
	}
	for _, host := range []string{"localhost", "LOCALHOST:9", "127.0.0.1:9", "[::1]:9"} {
		s.call("GET /v1/jobs", "", "Host", host).expect(http.StatusOK)
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	s := newSite(t)
	for _, header := range [][]string{
		{"Origin", "https://other.example"}, {"Origin", "null"}, {"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
	} {
		s.call("POST /v1/jobs", corridor, header...).expect(http.StatusForbidden, "another site")
	}
	s.call("POST /v1/jobs", corridor, "Origin", s.url).expect(http.StatusCreated)
	s.awaitJobs(1)
	if got := s.call("GET /", "").header.Get("Content-Security-Policy"); !strings.Contains(got, "frame-ancestors 'none'") {
		t.Errorf("the page can be framed: %q", got)
	}
}
