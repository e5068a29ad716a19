package pool

import (
	"cmp"
	"context"
	"fmt"

	"pushbox/internal/queue"
)

const (
	// trustedAttempts is how often a chunk is delivered before it is suspected
	// of killing workers. Handing it back counts too, but that costs only time.
	trustedAttempts = 3
	// fatalDeaths is how many workers must die on one puzzle to give it up.
	fatalDeaths = 2
)

// solveSuspect solves a chunk one puzzle at a time, recording each before it
// starts. If the process dies, the next worker sees which puzzle it was on.
func (t *thread) solveSuspect(ctx context.Context, delivery *queue.Delivery, out *outcome) error {
	// Or a slow and harmless puzzle would share the blame for every death.
	t.careful.Lock()
	defer t.careful.Unlock()
	t.config.Log.Warn("a chunk keeps coming back; solving it one puzzle at a time",
		"job", delivery.Job, "chunk", delivery.Number, "attempt", delivery.Attempt)

	suspects, err := delivery.UpdateSuspects(ctx, func(s *queue.Suspects) {
		if s.Current != nil {
			s.Deaths, s.Current = append(s.Deaths, *s.Current), nil
		}
	})
	if err != nil {
		return err
	}
	deaths := make(map[int]int)
	for _, i := range suspects.Deaths {
		deaths[i]++
	}

	mark := func(ctx context.Context, current *int) error {
		_, err := delivery.UpdateSuspects(ctx, func(s *queue.Suspects) { s.Current = current })
		return err
	}
	for i := 0; i < len(t.chunk.Items) && err == nil; i++ {
		if deaths[i] >= fatalDeaths {
			t.giveUp(i, fmt.Sprintf("%d workers died while solving it; give workers more memory, or lower --memory", deaths[i]), out)
		} else if err = mark(ctx, &i); err == nil {
			err = t.solveAlone(ctx, i, out)
		}
	}
	leaving, cancel := queue.Grace(ctx, leaveTimeout)
	defer cancel()
	return cmp.Or(mark(leaving, nil), err)
}
