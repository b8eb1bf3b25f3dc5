package host

import (
	"math/bits"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Split implements primitive.Set.
func (Primitives) Split(c *device.Call, job primitive.Split) int {
	flags, move := newFlagRows(c, job.Flags), moverOf(job.Out, job.In)
	flags.each(func(rows []uint64, first, setBefore int) {
		// A batch is still in the cache when its unflagged elements are moved.
		const batchRows = 32
		nextSet, nextUnset := setBefore, flags.numSet()+first-setBefore
		for ; len(rows) > 0; first += batchRows * flagsPerRow {
			batch := rows[:min(batchRows, len(rows))]
			nextSet = move(job.Out, job.In, batch, first, nextSet, 1)
			for r := range batch {
				batch[r] = ^batch[r]
			}
			if past := first + len(batch)*flagsPerRow - job.Flags.Len(); past > 0 {
				batch[len(batch)-1] &= 1<<(flagsPerRow-past) - 1
			}
			nextUnset = move(job.Out, job.In, batch, first, nextUnset, 1)
			rows = rows[len(batch):]
		}
	})
	return flags.numSet()
}

// Compact implements primitive.Set.
func (Primitives) Compact(c *device.Call, job primitive.Compact) int {
	flags, move := newFlagRows(c, job.Flags), moverOf(job.Out, job.In)
	flags.each(func(rows []uint64, first, setBefore int) {
		if job.Backward {
			move(job.Out, job.In, rows, first, flags.numSet()-1-setBefore, -1)
		} else {
			move(job.Out, job.In, rows, first, setBefore, 1)
		}
	})
	return flags.numSet()
}

// mover moves the elements whose bits are set in rows, which start at element first, to out[next], out[next+step]
// and so on. It returns the place after the last.
type mover func(out, in primitive.Array, rows []uint64, first, next, step int) int

func moverOf(out, in primitive.Array) mover {
	if !in.Exists() {
		return movePositions
	}
	return bySize(out.Type, moveWords[uint8], moveWords[uint16], moveWords[uint32], moveWords[uint64])
}

func moveWords[T word](outArray, inArray primitive.Array, rows []uint64, first, next, step int) int {
	out, in := elements[T](outArray), elements[T](inArray)[first:]
	for r, row := range rows {
		from := in[r*flagsPerRow:]
		if row == 1<<flagsPerRow-1 && step == 1 {
			next += copy(out[next:], from[:flagsPerRow])
			continue
		}
		for ; row != 0; row &= row - 1 {
			out[next] = from[bits.TrailingZeros64(row)]
			next += step
		}
	}
	return next
}

func movePositions(outArray, _ primitive.Array, rows []uint64, first, next, step int) int {
	out := elements[int](outArray)
	for r, row := range rows {
		for ; row != 0; row &= row - 1 {
			out[next] = first + r*flagsPerRow + bits.TrailingZeros64(row)
			next += step
		}
	}
	return next
}
