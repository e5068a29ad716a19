package web

import (
	"context"
	"errors"
	"net/http"

	"pushbox/internal/batch"
	"pushbox/internal/queue"
)

// A createdJob is a new job, and what was odd in its input.
type createdJob struct {
	batch.JobInfo
	Warnings []string `json:"warnings,omitempty"`
}

func (s *server) createJob(w http.ResponseWriter, r *http.Request, p *params) error {
	body, err := s.receive(w, r)
	if err != nil {
		return err
	}
	defer body.close()
	job, err := s.client.Detach(r.Context(), p.options, body.source(p.input))
	if err != nil {
		return err
	}
	s.monitor.jobsChanged()
	w.Header().Set("Location", "/v1/jobs/"+string(job.ID))
	return s.writeJSON(w, http.StatusCreated, createdJob{batch.Describe(job), body.warned()})
}

func (s *server) listJobs(w http.ResponseWriter, r *http.Request, _ *params) error {
	jobs, err := s.client.Jobs(r.Context())
	if err != nil {
		return err
	}
	return s.writeJSON(w, http.StatusOK, jobs)
}

// findJob loads the job that a request's path names.
func (s *server) findJob(r *http.Request, load func(context.Context, queue.JobID) (queue.Job, error)) (queue.Job, error) {
	id, err := s.Queue.ParseJobID(r.PathValue("id"))
	if err != nil {
		return queue.Job{}, err
	}
	return load(r.Context(), id)
}

func (s *server) showJob(w http.ResponseWriter, r *http.Request, _ *params) error {
	job, err := s.findJob(r, s.Queue.Job)
	if err != nil {
		return err
	}
	return s.writeJSON(w, http.StatusOK, batch.Describe(job))
}

func (s *server) jobResults(w http.ResponseWriter, r *http.Request, p *params) error {
	job, err := s.findJob(r, s.client.Readable)
	if err != nil {
		return err
	}
	p.options = job.Options
	out := s.newStream(w, r, p.output())
	return out.end(nil, s.client.Results(r.Context(), job, live{out}))
}

// cancelJob reads the job first, since an attached one vanishes once cancelled.
func (s *server) cancelJob(w http.ResponseWriter, r *http.Request, _ *params) error {
	job, err := s.findJob(r, s.Queue.Job)
	if err != nil {
		return err
	}
	switch err := s.Queue.CancelJob(r.Context(), job.ID); {
	case err == nil:
		job.State = queue.Cancelled
	case errors.Is(err, queue.ErrJobDone):
		job.State, job.ChunksDone = queue.Done, job.Chunks
	default:
		return err
	}
	s.monitor.jobsChanged()
	return s.writeJSON(w, http.StatusOK, batch.Describe(job))
}
