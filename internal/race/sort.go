package main

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/gpunb/gpunb/gpunb"
)

// checkedOnCPU is the largest size at which the cpu device gives the right order. Beyond it a run of CUB does, which is quicker.
const checkedOnCPU = large

// column is the keys or the values of a sort. CUB's result may end on either of the sides, and gpunb's ends on the first.
type column[T any] struct {
	unsorted, want *gpunb.Array[T]
	sides          [2]*gpunb.Array[T]
	inSpare        *int32
}

func newColumn[T any](r *round, unsorted *gpunb.Array[T], inSpare *int32) *column[T] {
	return &column[T]{unsorted, zeros[T](r, r.n), [2]*gpunb.Array[T]{zeros[T](r, r.n), zeros[T](r, r.n)}, inSpare}
}

func (c *column[T]) unsort() {
	c.unsorted.Clone(gpunb.Into(c.sides[0]))
	*c.inSpare = 0
}

func (c *column[T]) check() error { return identical(c.sides[*c.inSpare], c.want) }

func (c *column[T]) onCPU(r *round) *gpunb.Array[T] {
	return owned(r, gpunb.Upload(c.unsorted.Download(), gpunb.On(gpunb.CPU())))
}

// wantResult takes the latest sort as the right one.
func (c *column[T]) wantResult() { c.sides[*c.inSpare].Clone(gpunb.Into(c.want)) }

// sortedKeys returns the input with its right order, and CUB's sort of it.
func (in input[K]) sortedKeys(r *round) (keys *column[K], cub func()) {
	keys = newColumn(r, in.keys(r), r.hostWord())
	cub = r.bindCUB(fmt.Sprintf("sort_%T", K(0)),
		address(keys.sides[0]), address(keys.sides[1]), hostAddress(keys.inSpare), uintptr(r.n), r.queue())
	if r.n <= checkedOnCPU {
		host := keys.onCPU(r)
		gpunb.Sort(host)
		keys.want.CopyFrom(host.Download())
	} else {
		keys.unsort()
		cub()
		keys.wantResult()
	}
	return keys, cub
}

func (in input[K]) least(n, valueBytes int) traffic {
	keyBytes := int(unsafe.Sizeof(K(0)))
	if in.inOrder {
		return traffic{device: n * keyBytes}
	}
	return traffic{device: 2 * n * (keyBytes + valueBytes)}
}

func (in input[K]) sortRows(r *round) []row {
	keys, cub := in.sortedKeys(r)
	on := gpunb.On(r.stream)
	return []row{{"Sort, " + in.name, "CUB SortKeys", 1, in.least(r.n, 0),
		side{keys.unsort, func() { gpunb.Sort(keys.sides[0], on) }, keys.check}, side{keys.unsort, cub, keys.check}}}
}

// pairRows sorts each key with its position, so that the check sees any want of stability.
func (in input[K]) pairRows(r *round) []row {
	on, inSpare := gpunb.On(r.stream), r.hostWord()
	keys, values := newColumn(r, in.keys(r), inSpare), newColumn(r, owned(r, gpunb.Iota[uint32](r.n)), inSpare)
	unsort := func() {
		keys.unsort()
		values.unsort()
	}
	cub := r.bindCUB(fmt.Sprintf("sortPairs_%T", K(0)), address(keys.sides[0]), address(keys.sides[1]),
		address(values.sides[0]), address(values.sides[1]), hostAddress(inSpare), uintptr(cmp.Or(in.hint, 32)), uintptr(r.n), r.queue())
	if r.n <= checkedOnCPU {
		hostKeys, hostValues := keys.onCPU(r), values.onCPU(r)
		gpunb.SortPairs(hostKeys, hostValues)
		keys.want.CopyFrom(hostKeys.Download())
		values.want.CopyFrom(hostValues.Download())
	} else {
		unsort()
		cub()
		keys.wantResult()
		values.wantResult()
	}
	peerName := "CUB SortPairs"
	if in.hint > 0 {
		peerName += fmt.Sprintf(", given %d bits", in.hint)
	}
	check := func() error { return cmp.Or(keys.check(), values.check()) }
	return []row{{"SortPairs, " + in.name, peerName, 1, in.least(r.n, wordBytes),
		side{unsort, func() { gpunb.SortPairs(keys.sides[0], values.sides[0], on) }, check}, side{unsort, cub, check}}}
}
