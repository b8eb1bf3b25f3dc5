package main

import (
	"cmp"
	"slices"

	"github.com/gpunb/gpunb/gpunb"
)

func halfSet(r *round) (raced, host *gpunb.Array[uint32]) {
	return twice(r, func(on gpunb.Option) *gpunb.Array[uint32] { return gpunb.RandomIn[uint32](r.n, 2, 0, 2, on) })
}

// counting is a side that fills the front of out and leaves a count.
func counting(out *gpunb.Array[uint32], count *int32, run func(), want []uint32, wantCount int) side {
	s := writes(out, run, func() error {
		return cmp.Or(gpunb.Compare([]int{int(*count)}, []int{wantCount}).Err(), same(out.Slice(0, len(want)), want))
	})
	spoil := s.reset
	s.reset = func() {
		spoil()
		*count = -1
	}
	return s
}

func splitRows(r *round) []row {
	in, host := random[uint32](r)
	flags, hostFlags := halfSet(r)
	out, count := zeros[uint32](r, r.n), r.hostWord()
	into, on := gpunb.Into(out), gpunb.On(r.stream)

	split, numSet := gpunb.Split(host, hostFlags)
	stable := owned(r, split).Download()
	partitioned := slices.Clone(stable)
	slices.Reverse(partitioned[numSet:]) // as CUB leaves the unflagged side
	ours := func() {
		_, numSet := gpunb.Split(in, flags, into, on)
		*count = int32(numSet)
	}
	theirs := r.bindCUB("partition", address(out), address(in), address(flags), address(zeros[int32](r, 1)), hostAddress(count), uintptr(r.n), r.queue())
	return []row{{"Split", "CUB partition", 1, words(3 * r.n),
		counting(out, count, ours, stable, numSet), counting(out, count, theirs, partitioned, numSet)}}
}

func (t typed[T]) compactRows(r *round) []row {
	in, host := random[T](r)
	flags, hostFlags := halfSet(r)
	out, count := zeros[T](r, r.n), r.hostWord()
	into, on := gpunb.Into(out), gpunb.On(r.stream)

	bits, want := gpunb.Reinterpret[uint32](out), gpunb.Reinterpret[uint32](owned(r, gpunb.Compact(host, hostFlags))).Download()
	ours := func() { *count = int32(gpunb.Compact(in, flags, into, on).Len()) }
	theirs := r.bindCUB("compact"+t.peerSuffix, address(out), address(in), address(flags), address(zeros[int32](r, 1)), hostAddress(count), uintptr(r.n), r.queue())
	return []row{{"Compact" + t.rowSuffix, "CUB select", 1, words(2*r.n + len(want)),
		counting(bits, count, ours, want, len(want)), counting(bits, count, theirs, want, len(want))}}
}

func histogramRows(r *round) []row {
	const bins, end = 256, 1 << 16
	in, host := twice(r, func(on gpunb.Option) *gpunb.Array[uint32] { return gpunb.RandomIn[uint32](r.n, 1, 0, end, on) })
	counts, peerCounts := zeros[int](r, bins), zeros[int32](r, bins)
	into, on := gpunb.Into(counts), gpunb.On(r.stream)
	want := owned(r, gpunb.Histogram(host, bins, 0, end))
	return []row{{"Histogram, 256 bins", "CUB HistogramEven", 1, words(r.n),
		writes(counts, func() { gpunb.Histogram(in, bins, 0, end, into, on) }, func() error { return same(counts, want) }),
		writes(peerCounts, r.bindCUB("histogram", address(peerCounts), address(in), bins, end, uintptr(r.n), r.queue()),
			func() error { return same(owned(r, gpunb.Convert[int](peerCounts)), want) })}}
}
