package gpunb_test

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

// The tests here hold every primitive to the rules on memory and goroutines.

// workload is the inputs of one call of each primitive. No call changes them.
type workload struct {
	n             int
	values, flags *gpunb.Array[uint32]
	floats        *gpunb.Array[float32]
	index         *gpunb.Array[int32]
	matrix        *gpunb.Sparse[uint32]
}

func newWorkload(d *gpunb.Device, n int) *workload {
	on, r := gpunb.On(d), seeded(uint64(n))
	rowStarts, colIndex := make([]int, n+1), make([]int, 2*n)
	for i := range colIndex {
		rowStarts[i/2+1], colIndex[i] = i+1, r.IntN(n)
	}
	return &workload{
		n: n, values: gpunb.RandomIn[uint32](n, 1, 1, 1<<31, on), flags: gpunb.RandomIn[uint32](n, 2, 0, 2, on),
		floats: gpunb.RandomIn[float32](n, 3, 0, 1e6, on), index: gpunb.RandomIn(n, 4, 0, int32(n), on),
		matrix: gpunb.NewSparse(n, n, rowStarts, colIndex, anyBits[uint32](r, 2*n), on),
	}
}

// workloadCall leaves its result in out, which starts as a copy of w.values. It works in place where it may.
type workloadCall struct {
	name string
	run  func(w *workload, out *gpunb.Array[uint32], into, on gpunb.Option)
}

func workloadCalls() []workloadCall {
	type (
		array  = *gpunb.Array[uint32]
		option = gpunb.Option
		triple = [3]uint32
	)
	triples := func(a array) *gpunb.Array[triple] { return gpunb.Reinterpret[triple](a.Slice(0, a.Len()/3*3)) }
	front := func(a array, n int) array { return a.Slice(0, n) }
	return []workloadCall{
		{"Random", func(w *workload, _ array, into, on option) { gpunb.Random[uint32](w.n, 5, into, on) }},
		{"RandMD5", func(w *workload, _ array, into, on option) { gpunb.RandMD5(w.n, 5, into, on) }},
		{"VecAdd", func(w *workload, out array, into, on option) { gpunb.VecAdd(out, w.flags, into, on) }},
		{"VecSub", func(w *workload, out array, into, on option) { gpunb.VecSub(out, w.flags, into, on) }},
		{"VecMul", func(w *workload, out array, into, on option) { gpunb.VecMul(out, w.flags, into, on) }},
		{"VecDiv", func(w *workload, out array, into, on option) { gpunb.VecDiv(out, w.values, into, on) }},
		{"Convert", func(w *workload, _ array, into, on option) { gpunb.Convert[uint32](w.floats, into, on) }},
		{"Gather", func(w *workload, _ array, into, on option) { gpunb.Gather(w.values, w.index, into, on) }},
		{"Scatter", func(w *workload, out array, _, on option) { gpunb.Scatter(out, w.index, w.flags, on) }},
		{"Scan", func(_ *workload, out array, into, on option) { gpunb.Scan(out, gpunb.Add, into, on) }},
		{"SegmentedScan", func(w *workload, out array, into, on option) { gpunb.SegmentedScan(out, w.flags, gpunb.Add, into, on) }},
		{"MultiScan", func(w *workload, out array, into, on option) {
			gpunb.MultiScan(out, gpunb.Rows{Count: w.n / 7, Len: 5, Pitch: 7}, gpunb.Add, into, on)
		}},
		{"Reduce", func(_ *workload, out array, _, on option) {
			front(out, 1).CopyFrom([]uint32{gpunb.Reduce(out, gpunb.Add, on)}, on)
		}},
		{"Split", func(w *workload, _ array, into, on option) { gpunb.Split(w.values, w.flags, into, on) }},
		{"Split of structs", func(w *workload, out array, _, on option) {
			gpunb.Split(triples(w.values), front(w.flags, w.n/3), gpunb.Into(triples(out)), on)
		}},
		{"Compact", func(w *workload, _ array, into, on option) { gpunb.Compact(w.values, w.flags, into, on) }},
		{"Compact of structs", func(w *workload, out array, _, on option) {
			gpunb.Compact(triples(w.values), front(w.flags, w.n/3), gpunb.Backward, gpunb.Into(triples(out)), on)
		}},
		{"Histogram", func(w *workload, out array, _, on option) {
			gpunb.Histogram(w.values, 8, 0, 1<<31, gpunb.Into(gpunb.Reinterpret[int](front(out, 16))), on)
		}},
		{"Sort", func(_ *workload, out array, _, on option) { gpunb.Sort(out, on) }},
		{"SortPairs of structs", func(w *workload, out array, _, on option) {
			pairs := w.n / 4
			gpunb.SortPairs(front(out, pairs), triples(out.Slice(pairs, 4*pairs)), gpunb.Bits(0, 8), on)
		}},
		{"SpMV", func(w *workload, _ array, into, on option) { gpunb.SpMV(w.matrix, w.values, into, on) }},
	}
}

func (c workloadCall) do(w *workload, out *gpunb.Array[uint32], on gpunb.Option) {
	into := gpunb.Into(out)
	w.values.Clone(into, on)
	c.run(w, out, into, on)
}

// alone gives the result of one undisturbed call on cpu, which the conformance tests hold to plain Go.
func (c workloadCall) alone(n int) []uint32 {
	on := gpunb.On(gpunb.CPU())
	out := gpunb.Zeros[uint32](n, on)
	c.do(newWorkload(gpunb.CPU(), n), out, on)
	return out.Download()
}

func TestConformanceRepeatedCallsAskTheDriverForNothing(t *testing.T) {
	if *exactBlocks {
		t.Skip("the pool is off")
	}
	d := gpunb.Default()
	w := newWorkload(d, sized(100_000, 3000))
	out := w.values.Clone()
	calls := append(workloadCalls(), workloadCall{"calls with Free", func(w *workload, _ *gpunb.Array[uint32], _, _ gpunb.Option) {
		gpunb.Scan(w.values, gpunb.Add).Free()
		gpunb.Compact(w.values, w.flags).Free()
		gpunb.ArgSort(w.values).Free()
	}})
	for _, call := range calls {
		// From an empty pool, no block that another test left can hide an allocation.
		gpunb.WithRation(d, -1, func() {
			call.do(w, out, gpunb.On(d))
			first := gpunb.PoolUsage(d).Allocations
			for range 3 {
				call.do(w, out, gpunb.On(d))
			}
			if more := gpunb.PoolUsage(d).Allocations - first; more != 0 {
				t.Errorf("%s asked the driver %d more times", call.name, more)
			}
		})
	}
}

// Each allocation of each call fails in turn.
func TestConformanceOutOfMemoryChangesNothing(t *testing.T) {
	d, n := gpunb.Default(), sized(100_000, 3000)
	w := newWorkload(d, n)
	before, refusals := w.values.Download(), 0
	for _, call := range workloadCalls() {
		out := w.values.Clone()
		for allocations := 0; ; allocations++ {
			var err error
			gpunb.WithRation(d, allocations, func() { err = gpunb.Try(func() { call.run(w, out, gpunb.Into(out), gpunb.On(d)) }) })
			if err == nil {
				break
			}
			if !errors.Is(err, gpunb.ErrOutOfMemory) {
				t.Fatal(err)
			}
			refusals++
			wantText(t, err.Error(), "B more are needed", "this process uses")
			wantBits(t, call.name+", refused", out.Download(), before)
		}
		wantBits(t, call.name, out.Download(), call.alone(n))
	}
	wantArray(t, w.values, before...)
	if refusals == 0 {
		t.Error("no call ran out of memory")
	}
}

func TestConformanceManyMixedCalls(t *testing.T) {
	const workers = 32
	d, calls, total := gpunb.Default(), workloadCalls(), sized(100_000, 1000)
	type job struct {
		workloadCall
		*workload
		want []uint32
	}
	var jobs []job
	for n, weight := range map[int]int{40: 40, 1025: 20, sized(70_001, 4000): 1} {
		w := newWorkload(d, n)
		for _, call := range calls {
			jobs = append(jobs, slices.Repeat([]job{{call, w, call.alone(n)}}, weight)...)
		}
	}
	places := make([]gpunb.Option, workers)
	for i := range places {
		if places[i] = gpunb.On(d); i%2 == 0 {
			places[i] = gpunb.On(gpunb.NewStream())
		}
	}
	type memory struct{ inUse, cached, heap int }
	half := func(seed int) memory {
		var running sync.WaitGroup
		for worker, on := range places {
			running.Go(func() {
				r := seeded(uint64(seed + worker))
				for range (total/2 + workers - 1) / workers {
					j := jobs[r.IntN(len(jobs))]
					out := gpunb.Zeros[uint32](j.n, on)
					j.do(j.workload, out, on)
					if !slices.Equal(out.Download(on), j.want) {
						t.Errorf("%s of %d elements is wrong", j.name, j.n)
						return
					}
					out.Free()
				}
			})
		}
		running.Wait()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		usage := gpunb.PoolUsage(d)
		return memory{usage.InUse, usage.Cached, int(stats.HeapAlloc)}
	}
	gpunb.WithRation(d, -1, func() {
		first, second := half(0), half(workers)
		// The cache is as large as the busiest moment made it. On cpu its blocks are on the heap too.
		const busiest, heapSlack = 64 << 20, 1 << 20
		grown := second.heap - first.heap - max(0, second.cached-first.cached)*9/8
		if second.inUse != 0 || second.cached > busiest || grown > heapSlack {
			t.Errorf("memory went from %+v to %+v", first, second)
		}
	})
	runtime.KeepAlive(jobs)
}
