package main

import (
	"cmp"

	"github.com/gpunb/gpunb/gpunb"
)

func sortRows(r *round) []row {
	unsorted, wantKeys := random[uint32](r)
	indices, wantValues := positions(r)
	gpunb.SortPairs(wantKeys, wantValues)

	// CUB's result may end on either side of its double buffers.
	keys := []*gpunb.Array[uint32]{zeros[uint32](r, r.n), zeros[uint32](r, r.n)}
	values := []*gpunb.Array[uint32]{zeros[uint32](r, r.n), zeros[uint32](r, r.n)}
	on, inSpare := gpunb.On(r.stream), r.hostWord()
	unsort := func() {
		unsorted.Clone(gpunb.Into(keys[0]))
		indices.Clone(gpunb.Into(values[0]))
		*inSpare = 0
	}
	checkKeys := func() error { return same(keys[*inSpare], wantKeys) }
	checkPairs := func() error { return cmp.Or(checkKeys(), same(values[*inSpare], wantValues)) }
	peerSort := func(values, spareValues uintptr) func() {
		return r.bindCUB("sort", address(keys[0]), address(keys[1]), values, spareValues, hostAddress(inSpare), uintptr(r.n), r.queue())
	}
	return []row{
		{"Sort", "CUB SortKeys", 1,
			side{unsort, func() { gpunb.Sort(keys[0], on) }, checkKeys},
			side{unsort, peerSort(0, 0), checkKeys}},
		{"SortPairs", "CUB SortPairs", 1,
			side{unsort, func() { gpunb.SortPairs(keys[0], values[0], on) }, checkPairs},
			side{unsort, peerSort(address(values[0]), address(values[1])), checkPairs}},
	}
}
