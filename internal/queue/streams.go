package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"pushbox/internal/wire"
)

const (
	// MaxJobs is the most jobs that can be unfinished at once.
	MaxJobs = 10_000
	// maxAnswerBytes bounds ANSWERS, to about twelve million small answers.
	maxAnswerBytes = 256 << 20
)

// The first token after the prefix says what a subject is for. In the streams
// but ANSWERS, the next is the owner: a job's id, or poolOwner.
const (
	workKind    = "work"
	resultsKind = "results"
	answersKind = "answers"
	stateKind   = "state"
	eventKind   = "event"
	keeperKind  = "keeper"
	statusKind  = "status"

	poolOwner = "pool"
)

var subjectPrefix = "pushbox" + strconv.Itoa(wire.Version) + "."

func subject(tokens ...string) string { return subjectPrefix + strings.Join(tokens, ".") }

// ownerOf returns the owner token of a subject.
func ownerOf(subject string) JobID {
	_, rest, _ := strings.Cut(strings.TrimPrefix(subject, subjectPrefix), ".")
	owner, _, _ := strings.Cut(rest, ".")
	return JobID(owner)
}

const streamNameFormat = "PUSHBOX%d_%s"

// streamConfigs returns WORK, RESULTS, ANSWERS and STATE.
func (q *Queue) streamConfigs() [4]jetstream.StreamConfig {
	base := func(kind string) jetstream.StreamConfig {
		return jetstream.StreamConfig{
			Name:        fmt.Sprintf(streamNameFormat, wire.Version, strings.ToUpper(kind)),
			Subjects:    []string{subject(kind, ">")},
			Replicas:    q.replicas,
			Discard:     jetstream.DiscardNew,
			AllowDirect: true,        // gets without JSON and base64, though from any replica
			Duplicates:  time.Second, // unused, and a long window slows the server's start
		}
	}
	work, results, answers, state := base(workKind), base(resultsKind), base(answersKind), base(stateKind)
	work.Retention, work.MaxConsumers = jetstream.WorkQueuePolicy, MaxJobs
	work.MaxMsgsPerSubject, work.DiscardNewPerSubject = 1, true
	results.MaxMsgsPerSubject, results.DiscardNewPerSubject = 1, true
	answers.MaxBytes = maxAnswerBytes
	state.MaxMsgsPerSubject, state.AllowDirect = 1, false
	return [...]jetstream.StreamConfig{work, results, answers, state}
}

// openStreams creates the streams that are missing, and alters none.
func (q *Queue) openStreams(ctx context.Context) (streams [4]jetstream.Stream, err error) {
	names, err := q.streamNames(ctx)
	if err != nil {
		return streams, err
	}
	group, ctx := errgroup.WithContext(ctx)
	for i, config := range q.streamConfigs() {
		group.Go(func() (err error) {
			streams[i], err = retryValue(ctx, q, func(ctx context.Context) (jetstream.Stream, error) {
				if !slices.Contains(names, config.Name) {
					stream, err := q.js.CreateStream(ctx, config)
					if !errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
						return stream, err
					}
				}
				return q.js.Stream(ctx, config.Name)
			})
			if err != nil {
				return fmt.Errorf("cannot set up stream %s at %s: %w", config.Name, q.name, err)
			}
			return nil
		})
	}
	return streams, group.Wait()
}

// streamNames lists the server's streams, and refuses a pool of a later version.
func (q *Queue) streamNames(ctx context.Context) ([]string, error) {
	noJetStream := fmt.Errorf("%s has no JetStream for this account: start nats-server with -js", q.name)
	names, err := retryValue(ctx, q, func(ctx context.Context) ([]string, error) {
		lister := q.js.StreamNames(ctx)
		names, err := collect(lister.Name()), lister.Err()
		if enabled, _ := q.conn.ConnectedServerJetStream(); errors.Is(err, nats.ErrNoResponders) && !enabled && q.Connected() {
			return nil, noJetStream
		}
		return names, err
	})
	if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return nil, noJetStream
	}
	for _, name := range names {
		var version int
		if _, err := fmt.Sscanf(name, streamNameFormat, &version, new(string)); err == nil && version > wire.Version {
			return nil, fmt.Errorf("%s uses wire version %d, and this pushbox speaks %d: upgrade pushbox", q.name, version, wire.Version)
		}
	}
	return names, err
}

// restoreStreams serves a server that has come back without its storage.
func (q *Queue) restoreStreams() {
	link := q.link.Load()
	if _, err := q.openStreams(link); err != nil && link.Err() == nil && !q.conn.IsClosed() {
		q.log.Warn("cannot restore the pool's streams", "cause", err)
	}
}

// subjects returns those of stream's subjects that match filter, and the
// server's time.
func (q *Queue) subjects(ctx context.Context, stream jetstream.Stream, filter string) (map[string]uint64, time.Time, error) {
	info, err := retryValue(ctx, q, func(ctx context.Context) (*jetstream.StreamInfo, error) {
		return stream.Info(ctx, jetstream.WithSubjectFilter(filter))
	})
	if err != nil {
		return nil, time.Time{}, err
	}
	return info.State.Subjects, info.TimeStamp, nil
}

func (q *Queue) purge(ctx context.Context, stream jetstream.Stream, option jetstream.StreamPurgeOpt) error {
	return q.retry(ctx, func(ctx context.Context) error { return stream.Purge(ctx, option) })
}

func collect[T any](items <-chan T) (all []T) {
	for item := range items {
		all = append(all, item)
	}
	return all
}
