package local

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestWatchdog(t *testing.T) {
	for name, test := range map[string]struct {
		dir   string
		takes time.Duration
		want  func(error) bool
	}{
		"quick":            {".", 0, func(err error) bool { return err == nil }},
		"slow":             {".", 20 * time.Second, func(err error) bool { return err == nil }},
		"stuck":            {".", time.Hour, func(err error) bool { return err != nil && strings.Contains(err.Error(), "is stuck") }},
		"slow on bad disk": {"gone", 2 * time.Second, func(err error) bool { return errors.Is(err, fs.ErrNotExist) }},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				root, stop := t.TempDir(), make(chan struct{})
				time.AfterFunc(time.Minute, func() { close(stop) })
				err := watchdog{filepath.Join(root, test.dir)}.patrol(func() { time.Sleep(test.takes) }, stop)
				if !test.want(err) {
					t.Errorf("got %v", err)
				}
				if left, _ := os.ReadDir(root); len(left) > 0 {
					t.Errorf("it left %v behind", left)
				}
				time.Sleep(time.Hour) // for what it gave up
			})
		})
	}
}
