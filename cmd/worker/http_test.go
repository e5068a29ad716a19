package main

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"pushbox/internal/testbed"
)

func TestHTTP(t *testing.T) {
	programs, err := testbed.Build(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]func(*testing.T, testbed.Programs){
		"token": testToken, "probe": testProbe, "mistakes": testMistakes,
	} {
		t.Run(name, func(t *testing.T) { test(t, programs) })
	}
}

// serve starts a worker on a pool of its own, and returns it and its URL.
func serve(t *testing.T, command *exec.Cmd) (*testbed.Process, string) {
	t.Helper()
	command.Args = append(command.Args, "--data", t.TempDir(), "--http", "0", "--log-level", "debug")
	worker, err := testbed.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(worker.Kill)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	match, err := worker.Await(ctx, `"serving HTTP" url=(http://127\.0\.0\.1:\d+)\n`)
	if err != nil {
		t.Fatal(err)
	}
	return worker, match[1]
}

func testToken(t *testing.T, programs testbed.Programs) {
	file := filepath.Join(t.TempDir(), "token")
	start := func(variable string) (*testbed.Process, string) {
		command := programs.Command("worker", "--http-token-file", file)
		command.Env = append(command.Env, "PUSHBOX_HTTP_TOKEN="+variable)
		return serve(t, command)
	}
	first, _ := start("")
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	made := string(bytes.TrimSpace(text))
	for variable, token := range map[string]string{"": made, "open-sesame": "open-sesame"} {
		worker, url := start(variable)
		if right, wrong := statusWith(t, url, token), statusWith(t, url, ""); right != http.StatusOK || wrong != http.StatusUnauthorized {
			t.Errorf("with the variable %q: got %d with the token, and %d without", variable, right, wrong)
		}
		if log := first.Log() + worker.Log(); strings.Contains(log, token) {
			t.Errorf("the token was logged:\n%s", log)
		}
	}
}

func statusWith(t *testing.T, url, token string) int {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/v1/jobs", nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+token)
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	return reply.StatusCode
}

func testProbe(t *testing.T, programs testbed.Programs) {
	worker, url := serve(t, programs.Command("worker"))
	expectExit(t, programs.Command("worker", "--probe", url+"/healthz"), 0, "")
	expectExit(t, programs.Command("worker", "--probe", url+"/nowhere"), 1, "404")
	if worker.Signal(syscall.SIGTERM); worker.Wait() != 0 {
		t.Errorf("the worker did not stop cleanly:\n%s", worker.Log())
	}
	expectExit(t, programs.Command("worker", "--probe", url+"/healthz"), 1, "does not answer")
}

func testMistakes(t *testing.T, programs testbed.Programs) {
	_, url := serve(t, programs.Command("worker"))
	expectExit(t, programs.Command("worker", "--http", strings.TrimPrefix(url, "http://")), 1, "--http: listen")
	expectExit(t, programs.Command("worker", "--http", "localhost"), 2, "not a port")
	expectExit(t, programs.Command("worker", "--http", "0", "--http-token", "two words"), 2, "without spaces")
	expectExit(t, programs.Command("worker", "--probe", "8080"), 2, "takes a URL")
}

func expectExit(t *testing.T, command *exec.Cmd, status int, words string) {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	if got := command.ProcessState.ExitCode(); got != status || !strings.Contains(string(output), words) {
		t.Errorf("%s: got status %d and %q, want %d and %q", command, got, output, status, words)
	}
}
