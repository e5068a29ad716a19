// Package cache stores answers by key in a bbolt file, cache.db.
//
// Keys are hashes, so a batch of them lands all over the tree, and bbolt's cost
// per entry would bound the whole pipeline. Each bbolt value is therefore a
// block: a checksum, then a sorted run of some thirty keys with their answers.
// Its bbolt key is its bound, the greatest key that belongs in it, so one Seek
// finds the block for any key.
//
// Damage costs time and never gives a wrong answer: a damaged file is renamed,
// and an empty one takes its place. A program that opens a cache must call
// RunCheck first thing in main.
package cache

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"pushbox/internal/puzzle"
)

// ErrLocked reports that another process has the cache open.
var ErrLocked = errors.New("another process holds the cache")

// An ID names a cache. Backups keep it, as does the file that replaces a
// damaged or deleted one.
type ID string

// A Cache is the open cache of a data directory. It is safe for concurrent use.
type Cache struct {
	path string
	lock *flock.Flock // its own file, since the cache's may be renamed
	log  *slog.Logger

	lookups, hits atomic.Int64

	mu   sync.RWMutex // held for writing while file is replaced
	file *file
}

// Path returns the path of the cache file in a data directory.
func Path(dir string) string { return filepath.Join(dir, "cache.db") }

// Exists reports whether dir has, or has had, a cache.
func Exists(dir string) bool {
	_, err := os.Stat(Path(dir))
	return err == nil || readState(Path(dir)).ID != ""
}

// Open opens the cache in dir, creating both if need be. It does not wait for
// another process to close it.
func Open(ctx context.Context, dir string, log *slog.Logger) (*Cache, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	c := &Cache{path: Path(dir), lock: flock.New(filepath.Join(dir, "cache.lock")), log: log}
	if won, err := c.lock.TryLock(); !won {
		return nil, cmp.Or(err, ErrLocked)
	}
	if err := c.open(ctx); err != nil {
		return nil, errors.Join(err, c.lock.Unlock())
	}
	return c, nil
}

func (c *Cache) open(ctx context.Context) (err error) {
	last := readState(c.path)
	c.lookups.Store(last.Lookups)
	c.hits.Store(last.Hits)
	id := cmp.Or(last.ID, ID(rand.Text()))
	if now := stampOf(c.path); now.Size > 0 && now != last.Closed {
		notice := time.AfterFunc(2*time.Second, func() {
			c.log.Warn("reading the cache through, as it was restored or not closed cleanly", "file", c.path)
		})
		err = checkInChild(ctx, c.path)
		notice.Stop()
	}
	if err == nil {
		c.file, err = openFile(c.path, id)
	}
	if errors.Is(err, errDamaged) {
		err = c.replace(id, err)
	}
	if err == nil {
		c.saveState(stamp{})
	}
	return err
}

// replace sets the damaged file aside, and opens an empty one.
func (c *Cache) replace(id ID, damage error) error {
	aside := c.path + ".damaged-" + time.Now().UTC().Format("20060102T150405.000")
	if err := os.Rename(c.path, aside); err != nil {
		return fmt.Errorf("%w, and it cannot be set aside: %w", damage, err)
	}
	c.log.Warn("set a damaged cache aside and started an empty one; delete the old file when you like",
		"file", aside, "cause", damage)
	fresh, err := openFile(c.path, id)
	if err == nil {
		c.file = fresh
	}
	return err
}

// use runs op on the file. If that shows damage, it runs op on a new file.
func (c *Cache) use(op func(*file) error) error {
	c.mu.RLock()
	used := c.file
	err := op(used)
	c.mu.RUnlock()
	if !errors.Is(err, errDamaged) {
		return err
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.file == used {
		used.abandon()
		if err := c.replace(used.id, err); err != nil {
			return err
		}
	}
	return op(c.file)
}

// Get sets answers[i] to the answer of keys[i], wherever it is still empty and
// the file has one. It is fastest with sorted keys. Every key counts as a
// look-up, and every answer as a hit, including those that came filled in.
func (c *Cache) Get(keys []puzzle.Key, answers []puzzle.PackedAnswer) error {
	err := c.use(func(f *file) error { return f.get(keys, answers) })
	var hits int64
	for _, answer := range answers {
		hits += int64(min(len(answer), 1))
	}
	c.lookups.Add(int64(len(keys)))
	c.hits.Add(hits)
	return err
}

// Put durably adds answers, whose keys must be sorted and distinct. It rewrites
// each page that they touch, so one large call costs far less than many small.
func (c *Cache) Put(answers puzzle.AnswerList) error {
	return c.use(func(f *file) error { return f.put(answers) })
}

// Scan returns about maxBytes of answers in key order, from a position that is
// empty at first. It returns the next position too, which is nil at the end.
func (c *Cache) Scan(position []byte, maxBytes int) (answers puzzle.AnswerList, next []byte, err error) {
	err = c.use(func(f *file) (err error) {
		answers, next, err = f.scan(position, maxBytes)
		return err
	})
	return answers, next, err
}

// Stats describe a cache. Its look-ups and hits are counted across runs.
type Stats struct {
	ID                            ID
	Answers, Bytes, Lookups, Hits int64
}

// Stats returns the cache's figures.
func (c *Cache) Stats() Stats {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return Stats{c.file.id, c.file.answers.Load(), stampOf(c.path).Size, c.lookups.Load(), c.hits.Load()}
}

// Close closes the cache, which must no longer be in use.
func (c *Cache) Close() error {
	err := c.file.db.Close()
	if err == nil {
		c.saveState(stampOf(c.path))
	}
	return errors.Join(err, c.lock.Unlock())
}
