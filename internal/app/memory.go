package app

import (
	"os"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// machineMemory returns the bytes of RAM, or the container's limit if that is less.
var machineMemory = sync.OnceValue(func() int64 {
	total, err := memlimit.FromSystem()
	if err != nil {
		total = 2 << 30
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		total = min(total, limit)
	}
	return int64(total)
})

// ballast is never touched, so it takes no RAM. The garbage collector counts it
// all the same, and so leaves a short run alone.
var ballast []byte //nolint:unused // it only has to be reachable

// tuneRuntime makes the garbage collector idle while the heap is small, and work
// harder near the machine's limit.
func tuneRuntime() {
	ballast = make([]byte, 16<<20)
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(machineMemory() / 10 * 9)
	}
}
