package main

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/units"
)

// typed names an element type's rows and its functions in peer.cu, and says how close two of its sums must be.
type typed[T uint32 | float32] struct {
	rowSuffix, peerSuffix string
	tolerance             []gpunb.CompareOption
}

var (
	uint32s = typed[uint32]{}
	// CUB adds tile after tile in float32, which is less accurate than gpunb's tree.
	float32s = typed[float32]{", float32", "Float", []gpunb.CompareOption{gpunb.Tolerance(1e-3, 0)}}
)

func (t typed[T]) near(got, want any) func() error {
	return func() error { return gpunb.Compare(got, want, t.tolerance...).Err() }
}

// repeatable adds to a check that each run leaves the same bits as the first.
func repeatable[T any](r *round, result func() *gpunb.Array[T], check func() error) func() error {
	var first *gpunb.Array[uint32]
	return func() error {
		bits := gpunb.Reinterpret[uint32](result())
		if first == nil {
			first = owned(r, bits.Clone())
		}
		return cmp.Or(check(), same(bits, first))
	}
}

// scanRow races two sides that write the same scan to out, which is one of that many arrays.
func (t typed[T]) scanRow(r *round, name, peerName string, arrays int, out, want *gpunb.Array[T], ours, theirs func()) row {
	check := t.near(out, owned(r, want))
	return row{name + t.rowSuffix, peerName, 1, words(arrays * r.n),
		writes(out, ours, repeatable(r, func() *gpunb.Array[T] { return out }, check)), writes(out, theirs, check)}
}

func (t typed[T]) scanRows(r *round) []row {
	in, host := random[T](r)
	out := zeros[T](r, r.n)
	into, on := gpunb.Into(out), gpunb.On(r.stream)
	return []row{t.scanRow(r, "Scan", "CUB ExclusiveSum", 2, out, gpunb.Scan(host, gpunb.Add, gpunb.Exclusive),
		func() { gpunb.Scan(in, gpunb.Add, gpunb.Exclusive, into, on) },
		r.bindCUB("exclusiveSum"+t.peerSuffix, address(out), address(in), uintptr(r.n), r.queue()))}
}

func (t typed[T]) segmentedRows(r *round) (rows []row) {
	in, host := random[T](r)
	out := zeros[T](r, r.n)
	into, on := gpunb.Into(out), gpunb.On(r.stream)
	for _, meanLength := range []uint32{50, 100_000} {
		heads, hostHeads := twice(r, func(on gpunb.Option) *gpunb.Array[uint32] {
			draws := gpunb.RandomIn(r.n, 4, 0, meanLength, on)
			return gpunb.VecDiv(draws, owned(r, gpunb.Full(r.n, meanLength-1, on)), gpunb.Into(draws))
		})
		keys := owned(r, gpunb.Scan(heads, gpunb.Add))
		rows = append(rows, t.scanRow(r, "SegmentedScan, segments of about "+units.Count(int(meanLength)), "CUB ExclusiveSumByKey",
			3, out, gpunb.SegmentedScan(host, hostHeads, gpunb.Add, gpunb.Exclusive),
			func() { gpunb.SegmentedScan(in, heads, gpunb.Add, gpunb.Exclusive, into, on) },
			r.bindCUB("exclusiveSumByKey"+t.peerSuffix, address(out), address(in), address(keys), uintptr(r.n), r.queue())))
	}
	return rows
}

func multiScanRows(r *round) (rows []row) {
	in, host := random[uint32](r)
	out := zeros[uint32](r, r.n)
	into, on := gpunb.Into(out), gpunb.On(r.stream)
	add := func(name string, shape gpunb.Rows) {
		want := owned(r, gpunb.MultiScan(host, shape, gpunb.Add, gpunb.Exclusive))
		ours := writes(out, func() { gpunb.MultiScan(in, shape, gpunb.Add, gpunb.Exclusive, into, on) }, func() error { return same(out, want) })
		rows = append(rows, row{"MultiScan, " + name, againstCopy, 1, words(2 * r.n), ours, copying(r, out, in)})
	}
	const short, few = 30, 3
	add(fmt.Sprint("rows of ", short), gpunb.Rows{Count: r.n / short, Len: short})
	add(fmt.Sprint(few, " rows"), gpunb.Rows{Count: few, Len: r.n / few})
	return rows
}

func (t typed[T]) reduceRows(r *round) []row {
	in, host := random[T](r)
	on, fetched := gpunb.On(r.stream), r.hostWord()
	sum := unsafe.Slice((*T)(unsafe.Pointer(fetched)), 1)
	reset, check := func() { sum[0] = 0 }, t.near(sum, []T{gpunb.Reduce(host, gpunb.Add)})
	result := func() *gpunb.Array[T] { return owned(r, gpunb.Upload(sum)) }
	return []row{{"Reduce" + t.rowSuffix, "CUB Sum", 1, words(r.n),
		side{reset, func() { sum[0] = gpunb.Reduce(in, gpunb.Add, on) }, repeatable(r, result, check)},
		side{reset, r.bindCUB("sum"+t.peerSuffix, address(in), address(zeros[T](r, 1)), hostAddress(fetched), uintptr(r.n), r.queue()), check}}}
}
