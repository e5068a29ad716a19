package puzzle

import "math/bits"

// inside marks the cells that the player could reach if boxes were no obstacle.
const inside = Player << 1

// largeForm finds the form of any puzzle. If what is left after trimming is
// over 8×8, orientations are ordered by their cells, row by row.
func (c *Canonicalizer) largeForm(p Puzzle, metric Metric) (Puzzle, Frame) {
	trimmed := c.trim(p, metric)
	crop := trimmed.nonWallArea()
	if crop.fitsBitboard() {
		return c.smallForm(trimmed, crop, metric)
	}

	first, end := crop.orientations()
	best := crop.frame(p.Width, first)
	for o := first + 1; o < end; o++ {
		if frame := crop.frame(p.Width, o); frame.less(best, trimmed.Cells) {
			best = frame
		}
	}

	width, height := int(best.width), int(best.height)
	cells := c.allocate(width * height)
	player := -1
	for y := range height {
		row, from := cells[y*width:][:width], best.origin+int32(y)*best.down
		for x := range row {
			cell := trimmed.Cells[from]
			if player < 0 && cell&Player != 0 {
				player = y*width + x
			}
			row[x] = cell &^ Player
			from += best.across
		}
	}
	return Puzzle{width, height, cells, player}, best
}

// less reports whether cells read less through f than through other.
func (f Frame) less(other Frame, cells []Cell) bool {
	for y := range f.height {
		i, j := f.origin+y*f.down, other.origin+y*other.down
		for range f.width {
			if cells[i] != cells[j] {
				return cells[i] < cells[j]
			}
			i, j = i+f.across, j+other.across
		}
	}
	return false
}

// trim returns a copy of p with wall for every cell that cannot matter, and
// the Player flag wherever the player could start to the same effect.
func (c *Canonicalizer) trim(p Puzzle, metric Metric) Puzzle {
	c.work = p.bordered(c.work)
	work, stride, player := c.work, p.Width+2, p.borderedIndex(p.Player)
	work[player] |= Player
	if metric == Pushes {
		c.flood(player, stride, Box, inside|Player)
		// The flood goes on through each box that it stopped at.
		for i := 0; i < len(work); i += 8 {
			if lanes(load(work, i), Box) == 0 {
				continue
			}
			for j := i; j < min(i+8, len(work)); j++ {
				if work[j]&Box != 0 && (work[j-1]|work[j+1]|work[j-stride]|work[j+stride])&inside != 0 {
					c.flood(j, stride, 0, inside)
				}
			}
		}
	} else {
		c.flood(player, stride, 0, inside)
	}

	// Dropping the border moves each cell to a lower index, so it is safe in place.
	for y := range p.Height {
		row := work[y*p.Width:][:p.Width]
		for x, cell := range work[(y+1)*stride+1:][:p.Width] {
			row[x] = kept[cell%Cell(len(kept))]
		}
	}
	return Puzzle{p.Width, p.Height, work[:len(p.Cells)], p.Player}
}

// kept gives what each flooded cell becomes in the trimmed grid.
var kept = func() (table [2 * inside]Cell) {
	for cell := range Cell(len(table)) {
		if cell&inside != 0 || cell == Floor|Box || cell == Floor|Goal {
			table[cell] = cell &^ inside
		}
	}
	return table
}()

// flood adds marks to the floor connected to start that is neither an obstacle
// nor inside already. It fills a row's whole run at a time.
func (c *Canonicalizer) flood(start, stride int, obstacle, marks Cell) {
	work, tested := c.work, Floor|inside|obstacle
	stack := c.stack[:0]
	stack = append(stack, int32(start))
	for len(stack) > 0 {
		left := int(stack[len(stack)-1])
		stack = stack[:len(stack)-1]
		if work[left]&tested != Floor {
			continue
		}
		for work[left-1]&tested == Floor {
			left--
		}
		end := left
		for ; work[end]&tested == Floor; end++ {
			work[end] |= marks
		}
		for _, first := range [...]int{left - stride, left + stride} {
			// Eight cells at a time, queue the first of each open run beside this one.
			for done := 0; done < end-left; done += 8 {
				word := load(work, first+done)
				open := gather(word, Floor) &^ gather(word, inside)
				if obstacle != 0 {
					open &^= gather(word, Box)
				}
				open &= uint8(1<<min(end-left-done, 8) - 1)
				for starts := open &^ (open << 1); starts != 0; starts &= starts - 1 {
					stack = append(stack, int32(first+done+bits.TrailingZeros8(starts)))
				}
			}
		}
	}
	c.stack = stack
}
