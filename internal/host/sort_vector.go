package host

import (
	"math"
	"math/bits"
	"unsafe"
)

// networkKeys is the most keys that sortNetwork takes: 8 registers of 16.
const networkKeys = 128

// suitsVectors reports whether sortByBits may sort these pairs. It is not stable, so equal keys must be alike in every bit.
func suitsVectors[K word, V any](o keyOrder[K]) bool {
	return unsafe.Sizeof(o.mask) == 4 && unsafe.Sizeof(*new(V)) == 0 && o.infinity == 0 && o.mask == ^K(0)
}

// sortWithVectors sorts a bucket that fits in the cache, in about two thirds of the time of sortInCache.
func (s *sorter[K, V]) sortWithVectors(b bucket[K, V]) {
	words := func(p pairs[K, V]) []uint32 { return unsafe.Slice((*uint32)(unsafe.Pointer(&p.keys[b.lo])), b.hi-b.lo) }
	v := vectorSorter{out: words(s.out), spare: words(s.spare), flip: uint32(s.order.flip)}
	v.sortByBits(words(b.side), 0, b.hi-b.lo, math.MaxUint32>>(32-b.digits*digitBits))
}

type vectorSorter struct {
	out, spare []uint32
	flip       uint32
}

// sortByBits sorts from[lo:hi], whose keys differ only in the bits of varying, into the same places of out. It parts them by
// the highest such bit, and each part by the next, until a part fits in registers. So no key is moved more than 33 times.
func (v *vectorSorter) sortByBits(from []uint32, lo, hi int, varying uint32) {
	for hi-lo > networkKeys && varying != 0 {
		to := v.spare
		if &from[0] == &to[0] {
			to = v.out
		}
		bit := uint32(1) << (bits.Len32(varying) - 1)
		zeros, differing := partByBit(&to[lo], &from[lo], hi-lo, bit, v.flip)
		from, varying = to, differing&(bit-1)
		v.sortByBits(from, lo, lo+zeros, varying)
		lo += zeros
	}
	switch n := uint(hi - lo); {
	case varying == 0 || n <= 1:
		copy(v.out[lo:hi], from[lo:hi])
	default:
		sortNetwork(&v.out[lo], &from[lo], 1<<n-1, 1<<(max(n, 64)-64)-1, v.flip)
	}
}
