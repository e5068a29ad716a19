package queue

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"log/slog"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"

	"pushbox/internal/testbed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(t *testing.T, url string, config Config) (q *Queue, err error) {
	t.Helper()
	if config.Servers, err = ParseServers(url); err != nil {
		return nil, err
	}
	config.Log = slog.New(slog.DiscardHandler)
	if q, err = Connect(t.Context(), config); err == nil {
		t.Cleanup(q.Close)
	}
	return q, err
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error = %v, want one with %q", err, text)
	}
}

func tempFile(t *testing.T, contents []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, contents, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// fakeServer greets each client with info, and answers its first ping.
func fakeServer(t *testing.T, info string) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			fmt.Fprintf(conn, "INFO %s\r\nPONG\r\n", info)
			t.Cleanup(func() { conn.Close() })
		}
	}()
	return listener.Addr().String()
}

func TestLoginInURL(t *testing.T) {
	byToken := testbed.Server(t, func(o *server.Options) { o.Authorization = "s3/cr#t+%" }).Addr().String()
	byPassword := testbed.Server(t, func(o *server.Options) { o.Username, o.Password = "pool", "p@ss,:w" }).Addr().String()
	for _, url := range []string{
		"nats://s3/cr#t+%@" + byToken,
		"s3%2Fcr%23t+%25@" + byToken + ", nats://" + byToken + "/",
		"nats://pool:p@ss%2C:w@" + byPassword,
	} {
		if _, err := connect(t, url, Config{}); err != nil {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestFailuresNameTheCauseButNoSecret(t *testing.T) {
	guarded := testbed.Server(t, func(o *server.Options) { o.Authorization = "right" }).Addr().String()
	plain := testbed.Server(t, func(o *server.Options) { o.JetStream = false }).Addr().String()
	old := fakeServer(t, `{"version":"2.9.25","headers":true,"max_payload":1048576}`)
	oldCluster := fakeServer(t, `{"version":"2.10.7","cluster":"c","headers":true,"max_payload":1048576}`)
	stopped := testbed.Server(t)
	gone := stopped.Addr().String()
	stopped.Shutdown()

	for url, want := range map[string]string{
		"nats://SECRET@" + guarded:                 "refused the login",
		"nats://me:SECRET@" + guarded:              "refused the login",
		"nats://SECRET@" + plain:                   "has no JetStream",
		"nats://SECRET@" + old:                     "upgrade it to v2.10.0",
		"nats://SECRET@" + oldCluster:              "upgrade it to v2.10.29",
		"nats://SECRET/SECRET@" + gone:             "no NATS server answers at nats://" + gone,
		"tls://SECRET@" + plain:                    "secure connection not available",
		"nats://SECRET,SECRET@" + gone:             "share one login",
		"nats://me:SECRET,SECRET@" + gone:          "not a NATS URL",
		"nats://SECRET@127.0.0.1:port":             "not a NATS URL",
		"nats://" + gone + "?token=SECRET":         "not a NATS URL",
		"http://SECRET@" + gone:                    "not a NATS URL",
		"nats://SECRET@" + gone + ",other@" + gone: "share one login",
	} {
		_, err := connect(t, url, Config{})
		if wantError(t, err, want); strings.Contains(fmt.Sprint(err), "SECRET") {
			t.Errorf("the secret is in %q", err)
		}
	}
}

func TestLoginByCredentials(t *testing.T) {
	operator, system, account, user := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateAccount()), must(nkeys.CreateUser())
	resolver := new(server.MemAccResolver)
	for _, keys := range []nkeys.KeyPair{system, account} {
		claims := jwt.NewAccountClaims(must(keys.PublicKey()))
		if keys == account {
			claims.Limits.DiskStorage = jwt.NoLimit
		}
		if err := resolver.Store(claims.Subject, must(claims.Encode(operator))); err != nil {
			t.Fatal(err)
		}
	}
	url := testbed.Server(t, func(o *server.Options) {
		o.TrustedOperators = []*jwt.OperatorClaims{must(jwt.DecodeOperatorClaims(must(jwt.NewOperatorClaims(must(operator.PublicKey())).Encode(operator))))}
		o.AccountResolver, o.SystemAccount = resolver, must(system.PublicKey())
	}).ClientURL()
	creds := must(jwt.FormatUserConfig(must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account)), must(user.Seed())))

	_, err := connect(t, url, Config{})
	wantError(t, err, "refused the login")
	if _, err := connect(t, url, Config{Creds: tempFile(t, creds)}); err != nil {
		t.Error(err)
	}
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	lender.Close()
	certificate := lender.TLS.Certificates[0]
	certFile := tempFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}))
	keyFile := tempFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(certificate.PrivateKey))}))
	url := testbed.Server(t, func(o *server.Options) {
		o.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}, ClientAuth: tls.RequireAnyClientCert}
	}).ClientURL()

	_, err := connect(t, url, Config{Patient: true})
	wantError(t, err, "unknown authority")
	_, err = connect(t, url, Config{TLSCA: certFile})
	wantError(t, err, url)
	if _, err := connect(t, url, Config{TLSCA: certFile, TLSCert: certFile, TLSKey: keyFile}); err != nil {
		t.Error(err)
	}
}

func TestNewerPoolIsLeftUntouched(t *testing.T) {
	s := testbed.Server(t)
	js := must(jetstream.New(must(nats.Connect(s.ClientURL()))))
	defer js.Conn().Close()
	must(js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "PUSHBOX2_WORK"}))

	_, err := connect(t, s.ClientURL(), Config{})
	wantError(t, err, "wire version 2")
	if names := collect(js.StreamNames(t.Context()).Name()); len(names) != 1 {
		t.Errorf("streams = %v", names)
	}
}
