package wire

import "pushbox/internal/puzzle"

// AppendKeys appends a look-up request, which is the keys end to end.
func AppendKeys(dst []byte, keys []puzzle.Key) []byte {
	for i := range keys {
		dst = append(dst, keys[i][:]...)
	}
	return dst
}

// DecodeKeys is the inverse of AppendKeys.
func DecodeKeys(data []byte) ([]puzzle.Key, error) {
	if len(data)%puzzle.KeySize != 0 {
		return nil, ErrMalformed
	}
	keys := make([]puzzle.Key, len(data)/puzzle.KeySize)
	for i := range keys {
		keys[i] = puzzle.Key(data[i*puzzle.KeySize:])
	}
	return keys, nil
}

// AppendAnswers appends the reply to a look-up: each key's answer after its
// length, which is 0 for a miss.
func AppendAnswers(dst []byte, answers []puzzle.PackedAnswer) []byte {
	for _, answer := range answers {
		dst = appendText(dst, answer)
	}
	return dst
}

// DecodeAnswers fills answers from the reply to a look-up of as many keys. They
// point into data; a miss is empty.
func DecodeAnswers(data []byte, answers []puzzle.PackedAnswer) error {
	d := decoder{rest: data}
	for i := range answers {
		answers[i] = d.text()
	}
	return d.err()
}
