package keeper

import (
	"bytes"
	"encoding/binary"
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
	"pushbox/internal/testbed"
)

// answerOf returns the answer that these tests store for a key.
func answerOf(key puzzle.Key) puzzle.PackedAnswer { return key[8 : 9+key[8]%8] }

func randomAnswers(r *rand.Rand, count int) (keys []puzzle.Key, list puzzle.AnswerList) {
	for range count {
		var key puzzle.Key
		binary.BigEndian.PutUint64(key[:], r.Uint64())
		binary.BigEndian.PutUint64(key[8:], r.Uint64())
		if r.IntN(100) == 0 { // some tie in all the bits that a table's slot holds, at its very end
			binary.BigEndian.PutUint32(key[:], 1<<32-1-r.Uint32N(1<<28)&^(1<<22-1))
		}
		keys, list = append(keys, key), list.Append(key, answerOf(key))
	}
	return keys, list
}

func wantAnswers(t *testing.T, keys []puzzle.Key, answers []puzzle.PackedAnswer) {
	t.Helper()
	for i, key := range keys {
		if !bytes.Equal(answers[i], answerOf(key)) {
			t.Fatalf("key %v has answer %v", key, answers[i])
		}
	}
}

func TestTableFindsAndSorts(t *testing.T) {
	keys, list := randomAnswers(rand.New(rand.NewPCG(1, 1)), 150_000)
	var answers table
	answers.add(list)
	answers.add(list)
	found := make([]puzzle.PackedAnswer, len(keys)+1)
	answers.fill(append(keys, puzzle.Key{}), found)
	if wantAnswers(t, keys, found); found[len(keys)] != nil {
		t.Error("a key that was never added has an answer")
	}

	var want puzzle.AnswerList
	for _, key := range slices.SortedFunc(slices.Values(keys), puzzle.Key.Compare) {
		want = want.Append(key, answerOf(key))
	}
	var got puzzle.AnswerList
	for run := range answers.sorted {
		got = append(got, run...)
	}
	if !bytes.Equal(got, want) {
		t.Error("the sorted list is wrong")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestStoredAnswersAreFoundAtOnceAndAfterARestart(t *testing.T) {
	ctx, r, log := t.Context(), rand.New(rand.NewPCG(2, 2)), slog.New(slog.DiscardHandler)
	q := must(queue.Connect(ctx, queue.Config{Servers: must(queue.ParseServers(testbed.Server(t).ClientURL())), Log: log}))
	defer q.Close()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	lookup := func(keys []puzzle.Key) {
		t.Helper()
		answers := make([]puzzle.PackedAnswer, len(keys))
		check(q.Lookup(ctx, time.Minute, keys, answers))
		wantAnswers(t, keys, answers)
	}

	config := Config{Dir: t.TempDir(), Log: log}
	k := must(Start(ctx, q, config))
	s := k.term.Load().store
	check(s.whileReading(ctx, func() error {
		s.limit = 20_000 // so that look-ups meet commits
		return nil
	}))
	var all, last []puzzle.Key
	for i := range 20 {
		keys, list := randomAnswers(r, []int{8000, 8000, 8000, 120_000}[i%4]) // the last fills several messages
		check(q.StoreAnswers(ctx, list))
		lookup(slices.Concat(keys, last))
		all, last = append(all, keys...), keys
	}
	check(k.Close())
	if depth := must(q.Depth(ctx)); depth.AnswerBytes > 0 {
		t.Errorf("%d bytes of answers are still queued", depth.AnswerBytes)
	}

	k = must(Start(ctx, q, config))
	if lookup(all); k.Status().Answers != int64(len(all)) {
		t.Errorf("the cache counts %d answers of %d", k.Status().Answers, len(all))
	}
	check(k.Close())
}
