package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"pushbox/internal/puzzle"
)

// rollCall is how long members get to answer, since nobody knows how many there are.
const rollCall = 250 * time.Millisecond

// A Member is a process that solves for a pool, keeps its cache, or both.
type Member struct {
	Name   string        `json:"name"` // host and process id
	Worker *WorkerStatus `json:"worker,omitempty"`
	Cache  *CacheStatus  `json:"cache,omitempty"` // if it is the keeper
}

// WorkerStatus describes a worker. Its counts are since it started.
type WorkerStatus struct {
	OnlyJob     JobID                     `json:"only_job,omitempty"` // set if it solves no other
	Threads     int                       `json:"threads"`
	Busy        int                       `json:"busy"`
	Puzzles     int64                     `json:"puzzles"`
	ByStatus    [puzzle.StatusCount]int64 `json:"-"` // for the process's own metrics
	Cached      int64                     `json:"cached"`
	Chunks      int64                     `json:"chunks"`
	Redelivered int64                     `json:"redelivered"` // chunks that some worker had had before
	Rate        float64                   `json:"rate"`        // puzzles a second, over the last few seconds
}

// CacheStatus describes the cache. Look-ups count distinct keys in each chunk.
type CacheStatus struct {
	Path    string `json:"path"`
	Answers int64  `json:"answers"`
	Bytes   int64  `json:"bytes"`
	Lookups int64  `json:"lookups"`
	Hits    int64  `json:"hits"`
}

// Depth is how much a pool's streams hold.
type Depth struct {
	Chunks      uint64 `json:"chunks"`       // waiting, or being solved
	AnswerBytes uint64 `json:"answer_bytes"` // not yet committed to the cache file
}

// ServeStatus answers roll calls with describe's result until stop is called.
func (q *Queue) ServeStatus(describe func() Member) (stop func(), err error) {
	return q.subscribe(subject(statusKind), func(request *nats.Msg) {
		if text, err := json.Marshal(describe()); err == nil {
			_ = request.Respond(text) // a member that is cut off is not listed
		}
	})
}

// Members returns the processes that answer a roll call, by name.
func (q *Queue) Members(ctx context.Context) (members []Member, err error) {
	err = q.callRoll(ctx, func(member Member) bool {
		members = append(members, member)
		return true
	})
	slices.SortFunc(members, func(a, b Member) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(members, func(a, b Member) bool { return a.Name == b.Name }), err
}

// HasWorker reports whether some worker would solve a job.
func (q *Queue) HasWorker(ctx context.Context, id JobID) (found bool, err error) {
	err = q.callRoll(ctx, func(member Member) bool {
		found = member.Worker != nil && (member.Worker.OnlyJob == "" || member.Worker.OnlyJob == id)
		return !found
	})
	return found, err
}

// callRoll passes each member to visit, until that returns false.
func (q *Queue) callRoll(ctx context.Context, visit func(Member) bool) error {
	return q.retry(ctx, func(ctx context.Context) error {
		replies, err := q.gather(subject(statusKind), nil)
		if err != nil {
			return err
		}
		defer replies.Unsubscribe() //nolint:errcheck // it fails only once closed
		// A round trip first, so that a slow link does not eat the members' time.
		if err := q.conn.FlushWithContext(ctx); err != nil {
			return err
		}
		call, cancel := context.WithTimeout(ctx, rollCall)
		defer cancel()
		for {
			reply, err := replies.NextMsgWithContext(call)
			if errors.Is(err, nats.ErrNoResponders) || err != nil && call.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				return err
			}
			var member Member
			if json.Unmarshal(reply.Data, &member) == nil && !visit(member) {
				return nil
			}
		}
	})
}

// Depth returns how much the streams hold.
func (q *Queue) Depth(ctx context.Context) (Depth, error) {
	return retryValue(ctx, q, func(ctx context.Context) (Depth, error) {
		work, err := q.work.Info(ctx)
		if err != nil {
			return Depth{}, err
		}
		answers, err := q.answers.Info(ctx)
		if err != nil {
			return Depth{}, err
		}
		return Depth{work.State.Msgs, answers.State.Bytes}, nil
	})
}
