package solver

import (
	"math"
	"math/bits"
)

// A corral is floor that the player cannot reach, with the boxes that fence it.
// Suppose that it has to be opened, that every push which could be the first
// to open it goes inwards, and that the player can make each of those now. Then
// any solution can be reordered to start with one of them, in as many pushes,
// though perhaps in more moves.

// leaky is the number of pushes of a corral that does not meet the conditions.
const leaky = math.MaxInt

// chooseBoxes sets chosen to the boxes whose pushes are enough to try by pushes:
// those of the corral that has fewest, or else all.
func (b *board[S]) chooseBoxes(chosen, boxes, reach *S) {
	*chosen = *boxes
	var tried S
	fewest := leaky
	for i := 0; i < len(tried) && fewest > 1; {
		untried := b.floor[i] &^ ((*boxes)[i] | (*reach)[i] | tried[i])
		if untried == 0 {
			i++
			continue
		}
		var area, fence S
		area[i] = untried & -untried
		b.flood(&area, boxes)
		for j := range words(len(tried)) {
			tried[j] |= area[j]
		}
		if pushes := b.enclose(&fence, &area, boxes, reach); pushes < fewest {
			*chosen, fewest = fence, pushes
		}
	}
}

// enclose grows a corral from area, which it overwrites, until it meets the
// conditions. It sets fence to the corral's boxes and counts their pushes.
func (b *board[S]) enclose(fence, area, boxes, reach *S) (pushes int) {
	var corral S
	for {
		for i := range words(len(corral)) {
			corral[i] |= (*area)[i] | b.beside(area, i)
			(*fence)[i] = corral[i] & (*boxes)[i]
		}
		var needed S
		if pushes = b.openings(&needed, &corral, fence, reach); pushes == leaky {
			return leaky
		}
		var grew, unsolved uint64
		for i := range words(len(corral)) {
			added := needed[i] &^ corral[i]
			corral[i] |= added
			(*area)[i] = added &^ (*boxes)[i]
			grew |= added
			unsolved |= (*fence)[i] ^ corral[i]&b.goals[i]
		}
		switch {
		case grew != 0:
			b.flood(area, boxes)
		case unsolved != 0:
			return pushes
		default:
			return leaky
		}
	}
}

// openings counts the pushes that could be the first of a box of the fence. It
// adds to needed the cells that the corral must include: where such a push ends
// if it can be made now, and otherwise where the player would stand.
func (b *board[S]) openings(needed, corral, fence, reach *S) (pushes int) {
	var now S
	var outwards uint64
	for d, step := range &b.steps {
		for i := range words(len(now)) {
			stands := b.behind[d][i] & shifted(fence, i, -step) &^ (shifted(fence, i, -2*step) | (*corral)[i])
			now[i] = stands & (*reach)[i]
			(*needed)[i] |= stands &^ now[i]
		}
		for i := range words(len(now)) {
			ends := shifted(&now, i, 2*step)
			(*needed)[i] |= ends
			outwards |= ends & (*reach)[i]
			pushes += bits.OnesCount64(ends)
		}
	}
	if outwards != 0 {
		return leaky
	}
	return pushes
}
