package puzzle

import (
	"context"
	"errors"
)

// MaxMoves is the longest solution that is written out. A maze near MaxCells
// can need a long way round for every push.
const MaxMoves = 64 << 20

var (
	errTooManyMoves = errors.New("the solution is over the limit of 67,108,864 moves; solve it without --solution")
	errWrongPushes  = errors.New("the pushes do not solve the puzzle")
)

// A Walker turns pushes into moves. The zero Walker is ready to use.
type Walker struct {
	game   Game
	toward []uint8 // by cell: 1 + the Direction that leads to the target; all 0 between walks
	queue  []int32
}

// AppendSolution appends the LURD moves that make pushes on p, with a shortest
// walk before each. It plays them as it goes, and fails unless they solve p.
func (w *Walker) AppendSolution(ctx context.Context, dst []byte, p Puzzle, pushes []Push) ([]byte, error) {
	game := &w.game
	game.Reset(p)
	w.toward = zeroed(w.toward, len(game.cells))
	start := len(dst)
	for _, push := range pushes {
		if push.Cell < 0 || int(push.Cell) >= len(p.Cells) {
			return dst, errWrongPushes
		}
		if behind := p.borderedIndex(int(push.Cell)) - game.steps[push.Direction]; behind != game.player {
			if ctx.Err() != nil {
				return dst, context.Cause(ctx)
			}
			dst = w.appendWalk(dst, behind)
			if behind != game.player {
				return dst, errWrongPushes
			}
		}
		if game.Move(push.Direction) != Pushed {
			return dst, errWrongPushes
		}
		if dst = append(dst, "LURD"[push.Direction]); len(dst)-start > MaxMoves {
			return dst, errTooManyMoves
		}
	}
	if !game.Solved() {
		return dst, errWrongPushes
	}
	return dst, nil
}

// appendWalk walks the player to target, if there is a way. It searches from
// the target, so that the way reads forwards from the player.
func (w *Walker) appendWalk(dst []byte, target int) []byte {
	game := &w.game
	if !game.free(target) {
		return dst
	}
	queue := w.queue[:0]
	queue = append(queue, int32(target))
	w.toward[target] = 1
	for head := 0; head < len(queue) && w.toward[game.player] == 0; head++ {
		for d, step := range &game.steps {
			if from := int(queue[head]) - step; w.toward[from] == 0 && game.free(from) {
				w.toward[from] = uint8(d) + 1
				queue = append(queue, int32(from))
			}
		}
	}
	for game.player != target && w.toward[game.player] != 0 {
		d := Direction(w.toward[game.player] - 1)
		game.Move(d)
		dst = append(dst, "lurd"[d])
	}
	for _, cell := range queue {
		w.toward[cell] = 0
	}
	w.queue = queue
	return dst
}
