package queue

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"pushbox/internal/puzzle"
)

// ErrAnswersDropped reports that new answers will not be cached.
var ErrAnswersDropped = errors.New("the queue of new answers is full, and no keeper is emptying it")

// StoreAnswers durably hands new answers to the keeper. If ANSWERS is full, it
// waits for room as long as a keeper is alive, and else is ErrAnswersDropped.
func (q *Queue) StoreAnswers(ctx context.Context, answers puzzle.AnswerList) (err error) {
	// Parts would escape the stream's bound, so only a huge answer may need them.
	for size := q.maxPayload(); len(answers) > size && err == nil; {
		var some puzzle.AnswerList
		some, answers = answers.Split(func(_ puzzle.Key, start, end int) bool { return start == 0 || end <= size })
		err = q.storeAnswers(ctx, some)
	}
	if err != nil || len(answers) == 0 {
		return err
	}
	return q.storeAnswers(ctx, answers)
}

func (q *Queue) storeAnswers(ctx context.Context, answers puzzle.AnswerList) error {
	for patience := q.newPatience(); ; {
		err := q.store(ctx, subject(answersKind, poolOwner), answers)
		if !errors.Is(err, errStreamFull) {
			return err
		}
		if !q.KeeperAlive(ctx, 0) {
			return ErrAnswersDropped
		}
		if err := patience.wait(ctx, errors.New("the keeper is behind with new answers")); err != nil {
			return err
		}
	}
}

// A Backlog reads ANSWERS in order, for the keeper. Read is not safe for
// concurrent use, but Trim may run beside it.
type Backlog struct {
	q        *Queue
	position Position
}

// A Position is a point in ANSWERS.
type Position struct {
	stream time.Time // when it was created: a new one starts its numbers again
	next   uint64
	large  []nats.Header // of the messages with parts since the last Position
}

// Backlog returns a reader from the oldest answers that have not been trimmed.
func (q *Queue) Backlog() *Backlog { return &Backlog{q: q} }

// Read passes add every list stored before the call and not read yet.
func (b *Backlog) Read(ctx context.Context, add func(puzzle.AnswerList) error) error {
	// Info comes from the stream's leader, so its end is the true end.
	info, err := retryValue(ctx, b.q, func(ctx context.Context) (*jetstream.StreamInfo, error) { return b.q.answers.Info(ctx) })
	if err != nil {
		return err
	}
	if !info.Created.Equal(b.position.stream) || b.position.next > info.State.LastSeq+1 {
		b.position = Position{stream: info.Created} // the server has lost what it stored
	}
	b.position.next = max(b.position.next, info.State.FirstSeq, 1)
	for b.position.next <= info.State.LastSeq && err == nil {
		err = b.readNext(ctx, add)
	}
	return err
}

func (b *Backlog) readNext(ctx context.Context, add func(puzzle.AnswerList) error) error {
	message, err := retryValue(ctx, b.q, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		message, err := b.q.answers.GetMsg(ctx, b.position.next)
		if !errors.Is(err, jetstream.ErrMsgNotFound) {
			return message, err
		}
		// Either a replica lags, or there is a gap that only the leader can confirm.
		info, err := b.q.answers.Info(ctx, jetstream.WithDeletedDetails(true))
		if err == nil && holds(info.State, b.position.next) {
			err = errStale
		}
		return nil, err
	})
	if err != nil {
		return err
	} else if message == nil {
		b.position.next++
		return nil
	}
	list, err := b.q.payload(ctx, message.Header, message.Data)
	if err != nil && !errors.Is(err, errPartsMissing) { // which went with an earlier copy of the message
		return err
	}
	// add may take a Position, which must not yet include this message.
	if err := add(list); err != nil {
		return err
	}
	b.position.next++
	if message.Header.Get(partsHeader) != "" {
		b.position.large = append(b.position.large, message.Header)
	}
	return nil
}

func holds(state jetstream.StreamState, sequence uint64) bool {
	return state.FirstSeq <= sequence && sequence <= state.LastSeq && !slices.Contains(state.Deleted, sequence)
}

// Position returns the point after the lists that Read has passed on in full.
func (b *Backlog) Position() Position {
	position := b.position
	b.position.large = nil
	return position
}

// Trim deletes the answers before a position, once they are safe elsewhere.
func (b *Backlog) Trim(ctx context.Context, before Position) error {
	if before.next <= 1 { // to the server, 0 means everything
		return nil
	}
	err := b.q.retry(ctx, func(ctx context.Context) error {
		if info, err := b.q.answers.Info(ctx); err != nil || !info.Created.Equal(before.stream) {
			return err
		}
		return b.q.answers.Purge(ctx, jetstream.WithPurgeSequence(before.next))
	})
	for _, header := range before.large {
		if err == nil {
			err = b.q.dropParts(ctx, header)
		}
	}
	return err
}
