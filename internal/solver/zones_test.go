package solver

import (
	"strings"
	"testing"

	"pushbox/internal/oracle"
)

// Two places of the player give a box one stance exactly when it can walk between them.
func TestStancesMatchFloods(t *testing.T) {
	type word = [1]uint64
	r := seeded()
	for range 300 {
		p := oracle.Random(r, 2+r.IntN(7), 2+r.IntN(7), 1, 0.5*r.Float64())
		var b board[word]
		var z zones[word]
		b.load(p)
		z.reset(&newSolver().meter, &b, len(p.Cells))
		for box := range members(0, b.floor[0]) {
			blocked, room := word{1 << box}, word{1 << box}
			b.flood(&room, &word{})
			for here := range members(0, room[0]&^blocked[0]) {
				reach := word{1 << here}
				b.flood(&reach, &blocked)
				for there := range members(0, room[0]&^blocked[0]) {
					if same := z.stance(box, here) == z.stance(box, there); same != has(&reach, there) {
						t.Fatalf("with a box on %d, %d and %d share a stance: %v\n%v", box, here, there, same, p)
					}
				}
			}
		}
	}
}

// No box can be turned towards the top goal, as the player cannot get round it.
// A search of the layouts would outgrow the budget.
func TestZonesProveWithoutSearching(t *testing.T) {
	p := oracle.Parse(strings.Join([]string{
		"##.   ######",
		"#### #######",
		"@           ",
		" $ $ $ $ $  ",
		"          $ ",
		" $ $ $ $ $  ",
		"            ",
		" . . . . .  ",
		"            ",
		" . . . . .  ",
	}, "/"))
	for _, m := range metrics {
		expect(t, New(NewBudget(1<<20)), p, m, oracle.Optimum{})
	}
}
