package pool

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"pushbox/internal/queue"
)

const (
	// An empty job is asked again after a pause that grows between these.
	minPause = time.Millisecond
	maxPause = time.Second
	// pollInterval bounds how late a lost event is made up for.
	pollInterval = 2 * time.Second
)

// A dispatcher takes a chunk from each job in turn, new jobs first. So a small
// job waits for one chunk's time, however much is queued before it.
type dispatcher struct {
	ctx  context.Context
	q    *queue.Queue
	only queue.JobID
	wake chan struct{}

	mu   sync.Mutex
	line []*job // in the order of their turns
}

type job struct {
	id     queue.JobID
	feed   *queue.Feed
	ctx    context.Context // ends when the job is stopped
	stop   context.CancelFunc
	heard  time.Time // when a chunk of it was last announced
	due    time.Time
	paused time.Duration
}

func newDispatcher(ctx context.Context, q *queue.Queue, only queue.JobID) *dispatcher {
	return &dispatcher{ctx: ctx, q: q, only: only, wake: make(chan struct{}, 1)}
}

// listen follows the queue's events until stop is called.
func (d *dispatcher) listen() (stop func(), err error) {
	jobs := cmp.Or(d.only, queue.AnyJob)
	stopQueued, err := d.q.Listen(jobs, queue.ChunkQueued, func(id queue.JobID) { d.note(id, true) })
	if err != nil {
		return nil, err
	}
	stopStopped, err := d.q.Listen(jobs, queue.JobStopped, func(id queue.JobID) {
		d.remove(func(j *job) bool { return j.id == id })
	})
	if err != nil {
		stopQueued()
		return nil, err
	}
	return func() { stopQueued(); stopStopped() }, nil
}

// poll keeps the line in step with the server's list of jobs.
func (d *dispatcher) poll() {
	for relinked := true; d.ctx.Err() == nil; {
		relink, began := d.q.Relinked(), time.Now()
		if ids, err := d.q.ActiveJobs(d.ctx); err == nil {
			active := make(map[queue.JobID]bool, len(ids))
			for _, id := range ids {
				if active[id] = true; d.only == "" || id == d.only {
					d.note(id, relinked)
				}
			}
			d.remove(func(j *job) bool { return !active[j.id] && j.heard.Before(began) })
		}
		select {
		case <-d.ctx.Done():
		case <-relink:
			relinked = true
		case <-time.After(pollInterval):
			relinked = false
		}
	}
}

// note puts a job in line if it is new. With news of a chunk, it ends its pause.
func (d *dispatcher) note(id queue.JobID, news bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.line, func(j *job) bool { return j.id == id })
	if i < 0 {
		j := &job{id: id, feed: d.q.Feed(id)}
		j.ctx, j.stop = context.WithCancel(d.ctx)
		i, d.line = 0, slices.Insert(d.line, 0, j)
	} else if !news {
		return
	}
	d.line[i].heard, d.line[i].due, d.line[i].paused = time.Now(), time.Time{}, 0
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

// remove takes jobs out of line, and stops their searches.
func (d *dispatcher) remove(gone func(*job) bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.line = slices.DeleteFunc(d.line, func(j *job) bool {
		if !gone(j) {
			return false
		}
		j.stop()
		return true
	})
}

// next waits for a chunk, and returns it with its job's context. It returns nil
// once the dispatcher's context has ended.
func (d *dispatcher) next() (context.Context, *queue.Delivery) {
	// A fetch may finish, since an exiting process could not hand back its chunk later.
	fetching, cancel := queue.Grace(d.ctx, 250*time.Millisecond)
	defer cancel()
	for d.ctx.Err() == nil {
		asked := time.Now()
		j, wait := d.firstDue(asked)
		if j == nil {
			select {
			case <-d.ctx.Done():
			case <-d.wake:
			case <-time.After(wait):
			}
			continue
		}
		// After an error the job is as good as empty: poll reports an outage,
		// and removes a job that is gone.
		delivery, _ := j.feed.Next(fetching)
		if d.served(j, asked, delivery != nil); delivery != nil {
			return j.ctx, delivery
		}
	}
	return nil, nil
}

// firstDue returns the job whose turn it is, or else how long to wait for one.
func (d *dispatcher) firstDue(now time.Time) (*job, time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	wait := time.Hour
	for _, j := range d.line {
		if !j.due.After(now) {
			return j, 0
		}
		wait = min(wait, j.due.Sub(now))
	}
	return nil, wait
}

// served sends a job that gave a chunk to the back, and pauses one that did not.
func (d *dispatcher) served(j *job, asked time.Time, gave bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if i := slices.Index(d.line, j); gave && i >= 0 {
		j.paused = 0
		d.line = append(slices.Delete(d.line, i, i+1), j)
	} else if j.heard.Before(asked) {
		j.paused = min(max(4*j.paused, minPause), maxPause)
		j.due = time.Now().Add(j.paused)
	}
}
