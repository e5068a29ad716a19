package levels

import (
	"bufio"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxWindow bounds what a zstd header can make the decoder allocate. It covers
// compression levels up to 20.
const maxWindow = 32 << 20

// Text returns the text in r: decompressed if it is gzip or zstd, without a
// byte-order mark, and as UTF-8 if the mark says UTF-16. Other bytes pass
// unchanged. Closing the result does not close r.
func Text(r io.Reader) (io.ReadCloser, error) {
	plain, err := decompress(bufio.NewReader(r))
	if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{transform.NewReader(plain, unicode.BOMOverride(transform.Nop)), plain}, nil
}

func decompress(r *bufio.Reader) (io.ReadCloser, error) {
	// No grid is shorter than this, so waiting for it delays none.
	magic, err := r.Peek(3)
	if err != nil && err != io.EOF {
		return nil, err
	}
	switch string(magic) {
	case "\x1f\x8b\x08":
		return gzip.NewReader(r)
	case "\x28\xb5\x2f", "\x50\x2a\x4d": // a frame, or the skippable one that pzstd starts with
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return io.NopCloser(r), nil
}
