package cache

import (
	"bytes"
	"errors"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"pushbox/internal/puzzle"
)

func TestMain(m *testing.M) {
	RunCheck()
	os.Setenv("GORACE", "atexit_sleep_ms=0") // for the checking child
	os.Exit(m.Run())
}

// A model is what a cache should hold.
type model map[puzzle.Key]puzzle.PackedAnswer

func randomModel(r *rand.Rand, count int) model {
	m := model{}
	for range count {
		var key puzzle.Key
		for i := range key {
			key[i] = byte(r.Uint32())
		}
		size := 1 + r.IntN(12)
		if r.IntN(200) == 0 {
			size = r.IntN(40*blockSize) + 1
		}
		m[key] = bytes.Repeat([]byte{byte(r.Uint32())}, size)
	}
	return m
}

func (m model) keys() (keys []puzzle.Key) {
	return slices.SortedFunc(maps.Keys(m), puzzle.Key.Compare)
}

func (m model) list() (list puzzle.AnswerList) {
	for _, key := range m.keys() {
		list = list.Append(key, m[key])
	}
	return list
}

// hits returns how many of m's answers c has, and fails if it has a wrong one.
func (m model) hits(t *testing.T, c *Cache) (hits int) {
	t.Helper()
	keys := m.keys()
	answers := make([]puzzle.PackedAnswer, len(keys))
	if err := c.Get(keys, answers); err != nil {
		t.Fatal(err)
	}
	for i, answer := range answers {
		if bytes.Equal(answer, m[keys[i]]) {
			hits++
		} else if len(answer) > 0 {
			t.Fatalf("key %v has a wrong answer", keys[i])
		}
	}
	return hits
}

func open(t *testing.T, dir string) *Cache {
	t.Helper()
	c, err := Open(t.Context(), dir, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filled returns a directory whose closed cache holds m.
func filled(t *testing.T, m model) (dir string, id ID) {
	dir = t.TempDir()
	c := open(t, dir)
	must(t, c.Put(m.list()))
	id = c.Stats().ID
	must(t, c.Close())
	return dir, id
}

func TestGetTakesKeysInAnyOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	held := randomModel(r, 20_000)
	twin := held.keys()[7]
	twin[puzzle.KeySize-1]++ // it shares its prefix
	held[twin], held[puzzle.Key(lastBound)] = puzzle.PackedAnswer{1}, puzzle.PackedAnswer{2}
	dir, _ := filled(t, held)
	c := open(t, dir)
	defer c.Close()

	all := slices.Concat(held.keys(), held.keys(), randomModel(r, 20_000).keys())
	for _, count := range []int{2, 50, 500, len(all)} {
		r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		for _, keys := range [][]puzzle.Key{all[:count], slices.SortedFunc(slices.Values(all[:count]), puzzle.Key.Compare)} {
			answers := make([]puzzle.PackedAnswer, count)
			must(t, c.Get(keys, answers))
			for i, key := range keys {
				if !bytes.Equal(answers[i], held[key]) {
					t.Fatalf("among %d keys, %v has answer %v, want %v", count, key, answers[i], held[key])
				}
			}
		}
	}
}

func TestCacheHoldsWhatWasPut(t *testing.T) {
	r, dir := rand.New(rand.NewPCG(1, 1)), t.TempDir()
	all := model{{}: {1}, puzzle.Key(lastBound): {2}}
	for _, count := range []int{0, 1, 40, 60_000, 3, 5000} {
		c := open(t, dir)
		fresh := randomModel(r, count)
		if hits := fresh.hits(t, c); hits > 0 {
			t.Fatalf("%d answers before they were put", hits)
		}
		maps.Copy(all, fresh)
		if count < 50 {
			fresh = all // repeats change nothing
		}
		must(t, c.Put(fresh.list()))
		if hits, stats := all.hits(t, c), c.Stats(); hits != len(all) || stats.Answers != int64(len(all)) {
			t.Fatalf("%d hits and a count of %d, want %d", hits, stats.Answers, len(all))
		}
		must(t, c.Close())
	}
	must(t, check(Path(dir)))
}

func TestCopyIsTheSameCache(t *testing.T) {
	m := randomModel(rand.New(rand.NewPCG(2, 2)), 5000)
	dir, id := filled(t, m)
	original, restored := open(t, dir), t.TempDir()
	defer original.Close()
	count, err := WriteCopy(Path(restored), id, func(yield func(puzzle.AnswerList, error) bool) {
		for position := []byte{}; position != nil; {
			list, next, err := original.Scan(position, 4096)
			position = next
			yield(list, err)
		}
	})
	must(t, err)
	c := open(t, restored)
	defer c.Close()
	if hits := m.hits(t, c); hits != len(m) || count != int64(len(m)) || c.Stats().ID != id {
		t.Errorf("the copy has %d of %d answers, counts %d, and has id %s for %s", hits, len(m), count, c.Stats().ID, id)
	}
}

func TestSecondOpenDoesNotWait(t *testing.T) {
	dir := t.TempDir()
	defer open(t, dir).Close()
	if _, err := Open(t.Context(), dir, slog.Default()); !errors.Is(err, ErrLocked) {
		t.Errorf("error = %v", err)
	}
}

func TestNewerFileIsLeftUntouched(t *testing.T) {
	dir, _ := filled(t, model{{1}: {1}})
	db, err := bolt.Open(Path(dir), 0, nil)
	must(t, err)
	must(t, db.Update(func(tx *bolt.Tx) error {
		return errors.Join(tx.DeleteBucket(answersBucket), tx.Bucket(metaBucket).Put(headerKey, seal(headerKey, []byte(`{"version":2,"id":7}`))))
	}))
	must(t, db.Close())
	before, _ := os.ReadFile(Path(dir))

	if _, err := Open(t.Context(), dir, slog.Default()); !errors.Is(err, ErrNewer) {
		t.Errorf("error = %v", err)
	}
	if after, _ := os.ReadFile(Path(dir)); !bytes.Equal(before, after) {
		t.Error("the file has changed")
	}
}

func TestDamageIsSetAsideAndNeverServed(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	m := randomModel(r, 3000)
	source, id := filled(t, m)
	whole, _ := os.ReadFile(Path(source))
	remembered, _ := os.ReadFile(statePath(Path(source)))

	setAside := 0
	for round := range 60 {
		dir, damaged := t.TempDir(), slices.Clone(whole)
		switch round % 3 {
		case 0:
			damaged = damaged[:1+r.IntN(len(whole)/2)]
		case 1:
			for range 30 {
				damaged[r.IntN(len(damaged))] ^= 1 << r.IntN(8)
			}
		case 2: // inside an answer, and with the file's time kept, as by a failing disk
			key := m.keys()[r.IntN(len(m))]
			damaged[bytes.Index(damaged, puzzle.AnswerList{}.Append(key, m[key]))+puzzle.KeySize+1] ^= 1
		}
		must(t, os.WriteFile(Path(dir), damaged, 0o600))
		must(t, os.WriteFile(statePath(Path(dir)), remembered, 0o600))
		if round%3 == 2 {
			must(t, os.Chtimes(Path(dir), time.Time{}, time.Unix(0, stampOf(Path(source)).Modified)))
		}

		c := open(t, dir)
		hits := m.hits(t, c)
		aside, _ := filepath.Glob(Path(dir) + ".damaged-*")
		if setAside += len(aside); hits < len(m) && len(aside) != 1 {
			t.Fatalf("round %d: %d of %d answers, and %d files set aside", round, hits, len(m), len(aside))
		}
		must(t, c.Put(m.list()))
		if hits := m.hits(t, c); hits != len(m) || c.Stats().ID != id {
			t.Fatalf("round %d: afterwards it has %d of %d answers, and id %s for %s", round, hits, len(m), c.Stats().ID, id)
		}
		must(t, c.Close())
	}
	if setAside < 40 {
		t.Errorf("only %d files were found damaged", setAside)
	}
}
