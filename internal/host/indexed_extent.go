package host

import (
	"math"
	"unsafe"

	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// extent is the least and the greatest of some indices, read as unsigned.
type extent struct{ least, most uint64 }

// extentsInside returns an extent for each of the parts into which parallel.Each cuts the values. It returns nil if one of
// them is out of bounds, or if there is no quick way to tell.
func extentsInside(job primitive.Bounds) []extent {
	find := bySize(job.Values.Type, nil, nil, extentOf[uint32], extentOf[uint64])
	if find == nil || !hasAVX2 || job.Low != 0 {
		return nil
	}
	extents := make([]extent, parallel.Parts(job.Values.Len(), 2*grain))
	parallel.Each(job.Values.Len(), len(extents), func(part, lo, hi int) { extents[part] = find(job.Values, lo, hi) })
	for _, e := range extents {
		if e.most > job.High {
			return nil
		}
	}
	return extents
}

func extentOf[I uint32 | uint64](order primitive.Array, lo, hi int) extent {
	indices, e := elements[I](order)[lo:hi], extent{least: math.MaxUint64}
	const batch = 1 << 14 // assembly cannot be preempted
	for size := int(unsafe.Sizeof(indices[0])); len(indices) >= 16; {
		n := min(batch, len(indices)&^15)
		var least, most [8]uint32
		laneExtremes(unsafe.Pointer(&indices[0]), n*size/64, &least, &most)
		// An index of 8 bytes takes two lanes, which say nothing together unless the upper one is always 0.
		if size == 8 && most[1]|most[3]|most[5]|most[7] != 0 {
			break
		}
		for lane := 0; lane < len(most); lane += size / 4 {
			e = extent{min(e.least, uint64(least[lane])), max(e.most, uint64(most[lane]))}
		}
		indices = indices[n:]
	}
	for _, j := range indices {
		e = extent{min(e.least, uint64(j)), max(e.most, uint64(j))}
	}
	return e
}

// apart reports whether there are several extents, and no two overlap.
func apart(extents []extent) bool {
	for i, a := range extents {
		for _, b := range extents[:i] {
			if a.least <= b.most && b.least <= a.most {
				return false
			}
		}
	}
	return len(extents) > 1
}
