package queue

import (
	"context"
	"errors"
	"strconv"

	"github.com/nats-io/nats.go/jetstream"
)

// A Delivery is a chunk in a worker's hands. Another worker may hold the same
// chunk, if this one was out of touch for longer than AckWait.
type Delivery struct {
	ChunkID
	Attempt int // 1 for the first delivery

	q       *Queue
	message jetstream.Msg
}

func (q *Queue) newDelivery(message jetstream.Msg) (*Delivery, error) {
	metadata, err := message.Metadata()
	if err != nil {
		return nil, err
	}
	number, err := strconv.Atoi(lastToken(message.Subject()))
	if err != nil {
		return nil, err
	}
	return &Delivery{ChunkID{ownerOf(message.Subject()), number}, int(metadata.NumDelivered), q, message}, nil
}

// Chunk returns the encoded chunk. If the server has lost part of it, it takes
// the rest off the queue too, so that its submitter finds it lost.
func (d *Delivery) Chunk(ctx context.Context) ([]byte, error) {
	chunk, err := d.q.payload(ctx, d.message.Headers(), d.message.Data())
	if errors.Is(err, errPartsMissing) {
		err = errors.Join(err, d.message.Term())
	}
	return chunk, err
}

// Extend asks for another AckWait. If it is lost, the chunk is solved twice.
func (d *Delivery) Extend() { _ = d.message.InProgress() }

// Return hands the chunk back for another worker. If that is lost, the chunk
// goes back after AckWait.
func (d *Delivery) Return() {
	_ = d.message.Nak()
	d.q.announce(d.Job, ChunkQueued)
}

// Finish stores the chunk's results, unless it has some, and only then takes it
// off the queue.
func (d *Delivery) Finish(ctx context.Context, results []byte) error {
	if err := d.q.store(ctx, d.subject(resultsKind), results); err != nil {
		return err
	}
	err := d.q.retry(ctx, func(context.Context) error { return d.message.Ack() })
	d.q.announce(d.Job, ChunkDone)
	return err
}

// Suspects record, for a chunk that keeps coming back, which of its puzzles
// workers have died on.
type Suspects struct {
	Current *int  `json:"current,omitempty"` // the item being solved, if any
	Deaths  []int `json:"deaths,omitempty"`  // the item that each dead worker was on
}

// UpdateSuspects durably applies change, which may run more than once.
func (d *Delivery) UpdateSuspects(ctx context.Context, change func(*Suspects)) (Suspects, error) {
	subj := subject(stateKind, string(d.Job), "suspects", strconv.Itoa(d.Number))
	return updateRecord(ctx, d.q, subj, func(r *record[Suspects]) error {
		change(&r.value)
		return nil
	})
}
