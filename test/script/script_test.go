// Package script runs the built commands as users do. Each file in testdata is
// a script for github.com/rogpeppe/go-internal/testscript.
package script

import (
	"errors"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pushbox/internal/oracle"
	"pushbox/internal/puzzle"
	"pushbox/internal/testbed"
)

var programs testbed.Programs

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "pushbox-script-")
	if err == nil {
		defer os.RemoveAll(dir)
		programs, err = testbed.Build(dir)
	}
	if err != nil {
		log.Panic(err)
	}
	m.Run()
}

func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", string(programs)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("PUSHBOX_DATA", filepath.Join(env.WorkDir, "data"))
			env.Setenv("GORACE", "atexit_sleep_ms=0 halt_on_error=1")
			env.Setenv("EXAMPLES", filepath.Join(root, "examples"))
			env.Setenv("FIXTURES", filepath.Join(root, "test", "script", "fixtures"))
			env.Setenv("CORPUS", os.Getenv("PUSHBOX_CORPUS"))
			env.Values[testingKey{}] = env.T()
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "corpus" {
				return false, errors.New("unknown condition " + name)
			}
			return os.Getenv("PUSHBOX_CORPUS") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "keep": keep, "nats": startNATS, "random": random,
		},
	})
}

type testingKey struct{}

// exits STATUS PROGRAM ARG... runs a program that must exit with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// keep VARIABLE sets a variable to the last program's output.
func keep(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

// nats starts an outside server, and sets NATS_URL to it.
func startNATS(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("NATS_URL", testbed.Server(ts.Value(testingKey{}).(testing.TB)).ClientURL())
}

// random COUNT NAME writes seeded grids to NAME.in, and the brute force's answers to NAME.out.
func random(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[0])
	ts.Check(err)
	r, puzzles := rand.New(rand.NewPCG(uint64(count), 0)), make([]puzzle.Puzzle, count)
	var answers []byte
	for i := range puzzles {
		puzzles[i] = oracle.Random(r, 2+r.IntN(6), 2+r.IntN(6), 1, 0.2)
		optimum := oracle.Solve(puzzles[i], puzzle.Pushes)
		if !optimum.Solvable {
			optimum.Pushes = -1
		}
		answers = append(strconv.AppendInt(answers, int64(optimum.Pushes), 10), '\n')
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]+".in"), oracle.HDU(puzzles...), 0o600))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]+".out"), answers, 0o600))
}
