package queue

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"pushbox/internal/testbed"
)

func newQueue(t *testing.T) *Queue { return must(connect(t, testbed.Server(t).ClientURL(), Config{})) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// queued makes a job of these chunks.
func queued(t *testing.T, q *Queue, job Job, chunks ...string) JobID {
	job.ID, job.Chunks = NewJobID(), len(chunks)
	check(t, q.CreateJob(t.Context(), job))
	for i, chunk := range chunks {
		check(t, q.PublishChunk(t.Context(), ChunkID{job.ID, i}, []byte(chunk)))
	}
	return job.ID
}

func take(t *testing.T, q *Queue, id JobID) *Delivery {
	t.Helper()
	delivery := must(q.Feed(id).Next(t.Context()))
	if delivery == nil {
		t.Fatal("no chunk is waiting")
	}
	return delivery
}

// owners returns the jobs of which the server holds anything.
func owners(t *testing.T, q *Queue) []JobID {
	ids := must(q.ActiveJobs(t.Context()))
	for _, stream := range []jetstream.Stream{q.work, q.results, q.state} {
		subjects, _, err := q.subjects(t.Context(), stream, ">")
		check(t, err)
		for subj := range subjects {
			ids = append(ids, ownerOf(subj))
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func TestFirstResultsWin(t *testing.T) {
	q := newQueue(t)
	id := queued(t, q, Job{Detached: true, State: Running}, "chunk")
	check(t, q.PublishChunk(t.Context(), ChunkID{id, 0}, []byte("the same again")))
	if job := must(q.Job(t.Context(), id)); job.State != Running || must(q.Depth(t.Context())).Chunks != 1 {
		t.Errorf("job = %+v, depth = %+v", job, must(q.Depth(t.Context())))
	}

	delivery := take(t, q, id)
	check(t, delivery.Finish(t.Context(), []byte("first")))
	check(t, delivery.store(t, "second"))
	if got := must(q.Results(t.Context(), delivery.ChunkID)); string(got.Data) != "first" {
		t.Errorf("results = %q", got.Data)
	}
	if job := must(q.Job(t.Context(), id)); job.State != Done || !errors.Is(q.CancelJob(t.Context(), id), ErrJobDone) {
		t.Errorf("job = %+v", job)
	}
}

func (d *Delivery) store(t *testing.T, results string) error {
	return d.q.store(t.Context(), d.subject(resultsKind), []byte(results))
}

func TestLargeMessagesTravelInParts(t *testing.T) {
	q, large := newQueue(t), make([]byte, 5<<19)
	must(rand.NewChaCha8([32]byte{}).Read(large))
	id := queued(t, q, Job{State: Running}, string(large))
	delivery := take(t, q, id)
	if !bytes.Equal(must(delivery.Chunk(t.Context())), large) {
		t.Error("the chunk has changed")
	}
	check(t, delivery.Finish(t.Context(), large[1:]))
	if !bytes.Equal(must(q.Results(t.Context(), delivery.ChunkID)).Data, large[1:]) {
		t.Error("the results have changed")
	}
	check(t, q.DeleteJob(t.Context(), id))
	if left := owners(t, q); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestDeleteThrough(t *testing.T) {
	q := newQueue(t)
	id, other := queued(t, q, Job{State: Running}, "a", "b", "c"), queued(t, q, Job{State: Running}, "a")
	for _, job := range []JobID{other, id, id, id} {
		check(t, take(t, q, job).Finish(t.Context(), []byte("results")))
	}
	stored := func(job JobID, number int) *Results { return must(q.Results(t.Context(), ChunkID{job, number})) }

	stale := stored(id, 2)
	q.relink()
	stale.DeleteThrough(t.Context())
	stored(id, 1).DeleteThrough(t.Context())
	if stored(id, 0) != nil || stored(id, 1) != nil || stored(id, 2) == nil || stored(other, 0) == nil {
		t.Error("only the job's first two results should be gone")
	}
}

func TestChunkWithoutItsPartsIsLost(t *testing.T) {
	q := newQueue(t)
	id := queued(t, q, Job{State: Running}, string(make([]byte, 2<<20)))
	check(t, q.purgeOwner(t.Context(), q.results, resultsKind, id))
	if _, err := take(t, q, id).Chunk(t.Context()); !errors.Is(err, errPartsMissing) {
		t.Fatalf("error = %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for lost := []int(nil); len(lost) == 0; { // the server does not confirm a drop
		var err error
		lost, err = q.Lost(ctx, id, 0, 1)
		check(t, err)
	}
}

func TestUnsealedJobIsNeverDone(t *testing.T) {
	q := newQueue(t)
	id := queued(t, q, Job{Detached: true, State: Open}, "chunk")
	check(t, take(t, q, id).Finish(t.Context(), []byte("results")))
	check(t, q.sweepJobs(t.Context(), 0))
	if job := must(q.Job(t.Context(), id)); job.State != Open {
		t.Errorf("job = %+v", job)
	}
}

func TestSweepExpiresAndRetains(t *testing.T) {
	q := newQueue(t)
	attached := queued(t, q, Job{State: Running}, "chunk")
	unsealed := queued(t, q, Job{Detached: true, State: Open}, "chunk")
	waiting := queued(t, q, Job{Detached: true, State: Running}, "chunk")
	done := queued(t, q, Job{Detached: true, State: Running}, "chunk")
	check(t, take(t, q, done).Finish(t.Context(), []byte("results")))
	cancelled := queued(t, q, Job{Detached: true, State: Running}, "chunk")
	check(t, q.CancelJob(t.Context(), cancelled))

	for _, step := range []struct {
		later time.Duration
		want  []JobID
	}{
		{0, []JobID{attached, unsealed, waiting, done, cancelled}},
		{time.Minute - sweepInterval, []JobID{waiting, done, cancelled}},
		{7*24*time.Hour - time.Hour, []JobID{waiting, done, cancelled}},
		{7*24*time.Hour + time.Hour, []JobID{waiting}},
	} {
		check(t, q.sweepJobs(t.Context(), step.later))
		if got := owners(t, q); !slices.Equal(got, slices.Sorted(slices.Values(step.want))) {
			t.Errorf("after %v the jobs are %v, want %v", step.later, got, step.want)
		}
	}
	if err := q.UpdateJob(t.Context(), Job{ID: unsealed, State: Running}); !errors.Is(err, ErrNoJob) {
		t.Errorf("sealing an expired job gives %v", err)
	}
}

func TestSweepDeletesLateResults(t *testing.T) {
	q := newQueue(t)
	kept, deleted := queued(t, q, Job{State: Running}, "chunk"), queued(t, q, Job{State: Running}, "chunk")
	delivery := take(t, q, deleted)
	check(t, q.DeleteJob(t.Context(), deleted))
	check(t, delivery.Finish(t.Context(), []byte("late")))
	check(t, q.sweepOrphans(t.Context()))
	if got := owners(t, q); !slices.Equal(got, []JobID{kept}) {
		t.Errorf("jobs = %v, want %v", got, kept)
	}
}

func TestUnknownJobNamesThePool(t *testing.T) {
	q := newQueue(t)
	_, err := q.Job(t.Context(), NewJobID())
	wantError(t, err, q.Name())
	for _, text := range []string{"", "*", ">", "pool", "aaaaaa.aaaaa"} {
		if _, err := q.ParseJobID(text); !errors.Is(err, ErrNoJob) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestChunkOfAnAbandonedFetchIsHandedBack(t *testing.T) {
	q := newQueue(t)
	id := queued(t, q, Job{State: Running}, "first", "second")
	feed := q.Feed(id)
	must(feed.Next(t.Context())) // which finds the consumer

	returned := make(chan struct{}, 1)
	defer must(q.Listen(id, ChunkQueued, func(JobID) { returned <- struct{}{} }))()
	abandoned, cancel := context.WithCancel(t.Context())
	cancel()
	if delivery, _ := feed.Next(abandoned); delivery != nil {
		t.Skip("the chunk arrived before the fetch could be given up")
	}
	select {
	case <-returned:
	case <-time.After(time.Minute):
		t.Error("the chunk was not handed back")
	}
}
