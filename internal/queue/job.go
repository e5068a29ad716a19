package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"pushbox/internal/wire"
)

const (
	// Heartbeat is how often a job's submitter must update it, until it is
	// sealed and detached.
	Heartbeat = 2 * time.Second
	// abandonAfter is how long a job outlives its submitter's last update.
	abandonAfter = 30 * time.Second
	// retention is how long a detached job is kept once it is done or cancelled.
	retention = 7 * 24 * time.Hour
)

// Errors about a job.
var (
	ErrNoJob     = errors.New("no such job")
	ErrCancelled = errors.New("the job was cancelled")
	ErrJobDone   = errors.New("the job is already done")
)

// A JobID names a job. It is safe in a subject.
type JobID string

const jobIDLength = 12

var jobIDPattern = regexp.MustCompile(fmt.Sprintf(`^[a-z2-7]{%d}$`, jobIDLength))

// NewJobID returns a random id.
func NewJobID() JobID { return JobID(strings.ToLower(rand.Text()[:jobIDLength])) }

// ParseJobID accepts an id as a user typed it. What cannot be one is ErrNoJob.
func (q *Queue) ParseJobID(text string) (JobID, error) {
	id := JobID(strings.ToLower(strings.TrimSpace(text)))
	if !jobIDPattern.MatchString(string(id)) {
		return "", q.errNoJob(JobID(text))
	}
	return id, nil
}

func (q *Queue) errNoJob(id JobID) error {
	return fmt.Errorf("%w: %s has no job %q; `submit jobs` lists those it has", ErrNoJob, q.name, id)
}

// A State is where a job stands.
//
//	Open ──seal──▶ Running ──▶ Done
//	  ├───────────────┼──────▶ Cancelled
//	  └───────────────┴──────▶ Abandoned (once sealed, only if attached)
type State string

// The states of a job.
const (
	Open      State = "open"    // its submitter is still adding chunks
	Running   State = "running" // it is sealed: it has all its chunks
	Done      State = "done"    // it is sealed, and every chunk has a result
	Cancelled State = "cancelled"
	Abandoned State = "abandoned" // its submitter is gone; it is about to be deleted
)

// A Job is the record of a batch of puzzles.
type Job struct {
	ID         JobID        `json:"id"`
	Options    wire.Options `json:"options"`
	Detached   bool         `json:"detached"`
	State      State        `json:"state"`
	Puzzles    int          `json:"puzzles"` // so far, while it is open
	Chunks     int          `json:"chunks"`
	ChunksDone int          `json:"chunks_done"`
	Created    time.Time    `json:"created"`
}

func jobSubject(id JobID) string { return subject(stateKind, string(id), "job") }

// CreateJob records a job and makes its consumer. It also brings back a job that
// has expired, but not one that was cancelled.
func (q *Queue) CreateJob(ctx context.Context, job Job) error {
	// The record comes first, since Sweep deletes whatever has none.
	_, err := updateRecord(ctx, q, jobSubject(job.ID), func(r *record[Job]) error {
		if r.value.State == Cancelled {
			return ErrCancelled
		}
		r.value = job
		return nil
	})
	if err != nil {
		return err
	}
	return q.createConsumer(ctx, job.ID)
}

// UpdateJob records the progress of a job, which also keeps it from expiring.
// It fails with ErrCancelled or ErrNoJob if the job has ended.
func (q *Queue) UpdateJob(ctx context.Context, job Job) error {
	return q.changeJob(ctx, job.ID, func(stored *Job) error {
		switch stored.State {
		case Cancelled:
			return ErrCancelled
		case Abandoned:
			return q.errNoJob(job.ID)
		case Open, Running:
			*stored = job
		}
		return nil
	})
}

func (q *Queue) changeJob(ctx context.Context, id JobID, change func(*Job) error) error {
	_, err := updateRecord(ctx, q, jobSubject(id), func(r *record[Job]) error {
		if r.revision == 0 {
			return q.errNoJob(id)
		}
		return change(&r.value)
	})
	return err
}

// Job returns a job as it stands now.
func (q *Queue) Job(ctx context.Context, id JobID) (Job, error) {
	r, err := readRecord[Job](ctx, q, jobSubject(id))
	if err != nil {
		return Job{}, err
	} else if r.revision == 0 {
		return Job{}, q.errNoJob(id)
	}
	return q.current(ctx, r)
}

// current adds to a job's record what only its results and the clock can tell.
func (q *Queue) current(ctx context.Context, r record[Job]) (Job, error) {
	job := r.value
	if job.State == Done {
		return job, nil
	}
	results, now, err := q.subjects(ctx, q.results, subject(resultsKind, string(job.ID), "*"))
	if err != nil {
		return Job{}, err
	}
	if job.Detached { // an attached job's results are deleted as they are printed
		job.ChunksDone = min(len(results), job.Chunks)
	}
	switch {
	case job.State == Cancelled:
	case job.State == Running && job.Detached:
		if job.ChunksDone == job.Chunks {
			job.State = Done
		}
	case now.Sub(r.written) > abandonAfter:
		job.State = Abandoned
	}
	return job, nil
}

// Jobs returns every job, oldest first.
func (q *Queue) Jobs(ctx context.Context) ([]Job, error) {
	records, _, err := q.jobRecords(ctx)
	if err != nil {
		return nil, err
	}
	jobs := make([]Job, len(records))
	for i, r := range records {
		if jobs[i], err = q.current(ctx, r); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(jobs, func(a, b Job) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) })
	return jobs, nil
}

// jobRecords returns the record of every job, and the server's time.
func (q *Queue) jobRecords(ctx context.Context) (records []record[Job], now time.Time, err error) {
	subjects, now, err := q.subjects(ctx, q.state, jobSubject("*"))
	for subj := range subjects {
		r, err := readRecord[Job](ctx, q, subj)
		if err != nil {
			return nil, now, err
		} else if r.revision != 0 {
			records = append(records, r)
		}
	}
	return records, now, err
}

// CancelJob stops a job's searches and drops its waiting chunks. The results
// and answers found so far stay.
func (q *Queue) CancelJob(ctx context.Context, id JobID) error {
	job, err := q.Job(ctx, id)
	if err != nil {
		return err
	} else if job.State == Done {
		return ErrJobDone
	}
	err = q.changeJob(ctx, id, func(stored *Job) error {
		stored.State = Cancelled
		return nil
	})
	if err != nil {
		return err
	}
	return q.dropWork(ctx, id)
}

// DeleteJob stops a job, and deletes all that the queue holds of it.
func (q *Queue) DeleteJob(ctx context.Context, id JobID) error {
	var group errgroup.Group
	group.Go(func() error { return q.dropWork(ctx, id) })
	group.Go(func() error { return q.purgeOwner(ctx, q.results, resultsKind, id) })
	group.Go(func() error { return q.purgeOwner(ctx, q.state, stateKind, id) })
	return group.Wait()
}

func (q *Queue) purgeOwner(ctx context.Context, stream jetstream.Stream, kind string, id JobID) error {
	return q.purge(ctx, stream, jetstream.WithPurgeSubject(subject(kind, string(id), ">")))
}
