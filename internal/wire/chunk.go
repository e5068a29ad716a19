package wire

import (
	"slices"

	"pushbox/internal/puzzle"
)

// A ChunkWriter encodes entries as consecutive chunks. A chunk is a Header and,
// for each entry, its origin, its problem and, if it has none, its packed grid.
type ChunkWriter struct {
	header Header
	last   puzzle.Origin
	body   []byte
	packed []byte
}

// NewChunkWriter returns a writer whose first entry has index 1.
func NewChunkWriter(options Options) *ChunkWriter {
	return &ChunkWriter{header: Header{Options: options, First: 1}}
}

// Add adds an entry to the chunk, which must hold fewer than MaxPuzzles.
func (w *ChunkWriter) Add(entry *puzzle.Entry) {
	w.header.Count++
	w.body = appendText(appendOrigin(w.body, &w.last, &entry.Origin), entry.Problem)
	if entry.Problem == "" {
		w.packed = entry.Puzzle.AppendPacked(w.packed[:0])
		w.body = appendText(w.body, w.packed)
	}
}

// Count returns the number of entries in the chunk.
func (w *ChunkWriter) Count() int { return w.header.Count }

// Size returns roughly how many bytes the chunk has.
func (w *ChunkWriter) Size() int { return len(w.body) }

// Cut returns the chunk, and starts the next.
func (w *ChunkWriter) Cut() []byte {
	chunk := append(w.header.append(nil), w.body...)
	w.header.First += w.header.Count
	w.header.Count, w.last, w.body = 0, puzzle.Origin{}, w.body[:0]
	return chunk
}

// An Item is an entry whose grid is still packed, and so not yet validated.
type Item struct {
	puzzle.Origin
	Problem string
	Packed  []byte
}

// A Chunk is a decoded chunk.
type Chunk struct {
	Header
	Items []Item
}

// Decode sets c from data, which its items then point into. It reuses c.Items.
func (c *Chunk) Decode(data []byte) error {
	d := decoder{rest: data}
	c.Header = d.header()
	c.Items = slices.Grow(c.Items[:0], c.Count)[:c.Count]
	var origin puzzle.Origin
	for i := range c.Items {
		d.origin(&origin)
		item := &c.Items[i]
		*item = Item{Origin: origin}
		if problem := d.text(); len(problem) > 0 {
			item.Problem = string(problem)
		} else {
			item.Packed = d.text()
		}
	}
	return d.err()
}
