package solver

import "math"

// far is the distance to a goal that a box cannot reach. It exceeds any sum of
// real distances.
const far = maxZones * maxLayoutCells * maxLayoutCells

// A matcher pairs boxes with goals so that the sum of their distances is least.
// It is the Hungarian method, run one box at a time: each goal has a price, and
// every box holds a goal for which distance plus price is its least.
type matcher struct {
	goals     int
	distances []int32 // by stance, then goal
	pairs     []pair  // by goal
	routes    []route
}

type pair struct {
	box      stance // or vacant
	distance int32
	price    int64
}

const vacant = -1

// A route is a chain of exchanges by which a new box frees one goal for the next.
type route struct {
	length int64
	goal   int32
	via    int32 // the index of the route that it extends, or direct
}

const direct = -1

func (m *matcher) row(box stance) []int32 { return m.distances[int(box)*m.goals:][:m.goals] }

// reset removes every box, and makes every distance far.
func (m *matcher) reset(meter *meter, stances, goals int) bool {
	m.goals = goals
	if !resize(meter, &m.distances, stances*goals) || !resize(meter, &m.pairs, goals) || !resize(meter, &m.routes, goals) {
		return false
	}
	for i := range m.distances {
		m.distances[i] = far
	}
	for i := range m.pairs {
		m.pairs[i].box = vacant
	}
	return true
}

// total returns the sum of the distances, once every goal has a box.
func (m *matcher) total() (sum int64) {
	for _, p := range m.pairs {
		sum += int64(p.distance)
	}
	return sum
}

// add pairs one more box, along the shortest route that ends on a vacant goal.
func (m *matcher) add(box stance) {
	// Prices only rise, but stay near each other, so lengths are kept relative.
	base := m.pairs[0].price
	for goal, distance := range m.row(box) {
		m.routes[goal] = route{int64(distance) + m.pairs[goal].price - base, int32(goal), direct}
	}
	last := 0
	for m.settle(last); m.pairs[m.routes[last].goal].box != vacant; m.settle(last) {
		m.relax(last)
		last++
	}
	for _, r := range m.routes[:last] {
		m.pairs[r.goal].price += m.routes[last].length - r.length
	}
	for i := int32(last); i != direct; i = m.routes[i].via {
		r, taker := m.routes[i], box
		if r.via != direct {
			taker = m.pairs[m.routes[r.via].goal].box
		}
		m.pairs[r.goal].box, m.pairs[r.goal].distance = taker, m.row(taker)[r.goal]
	}
}

// settle moves the shortest of routes[n:] to index n. A vacant goal wins a tie.
func (m *matcher) settle(n int) {
	// One number holds the order and the index, so that the loop has no branch.
	best := int64(math.MaxInt64)
	for i, r := range m.routes[n:] {
		taken := int64(^m.pairs[r.goal].box >> 31 & 1)
		best = min(best, (2*r.length+taken)*maxLayoutCells+int64(i))
	}
	i := n + int(best&(maxLayoutCells-1))
	m.routes[n], m.routes[i] = m.routes[i], m.routes[n]
}

// relax shortens the routes after n by letting the box at the end of n move on.
func (m *matcher) relax(n int) {
	held := m.pairs[m.routes[n].goal]
	row, base := m.row(held.box), m.routes[n].length-int64(held.distance)-held.price
	later := m.routes[n+1:]
	for i, r := range later {
		if length := base + int64(row[r.goal]) + m.pairs[r.goal].price; length < r.length {
			r.length, r.via = length, int32(n)
		}
		later[i] = r
	}
}
