package host

import (
	"encoding/binary"
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// FirstOutside implements primitive.Set.
func (Primitives) FirstOutside(_ *device.Call, job primitive.Bounds) int {
	if extentsInside(job) != nil {
		return primitive.AllInside
	}
	const grainBytes = 1 << 19
	var first atomic.Uint64
	first.Store(math.MaxUint64) // which reads as AllInside
	parallel.For(job.Values.Len(), grainBytes/job.Values.Type.Size, func(lo, hi int) {
		bad := uint64(firstOutside(&job, lo, hi))
		for seen := first.Load(); bad < seen && !first.CompareAndSwap(seen, bad); {
			seen = first.Load()
		}
	})
	return int(first.Load())
}

// firstOutside skips the lines of 64 bytes that are all good, and then looks at one value at a time.
func firstOutside(job *primitive.Bounds, lo, hi int) int {
	size, span := job.Values.Type.Size, job.Span()
	var lines [][8]uint64
	if count := (hi - lo) * size / 64; count > 0 {
		lines = unsafe.Slice((*[8]uint64)(unsafe.Pointer(&job.Values.Host[lo*size])), count)
	}
	// A word holds several values. Ones has the lowest bit of each, and tops the highest.
	highest := uint64(math.MaxUint64) >> (64 - 8*size)
	ones := math.MaxUint64 / highest
	tops := ones << (8*size - 1)
	var good int
	switch {
	case size == 8 && job.Low == 0:
		good = linesOfWordsUpTo(lines, span)
	case job.Low > 0:
		good = linesNotBelow(lines, 0, ones*job.Low, tops)
	case span > highest/2:
		good = linesNotBelow(lines, math.MaxUint64, ones*(highest-span), tops)
	default:
		good = linesNotAbove(lines, ones*(highest/2-span), tops)
	}
	for i := lo + good*64/size; i < hi; i++ {
		if unsignedAt(job.Values, i)-job.Low > span {
			return i
		}
	}
	return primitive.AllInside
}

func unsignedAt(a primitive.Array, i int) uint64 {
	var word [8]byte
	copy(word[:], a.Host[i*a.Type.Size:][:a.Type.Size])
	return binary.LittleEndian.Uint64(word[:])
}

// linesOfWordsUpTo counts the leading lines in which no word is above high.
func linesOfWordsUpTo(lines [][8]uint64, high uint64) int {
	for i := range lines {
		if w := &lines[i]; w[0] > high || w[1] > high || w[2] > high || w[3] > high || w[4] > high || w[5] > high || w[6] > high || w[7] > high {
			return i
		}
	}
	return len(lines)
}

// linesNotAbove counts the leading lines in which no value has its top bit set, nor gets it from adding room.
func linesNotAbove(lines [][8]uint64, room, tops uint64) int {
	for i := range lines {
		w := &lines[i]
		seen := w[0] | (w[0] + room) | w[1] | (w[1] + room) | w[2] | (w[2] + room) | w[3] | (w[3] + room) |
			w[4] | (w[4] + room) | w[5] | (w[5] + room) | w[6] | (w[6] + room) | w[7] | (w[7] + room)
		if seen&tops != 0 {
			return i
		}
	}
	return len(lines)
}

// linesNotBelow counts the leading lines in which no value, once flipped, gets its top bit from subtracting least.
func linesNotBelow(lines [][8]uint64, flip, least, tops uint64) int {
	borrows := func(w uint64) uint64 { return (w ^ flip - least) &^ (w ^ flip) }
	for i := range lines {
		w := &lines[i]
		seen := borrows(w[0]) | borrows(w[1]) | borrows(w[2]) | borrows(w[3]) | borrows(w[4]) | borrows(w[5]) | borrows(w[6]) | borrows(w[7])
		if seen&tops != 0 {
			return i
		}
	}
	return len(lines)
}
