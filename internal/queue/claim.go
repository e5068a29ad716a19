package queue

import (
	"context"
	"errors"
)

// A Claim says which cache is the pool's, and which process serves it. The zero
// Claim is that of a pool that has never had a keeper.
type Claim struct {
	Cache  string `json:"cache"`
	Holder string `json:"holder"`
}

var claimSubject = subject(stateKind, poolOwner, "keeper")

// Claim returns the pool's claim.
func (q *Queue) Claim(ctx context.Context) (Claim, error) {
	r, err := readRecord[Claim](ctx, q, claimSubject)
	return r.value, err
}

// SwapClaim replaces the claim old by next, and reports whether it could.
func (q *Queue) SwapClaim(ctx context.Context, old, next Claim) (bool, error) {
	errTaken := errors.New("the claim has changed")
	_, err := updateRecord(ctx, q, claimSubject, func(r *record[Claim]) error {
		if r.value != old && r.value != next {
			return errTaken
		}
		r.value = next
		return nil
	})
	if errors.Is(err, errTaken) {
		return false, nil
	}
	return err == nil, err
}
