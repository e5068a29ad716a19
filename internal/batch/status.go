package batch

import (
	"context"
	"time"

	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
)

// A JobInfo is a job as users see it.
type JobInfo struct {
	ID         queue.JobID   `json:"id"`
	State      queue.State   `json:"state"`
	Detached   bool          `json:"detached"`
	Metric     puzzle.Metric `json:"metric"`
	Solution   bool          `json:"solution"`
	Puzzles    int           `json:"puzzles"`
	Chunks     int           `json:"chunks"`
	ChunksDone int           `json:"chunks_done"`
	Created    time.Time     `json:"created"`
}

// Describe returns what users see of a job.
func Describe(job queue.Job) JobInfo {
	return JobInfo{
		job.ID, job.State, job.Detached, job.Options.Metric, job.Options.Solution,
		job.Puzzles, job.Chunks, job.ChunksDone, job.Created.Truncate(time.Second),
	}
}

// Jobs returns the pool's jobs, oldest first.
func (c Client) Jobs(ctx context.Context) ([]JobInfo, error) {
	jobs, err := c.Queue.Jobs(ctx)
	infos := make([]JobInfo, len(jobs))
	for i, job := range jobs {
		infos[i] = Describe(job)
	}
	return infos, err
}

// A Status is a pool as users see it.
type Status struct {
	Pool    string       `json:"pool"`
	Workers []WorkerInfo `json:"workers"`
	Keeper  *KeeperInfo  `json:"keeper"` // nil if none answers
	Queue   queue.Depth  `json:"queue"`
}

// A WorkerInfo is a worker and its name.
type WorkerInfo struct {
	Name string `json:"name"`
	queue.WorkerStatus
}

// A KeeperInfo is the keeper's name and its cache.
type KeeperInfo struct {
	Name string `json:"name"`
	queue.CacheStatus
	HitRate float64 `json:"hit_rate"` // from 0 to 1
}

// Status calls the roll of the pool, which takes a quarter of a second.
func (c Client) Status(ctx context.Context) (Status, error) {
	status := Status{Pool: c.Queue.Name(), Workers: []WorkerInfo{}}
	members, err := c.Queue.Members(ctx)
	if err != nil {
		return status, err
	}
	for _, member := range members {
		if member.Worker != nil {
			status.Workers = append(status.Workers, WorkerInfo{member.Name, *member.Worker})
		}
		if cache := member.Cache; cache != nil {
			status.Keeper = &KeeperInfo{member.Name, *cache, float64(cache.Hits) / float64(max(cache.Lookups, 1))}
		}
	}
	status.Queue, err = c.Queue.Depth(ctx)
	return status, err
}
