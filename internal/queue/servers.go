package queue

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
)

// Servers are the addresses of an outside server or cluster, and its login.
//
// The client library quotes URLs in its errors, and its redaction leaves tokens
// in. So the login is taken out of the URLs here, before anything else sees them.
type Servers struct {
	addresses []string
	secret    string // a token, or user:password; still percent-encoded
}

// ParseServers parses NATS URLs with commas between them. Its errors never
// quote the text.
func ParseServers(text string) (Servers, error) {
	var servers Servers
	for i, address := range strings.Split(text, ",") {
		scheme, host, found := strings.Cut(strings.TrimSpace(address), "://")
		if !found {
			scheme, host = "nats", scheme
		}
		if at := strings.LastIndexByte(host, '@'); at >= 0 {
			if i > 0 && host[:at] != servers.secret {
				return Servers{}, errors.New("the URLs must share one login, given in the first; write a comma in it as %2C")
			}
			servers.secret, host = host[:at], host[at+1:]
		}
		parsed, err := url.Parse(scheme + "://" + strings.TrimSuffix(host, "/"))
		if err != nil || parsed.Hostname() == "" || parsed.String() != scheme+"://"+parsed.Host ||
			!slices.Contains([]string{"nats", "tls", "ws", "wss"}, scheme) {
			return Servers{}, errors.New("not a NATS URL: write nats://HOST:PORT, nats://TOKEN@HOST:PORT or nats://USER:PASSWORD@HOST:PORT")
		}
		servers.addresses = append(servers.addresses, parsed.String())
	}
	return servers, nil
}

// String lists the addresses, without the login.
func (s Servers) String() string { return strings.Join(s.addresses, ",") }

// GoString keeps the login out of %#v too.
func (s Servers) GoString() string { return s.String() }

func (s Servers) login() nats.Option {
	if user, password, found := strings.Cut(s.secret, ":"); found {
		return nats.UserInfo(unescape(user), unescape(password))
	}
	return nats.Token(unescape(s.secret))
}

// unescape takes a text with a stray % as it stands.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
