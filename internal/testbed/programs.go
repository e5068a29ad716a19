// Package testbed runs real parts for tests and the benchmark: the built
// commands, and NATS servers in this process or in their own. Everything
// listens on loopback only.
package testbed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
)

// Programs is a directory that holds submit, worker and nats-server.
type Programs string

// Build builds the programs into dir. It must run inside the module. If the
// caller has the race detector, so do submit and worker.
func Build(dir string) (Programs, error) {
	commands := []string{"pushbox/cmd/submit", "pushbox/cmd/worker"}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		commands = append([]string{"-race"}, commands...)
	}
	for _, args := range [][]string{commands, {"github.com/nats-io/nats-server/v2"}} {
		build := exec.Command("go", append([]string{"build", "-o", dir + string(filepath.Separator)}, args...)...)
		if output, err := build.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", build, err, output)
		}
	}
	return Programs(dir), nil
}

// Command returns a command for one of the programs. Its environment does not
// point it at the user's own pool.
func (p Programs) Command(name string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(string(p), name), args...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "NATS_") || strings.HasPrefix(variable, "PUSHBOX_")
	})
	command.Env = append(command.Env, "PUSHBOX_DATA="+filepath.Join(string(p), "data"), "GORACE=atexit_sleep_ms=0 halt_on_error=1")
	return command
}
