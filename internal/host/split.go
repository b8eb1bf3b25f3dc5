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
	if !primitive.AreWords(out, in) {
		return moveBytes
	}
	return bySize(out.Type, moveWords[uint8], moveWords[uint16], moveWords[uint32], moveWords[uint64])
}

// longRuns is the number of set bits in a row from which it pays to move a run at a time.
const longRuns = 58

// takeRun finds the lowest run of set bits, lo to hi-1, and clears it.
func takeRun(row uint64) (lo, hi int, rest uint64) {
	carried := row + row&-row
	return bits.TrailingZeros64(row), bits.TrailingZeros64(carried), row & carried
}

func moveWords[T word](outArray, inArray primitive.Array, rows []uint64, first, next, step int) int {
	out, in := elements[T](outArray), elements[T](inArray)[first:]
	for r, row := range rows {
		if from := in[r*flagsPerRow:]; bits.OnesCount64(row) < longRuns {
			next = moveEach(out, from, row, next, step)
		} else {
			next = moveRuns(out, from, row, next, step)
		}
	}
	return next
}

// moveEach stays a call of its own, since among its caller's variables it would run out of registers.
//
//go:noinline
func moveEach[T word](out, from []T, row uint64, next, step int) int {
	for ; row != 0; row &= row - 1 {
		out[next] = from[bits.TrailingZeros64(row)]
		next += step
	}
	return next
}

func moveRuns[T word](out, from []T, row uint64, next, step int) int {
	for row != 0 {
		var lo, hi int
		if lo, hi, row = takeRun(row); step > 0 {
			next += copy(out[next:], from[lo:hi])
			continue
		}
		for _, x := range from[lo:hi] {
			out[next] = x
			next--
		}
	}
	return next
}

func moveBytes(outArray, inArray primitive.Array, rows []uint64, first, next, step int) int {
	out, in, size := outArray.Host, inArray.Host, inArray.Type.Size
	for r, row := range rows {
		from := in[(first+r*flagsPerRow)*size:]
		if step < 0 || bits.OnesCount64(row) < longRuns {
			for ; row != 0; row &= row - 1 {
				copy(out[next*size:], from[bits.TrailingZeros64(row)*size:][:size])
				next += step
			}
		}
		for row != 0 {
			lo, hi, rest := takeRun(row)
			copy(out[next*size:], from[lo*size:hi*size])
			next, row = next+hi-lo, rest
		}
	}
	return next
}
