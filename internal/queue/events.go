package queue

import (
	"path"

	"github.com/nats-io/nats.go"
)

// An Event is news of a job. Events can be lost, so whoever waits for one also
// polls.
type Event string

// The events.
const (
	ChunkQueued Event = "queued"
	ChunkDone   Event = "done"
	JobStopped  Event = "stopped" // it was cancelled or deleted
)

// AnyJob stands for every job in Listen.
const AnyJob JobID = "*"

func (q *Queue) announce(id JobID, event Event) {
	_ = q.conn.Publish(subject(eventKind, string(id), string(event)), nil) // see Event
}

// Listen calls handle, which must not block, for each event of one kind.
func (q *Queue) Listen(id JobID, event Event, handle func(JobID)) (stop func(), err error) {
	return q.subscribe(subject(eventKind, string(id), string(event)), func(message *nats.Msg) {
		handle(ownerOf(message.Subject))
	})
}

func (q *Queue) subscribe(subj string, handle nats.MsgHandler) (stop func(), err error) {
	subscription, err := q.conn.Subscribe(subj, handle)
	if err != nil {
		return nil, err
	}
	return func() { _ = subscription.Unsubscribe() }, nil // it fails only once closed
}

// Relinked returns a channel that is closed when the connection next drops or
// comes back, and so events may have been missed.
func (q *Queue) Relinked() <-chan struct{} { return q.link.Load().Done() }

func lastToken(subj string) string { return path.Ext(subj)[1:] }
