package gpunb_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func TestConformanceScansAtCUDPPSizes(t *testing.T) {
	t.Parallel()
	r, kinds := seeded(9), everyScanKind()[:sized(16, 4)]
	for i, n := range cudppSizes {
		if n > sized(n, 1<<17) {
			continue
		}
		k, count := kinds[i%len(kinds)], 2+i%7
		checkRandomSegments[uint32, uint32](t, r, k, n, n/4)
		checkRowScan[uint32](t, r, k, gpunb.Rows{Count: count, Len: n / count, Pitch: n/count + i%3})
		checkReduce[uint32](t, r, k.op, n)
	}
}

// The bits must not depend on the run, the alignment, the number of cores, or whether the scan is in place.
func TestConformanceFloatSumsAreRepeatableAndAccurate(t *testing.T) {
	n := sized(1_200_000, 100_000)
	xs := gpunb.Random[float32](n, 1).Download()
	flags, starts := headsEvery[bool](seeded(1), n, n/3)
	heads := gpunb.Upload(flags)
	exact := make([]float64, n)
	for i, x := range xs {
		exact[i] = float64(x)
	}
	type array = *gpunb.Array[float32]
	check := func(what string, want []float64, compute func(a, out array) []float32) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
		first := compute(gpunb.Upload(xs), gpunb.Zeros[float32](n))
		for i, got := range first {
			if math.Abs(float64(got)-want[i]) > 2e-6*want[i] {
				t.Fatalf("%s: element %d is %v, want %v", what, i, got, want[i])
			}
		}
		for run := 1; run <= sized(4, 1); run++ {
			runtime.GOMAXPROCS(run)
			a := gpunb.Upload(append(make([]float32, run), xs...)).Slice(run, run+n)
			wantBits(t, what, compute(a, a), first)
		}
	}

	check("Reduce", plainScan(exact, gpunb.Add, false, false)[n-1:], func(a, _ array) []float32 {
		return []float32{gpunb.Reduce(a, gpunb.Add)}
	})
	check("SegmentedScan", plainSegmentedScan(exact, starts, scanKind{op: gpunb.Add}), func(a, out array) []float32 {
		return gpunb.SegmentedScan(a, heads, gpunb.Add, gpunb.Into(out)).Download()
	})
	for _, rows := range []gpunb.Rows{{Count: 2, Len: n / 2, Pitch: n / 2}, {Count: n / 400, Len: 100, Pitch: 400}} {
		want := plainRowScan(exact, rows, scanKind{op: gpunb.Add})
		check(fmt.Sprintf("%+v", rows), want, func(a, out array) []float32 {
			return gpunb.MultiScan(a, rows, gpunb.Add, gpunb.Into(out)).Download()
		})
	}
}

// This reaches each layout, width and direction, in few enough launches for compute-sanitizer.
func TestEveryKernelScans(t *testing.T) {
	needOurKernels(t)
	checkEveryLayout[uint8, uint64](t, scanKind{gpunb.Add, true, false})
	checkEveryLayout[int16, uint16](t, scanKind{gpunb.Min, false, true})
	checkEveryLayout[float32, uint32](t, scanKind{gpunb.Add, false, false})
	checkEveryLayout[float64, bool](t, scanKind{gpunb.Max, true, true})
}

func checkEveryLayout[T gpunb.Number, F gpunb.Flag](t *testing.T, k scanKind) {
	r, n := seeded(10), 2*scanTile[T]()+37
	xs := scanInput[T](r, n, k.op, k.backward)
	flags, starts := headsEvery[F](r, n, n/4)
	for skip := range 2 {
		a := gpunb.Upload(append(make([]T, skip), xs...)).Slice(skip, skip+n)
		heads := gpunb.Upload(append(make([]F, skip), flags...)).Slice(skip, skip+n)
		wantValues(t, "SegmentedScan", gpunb.SegmentedScan(a, heads, k.op, k.options()...).Download(), plainSegmentedScan(xs, starts, k))
		for _, rows := range []gpunb.Rows{{Count: n / 101, Len: 99, Pitch: 101}, {Count: n / 160, Len: 50, Pitch: 160}} {
			wantValues(t, "MultiScan", gpunb.MultiScan(a, rows, k.op, k.options()...).Download(), plainRowScan(xs, rows, k))
		}
	}
	checkReduce[T](t, r, k.op, 1)
	checkReduce[T](t, r, k.op, 2*reduceTile[T]()+37)
}

// Past 2^32 elements every index needs 64 bits, and so may the length of a row.
func TestHugeScansOfBytes(t *testing.T) {
	needLargeGPU(t)
	const n = 1<<32 + 5
	type array = *gpunb.Array[uint8]
	type inputs struct{ a, heads array }
	makeOn := func(d *gpunb.Device) inputs {
		in := inputs{gpunb.Random[uint8](n, 1, gpunb.On(d)), gpunb.Zeros[uint8](n, gpunb.On(d))}
		t.Cleanup(in.a.Free)
		t.Cleanup(in.heads.Free)
		for _, i := range []int{1000, 1<<31 + 1, n - 3} {
			in.heads.Slice(i, i+1).CopyFrom([]uint8{1})
		}
		return in
	}
	card, host := makeOn(gpunb.Default()), makeOn(gpunb.CPU())
	if got, want := gpunb.Reduce(card.a, gpunb.Add), gpunb.Reduce(host.a, gpunb.Add); got != want {
		t.Errorf("the sum is %d, want %d", got, want)
	}
	check := func(what string, scan func(in inputs) array) {
		got, want := scan(card), scan(host)
		if err := gpunb.Compare(got, want).Err(); err != nil {
			t.Errorf("%s: %v", what, err)
		}
		got.Free()
		want.Free()
	}
	check("Scan", func(in inputs) array { return gpunb.Scan(in.a, gpunb.Add, gpunb.Exclusive) })
	check("long segments", func(in inputs) array { return gpunb.SegmentedScan(in.a, in.heads, gpunb.Add) })
	check("short segments", func(in inputs) array { return gpunb.SegmentedScan(in.a, in.a, gpunb.Add, gpunb.Backward) })
	for _, rows := range []gpunb.Rows{
		{Count: n / 7, Len: 7}, {Count: 2, Len: 1<<31 + 1, Pitch: 1<<31 + 3}, {Count: 2, Len: 3, Pitch: n - 3},
	} {
		check(fmt.Sprintf("%+v", rows), func(in inputs) array { return gpunb.MultiScan(in.a, rows, gpunb.Add, gpunb.Backward) })
	}
}
