package web

import (
	"encoding/json"
	"net/http"
	"time"

	"pushbox/internal/puzzle"
	"pushbox/internal/report"
)

// A stream is a reply of JSON Lines. It begins with its first line, so until
// then a failure can still have a status of its own.
type stream struct {
	w       http.ResponseWriter
	r       *http.Request
	control *http.ResponseController
	stall   time.Duration
	records puzzle.Sink // its Flush leaves a short reply whole, to be sent in one write
	begun   bool
}

func (s *server) newStream(w http.ResponseWriter, r *http.Request, output report.Options) *stream {
	out := &stream{w: w, r: r, control: http.NewResponseController(w), stall: s.limits.stall}
	out.records = report.NewWriter(out, output)
	return out
}

func (s *stream) Write(lines []byte) (int, error) {
	if !s.begun {
		s.begun = true
		s.w.Header().Set("Content-Type", "application/x-ndjson")
	}
	renew(s.control.SetWriteDeadline, s.stall)
	return s.w.Write(lines)
}

// A live is a stream as a sink that sends its records before every wait.
type live struct{ *stream }

func (l live) Write(result *puzzle.Result) error { return l.records.Write(result) }

func (l live) Flush() error {
	if err := l.records.Flush(); err != nil || !l.begun {
		return err
	}
	return l.control.Flush()
}

// end follows the records with any warnings, and with the failure, if any, that
// cut them short. It returns a failure that came before the reply began.
func (s *stream) end(warnings []string, failure error) error {
	// A write fails only if the client has gone, and then nobody is left to tell.
	_ = s.records.Flush()
	if failure != nil && !s.begun {
		return failure
	}
	lines := json.NewEncoder(s)
	for _, warning := range warnings {
		_ = lines.Encode(notice{Warning: warning})
	}
	if failure == nil {
		return nil
	}
	_ = lines.Encode(notice{Error: causeOf(s.r, failure).Error()})
	_ = s.control.Flush()
	// Without its closing chunk, the reply is an error even to a client that
	// never looks at the last line.
	panic(http.ErrAbortHandler)
}
