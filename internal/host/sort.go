package host

import (
	"math"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Sort implements primitive.Set with a radix sort, from the lowest digit up.
func (Primitives) Sort(c *device.Call, job primitive.Sort) {
	bySize(job.KeysIn.Type, sortKeysOf[uint8], sortKeysOf[uint16], sortKeysOf[uint32], sortKeysOf[uint64])(c, job)
}

func sortKeysOf[K word](c *device.Call, job primitive.Sort) {
	if !job.ValuesOut.Exists() {
		sortPairsOf[K, struct{}](c, job)
		return
	}
	bySize(job.ValuesOut.Type, sortPairsOf[K, uint8], sortPairsOf[K, uint16], sortPairsOf[K, uint32], sortPairsOf[K, uint64])(c, job)
}

type pairs struct{ keys, values primitive.Array }

// places holds one part's count of each digit, and then the next place for a key with that digit.
type places [1 << primitive.DigitBits]int

func sortPairsOf[K word, V any](c *device.Call, job primitive.Sort) {
	current, out := pairs{job.KeysIn, job.ValuesIn}, pairs{job.KeysOut, job.ValuesOut}
	spare := pairs{out.keys.Like(c), out.values.Like(c)}
	if out.values.Exists() && !current.values.Exists() {
		// The first pass may write to either side, so the keys join their positions on one of them.
		Primitives{}.Iota(c, out.values)
		if out.keys.Ptr != current.keys.Ptr {
			c.Copy(out.keys.Memory, current.keys.Memory)
		}
		current = out
	}

	n := current.keys.Len()
	next := make([]places, parallel.Parts(n, grain))
	for shift := job.LowBit; shift < job.HighBit; shift += primitive.DigitBits {
		d := newDigit[K](job, shift)
		keys := elements[K](current.keys)
		parallel.Each(n, len(next), func(part, lo, hi int) { count(&next[part], keys[lo:hi], d) })
		if !countsToPlaces(next, n) {
			continue
		}
		target := spare
		passesLeft := (job.HighBit - shift - 1) / primitive.DigitBits
		if current.keys.Ptr == spare.keys.Ptr || current.keys.Ptr != out.keys.Ptr && passesLeft%2 == 0 {
			target = out
		}
		parallel.Each(n, len(next), func(part, lo, hi int) {
			values := elements[V](current.values)
			scatter(elements[K](target.keys), elements[V](target.values), keys[lo:hi], values[min(lo, len(values)):], &next[part], d)
		})
		current = target
	}
	if current.keys.Ptr != out.keys.Ptr {
		c.Copy(out.keys.Memory, current.keys.Memory)
		c.Copy(out.values.Memory, current.values.Memory)
	}
}

// digit cuts one pass's digit from a key, as kernels/key_order.cuh does.
type digit[K word] struct {
	shift      uint
	flip, mask uint8
	infinity   K // the bits of +Inf, or 0 for integer keys
}

func newDigit[K word](job primitive.Sort, shift int) digit[K] {
	d := digit[K]{
		shift: uint(shift),
		flip:  uint8(job.Flip() >> shift),
		mask:  uint8(1<<min(job.HighBit-shift, primitive.DigitBits) - 1),
	}
	if t := job.KeysIn.Type; t.Class == element.Float {
		d.infinity = K(bySize(t, 0, 0, uint64(math.Float32bits(float32(math.Inf(1)))), math.Float64bits(math.Inf(1))))
	}
	return d
}

// floatRank counts down from +Inf at the top, which gives -0 and +0 one value. Every NaN is 0.
func floatRank[K word](key, infinity K) K {
	magnitude, negative := key<<1>>1, -(key >> (8*unsafe.Sizeof(key) - 1))
	if magnitude > infinity {
		return 0
	}
	return ^infinity + (magnitude ^ negative - negative)
}

func count[K word](counts *places, keys []K, d digit[K]) {
	clear(counts[:])
	for _, key := range keys {
		if d.infinity != 0 {
			key = floatRank(key, d.infinity)
		}
		counts[(uint8(uint64(key)>>(d.shift%64))^d.flip)&d.mask]++
	}
}

// countsToPlaces reports false if all n keys have one digit, so that the pass would change nothing.
func countsToPlaces(parts []places, n int) bool {
	place := 0
	for d := range parts[0] {
		start := place
		for i := range parts {
			parts[i][d], place = place, place+parts[i][d]
		}
		if place-start == n {
			return false
		}
	}
	return true
}

func scatter[K word, V any](keysOut []K, valuesOut []V, keys []K, values []V, next *places, d digit[K]) {
	for i, key := range keys {
		rank := key
		if d.infinity != 0 {
			rank = floatRank(key, d.infinity)
		}
		place := &next[(uint8(uint64(rank)>>(d.shift%64))^d.flip)&d.mask]
		at := *place
		*place = at + 1
		keysOut[at] = key
		if unsafe.Sizeof(values[0]) != 0 {
			valuesOut[at] = values[i]
		}
	}
}
