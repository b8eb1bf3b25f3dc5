package host

import (
	"math/bits"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// flagsPerRow is how many flags are packed into one word. Packing lets the code that
// moves elements be the same for every type of flag.
const flagsPerRow = 64

// Split implements primitive.Set.
func (Primitives) Split(c *device.Call, job primitive.Split) int {
	rows := elements[uint64](primitive.Indices(c, (job.Flags.Len()+flagsPerRow-1)/flagsPerRow))
	parts := parallel.Parts(len(rows), grain/flagsPerRow)

	pack := bySize(job.Flags.Type, packFlags[uint8], packFlags[uint16], packFlags[uint32], packFlags[uint64])
	setBefore := make([]int, parts+1)
	parallel.Each(len(rows), parts, func(part, lo, hi int) { setBefore[part+1] = pack(rows[lo:hi], job.Flags, lo*flagsPerRow) })
	for part := range parts {
		setBefore[part+1] += setBefore[part]
	}
	numSet := setBefore[parts]

	move := bySize(job.Out.Type, splitRows[uint8], splitRows[uint16], splitRows[uint32], splitRows[uint64])
	parallel.Each(len(rows), parts, func(part, lo, hi int) {
		first := lo * flagsPerRow
		move(job, rows[lo:hi], first, setBefore[part], numSet+first-setBefore[part])
	})
	return numSet
}

// packFlags fills rows from the flags that start at first, and returns how many are set.
func packFlags[T word](rows []uint64, array primitive.Array, first int) (numSet int) {
	flags := elements[T](array)[first:]
	for r := range rows {
		var row uint64
		for i, flag := range flags[r*flagsPerRow : min((r+1)*flagsPerRow, len(flags))] {
			var bit uint64
			if flag != 0 {
				bit = 1
			}
			row |= bit << (i % flagsPerRow)
		}
		rows[r] = row
		numSet += bits.OnesCount64(row)
	}
	return numSet
}

// splitRows moves the elements of rows, which start at element first, to the places from nextSet and nextUnset on.
func splitRows[T word](job primitive.Split, rows []uint64, first, nextSet, nextUnset int) {
	out, in := elements[T](job.Out), elements[T](job.In)
	for _, row := range rows {
		for i := first; i < min(first+flagsPerRow, len(out)); i++ {
			value := T(i)
			if i < len(in) {
				value = in[i]
			}
			// Arithmetic in place of a branch, which random flags would mispredict half of the time.
			set := int(row & 1)
			out[nextUnset+(nextSet-nextUnset)&-set] = value
			nextSet, nextUnset, row = nextSet+set, nextUnset+1-set, row>>1
		}
		first += flagsPerRow
	}
}
