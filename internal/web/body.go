package web

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"slices"
	"sync"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/semaphore"

	"pushbox/internal/levels"
	"pushbox/internal/puzzle"
)

const (
	// sourceName is a body's name in records and messages, as for standard input.
	sourceName  = "-"
	maxWarnings = 100
)

var errSpoolFull = refuse(http.StatusTooManyRequests, "this worker holds as many large bodies as it may: try again shortly")

// A body is a request's body, received in full. So a client that reads only
// after sending cannot deadlock, and the goroutine on which package batch reads
// puzzles, which may outlive the handler, never touches the connection.
type body struct {
	head bytes.Buffer // its first piece
	rest *spoolFile   // nil if that is all
	// boundary parts the files of a form, as curl -F sends. It is empty if the body is one file.
	boundary string

	mu       sync.Mutex
	warnings []string
}

// receive reads a request's body, which the caller must close.
func (s *server) receive(w http.ResponseWriter, r *http.Request) (*body, error) {
	if r.ContentLength > s.limits.body {
		return nil, s.explain(new(http.MaxBytesError))
	}
	b, from := new(body), http.MaxBytesReader(w, r.Body, s.limits.body)
	if kind, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind == "multipart/form-data" {
		b.boundary = params["boundary"]
	}
	_, err := io.CopyN(&b.head, from, s.limits.piece)
	if err == nil {
		b.rest, err = newSpoolFile(s.spool)
	}
	for err == nil {
		renew(http.NewResponseController(w).SetReadDeadline, s.limits.stall)
		_, err = io.CopyN(b.rest, from, s.limits.piece)
	}
	if !errors.Is(err, io.EOF) {
		b.close()
		return nil, s.explain(err)
	}
	return b, nil
}

// explain says why a body was not received.
func (s *server) explain(err error) error {
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %s: compress it with gzip or zstd, or split it",
			humanize.IBytes(uint64(s.limits.body)))
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refuse(http.StatusRequestTimeout, "the body came too slowly: each %s must take under %v",
			humanize.IBytes(uint64(s.limits.piece)), s.limits.stall)
	case errors.Is(err, errSpoolFull):
		return err
	case errors.As(err, new(*os.PathError)):
		return fmt.Errorf("the worker cannot store a large body (its TMPDIR says where): %w", err)
	}
	return refuse(http.StatusBadRequest, "the body broke off: %w", err)
}

// reader returns the body from its start.
func (b *body) reader() io.Reader {
	head := bytes.NewReader(b.head.Bytes())
	if b.rest == nil {
		return head
	}
	return io.MultiReader(head, io.NewSectionReader(b.rest.file, 0, b.rest.size))
}

// source returns the body's puzzles. Whatever stops the reading is the client's to mend.
func (b *body) source(options levels.Options) puzzle.Source {
	options.Warn = b.warn
	return func(yield func(*puzzle.Entry) error) (err error) {
		read := func(file io.Reader, name string) error { return levels.Read(file, name, options)(yield) }
		if b.boundary == "" {
			err = read(b.reader(), sourceName)
		} else if err = b.eachFile(func(io.Reader, string) error { return nil }); err == nil { // so that a bad form gets no answer
			err = b.eachFile(read)
		}
		if err != nil {
			return refusal{http.StatusBadRequest, err}
		}
		return nil
	}
}

// eachFile passes use the files of a form, which must have nothing else.
func (b *body) eachFile(use func(file io.Reader, name string) error) error {
	form := multipart.NewReader(b.reader(), b.boundary)
	for files := 0; ; files++ {
		switch part, err := form.NextPart(); {
		case err == io.EOF && files > 0: // a wrapped one means that the form is cut off
			return nil
		case err != nil:
			return fmt.Errorf("the form is malformed, or holds no file: %w", err)
		case part.FileName() == "":
			return fmt.Errorf("the form's field %q is no file: put parameters in the query string", part.FormName())
		default:
			if err := use(part, part.FileName()); err != nil {
				return err
			}
		}
	}
}

func (b *body) warn(message string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.warnings) < maxWarnings {
		b.warnings = append(b.warnings, message)
	}
}

// warned returns what was odd in the puzzles read so far.
func (b *body) warned() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.warnings)
}

func (b *body) close() {
	if b.rest != nil {
		b.rest.close()
	}
}

// A spoolFile is a temporary file whose size counts against a shared budget.
type spoolFile struct {
	file   *os.File
	named  bool // the system does not let an open file be removed
	size   int64
	budget *semaphore.Weighted
}

// newSpoolFile removes the file's name at once, so that a crash leaves nothing.
func newSpoolFile(budget *semaphore.Weighted) (*spoolFile, error) {
	file, err := os.CreateTemp("", "pushbox-body-")
	if err != nil {
		return nil, err
	}
	return &spoolFile{file: file, named: os.Remove(file.Name()) != nil, budget: budget}, nil
}

func (f *spoolFile) Write(data []byte) (int, error) {
	if !f.budget.TryAcquire(int64(len(data))) {
		return 0, errSpoolFull
	}
	f.size += int64(len(data))
	return f.file.Write(data)
}

func (f *spoolFile) close() {
	f.file.Close()
	if f.named {
		os.Remove(f.file.Name())
	}
	f.budget.Release(f.size)
}
