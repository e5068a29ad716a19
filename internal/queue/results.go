package queue

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

// Results are the stored results of one chunk.
type Results struct {
	Data []byte // for wire.ReadResults

	q        *Queue
	job      JobID
	sequence uint64
	link     *link // on another, the stream may be a new one that numbers afresh
}

// Results returns a chunk's results, or nil if it has none yet.
//
// They are read by subject, not through a consumer, so a reader needs no memory
// for results that finish out of order, and nothing to rebuild after a reconnect.
func (q *Queue) Results(ctx context.Context, id ChunkID) (*Results, error) {
	link := q.link.Load()
	message, err := q.load(ctx, q.results, id.subject(resultsKind))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	data, err := q.payload(ctx, message.Header, message.Data)
	if errors.Is(err, errPartsMissing) { // the job is being deleted
		return nil, nil
	}
	return &Results{data, q, id.Job, message.Sequence, link}, err
}

// DeleteThrough tries once to delete r, and all of its job's results that were
// stored before it. What it leaves goes when the job does.
func (r *Results) DeleteThrough(ctx context.Context) {
	_ = r.q.attempt(ctx, func(ctx context.Context) error {
		if r.link.Err() != nil {
			return nil
		}
		return r.q.results.Purge(ctx,
			jetstream.WithPurgeSubject(subject(resultsKind, string(r.job), ">")), jetstream.WithPurgeSequence(r.sequence+1))
	})
}
