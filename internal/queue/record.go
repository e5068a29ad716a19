package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A record is a JSON value on one subject of STATE.
type record[T any] struct {
	value    T
	revision uint64    // 0 if there is none
	written  time.Time // by the server's clock
}

func readRecord[T any](ctx context.Context, q *Queue, subj string) (r record[T], err error) {
	message, err := q.load(ctx, q.state, subj)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return r, nil
	} else if err != nil {
		return r, err
	}
	r.revision, r.written = message.Sequence, message.Time
	if err := json.Unmarshal(message.Data, &r.value); err != nil {
		return r, fmt.Errorf("reading %s: %w", subj, err)
	}
	return r, nil
}

// updateRecord atomically applies change, which may run more than once, and may
// then see its own effect. If change fails, nothing is written.
func updateRecord[T any](ctx context.Context, q *Queue, subj string, change func(*record[T]) error) (T, error) {
	for {
		r, err := readRecord[T](ctx, q, subj)
		if err == nil {
			err = change(&r)
		}
		if err != nil {
			return r.value, err
		}
		text, err := json.Marshal(r.value)
		if err != nil {
			return r.value, err
		}
		err = q.retry(ctx, func(ctx context.Context) error {
			_, err := q.js.Publish(ctx, subj, text, jetstream.WithExpectLastSequencePerSubject(r.revision))
			return err
		})
		if !isConflict(err) {
			return r.value, err
		}
	}
}

func isConflict(err error) bool {
	api := new(jetstream.APIError)
	return errors.As(err, &api) && (api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence ||
		api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant)
}
