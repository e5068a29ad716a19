package puzzle

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
)

// keyVersion salts every key. Change it whenever the canonical form changes.
const keyVersion = 1

// KeySize is the length of a Key in bytes.
const KeySize = 16

// A Key names a canonical puzzle under one metric. It is the start of the
// SHA-256 of keyVersion, the metric and the packed canonical grid.
type Key [KeySize]byte

// ParseKey is the inverse of Key.String.
func ParseKey(text string) (Key, error) {
	raw, err := hex.DecodeString(text)
	if err != nil || len(raw) != KeySize {
		return Key{}, fmt.Errorf("%q is not a key: a key is %d hex digits", text, 2*KeySize)
	}
	return Key(raw), nil
}

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// Prefix returns k's first eight bytes, which order keys as Compare does.
func (k Key) Prefix() uint64 { return binary.BigEndian.Uint64(k[:]) }

// Compare orders keys by their bytes.
func (k Key) Compare(other Key) int {
	if order := cmp.Compare(k.Prefix(), other.Prefix()); order != 0 {
		return order
	}
	return bytes.Compare(k[8:], other[8:])
}
