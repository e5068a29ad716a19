package web

import (
	"bytes"
	"encoding/json"
	"net/http"

	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
	"pushbox/internal/report"
)

// solve runs an attached job, which the client's hanging up cancels.
func (s *server) solve(w http.ResponseWriter, r *http.Request, p *params) error {
	return s.streamResults(w, r, p, func(source puzzle.Source, out *stream) error {
		return s.client.Solve(r.Context(), queue.NewJobID(), p.options, source, live{out})
	})
}

func (s *server) query(w http.ResponseWriter, r *http.Request, p *params) error {
	return s.streamResults(w, r, p, func(source puzzle.Source, out *stream) error {
		return s.client.Query(r.Context(), p.options, source, out.records)
	})
}

// streamResults replies with what answer writes for the puzzles in the body.
func (s *server) streamResults(w http.ResponseWriter, r *http.Request, p *params, answer func(puzzle.Source, *stream) error) error {
	body, err := s.receive(w, r)
	if err != nil {
		return err
	}
	defer body.close()
	out := s.newStream(w, r, p.output())
	err = answer(body.source(p.input), out)
	return out.end(body.warned(), err)
}

func (s *server) answer(w http.ResponseWriter, r *http.Request, p *params) error {
	key, err := puzzle.ParseKey(r.PathValue("key"))
	if err != nil {
		return refusal{http.StatusBadRequest, err}
	}
	var record bytes.Buffer
	sink := hitsOnly{report.NewWriter(&record, p.output())}
	if err := s.client.QueryKeys(r.Context(), p.options.Metric, []puzzle.Key{key}, sink); err != nil {
		return err
	}
	return s.writeJSON(w, http.StatusOK, json.RawMessage(record.Bytes()))
}

// A hitsOnly is a sink that fails on a miss.
type hitsOnly struct{ puzzle.Sink }

func (h hitsOnly) Write(result *puzzle.Result) error {
	if result.Status == puzzle.Miss {
		return refuse(http.StatusNotFound, "the cache has no answer for the key %s", result.Key)
	}
	return h.Sink.Write(result)
}
