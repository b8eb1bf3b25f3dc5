package host

import (
	"math"
	"unsafe"

	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	digits = 1 << primitive.DigitBits
	// tileBytes fits in a core's L2 cache, beside the input that it is made from.
	tileBytes = 128 << 10
)

// pass orders keys by one digit. Storing each key straight to one of 256 distant places is slow, so as on the GPU
// it sorts a tile in the cache and then copies whole runs.
type pass[K word, V any] struct {
	n, tileLen int
	counts     [][digits]int32 // for each tile
	parts      []part[K, V]
}

// part is the state of one core, which takes consecutive tiles.
type part[K word, V any] struct {
	next   [digits]int // where its next run of each digit goes
	keys   []K
	values []V
}

func newPass[K word, V any](n int) *pass[K, V] {
	p := &pass[K, V]{n: n, tileLen: min(n, tileBytes/int(unsafe.Sizeof(K(0))+unsafe.Sizeof(*new(V))))}
	p.counts = make([][digits]int32, (n+p.tileLen-1)/p.tileLen)
	p.parts = make([]part[K, V], min(parallel.Parts(n, grain), len(p.counts)))
	for i := range p.parts {
		p.parts[i].keys, p.parts[i].values = make([]K, p.tileLen), make([]V, p.tileLen)
	}
	return p
}

func (p *pass[K, V]) eachTile(visit func(own *part[K, V], counts *[digits]int32, lo, hi int)) {
	parallel.Each(len(p.counts), len(p.parts), func(i, first, end int) {
		for tile := first; tile < end; tile++ {
			visit(&p.parts[i], &p.counts[tile], tile*p.tileLen, min((tile+1)*p.tileLen, p.n))
		}
	})
}

// count prepares move. It reports false if all keys have one digit, so that moving would change nothing.
func (p *pass[K, V]) count(keys []K, d digit[K]) bool {
	for i := range p.parts {
		clear(p.parts[i].next[:])
	}
	p.eachTile(func(own *part[K, V], counts *[digits]int32, lo, hi int) {
		countTile(counts, keys[lo:hi], d)
		for value, count := range counts {
			own.next[value] += int(count)
		}
	})
	place := 0
	for value := range digits {
		start := place
		for i := range p.parts {
			next := &p.parts[i].next[value]
			*next, place = place, place+*next
		}
		if place-start == p.n {
			return false
		}
	}
	return true
}

func (p *pass[K, V]) move(to, from pairs, d digit[K]) {
	keys, keysOut := elements[K](from.keys), elements[K](to.keys)
	values, valuesOut := elements[V](from.values), elements[V](to.values)
	if !from.values.Exists() { // V takes no memory
		values, valuesOut = make([]V, p.n), make([]V, p.n)
	}
	p.eachTile(func(own *part[K, V], counts *[digits]int32, lo, hi int) {
		var places [digits]int32
		for value := 1; value < digits; value++ {
			places[value] = places[value-1] + counts[value-1]
		}
		sortTile(own.keys, own.values, keys[lo:hi], values[lo:hi], &places, d)
		for value, end := range &places {
			start := end - counts[value]
			copy(valuesOut[own.next[value]:], own.values[start:end])
			own.next[value] += copy(keysOut[own.next[value]:], own.keys[start:end])
		}
	})
}

// The next two loops load four keys before they store anything. Processors that do not let a load
// pass an earlier store, as in many virtual machines, otherwise take over twice as long.

func countTile[K word](counts *[digits]int32, keys []K, d digit[K]) {
	clear(counts[:])
	for ; len(keys) >= 4; keys = keys[4:] {
		a, b, c, e := d.of(keys[0]), d.of(keys[1]), d.of(keys[2]), d.of(keys[3])
		counts[a]++
		counts[b]++
		counts[c]++
		counts[e]++
	}
	for _, key := range keys {
		counts[d.of(key)]++
	}
}

func sortTile[K word, V any](keysOut []K, valuesOut []V, keys []K, values []V, places *[digits]int32, d digit[K]) {
	take := func(digit uint8) int32 {
		places[digit]++
		return places[digit] - 1
	}
	const noValues = 0
	i := 0
	for ; i+4 <= len(keys); i += 4 {
		k := keys[i : i+4]
		a, b, c, e := d.of(k[0]), d.of(k[1]), d.of(k[2]), d.of(k[3])
		p, q, r, s := take(a), take(b), take(c), take(e)
		keysOut[p], keysOut[q], keysOut[r], keysOut[s] = k[0], k[1], k[2], k[3]
		if unsafe.Sizeof(values[0]) != noValues {
			v := values[i : i+4]
			valuesOut[p], valuesOut[q], valuesOut[r], valuesOut[s] = v[0], v[1], v[2], v[3]
		}
	}
	for ; i < len(keys); i++ {
		place := take(d.of(keys[i]))
		keysOut[place], valuesOut[place] = keys[i], values[i]
	}
}

// digit cuts one pass's digit from a key, as kernels/key_order.cuh does.
type digit[K word] struct {
	shift      uint8
	flip, mask uint8
	infinity   K // the bits of +Inf, or 0 for integer keys
}

func newDigit[K word](job primitive.Sort, shift int) digit[K] {
	d := digit[K]{
		shift: uint8(shift),
		flip:  uint8(job.Flip() >> shift),
		mask:  uint8(1<<min(job.HighBit-shift, primitive.DigitBits) - 1),
	}
	if t := job.KeysIn.Type; t.Class == element.Float {
		d.infinity = K(bySize(t, 0, 0, uint64(math.Float32bits(float32(math.Inf(1)))), math.Float64bits(math.Inf(1))))
	}
	return d
}

func (d digit[K]) of(key K) uint8 {
	if d.infinity != 0 {
		// Floats count down from +Inf at the top, which gives -0 and +0 one value. Every NaN is 0.
		magnitude, negative := key<<1>>1, -(key >> (8*unsafe.Sizeof(key) - 1))
		if key = ^d.infinity + (magnitude ^ negative - negative); magnitude > d.infinity {
			key = 0
		}
	}
	return (uint8(uint64(key)>>(d.shift%64)) ^ d.flip) & d.mask
}
