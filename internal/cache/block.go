package cache

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"pushbox/internal/puzzle"
)

// blockSize is the most bytes of answers that a block holds, unless one answer
// is larger. Smaller blocks make more work for bbolt, and larger ones more for
// each look-up, which checks and scans a whole block.
const blockSize = 768

// lastBound is the bound of the last block, which every file has.
var lastBound = bytes.Repeat([]byte{0xff}, puzzle.KeySize)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(key, contents []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, contents)
}

// seal returns the value that stores contents under key.
func seal(key, contents []byte) []byte {
	value := make([]byte, 0, crc32.Size+len(contents))
	return append(binary.LittleEndian.AppendUint32(value, checksum(key, contents)), contents...)
}

// unseal is the inverse of seal. bbolt does not notice damage to its data pages.
func unseal(key, value []byte) ([]byte, error) {
	if len(value) < crc32.Size || binary.LittleEndian.Uint32(value) != checksum(key, value[crc32.Size:]) {
		return nil, fmt.Errorf("%w: a checksum is wrong", errDamaged)
	}
	return value[crc32.Size:], nil
}

// cutAfter splits a sorted list after its last key that is at most bound, or
// after its first entry to end past maxBytes.
func cutAfter(list puzzle.AnswerList, bound puzzle.Key, maxBytes int) (head, tail puzzle.AnswerList) {
	return list.Split(func(key puzzle.Key, start, _ int) bool { return start < maxBytes && key.Compare(bound) <= 0 })
}

// appendMerged appends the union of two sorted lists, and counts the entries
// that fresh adds. An answer in old wins, so that what was served stays served.
func appendMerged(dst, old, fresh puzzle.AnswerList) (merged puzzle.AnswerList, added int) {
	for key, answer := range fresh.All {
		run, known := old, false
		for len(old) > 0 {
			oldKey, _, rest := old.Cut()
			order := oldKey.Compare(key)
			if order > 0 {
				break
			}
			old, known = rest, order == 0
		}
		dst = append(dst, run[:len(run)-len(old)]...)
		if !known {
			dst = dst.Append(key, answer)
			added++
		}
	}
	return append(dst, old...), added
}

// cutBlock splits off the first of the even blocks that list needs, and returns
// its last key too.
func cutBlock(list puzzle.AnswerList) (block, rest puzzle.AnswerList, last puzzle.Key) {
	blocks := (len(list) + blockSize - 1) / blockSize
	block, rest = list.Split(func(key puzzle.Key, start, end int) bool {
		if start > 0 && (start >= len(list)/blocks || end > blockSize) {
			return false
		}
		last = key
		return true
	})
	return block, rest, last
}
