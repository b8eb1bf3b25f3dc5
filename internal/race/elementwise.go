package main

import "github.com/gpunb/gpunb/gpunb"

const againstCopy = "device copy, by bandwidth"

func copying(r *round, out, in *gpunb.Array[uint32]) side {
	return writes(out, r.peer.bind("copy", address(out), address(in), uintptr(r.n), r.queue()), func() error { return same(out, in) })
}

func elementwiseRows(r *round) []row {
	a, hostA := random[uint32](r)
	b, hostB := positions(r)
	out, want := zeros[uint32](r, r.n), owned(r, gpunb.VecAdd(hostA, hostB))
	into, on := gpunb.Into(out), gpunb.On(r.stream)
	ours := writes(out, func() { gpunb.VecAdd(a, b, into, on) }, func() error { return same(out, want) })
	return []row{{"VecAdd", againstCopy, 1.5, words(3 * r.n), ours, copying(r, out, a)}}
}
