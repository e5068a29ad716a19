package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"pushbox/internal/puzzle"
	"pushbox/internal/wire"
)

// ErrNoKeeper reports that no keeper answered in time.
var ErrNoKeeper = errors.New("no keeper answers")

// Requests to the keeper.
const (
	pingRequest   = "ping"
	lookupRequest = "lookup"
	flushRequest  = "flush"
	scanRequest   = "scan"
)

// A reply is one or more messages, since answers can be of any size.
//
// A request goes to every subscriber, and the first reply wins. A queue group
// would send half of them to a keeper whose machine has died, for the minutes
// that the server takes to notice.
const (
	senderHeader    = "Pushbox-Sender"    // tells two keepers' replies apart
	remainingHeader = "Pushbox-Remaining" // messages after this one
	errorHeader     = "Pushbox-Error"
)

// A Keeper serves a pool's cache. Its methods are called concurrently.
type Keeper interface {
	// Lookup sets answers[i] to the answer of keys[i], where there is one.
	Lookup(ctx context.Context, keys []puzzle.Key, answers []puzzle.PackedAnswer) error
	// Flush commits every answer stored so far to the cache file.
	Flush(ctx context.Context) error
	// Scan returns the page of the cache file at a position, empty for the first.
	Scan(position []byte) (Page, error)
}

// A Page is a run of the cache's answers in key order.
type Page struct {
	Cache   string            `json:"cache"` // its id
	Total   int64             `json:"total"` // answers in the whole file
	Next    []byte            `json:"next"`  // the next page's position; nil after the last
	Answers puzzle.AnswerList `json:"answers"`
}

// ServeKeeper answers requests with keeper until stop is called, which returns
// once the last request has. ctx bounds only the start.
func (q *Queue) ServeKeeper(ctx context.Context, keeper Keeper) (stop func(), err error) {
	var serving sync.RWMutex // held for reading by each request
	sender := rand.Text()
	requests, cancel := context.WithCancel(context.WithoutCancel(ctx))
	unsubscribe, err := q.subscribe(subject(keeperKind, "*"), func(request *nats.Msg) {
		if !serving.TryRLock() {
			return
		}
		go func() {
			defer serving.RUnlock()
			reply, err := handle(requests, keeper, lastToken(request.Subject), request.Data)
			q.reply(request, sender, reply, err)
		}()
	})
	if err != nil {
		cancel()
		return nil, err
	}
	stop = func() {
		unsubscribe()
		cancel()
		serving.Lock()
	}
	// Once the server has seen the subscription, no request can miss it.
	if err := q.retry(ctx, q.conn.FlushWithContext); err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

func handle(ctx context.Context, keeper Keeper, kind string, request []byte) ([]byte, error) {
	switch kind {
	case lookupRequest:
		keys, err := wire.DecodeKeys(request)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, attemptTimeout) // by when the asker has gone
		defer cancel()
		answers := make([]puzzle.PackedAnswer, len(keys))
		err = keeper.Lookup(ctx, keys, answers)
		return wire.AppendAnswers(make([]byte, 0, 8*len(keys)), answers), err
	case flushRequest:
		return nil, keeper.Flush(ctx)
	case scanRequest:
		page, err := keeper.Scan(request)
		if err != nil {
			return nil, err
		}
		return json.Marshal(page)
	}
	return nil, nil
}

func (q *Queue) reply(request *nats.Msg, sender string, reply []byte, failure error) {
	if failure != nil {
		_ = request.RespondMsg(&nats.Msg{Header: nats.Header{errorHeader: {failure.Error()}}}) // else the asker times out
		return
	}
	size := q.maxPayload()
	for remaining := max(len(reply)-1, 0) / size; remaining >= 0; remaining-- {
		part := reply[:min(len(reply), size)]
		header := nats.Header{senderHeader: {sender}, remainingHeader: {strconv.Itoa(remaining)}}
		if request.RespondMsg(&nats.Msg{Data: part, Header: header}) != nil {
			return
		}
		reply = reply[len(part):]
	}
}

// ask makes one attempt at a request. Any failure but ctx's is ErrNoKeeper.
func (q *Queue) ask(ctx context.Context, kind string, request []byte) (reply []byte, err error) {
	err = q.attempt(ctx, func(ctx context.Context) error {
		replies, err := q.gather(subject(keeperKind, kind), request)
		if err != nil {
			return err
		}
		defer replies.Unsubscribe() //nolint:errcheck // it fails only once closed
		reply, err = readReply(ctx, replies)
		return err
	})
	switch {
	case err == nil || ctx.Err() != nil:
		return reply, err
	case errors.Is(err, nats.ErrNoResponders):
		return nil, fmt.Errorf("%w at %s", ErrNoKeeper, q.name)
	case errors.Is(err, errNoReply):
		return nil, fmt.Errorf("%w at %s within %v", ErrNoKeeper, q.name, attemptTimeout)
	}
	return nil, fmt.Errorf("%w at %s: %w", ErrNoKeeper, q.name, err)
}

// readReply joins the messages of whichever keeper replies first.
func readReply(ctx context.Context, replies *nats.Subscription) (reply []byte, err error) {
	for sender, expected := "", ""; ; {
		part, err := replies.NextMsgWithContext(ctx)
		if err != nil {
			return nil, err
		}
		if sender = cmp.Or(sender, part.Header.Get(senderHeader)); part.Header.Get(senderHeader) != sender {
			continue
		}
		text := part.Header.Get(remainingHeader)
		remaining, err := strconv.Atoi(text)
		if err != nil || expected != "" && text != expected {
			return nil, errors.New(cmp.Or(part.Header.Get(errorHeader), "part of its reply was lost"))
		}
		if reply = append(reply, part.Data...); remaining == 0 {
			return reply, nil
		}
		expected = strconv.Itoa(remaining - 1)
	}
}

// gather sends a request, and returns the subscription to its replies.
func (q *Queue) gather(subj string, request []byte) (*nats.Subscription, error) {
	replies, err := q.conn.SubscribeSync(q.conn.NewInbox())
	if err != nil {
		return nil, err
	}
	if err := q.conn.PublishRequest(subj, replies.Subject, request); err != nil {
		return nil, errors.Join(err, replies.Unsubscribe())
	}
	return replies, nil
}

// askPatiently repeats a request until a keeper answers or limit has passed.
// An outage starts the limit anew, since it says nothing about the keeper: a
// local pool has one with every change of host.
func (q *Queue) askPatiently(ctx context.Context, limit time.Duration, kind string, request []byte) ([]byte, error) {
	link, since := q.link.Load(), time.Now()
	for patience := q.newPatience(); ; {
		reply, err := q.ask(ctx, kind, request)
		if link.Err() != nil || errors.Is(err, errDisconnected) {
			link, since = q.link.Load(), time.Now()
		}
		if !errors.Is(err, ErrNoKeeper) || time.Since(since) >= limit {
			return reply, err
		}
		if err := patience.wait(ctx, err); err != nil {
			return nil, err
		}
	}
}

// KeeperAlive reports whether a keeper answers within limit.
func (q *Queue) KeeperAlive(ctx context.Context, limit time.Duration) bool {
	_, err := q.askPatiently(ctx, limit, pingRequest, nil)
	return err == nil
}

// Lookup sets answers[i] to the cached answer of keys[i], or leaves it empty.
// It waits up to limit for there to be a keeper.
func (q *Queue) Lookup(ctx context.Context, limit time.Duration, keys []puzzle.Key, answers []puzzle.PackedAnswer) error {
	for some := range slices.Chunk(keys, q.maxPayload()/puzzle.KeySize) {
		request := wire.AppendKeys(make([]byte, 0, len(some)*puzzle.KeySize), some)
		reply, err := q.askPatiently(ctx, limit, lookupRequest, request)
		if err != nil {
			return err
		}
		if err := wire.DecodeAnswers(reply, answers[:len(some)]); err != nil {
			return err
		}
		answers = answers[len(some):]
	}
	return nil
}

// Flush returns once every answer stored so far is in the cache file. It waits
// up to limit for a keeper to do so.
func (q *Queue) Flush(ctx context.Context, limit time.Duration) error {
	_, err := q.askPatiently(ctx, limit, flushRequest, nil)
	return err
}

// Scan returns a page of the cache file. It waits up to limit for a keeper.
func (q *Queue) Scan(ctx context.Context, limit time.Duration, position []byte) (page Page, err error) {
	reply, err := q.askPatiently(ctx, limit, scanRequest, position)
	if err != nil {
		return page, err
	}
	return page, json.Unmarshal(reply, &page)
}
