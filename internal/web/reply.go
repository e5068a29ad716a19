package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"pushbox/internal/batch"
	"pushbox/internal/queue"
)

var (
	errStopping    = refuse(http.StatusServiceUnavailable, "the worker is stopping")
	errUnreachable = refuse(http.StatusServiceUnavailable, "the pool's NATS server is out of reach")
)

// A refusal is an error that knows its HTTP status.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

func statusOf(err error) int {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.status
	}
	switch {
	case errors.Is(err, queue.ErrNoJob):
		return http.StatusNotFound
	case errors.Is(err, queue.ErrCancelled), errors.Is(err, batch.ErrNoResults):
		return http.StatusConflict
	case errors.Is(err, queue.ErrNoKeeper), errors.Is(err, context.Canceled):
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

// A notice is what a reply says in place of results, or after them.
type notice struct {
	Warning string `json:"warning,omitempty"`
	Error   string `json:"error,omitempty"`
}

// causeOf replaces a bare cancellation with the reason for it.
func causeOf(r *http.Request, err error) error {
	if errors.Is(err, context.Canceled) {
		return cmp.Or(context.Cause(r.Context()), err)
	}
	return err
}

// fail answers a request with an error.
func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	err = causeOf(r, err)
	status := statusOf(err)
	switch status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	case http.StatusInternalServerError:
		s.Log.Warn("a request failed", "route", r.Pattern, "cause", err)
	}
	if r.ContentLength != 0 {
		w.Header().Set("Connection", "close") // or the reply would wait for the body
		if status != http.StatusRequestTimeout {
			defer linger(w, r)
		}
	}
	_ = s.writeJSON(w, status, notice{Error: err.Error()}) // a notice always encodes
}

// linger sends a refusal, then drops the rest of the request's body. A client
// that reads only after sending would otherwise see a reset, and not the cause.
func linger(w http.ResponseWriter, r *http.Request) {
	control := http.NewResponseController(w)
	if control.EnableFullDuplex() == nil && control.Flush() == nil {
		renew(control.SetReadDeadline, lingerTime)
		_, _ = io.Copy(io.Discard, r.Body) // however it ends, so does the connection
	}
}

// writeJSON answers with one value. It fails only before the reply has begun.
func (s *server) writeJSON(w http.ResponseWriter, status int, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	renew(http.NewResponseController(w).SetWriteDeadline, s.limits.stall)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(text)+1))
	w.WriteHeader(status)
	_, _ = w.Write(append(text, '\n')) // there is nobody left to tell
	return nil
}
