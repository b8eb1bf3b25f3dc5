package gpunb_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func checkAllAtSize(t *testing.T, n int) {
	r := seeded(uint64(n))
	xs, ys := anyBits[uint32](r, n), anyBits[uint32](r, n)
	a := gpunb.Upload(xs)
	wantArray(t, gpunb.VecAdd(a, gpunb.Upload(ys)), sums(xs, ys)...)
	wantArray(t, gpunb.Scan(a, gpunb.Add), plainScan(xs, gpunb.Add, false, false)...)
	wantArray(t, gpunb.Scan(a, gpunb.Add, gpunb.Exclusive, gpunb.Backward), plainScan(xs, gpunb.Add, true, true)...)
	checkSplit[uint32](t, r, xs)
	checkSorts[uint32, uint32](t, r, xs, cmp.Compare)
}

func TestConformanceAtCUDPPSizes(t *testing.T) {
	t.Parallel()
	for _, n := range cudppSizes {
		if n > sized(n, 1<<17) {
			continue
		}
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			t.Parallel()
			checkAllAtSize(t, n)
			r := seeded(1)
			checkDirection[float32, uint32](t, r, anyBits[float32](r, n), true)
		})
	}
}

func TestConformanceAroundLargeTiles(t *testing.T) {
	needOurKernels(t)
	t.Parallel()
	// A whole number of the H100's tiles for keys (14,336), for pairs (24,576) and for scans (8,192),
	// or of the simulator's for keys (5,376) and for pairs (5,632).
	whole := sized(20*7*24576, 22*5376)
	for _, n := range []int{whole - 1, whole, whole + 1} {
		checkAllAtSize(t, n)
	}
}

func TestConformanceLengthZero(t *testing.T) {
	empty := gpunb.Upload([]float32{})
	gpunb.Sort(empty)
	gpunb.SortPairs(empty, gpunb.Zeros[point](0))
	empty.CopyFrom(nil)
	empty.CopyTo(nil)
	split, numSet := gpunb.Split(empty, gpunb.Zeros[bool](0))
	for i, a := range []*gpunb.Array[float32]{
		gpunb.VecAdd(empty, empty), gpunb.Scan(empty, gpunb.Max), gpunb.Sorted(empty), split, empty.Clone(), empty.Slice(0, 0),
		empty.Reshape(0, 3), gpunb.Random[float32](0, 1), gpunb.Full[float32](0, 1), gpunb.Iota[float32](0),
	} {
		if a.Len() != 0 || len(a.Download()) != 0 {
			t.Errorf("result %d has length %d", i, a.Len())
		}
	}
	if numSet != 0 || gpunb.ArgSort(empty).Len() != 0 {
		t.Error("an empty array has set flags or indices")
	}
	wantPhrases(t, empty, "float32")
}

func TestConformanceLongScan(t *testing.T) {
	n := sized(1<<26, 1<<23+1<<18) + 1 // either reaches the third level of the scan's tree
	ones := gpunb.Full[uint32](n, 1)
	defer ones.Free()
	if last := elementAt(gpunb.Scan(ones, gpunb.Add, gpunb.Into(ones)), n-1); int(last) != n {
		t.Errorf("the last element is %d, want %d", last, n)
	}
}

func TestHugeScan(t *testing.T) {
	needLargeGPU(t)
	const n = 1<<32 + 1
	ones := gpunb.Full[uint64](n, 1)
	defer ones.Free()
	gpunb.Scan(ones, gpunb.Add, gpunb.Into(ones))
	for _, i := range []int{0, 1 << 31, n - 2, n - 1} {
		if got := elementAt(ones, i); got != uint64(i+1) {
			t.Errorf("element %d is %d", i, got)
		}
	}
}

// Past 2^30 elements the sort counts in 64 bits, and past 2^32 every index needs them.
func TestHugeBytes(t *testing.T) {
	needLargeGPU(t)
	const n = 1<<32 + 5
	a := gpunb.Random[uint8](n, 1)
	defer a.Free()
	host := gpunb.Random[uint8](n, 1, gpunb.On(gpunb.CPU()))
	defer host.Free()
	for name, primitive := range map[string]func(a *gpunb.Array[uint8]) *gpunb.Array[uint8]{
		"VecAdd": func(a *gpunb.Array[uint8]) *gpunb.Array[uint8] { return gpunb.VecAdd(a, a) },
		"Scan":   func(a *gpunb.Array[uint8]) *gpunb.Array[uint8] { return gpunb.Scan(a, gpunb.Add, gpunb.Backward) },
		"Sorted": func(a *gpunb.Array[uint8]) *gpunb.Array[uint8] { return gpunb.Sorted(a) },
		"Split": func(a *gpunb.Array[uint8]) *gpunb.Array[uint8] {
			out, _ := gpunb.Split(a, a)
			return out
		},
	} {
		got, want := primitive(a), primitive(host)
		if err := gpunb.Compare(got, want).Err(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		got.Free()
		want.Free()
	}
}

func TestHugePairs(t *testing.T) {
	needLargeGPU(t)
	const n = 1<<30 + 3
	sortOn := func(d *gpunb.Device) (*gpunb.Array[uint32], *gpunb.Array[uint32]) {
		keys, values := gpunb.Random[uint32](n, 1, gpunb.On(d)), gpunb.Iota[uint32](n, gpunb.On(d))
		t.Cleanup(keys.Free)
		t.Cleanup(values.Free)
		gpunb.SortPairs(keys, values)
		return keys, values
	}
	keys, values := sortOn(gpunb.Default())
	wantKeys, wantValues := sortOn(gpunb.CPU())
	if err := cmp.Or(gpunb.Compare(keys, wantKeys).Err(), gpunb.Compare(values, wantValues).Err()); err != nil {
		t.Error(err)
	}
}

// This reaches each kernel for each width, with both sizes of sort tile, in few enough launches for compute-sanitizer.
func TestEveryKernel(t *testing.T) {
	needOurKernels(t)
	r := seeded(1)
	for _, n := range []int{1, 1024, sized(70_001, 3073), sized(300_000, 17_001)} {
		checkEveryKernel[int8, uint64](t, r, n)
		checkEveryKernel[uint16, uint8](t, r, n)
		checkEveryKernel[uint32, uint32](t, r, n)
		checkEveryKernel[float32, point](t, r, n)
		checkEveryKernel[float64, int16](t, r, n)
	}
	// Sorting by one digit is enough to reach the large tiles.
	byLowByte := func(a, b uint32) int { return cmp.Compare(uint8(a), uint8(b)) }
	checkSorts[uint32, uint32](t, r, anyBits[uint32](r, sized(3_300_001, 6000*gpunb.Default().Properties().Processors+1)), byLowByte, gpunb.Bits(0, 8))
}

func checkEveryKernel[T gpunb.Number, V any](t *testing.T, r *rand.Rand, n int) {
	onCPU := gpunb.On(gpunb.CPU())
	wantArray(t, gpunb.Iota[T](n), gpunb.Iota[T](n, onCPU).Download()...)
	wantArray(t, gpunb.RandomIn[T](n, 1, 1, 100), gpunb.RandomIn[T](n, 1, 1, 100, onCPU).Download()...)
	xs := scanInput[T](r, n, gpunb.Add, false)
	for _, a := range []*gpunb.Array[T]{gpunb.Upload(xs), gpunb.Upload(append([]T{0}, xs...)).Slice(1, n+1)} {
		wantValues(t, "VecAdd", gpunb.VecAdd(a, a).Download(), sums(xs, xs))
		wantValues(t, "Scan", gpunb.Scan(a, gpunb.Add).Download(), plainScan(xs, gpunb.Add, false, false))
		wantValues(t, "backward", gpunb.Scan(a, gpunb.Max, gpunb.Backward).Download(), plainScan(xs, gpunb.Max, false, true))
	}
	payload := anyBits[V](r, n)
	checkSplit[uint8](t, r, payload)
	checkSplit[int16](t, r, payload)
	checkSplit[uint32](t, r, xs)
	checkSplit[int](t, r, xs)
	checkDirection[T, V](t, r, anyBits[T](r, n), n%2 == 0)
}
