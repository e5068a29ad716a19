package local

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const (
	tick = time.Second
	// stuckTicks is how long the server may take to answer or stop, on a healthy disk.
	stuckTicks = 30
)

// A watchdog tells a stuck server from a slow one. When a purge meets a full
// disk, nats-server deadlocks that stream and logs nothing, and from then on it
// cannot even shut down.
type watchdog struct{ dir string }

// await runs op, and gives it up after so many ticks, or once the disk fails. A
// tick includes a write, so that neither a stalled disk nor a suspended process
// is held against the server.
func (w watchdog) await(op func(), ticks int) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		op()
	}()
	for range ticks {
		select {
		case <-done:
			return nil
		case <-time.After(tick):
		}
		if err := w.tryDisk(); err != nil {
			return fmt.Errorf("the queue in %s failed: %w; %s", w.dir, err, fullDiskAdvice)
		}
	}
	return fmt.Errorf("the queue in %s is stuck; see that its disk has space, and run again", w.dir)
}

// patrol awaits op at every tick, until it is stuck or stop is closed.
func (w watchdog) patrol(op func(), stop <-chan struct{}) error {
	for {
		select {
		case <-stop:
			return nil
		case <-time.After(tick):
		}
		if err := w.await(op, stuckTicks); err != nil {
			return err
		}
	}
}

func (w watchdog) tryDisk() error {
	file, err := os.Create(filepath.Join(w.dir, "host.probe"))
	if err != nil {
		return err
	}
	_, err = file.Write(make([]byte, 64<<10))
	return errors.Join(err, file.Sync(), file.Close(), os.Remove(file.Name()))
}
