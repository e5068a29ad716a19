package queue

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// AckWait is how long a chunk stays with a worker that has gone quiet.
const AckWait = 5 * time.Second

// A ChunkID names a chunk. A job's chunks are numbered from 0.
type ChunkID struct {
	Job    JobID
	Number int
}

func (c ChunkID) subject(kind string) string {
	return subject(kind, string(c.Job), strconv.Itoa(c.Number))
}

func (q *Queue) createConsumer(ctx context.Context, id JobID) error {
	err := q.retry(ctx, func(ctx context.Context) error {
		_, err := q.work.CreateConsumer(ctx, jetstream.ConsumerConfig{
			Durable:       string(id),
			FilterSubject: subject(workKind, string(id), "*"),
			AckPolicy:     jetstream.AckExplicitPolicy,
			AckWait:       AckWait,
			MaxAckPending: -1, // the default would cap the pool at 1,000 threads
		})
		return err
	})
	if errors.Is(err, jetstream.ErrMaximumConsumersLimit) {
		return fmt.Errorf("%s has too many unfinished jobs: wait for some, or cancel them (%w)", q.name, err)
	}
	return err
}

// dropWork stops a job's workers, and deletes its consumer and waiting chunks.
func (q *Queue) dropWork(ctx context.Context, id JobID) error {
	err := q.retry(ctx, func(ctx context.Context) error { return q.work.DeleteConsumer(ctx, string(id)) })
	if err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return err
	}
	q.announce(id, JobStopped) // only now, or a stopped worker could fetch its chunk again
	return q.purgeOwner(ctx, q.work, workKind, id)
}

// PublishChunk durably queues a chunk, unless it is queued already.
func (q *Queue) PublishChunk(ctx context.Context, id ChunkID, chunk []byte) error {
	if err := q.store(ctx, id.subject(workKind), chunk); err != nil {
		return err
	}
	q.announce(id.Job, ChunkQueued)
	return nil
}

// Lost returns those of a job's chunks from first up to end that are neither
// queued nor have a result.
func (q *Queue) Lost(ctx context.Context, id JobID, first, end int) (lost []int, err error) {
	// A chunk gets its result before it leaves WORK, so WORK is read first.
	queued, _, err := q.subjects(ctx, q.work, subject(workKind, string(id), "*"))
	if err != nil {
		return nil, err
	}
	done, _, err := q.subjects(ctx, q.results, subject(resultsKind, string(id), "*"))
	for number := first; number < end && err == nil; number++ {
		if chunk := (ChunkID{id, number}); queued[chunk.subject(workKind)]+done[chunk.subject(resultsKind)] == 0 {
			lost = append(lost, number)
		}
	}
	return lost, err
}

// ActiveJobs returns the jobs that have, or may get, chunks to solve.
func (q *Queue) ActiveJobs(ctx context.Context) ([]JobID, error) {
	return retryValue(ctx, q, func(ctx context.Context) (ids []JobID, err error) {
		lister := q.work.ConsumerNames(ctx)
		for name := range lister.Name() {
			ids = append(ids, JobID(name))
		}
		return ids, lister.Err()
	})
}

// Recall makes every chunk that is out with a worker available again at once.
// A local pool's new host calls it, since the old host's chunks died with it.
func (q *Queue) Recall(ctx context.Context) error {
	ids, err := q.ActiveJobs(ctx)
	for _, id := range ids {
		err = errors.Join(err, q.retry(ctx, func(ctx context.Context) error {
			_, err := q.work.ResetConsumer(ctx, string(id))
			return err
		}))
	}
	return err
}

// A Feed hands out the chunks of one job. It is not safe for concurrent use.
type Feed struct {
	q        *Queue
	job      JobID
	consumer jetstream.Consumer
}

// Feed returns a feed of a job's chunks.
func (q *Queue) Feed(id JobID) *Feed { return &Feed{q: q, job: id} }

// Next returns a chunk that is waiting now, or nil. It neither waits nor
// retries, and it prefetches nothing that an idle worker could have had.
func (f *Feed) Next(ctx context.Context) (delivery *Delivery, err error) {
	err = f.q.attempt(ctx, func(ctx context.Context) (err error) {
		if f.consumer == nil {
			if f.consumer, err = f.q.work.Consumer(ctx, string(f.job)); err != nil {
				return err
			}
		}
		batch, err := f.consumer.FetchNoWait(1)
		if err != nil {
			return err
		}
		select {
		case message, ok := <-batch.Messages():
			if !ok {
				return batch.Error()
			}
			delivery, err = f.q.newDelivery(message)
			return err
		case <-ctx.Done():
			go f.returnLate(batch)
			return ctx.Err()
		}
	})
	return delivery, err
}

// returnLate hands back a chunk that arrives after its fetch was given up, as
// happens just after a reconnect. It would otherwise wait out AckWait.
func (f *Feed) returnLate(batch jetstream.MessageBatch) {
	for message := range batch.Messages() {
		if delivery, err := f.q.newDelivery(message); err == nil {
			delivery.Return()
		}
	}
}
