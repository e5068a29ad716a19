package keeper

import (
	"math/bits"
	"slices"
	"time"

	"pushbox/internal/puzzle"
)

// A table holds answers in memory, in two flat slices with nothing for the
// garbage collector to scan. The zero table is empty.
type table struct {
	entries puzzle.AnswerList
	// A slot is 0, or a key's first 32 bits over 1 + its offset in entries.
	// Keys are hashes, so their own top bits place them.
	slots []uint64
	count int
	since time.Time // of the first entry
}

const offsetMask = 1<<32 - 1

func (t *table) entry(slot uint64) (puzzle.Key, puzzle.PackedAnswer) {
	key, answer, _ := t.entries[slot&offsetMask-1:].Cut()
	return key, answer
}

// home returns the first slot to probe for a key's prefix, or for a slot's value.
func (t *table) home(prefix uint64) int {
	return int(prefix >> (64 - bits.TrailingZeros(uint(len(t.slots)))))
}

// probe returns the slot that holds key, with its answer, or else the empty
// slot where it belongs.
func (t *table) probe(key puzzle.Key) (*uint64, puzzle.PackedAnswer) {
	prefix := key.Prefix()
	for i := t.home(prefix); ; i = (i + 1) & (len(t.slots) - 1) {
		slot := &t.slots[i]
		if *slot == 0 {
			return slot, nil
		}
		if (*slot^prefix)&^offsetMask == 0 {
			if found, answer := t.entry(*slot); found == key {
				return slot, answer
			}
		}
	}
}

// fill sets each empty answers[i] to the answer of keys[i], if t has it.
func (t *table) fill(keys []puzzle.Key, answers []puzzle.PackedAnswer) {
	if t.count == 0 {
		return
	}
	for i, key := range keys {
		if len(answers[i]) == 0 {
			_, answers[i] = t.probe(key)
		}
	}
}

// add adds the answers whose keys t does not have yet.
func (t *table) add(list puzzle.AnswerList) {
	if t.count == 0 {
		t.since = time.Now()
	}
	if len(list) > cap(t.entries)-len(t.entries) { // append would grow by only a quarter, and copy far more
		t.entries = slices.Grow(t.entries, max(len(list), len(t.entries)))
	}
	for key, answer := range list.All {
		if 2*t.count >= len(t.slots) {
			t.grow()
		}
		if slot, known := t.probe(key); known == nil {
			*slot = key.Prefix()&^offsetMask | uint64(len(t.entries)+1)
			t.entries = t.entries.Append(key, answer)
			t.count++
		}
	}
}

func (t *table) grow() {
	old := t.slots
	t.slots = make([]uint64, max(2*len(old), 64))
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := t.home(slot)
		for t.slots[i] != 0 {
			i = (i + 1) & (len(t.slots) - 1)
		}
		t.slots[i] = slot
	}
}

// sorted yields t's answers in key order, in runs that share one buffer.
func (t *table) sorted(yield func(puzzle.AnswerList) bool) {
	// Each slot is at most a few places from its home, so insertion sort is linear.
	order := make([]uint64, 0, t.count)
	for _, slot := range t.slots {
		if slot == 0 {
			continue
		}
		i := len(order)
		for i > 0 && t.less(slot, order[i-1]) {
			i--
		}
		order = slices.Insert(order, i, slot)
	}
	const runLength = 1 << 16
	var run puzzle.AnswerList
	for slots := range slices.Chunk(order, runLength) {
		run = run[:0]
		for _, slot := range slots {
			run = run.Append(t.entry(slot))
		}
		if !yield(run) {
			return
		}
	}
}

func (t *table) less(a, b uint64) bool {
	if (a^b)&^offsetMask != 0 {
		return a < b
	}
	keyA, _ := t.entry(a)
	keyB, _ := t.entry(b)
	return keyA.Compare(keyB) < 0
}
