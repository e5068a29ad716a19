package cache

import (
	"bytes"
	"math"

	bolt "go.etcd.io/bbolt"

	"pushbox/internal/puzzle"
)

// nearAnswers is the distance, some six blocks, up to which stepping through
// the file beats a Seek from the root.
const nearAnswers = 150

// A finder finds the blocks of keys. It is fastest when they rise, since a large
// look-up's keys are then only a block or two apart.
type finder struct {
	blocks *bolt.Cursor
	near   uint64 // nearAnswers as a difference of prefixes, which are evenly spread

	last    *puzzle.Key
	bound   []byte // of last's block
	answers puzzle.AnswerList
}

func newFinder(blocks *bolt.Cursor, answers int64) finder {
	return finder{blocks: blocks, near: math.MaxUint64 / uint64(max(answers/nearAnswers, 1))}
}

// block returns the block that key belongs in. After an error, f is spent.
func (f *finder) block(key *puzzle.Key) (_ puzzle.AnswerList, err error) {
	var value []byte
	last := f.last
	switch f.last = key; {
	case last == nil || key.Prefix() <= last.Prefix() || key.Prefix()-last.Prefix() > f.near:
		f.bound, value = f.blocks.Seek(key[:])
	case !f.before(key):
		return f.answers, nil
	default:
		for f.before(key) {
			f.bound, value = f.blocks.Next()
		}
	}
	f.answers, err = unseal(f.bound, value)
	return f.answers, err
}

// before reports whether the cursor is on a block before key's.
func (f *finder) before(key *puzzle.Key) bool {
	return f.bound != nil && bytes.Compare(f.bound, key[:]) < 0
}
