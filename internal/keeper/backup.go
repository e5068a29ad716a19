package keeper

import (
	"context"
	"errors"
	"fmt"
	"time"

	"pushbox/internal/cache"
	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
)

// backupPatience is how long a backup waits for a keeper at each step.
const backupPatience = 15 * time.Second

// Backup copies the pool's running cache to a new cache file at path, and
// returns how many answers that holds.
//
// It reads a page at a time, so it never holds the keeper up. Answers are only
// ever added, so the copy has at least all that were stored when it began.
func Backup(ctx context.Context, q *queue.Queue, path string) (int64, error) {
	if err := q.Flush(ctx, backupPatience); err != nil {
		return 0, err
	}
	page, err := q.Scan(ctx, backupPatience, nil)
	if err != nil {
		return 0, err
	} else if page.Total == 0 { // most likely a mistyped --data, and it must not pass for a backup
		return 0, fmt.Errorf("%s has no answers to back up: check --data or --nats", q.Name())
	}
	first := page
	return cache.WriteCopy(path, cache.ID(first.Cache), func(yield func(puzzle.AnswerList, error) bool) {
		for yield(page.Answers, err) && page.Next != nil {
			page, err = q.Scan(ctx, backupPatience, page.Next)
			if err == nil && (page.Cache != first.Cache || page.Total < first.Total) {
				err = errors.New("the pool's cache was replaced during the backup; run it again")
			}
		}
	})
}
