package host

import (
	"encoding/binary"
	"math/bits"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// flagsPerRow is how many flags are packed into one word. Packing lets the code that
// moves elements be the same for every type of flag.
const flagsPerRow = 64

// flagRows holds a bit for each flag, cut into a part for each core.
type flagRows struct {
	rows      []uint64
	setBefore []int // for each part, and for the end
}

func newFlagRows(c *device.Call, flags primitive.Array) flagRows {
	const rowGrain = 4 * grain / flagsPerRow // an element takes little time here
	rows := elements[uint64](primitive.Indices(c, (flags.Len()+flagsPerRow-1)/flagsPerRow))
	parts := parallel.Parts(len(rows), rowGrain)
	pack := bySize(flags.Type, packByteFlags, packFlags[uint16], packFlags[uint32], packFlags[uint64])
	size, setBefore := flags.Type.Size, make([]int, parts+1)
	parallel.Each(len(rows), parts, func(part, lo, hi int) {
		whole := min(hi, flags.Len()/flagsPerRow)
		pack(rows[lo:whole], flags, lo*flagsPerRow)
		if whole < hi {
			rows[whole] = 0
			for i, b := range flags.Host[whole*flagsPerRow*size : flags.Size] {
				rows[whole] |= uint64(min(b, 1)) << (i / size)
			}
		}
		numSet := 0
		for _, row := range rows[lo:hi] {
			numSet += bits.OnesCount64(row)
		}
		setBefore[part+1] = numSet
	})
	for part := range parts {
		setBefore[part+1] += setBefore[part]
	}
	return flagRows{rows, setBefore}
}

func (f flagRows) numSet() int { return f.setBefore[len(f.setBefore)-1] }

// each runs body on all parts at once. A part starts at element first, and setBefore flags are set before it.
func (f flagRows) each(body func(rows []uint64, first, setBefore int)) {
	parallel.Each(len(f.rows), len(f.setBefore)-1, func(part, lo, hi int) { body(f.rows[lo:hi], lo*flagsPerRow, f.setBefore[part]) })
}

// packFlags fills whole rows from the flags that start at first. It reads forward, or the processor would not fetch ahead.
func packFlags[T word](rows []uint64, array primitive.Array, first int) {
	flags := elements[T](array)[first:]
	for r := range rows {
		row, f := uint64(0), (*[flagsPerRow]T)(flags[r*flagsPerRow:])
		for i := 0; i < flagsPerRow; i += 8 {
			high := pushFlag(pushFlag(pushFlag(pushFlag(0, uint64(f[i])), uint64(f[i+1])), uint64(f[i+2])), uint64(f[i+3]))
			row = row<<8 | pushFlag(pushFlag(pushFlag(pushFlag(high, uint64(f[i+4])), uint64(f[i+5])), uint64(f[i+6])), uint64(f[i+7]))
		}
		rows[r] = bits.Reverse64(row)
	}
}

// pushFlag shifts a flag into the low end of row. Adding all ones to any flag but 0 carries.
func pushFlag(row, flag uint64) uint64 {
	_, set := bits.Add64(flag, 1<<64-1, 0)
	row, _ = bits.Add64(row, row, set)
	return row
}

// packByteFlags is packFlags for eight bytes at a time.
func packByteFlags(rows []uint64, array primitive.Array, first int) {
	const lowSeven, gatherTops = 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	flags := array.Host[first:]
	for r := range rows {
		row, f := uint64(0), (*[flagsPerRow]byte)(flags[r*flagsPerRow:])
		for i := 0; i < flagsPerRow; i += 8 {
			eight := binary.LittleEndian.Uint64(f[i:])
			tops := (eight&lowSeven + lowSeven | eight) &^ lowSeven
			row = row>>8 | tops*gatherTops>>56<<56
		}
		rows[r] = row
	}
}
