package web

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
)

const loopback = "127.0.0.1"

// ParseAddress returns the address to listen on for a PORT or HOST:PORT. Without
// a host it is on loopback, so that serving other machines takes saying so.
func ParseAddress(text string) (string, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		port = text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", fmt.Errorf("%q is not a port or a host and port, such as 8080 or 0.0.0.0:8080", text)
	}
	return net.JoinHostPort(cmp.Or(host, loopback), port), nil
}

// urlOf returns a URL by which this machine reaches a listener.
func urlOf(address net.Addr) string {
	if tcp := address.(*net.TCPAddr); tcp.IP.IsUnspecified() {
		return fmt.Sprintf("http://%s:%d", loopback, tcp.Port)
	}
	return "http://" + address.String()
}
