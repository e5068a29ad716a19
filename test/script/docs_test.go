package script

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pushbox/internal/testbed"
)

var (
	// A console block is commands after "$ ", and what they print.
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	// A Python block is followed by a text block of what it prints.
	pythonBlock = regexp.MustCompile("(?s)```python\n(.*?)```\n\n```text\n(.*?)```")
)

func TestDocsExamples(t *testing.T) {
	for _, page := range []string{"README.md", "docs/usage.md", "docs/formats.md", "docs/web.md"} {
		t.Run(page, func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join("../..", page))
			if err != nil {
				t.Fatal(err)
			}
			data := t.TempDir()
			if page == "docs/web.md" {
				text = bytes.ReplaceAll(text, []byte("http://127.0.0.1:8080"), []byte(serveHTTP(t, data)))
			}
			console, python := consoleBlock.FindAllStringSubmatch(string(text), -1), pythonBlock.FindAllStringSubmatch(string(text), -1)
			if len(console)+len(python) == 0 {
				t.Error("the page has no example")
			}
			for _, block := range console {
				var commands, want strings.Builder
				for line := range strings.Lines(block[1]) {
					if command, ok := strings.CutPrefix(line, "$ "); ok {
						commands.WriteString(command)
					} else {
						want.WriteString(line)
					}
				}
				runExample(t, data, want.String(), "bash", "-ec", commands.String())
			}
			for _, block := range python {
				runExample(t, data, block[2], "python3", "-c", block[1])
			}
		})
	}
}

// serveHTTP starts a worker on a pool, and returns its URL.
func serveHTTP(t *testing.T, data string) string {
	if _, err := exec.LookPath("curl"); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	worker, err := testbed.Start(programs.Command("worker", "--data", data, "--http", "0"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(worker.Kill)
	match, err := worker.Await(t.Context(), `url=(http://\S+)\n`)
	if err != nil {
		t.Fatal(err)
	}
	return match[1]
}

// runExample runs a program at the top of the checkout, on a pool of its own.
func runExample(t *testing.T, data, want, program string, args ...string) {
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stderr = "../..", &stderr
	command.Env = programs.Command("submit").Env
	command.Env = append(command.Env,
		"PUSHBOX_DATA="+data, "no_proxy=127.0.0.1", "PATH="+string(programs)+string(os.PathListSeparator)+os.Getenv("PATH"))
	if got, err := command.Output(); err != nil || string(got) != want {
		t.Errorf("%s\nprinted (%v)\n%s%s\nwant\n%s", args[len(args)-1], err, got, &stderr, want)
	}
}
