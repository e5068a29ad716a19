package queue

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	sweepInterval = 10 * time.Second
	// Looking for orphans lists every stored chunk, so few sweeps do.
	sweepsPerOrphanHunt = 60
)

// Sweep tidies the pool now and then until ctx ends: it marks jobs done, and
// deletes those abandoned or past retention. Any number of processes may sweep.
func (q *Queue) Sweep(ctx context.Context) {
	first := q.link.Load()
	for round := 0; ctx.Err() == nil; round++ {
		// After an outage, submitters get time to show that they are alive.
		link := q.link.Load()
		if settled := link == first || time.Since(link.since) > sweepInterval; settled && (round > 0 || !q.foundEmpty) {
			err := q.sweepJobs(ctx, 0)
			if err == nil && round%sweepsPerOrphanHunt == 0 {
				err = q.sweepOrphans(ctx)
			}
			if err != nil && ctx.Err() == nil {
				q.log.Warn("cannot tidy up old jobs", "cause", err)
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(sweepInterval):
		}
	}
}

// sweepJobs judges each job as if it were ahead later than it is.
func (q *Queue) sweepJobs(ctx context.Context, ahead time.Duration) error {
	link := q.link.Load()
	records, now, err := q.jobRecords(ctx)
	for _, r := range records {
		if err != nil || link.Err() != nil {
			break
		}
		job, idle := r.value, now.Add(ahead).Sub(r.written)
		switch {
		case job.Detached && job.State == Running:
			err = q.settle(ctx, r)
		case job.State == Abandoned, idle > retention, idle > abandonAfter && (!job.Detached || job.State == Open):
			err = q.expire(ctx, r)
		}
	}
	return err
}

// settle marks a job that has all its results as done, which starts its retention.
func (q *Queue) settle(ctx context.Context, r record[Job]) error {
	job, err := q.current(ctx, r)
	if err != nil || job.State != Done {
		return err
	}
	err = q.changeJob(ctx, job.ID, func(stored *Job) error {
		*stored = job
		return nil
	})
	if err != nil && !errors.Is(err, ErrNoJob) {
		return err
	}
	return q.dropWork(ctx, job.ID)
}

// expire deletes a job unless it has been updated since r. Marking it first
// keeps a slow submitter from sealing a job whose chunks are being deleted.
func (q *Queue) expire(ctx context.Context, r record[Job]) error {
	errRevived := errors.New("the job has been updated")
	_, err := updateRecord(ctx, q, jobSubject(r.value.ID), func(stored *record[Job]) error {
		if stored.revision != r.revision && stored.value.State != Abandoned {
			return errRevived
		}
		stored.value.State = Abandoned
		return nil
	})
	if errors.Is(err, errRevived) {
		return nil
	} else if err != nil {
		return err
	}
	return q.DeleteJob(ctx, r.value.ID)
}

// sweepOrphans deletes what was left of a job by a process that died while
// ending it, or was written by a worker after it had ended.
func (q *Queue) sweepOrphans(ctx context.Context) error {
	active, err := q.ActiveJobs(ctx)
	if err != nil {
		return err
	}
	hasWork := make(map[JobID]bool) // by every job that anything belongs to
	for _, id := range active {
		hasWork[id] = true
	}
	for _, stream := range []jetstream.Stream{q.work, q.results, q.state} {
		subjects, _, err := q.subjects(ctx, stream, ">")
		if err != nil {
			return err
		}
		for subj := range subjects {
			hasWork[ownerOf(subj)] = hasWork[ownerOf(subj)] || stream == q.work
		}
	}
	delete(hasWork, poolOwner)

	for id, hasWork := range hasWork {
		r, err := readRecord[Job](ctx, q, jobSubject(id))
		switch {
		case err != nil:
		case r.revision == 0:
			err = q.DeleteJob(ctx, id)
		case hasWork && (r.value.State == Done || r.value.State == Cancelled):
			err = q.dropWork(ctx, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
