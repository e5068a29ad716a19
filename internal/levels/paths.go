package levels

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"pushbox/internal/puzzle"
)

const stdinPath = "-"

// CheckPaths reports the first of paths that does not exist.
func CheckPaths(paths []string) error {
	for _, path := range paths {
		if path == stdinPath {
			continue
		}
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
	}
	return nil
}

// Paths returns the entries of files, of directories' files in name order, and
// of stdin for "-" or no path at all. A file without puzzles gets a warning; if
// no file has any, the Source fails with ErrNoPuzzle.
func Paths(paths []string, stdin io.Reader, opts Options) puzzle.Source {
	if len(paths) == 0 {
		paths = []string{stdinPath}
	}
	return func(yield func(*puzzle.Entry) error) error {
		w := walker{stdin: stdin, opts: opts, yield: yield, alone: len(paths) == 1}
		for _, path := range paths {
			if err := w.visit(path, nil); err != nil {
				return err
			}
		}
		if !w.found {
			return fmt.Errorf("%w in any input: %s", ErrNoPuzzle, opts.lookedFor())
		}
		return nil
	}
}

type walker struct {
	stdin io.Reader
	opts  Options
	yield func(*puzzle.Entry) error
	alone bool // there is one input, so its lack of puzzles is the error
	found bool
}

// visit reads a path that was reached through the given directories.
func (w *walker) visit(path string, parents []os.FileInfo) error {
	if path == stdinPath && parents == nil {
		return w.read(w.stdin, path)
	}
	info, err := os.Stat(path)
	switch {
	case parents != nil && (errors.Is(err, os.ErrNotExist) || err == nil && !info.IsDir() && !info.Mode().IsRegular()):
		w.opts.warn(path + ": passed over: not a regular file")
		return nil
	case err != nil:
		return err
	case parents != nil && info.IsDir() && info.Name() == ".git":
		w.opts.warn(path + ": passed over: Git's own files")
		return nil
	case info.IsDir():
		return w.visitDirectory(path, info, parents)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return w.read(file, path)
}

func (w *walker) visitDirectory(path string, info os.FileInfo, parents []os.FileInfo) error {
	if slices.ContainsFunc(parents, func(parent os.FileInfo) bool { return os.SameFile(parent, info) }) {
		w.opts.warn(path + ": passed over: a link to a directory that contains it")
		return nil
	}
	w.alone = false
	children, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := w.visit(filepath.Join(path, child.Name()), append(parents, info)); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) read(r io.Reader, source string) error {
	opts := w.opts
	opts.several = !w.alone
	err := Read(r, source, opts)(w.yield)
	if errors.Is(err, ErrNoPuzzle) && !w.alone {
		w.opts.warn(err.Error())
		return nil
	}
	w.found = true
	return err
}
