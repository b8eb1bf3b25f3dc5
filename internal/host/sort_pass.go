package host

import "unsafe"

// The loops of this file are nearly all of a sort's time, so each instruction counts: they check no bounds and call nothing.
// They load four digits before they store anything. Processors that do not let a load pass an earlier store, as in many
// virtual machines, otherwise take twice as long. They leave at least one key for a last loop, so that no pointer leaves its array.

// column is one digit of each of n keys: either one byte of each key, or packed bytes that were computed from them.
type column struct {
	first  unsafe.Pointer
	n      int
	packed bool
}

// digitCounts has a number for each value of a digit, in a tile or a bucket that fits in the cache.
type digitCounts [digitValues]uint32

// manyKeys are worth counting in four tables, so that a digit that repeats does not wait for its own last count.
const manyKeys = 2048

func countDigits[K word](counts *digitCounts, c column) {
	clear(counts[:])
	if c.n < manyKeys {
		countInto[K](c, counts, counts, counts, counts)
		return
	}
	var more [3]digitCounts
	countInto[K](c, counts, &more[0], &more[1], &more[2])
	for value := range counts {
		counts[value] += more[0][value] + more[1][value] + more[2][value]
	}
}

func countInto[K word](c column, w, x, y, z *digitCounts) {
	if c.packed {
		countStrided[uint8](c.first, c.n, w, x, y, z)
	} else {
		countStrided[K](c.first, c.n, w, x, y, z)
	}
}

// countStrided counts digits that are one Stride apart. As a type, the stride is a constant in the loop.
func countStrided[Stride word](digits unsafe.Pointer, n int, w, x, y, z *digitCounts) {
	stride := int(unsafe.Sizeof(Stride(0)))
	_, _, _, _ = w[0], x[0], y[0], z[0] // checks for nil here, and not in the loop
	for ; n > 4; n -= 4 {
		a, b := *(*uint8)(digits), *(*uint8)(unsafe.Add(digits, stride))
		c, d := *(*uint8)(unsafe.Add(digits, 2*stride)), *(*uint8)(unsafe.Add(digits, 3*stride))
		w[a]++
		x[b]++
		y[c]++
		z[d]++
		digits = unsafe.Add(digits, 4*stride)
	}
	for i := range n {
		w[*(*uint8)(nth[Stride](digits, i))]++
	}
}

// toPlaces turns each count into the place of the first key with that digit. The bits of flip sort downward.
func (counts *digitCounts) toPlaces(flip uint8) {
	var sum uint32
	for i := range digitValues {
		count := &counts[uint8(i)^flip]
		*count, sum = sum, sum+*count
	}
}

// place moves each pair to the next place of its digit. The places must come from counting the same column.
func place[K word, V any](to, from pairs[K, V], c column, places *digitCounts) {
	if c.packed {
		placeStrided[uint8](to, from, c.first, places)
	} else {
		placeStrided[K](to, from, c.first, places)
	}
}

func placeStrided[Stride, K word, V any](to, from pairs[K, V], digits unsafe.Pointer, places *digitCounts) {
	stride, keySize, valueSize := int(unsafe.Sizeof(Stride(0))), unsafe.Sizeof(to.keys[0]), unsafe.Sizeof(to.values[0])
	keysOut, valuesOut := unsafe.Pointer(&to.keys[0]), unsafe.Pointer(&to.values[0])
	keys, values, n := unsafe.Pointer(&from.keys[0]), unsafe.Pointer(&from.values[0]), len(from.keys)
	_ = places[0]
	for ; n > 4; n -= 4 {
		a, b := *(*uint8)(digits), *(*uint8)(unsafe.Add(digits, stride))
		c, d := *(*uint8)(unsafe.Add(digits, 2*stride)), *(*uint8)(unsafe.Add(digits, 3*stride))
		w := uintptr(places[a])
		places[a]++
		x := uintptr(places[b])
		places[b]++
		y := uintptr(places[c])
		places[c]++
		z := uintptr(places[d])
		places[d]++
		k := (*[4]K)(keys)
		*(*K)(unsafe.Add(keysOut, w*keySize)), *(*K)(unsafe.Add(keysOut, x*keySize)) = k[0], k[1]
		*(*K)(unsafe.Add(keysOut, y*keySize)), *(*K)(unsafe.Add(keysOut, z*keySize)) = k[2], k[3]
		if valueSize != 0 {
			v := (*[4]V)(values)
			*(*V)(unsafe.Add(valuesOut, w*valueSize)), *(*V)(unsafe.Add(valuesOut, x*valueSize)) = v[0], v[1]
			*(*V)(unsafe.Add(valuesOut, y*valueSize)), *(*V)(unsafe.Add(valuesOut, z*valueSize)) = v[2], v[3]
		}
		digits, keys, values = unsafe.Add(digits, 4*stride), unsafe.Add(keys, 4*keySize), unsafe.Add(values, 4*valueSize)
	}
	for i := range n {
		at := &places[*(*uint8)(nth[Stride](digits, i))]
		*(*K)(nth[K](keysOut, int(*at))), *(*V)(nth[V](valuesOut, int(*at))) = *(*K)(nth[K](keys, i)), *(*V)(nth[V](values, i))
		*at++
	}
}
