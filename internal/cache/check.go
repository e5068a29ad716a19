package cache

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Some damage makes bbolt overflow the stack or exhaust memory, which no Go
// program survives. So a file that is not as it was last closed is first read
// through by a child process, and the child's death is the verdict.

const (
	checkVariable = "PUSHBOX_CHECK_CACHE"
	exitDamaged   = 2 // also the Go runtime's status for a fatal error
)

func checkInChild(ctx context.Context, path string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.CommandContext(ctx, program)
	child.Env = append(os.Environ(), checkVariable+"="+path, "GOTRACEBACK=none")
	output, err := child.CombinedOutput()
	if child.ProcessState.ExitCode() == exitDamaged {
		cause, _, _ := strings.Cut(string(output), "\n")
		return fmt.Errorf("%w: %s", errDamaged, strings.TrimPrefix(cause, errDamaged.Error()+": "))
	} else if err != nil {
		return fmt.Errorf("checking %s: %w", path, err)
	}
	return nil
}

// RunCheck returns at once, unless this process was started to check a cache
// file. Then it checks the file, and exits.
func RunCheck() {
	path := os.Getenv(checkVariable)
	if path == "" {
		return
	}
	debug.SetMaxStack(16 << 20)
	verdict := make(chan error)
	go func() { verdict <- check(path) }()
	go func() { verdict <- capMemory(256<<20 + uint64(stampOf(path).Size)/16) }()
	// Any other error is one that the parent will meet and report itself.
	if err := <-verdict; errors.Is(err, errDamaged) {
		fmt.Println(err)
		os.Exit(exitDamaged)
	}
	os.Exit(0)
}

// capMemory returns once the heap has grown past limit.
func capMemory(limit uint64) error {
	var memory runtime.MemStats
	for memory.HeapAlloc <= limit {
		time.Sleep(10 * time.Millisecond)
		runtime.ReadMemStats(&memory)
	}
	return fmt.Errorf("%w: reading it takes too much memory", errDamaged)
}

func check(path string) error {
	var f file
	if err := f.open(path, true); err != nil || f.id == "" {
		return err
	}
	var answers int64
	for position := []byte{}; position != nil; {
		list, next, err := f.scan(position, 1<<20)
		if err != nil {
			return err
		}
		for range list.All {
			answers++
		}
		if position = next; answers > f.answers.Load() {
			break // its pages may form a loop
		}
	}
	if answers != f.answers.Load() {
		return fmt.Errorf("%w: it should hold %d answers", errDamaged, f.answers.Load())
	}
	return f.db.View(func(tx *bolt.Tx) error {
		if err := <-tx.Check(); err != nil {
			return fmt.Errorf("%w: %w", errDamaged, err)
		}
		return nil
	})
}
