package cache

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"iter"
	"os"

	"pushbox/internal/puzzle"
)

// WriteCopy writes a cache file with this id and these sorted lists of answers,
// and returns how many it holds. Nothing appears at path until the file is whole.
func WriteCopy(path string, id ID, lists iter.Seq2[puzzle.AnswerList, error]) (int64, error) {
	partial := path + ".partial-" + rand.Text()[:8]
	defer os.Remove(partial)
	f, err := openFile(partial, id)
	if failed := new(fs.PathError); errors.As(err, &failed) {
		failed.Path = path
	}
	if err != nil {
		return 0, err
	}
	for list, err := range lists {
		if err == nil {
			err = f.put(list)
		}
		if err != nil {
			return 0, errors.Join(err, f.db.Close())
		}
	}
	if err := f.db.Close(); err != nil {
		return 0, err
	}
	return f.answers.Load(), os.Rename(partial, path)
}
