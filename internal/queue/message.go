package queue

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A payload too large for one message is stored as parts in RESULTS, under its
// owner and its hash. The message itself is then empty but for these headers.
const (
	partsHeader     = "Pushbox-Parts" // the parts' subject, less its last token
	partCountHeader = "Pushbox-Part-Count"
)

var (
	errStreamFull   = errors.New("the stream is full")
	errPartsMissing = errors.New("parts of a large message are gone")
)

// maxPayload returns how much fits in one message beside its headers.
func (q *Queue) maxPayload() int { return int(min(q.conn.MaxPayload(), 1<<20)) - 512 }

// store durably publishes a payload of any size. Where a stream keeps one
// message a subject, the first stays, and that is no error.
func (q *Queue) store(ctx context.Context, subj string, payload []byte) error {
	message := &nats.Msg{Subject: subj, Data: payload}
	if size := q.maxPayload(); len(payload) > size {
		sum := sha256.Sum256(payload)
		parts := subject(resultsKind, string(ownerOf(subj)), "part", hex.EncodeToString(sum[:16])+"-"+strconv.Itoa(size))
		count := 0
		for part := range slices.Chunk(payload, size) {
			if err := q.store(ctx, parts+"."+strconv.Itoa(count), part); err != nil {
				return err
			}
			count++
		}
		message.Data, message.Header = nil, nats.Header{partsHeader: {parts}, partCountHeader: {strconv.Itoa(count)}}
	}
	err := q.retry(ctx, func(ctx context.Context) error {
		_, err := q.js.PublishMsg(ctx, message, jetstream.WithRetryAttempts(0))
		// Both refusals share one error code.
		if api := new(jetstream.APIError); errors.As(err, &api) {
			if strings.Contains(api.Description, "maximum messages per subject") {
				return nil
			} else if strings.Contains(api.Description, "maximum bytes") {
				return errStreamFull
			}
		}
		return err
	})
	if errors.Is(err, errStreamFull) {
		return errors.Join(err, q.dropParts(ctx, message.Header))
	}
	return err
}

// payload returns what was given to store, from its message.
func (q *Queue) payload(ctx context.Context, header nats.Header, data []byte) ([]byte, error) {
	parts := header.Get(partsHeader)
	if parts == "" {
		return data, nil
	}
	count, _ := strconv.Atoi(header.Get(partCountHeader))
	for i := range count {
		part, err := q.loadKnown(ctx, q.results, parts+"."+strconv.Itoa(i))
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil, errPartsMissing
		} else if err != nil {
			return nil, err
		}
		data = append(data, part.Data...)
	}
	return data, nil
}

func (q *Queue) dropParts(ctx context.Context, header nats.Header) error {
	parts := header.Get(partsHeader)
	if parts == "" {
		return nil
	}
	return q.purge(ctx, q.results, jetstream.WithPurgeSubject(parts+".*"))
}

// load returns the message on a subject, or jetstream.ErrMsgNotFound.
func (q *Queue) load(ctx context.Context, stream jetstream.Stream, subj string) (*jetstream.RawStreamMsg, error) {
	return retryValue(ctx, q, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return stream.GetLastMsgForSubject(ctx, subj)
	})
}

// loadKnown is load for a message that should be there: it believes only the
// stream's leader that it is not.
func (q *Queue) loadKnown(ctx context.Context, stream jetstream.Stream, subj string) (*jetstream.RawStreamMsg, error) {
	return retryValue(ctx, q, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		message, err := stream.GetLastMsgForSubject(ctx, subj)
		if !errors.Is(err, jetstream.ErrMsgNotFound) {
			return message, err
		}
		if info, err := stream.Info(ctx, jetstream.WithSubjectFilter(subj)); err != nil {
			return nil, err
		} else if len(info.State.Subjects) > 0 {
			return nil, errStale
		}
		return nil, err
	})
}
