package cache

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"pushbox/internal/puzzle"
)

// formatVersion is the version of the file's layout. Every later layout must
// keep the sealed header, with its version field, where it is.
const formatVersion = 1

// A transaction holds its dirty pages in memory, so these bound each.
const (
	maxBlocksPerTx = 4096
	maxBytesPerTx  = 4 << 20
)

var (
	metaBucket    = []byte("meta")
	headerKey     = []byte("header")
	answersBucket = []byte("answers")

	errDamaged = errors.New("the cache file is damaged")
)

// ErrNewer reports a file that a later release wrote. It is left untouched.
var ErrNewer = errors.New("upgrade pushbox, or choose another --data")

type header struct {
	Version int   `json:"version"`
	ID      ID    `json:"id"`
	Answers int64 `json:"answers"`
}

// A file is one open bbolt file. After any method has returned errDamaged, it
// may only be abandoned.
type file struct {
	db      *bolt.DB
	id      ID
	answers atomic.Int64
}

// openFile opens the file at path. If there is none, it makes one with newID.
func openFile(path string, newID ID) (*file, error) {
	f := new(file)
	err := f.open(path, false)
	if err == nil && f.id == "" {
		f.id = newID
		err = f.update(f.create)
	}
	if err != nil {
		f.abandon()
		return nil, err
	}
	return f, nil
}

// open leaves f.id empty if the file holds nothing yet.
func (f *file) open(path string, readOnly bool) error {
	return guard(func() (err error) {
		f.db, err = bolt.Open(path, 0o600, &bolt.Options{
			Timeout:         time.Nanosecond, // zero would wait for ever
			ReadOnly:        readOnly,
			PageSize:        16 << 10,
			FreelistType:    bolt.FreelistMapType,
			NoStatistics:    true,
			InitialMmapSize: initialMap(),
		})
		switch {
		case err == nil:
			f.db.AllocSize = 256 << 10 // by which the file grows
			return f.db.View(f.readHeader)
		case errors.Is(err, bolterrors.ErrTimeout):
			return ErrLocked
		case errors.As(err, new(*fs.PathError)), errors.As(err, new(syscall.Errno)):
			return err
		}
		return fmt.Errorf("%w: %w", errDamaged, err)
	})
}

// initialMap returns how much address space to map at first. Mapping anew waits
// for every reader, and makes each page fault again.
func initialMap() int {
	if runtime.GOOS == "windows" { // which would make the file that large
		return 0
	}
	return 1 << 30
}

func (f *file) readHeader(tx *bolt.Tx) error {
	if name, _ := tx.Cursor().First(); name == nil {
		return nil
	}
	meta := tx.Bucket(metaBucket)
	if meta == nil {
		return fmt.Errorf("%w: it has no header", errDamaged)
	}
	text, err := unseal(headerKey, meta.Get(headerKey))
	if err != nil {
		return err
	}
	var h header
	err = json.Unmarshal(text, &h)
	if h.Version > formatVersion {
		return fmt.Errorf("%s has format version %d, and this pushbox reads up to %d: %w",
			tx.DB().Path(), h.Version, formatVersion, ErrNewer)
	} else if err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	f.id = h.ID
	f.answers.Store(h.Answers)
	return nil
}

func (f *file) writeHeader(tx *bolt.Tx, answers int64) error {
	text, err := json.Marshal(header{formatVersion, f.id, answers})
	if err != nil {
		return err
	}
	tx.OnCommit(func() { f.answers.Store(answers) })
	return tx.Bucket(metaBucket).Put(headerKey, seal(headerKey, text))
}

func (f *file) create(tx *bolt.Tx) error {
	if _, err := tx.CreateBucket(metaBucket); err != nil {
		return err
	}
	blocks, err := tx.CreateBucket(answersBucket)
	if err != nil {
		return err
	}
	return errors.Join(blocks.Put(lastBound, seal(lastBound, nil)), f.writeHeader(tx, 0))
}

// get sets each empty answers[i] to a copy of the answer of keys[i], if it has one.
func (f *file) get(keys []puzzle.Key, answers []puzzle.PackedAnswer) error {
	return f.view(func(blocks *bolt.Cursor) error {
		var copies []byte
		finder := newFinder(blocks, f.answers.Load())
		for i := range keys {
			if len(answers[i]) > 0 {
				continue
			}
			block, err := finder.block(&keys[i])
			if err != nil {
				return err
			}
			start := len(copies)
			copies = append(copies, block.Find(keys[i])...)
			answers[i] = copies[start:]
		}
		return nil
	})
}

// scan returns about maxBytes of answers in key order, starting with the block
// that from belongs in, and where the next scan starts. That is nil at the end.
func (f *file) scan(from []byte, maxBytes int) (list puzzle.AnswerList, next []byte, err error) {
	err = f.view(func(blocks *bolt.Cursor) error {
		for bound, value := blocks.Seek(from); ; bound, value = blocks.Next() {
			block, err := unseal(bound, value)
			if err != nil {
				return err
			}
			if list = append(list, block...); bytes.Equal(bound, lastBound) {
				return nil
			} else if len(list) >= maxBytes {
				next = append(bytes.Clone(bound), 0) // the least string above bound
				return nil
			}
		}
	})
	return list, next, err
}

// put adds a sorted list of distinct keys.
func (f *file) put(list puzzle.AnswerList) (err error) {
	for len(list) > 0 && err == nil {
		err = f.update(func(tx *bolt.Tx) (err error) {
			list, err = f.putSome(tx, list)
			return err
		})
	}
	return err
}

// putSome adds as much of list as suits one transaction, and returns the rest.
func (f *file) putSome(tx *bolt.Tx, list puzzle.AnswerList) (puzzle.AnswerList, error) {
	blocks := tx.Bucket(answersBucket)
	blocks.FillPercent = 0.7 // blocks grow in place, and a full page would split again at once
	cursor, total := blocks.Cursor(), f.answers.Load()
	var merged, fresh puzzle.AnswerList
	for touched, written := 0, 0; len(list) > 0 && touched < maxBlocksPerTx && written < maxBytesPerTx; touched++ {
		bound, value := cursor.Seek(list[:puzzle.KeySize])
		old, err := unseal(bound, value)
		if err != nil {
			return nil, err
		}
		if fresh, list = cutAfter(list, puzzle.Key(bound), maxBytesPerTx); len(fresh) == 0 {
			return nil, fmt.Errorf("%w: its blocks are out of order", errDamaged)
		}
		var added int
		merged, added = appendMerged(merged[:0], old, fresh)
		total += int64(added)
		written += len(merged)
		if err := putBlocks(blocks, bound, merged); err != nil {
			return nil, fmt.Errorf("%w: %w", errDamaged, err)
		}
	}
	return list, f.writeHeader(tx, total)
}

// putBlocks replaces the block with this bound by as many as list needs.
func putBlocks(blocks *bolt.Bucket, bound []byte, list puzzle.AnswerList) error {
	for len(list) > blockSize {
		block, rest, last := cutBlock(list)
		if len(rest) == 0 {
			break
		}
		if err := blocks.Put(last[:], seal(last[:], block)); err != nil {
			return err
		}
		list = rest
	}
	return blocks.Put(bound, seal(bound, list))
}

func (f *file) view(read func(blocks *bolt.Cursor) error) error {
	return guard(func() error {
		return f.db.View(func(tx *bolt.Tx) error { return read(tx.Bucket(answersBucket).Cursor()) })
	})
}

func (f *file) update(write func(*bolt.Tx) error) error {
	return guard(func() error { return f.db.Update(write) })
}

// abandon closes f if it can. After a panic in a write, Close may never return.
func (f *file) abandon() {
	if f.db == nil {
		return
	}
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		_ = guard(f.db.Close) // the damage has been reported
	}()
	select {
	case <-closed:
	case <-time.After(time.Second):
	}
}

// guard turns bbolt's response to damage, a panic or a fault, into errDamaged.
func guard(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: its pages make no sense (%v)", errDamaged, cause)
		}
	}()
	return use()
}
