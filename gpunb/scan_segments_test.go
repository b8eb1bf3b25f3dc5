package gpunb_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

// headsEvery returns heads that are `apart` elements apart on average. Each has one bit set, in any of its bytes.
func headsEvery[F gpunb.Flag](r *rand.Rand, n, apart int) (heads []F, starts []int) {
	for i := r.IntN(2*apart - 1); i < n; i += 1 + r.IntN(2*apart-1) {
		starts = append(starts, i)
	}
	return headsAt[F](r, n, starts), starts
}

func headsAt[F gpunb.Flag](r *rand.Rand, n int, starts []int) []F {
	heads := make([]F, n)
	for _, i := range starts {
		flag := rawBytes(heads[i : i+1])
		if _, isBool := any(heads).([]bool); isBool {
			flag[0] = 1
		} else {
			flag[r.IntN(len(flag))] = 1 << r.IntN(8)
		}
	}
	return heads
}

func plainSegmentedScan[T gpunb.Number](xs []T, starts []int, k scanKind) []T {
	want, lo := make([]T, 0, len(xs)), 0
	for _, hi := range append(slices.Clone(starts), len(xs)) {
		want, lo = append(want, plainScan(xs[lo:hi], k.op, k.exclusive, k.backward)...), hi
	}
	return want
}

func checkSegments[T gpunb.Number, F gpunb.Flag](t *testing.T, r *rand.Rand, k scanKind, heads []F, starts []int) {
	t.Helper()
	xs, marks := scanInput[T](r, len(heads), k.op, k.backward), fence(r, heads)
	checkScanOf(t, r, fmt.Sprintf("%v, %d heads", k, len(starts)), xs, plainSegmentedScan(xs, starts, k),
		func(a *gpunb.Array[T], into gpunb.Option) {
			gpunb.SegmentedScan(a, marks.Array, k.op, k.options(into)...)
		})
	wantBits(t, "the heads", marks.result(t), heads)
}

func checkRandomSegments[T gpunb.Number, F gpunb.Flag](t *testing.T, r *rand.Rand, k scanKind, n, apart int) {
	t.Helper()
	heads, starts := headsEvery[F](r, n, apart)
	checkSegments[T](t, r, k, heads, starts)
}

func TestConformanceSegmentedScan(t *testing.T) {
	forEveryNumber{
		testSegments[int8, bool], testSegments[int16, int64], testSegments[int32, uint16], testSegments[int64, bool],
		testSegments[int, int], testSegments[uint8, uint64], testSegments[uint16, int8], testSegments[uint32, uint32],
		testSegments[uint64, int16], testSegments[uint, int32], testSegments[uintptr, uint8], testSegments[float32, bool],
		testSegments[float64, uint32], testSegments[celsius, uintptr],
	}.run(t)
}

func testSegments[T gpunb.Number, F gpunb.Flag](t *testing.T) {
	r, tile := seeded(1), scanTile[T]()
	for _, k := range sampledScanKinds(t) {
		for _, n := range []int{0, 1, 2 + r.IntN(70), 1023, 1025, tile - 1, tile, tile + 1, 3*tile + r.IntN(tile)} {
			checkRandomSegments[T, F](t, r, k, n, []int{1, 2, 9, 300, 5000}[r.IntN(5)])
		}
		// One head, on each side of where a tile ends, counted from either end; and none.
		n := 2*tile + 16*r.IntN(2)
		for _, starts := range [][]int{{tile - 1}, {tile}, {tile + 1}, {n - tile}, {n - 1}, nil} {
			checkSegments[T](t, r, k, headsAt[F](r, n, starts), starts)
		}
	}
}

// These segments span several tiles, or several nodes of the tree above them, and on cpu several cores.
func TestConformanceLongSegments(t *testing.T) {
	t.Parallel()
	r, tile := seeded(2), scanTile[uint32]()
	for _, k := range everyScanKind()[1:3] {
		for _, apart := range []int{100, 3 * tile, 30 * tile} {
			checkRandomSegments[uint32, uint32](t, r, k, sized(200, 70)*tile+r.IntN(tile), apart)
			checkRandomSegments[float32, bool](t, r, k, sized(200, 35)*tile+r.IntN(tile), apart)
		}
		for _, starts := range [][]int{{3 * tile}, {32*tile - 5}, {32 * tile}, {34*tile + 5}} {
			checkSegments[uint32](t, r, k, headsAt[uint32](r, 66*tile, starts), starts)
		}
	}
}

// A segment passes through the third level of the tree. Bytes with the widest flags make the smallest tiles.
func TestConformanceVeryLongSegment(t *testing.T) {
	t.Parallel()
	const tile = 4096
	r, starts := seeded(2), []int{40*tile + 1, 1058 * tile}
	checkSegments[uint8](t, r, scanKind{op: gpunb.Add, exclusive: true}, headsAt[uint64](r, 1060*tile, starts), starts)
}

func TestConformanceSegmentedScanCases(t *testing.T) {
	wantArray(t, gpunb.SegmentedScan(upload(1, 2, 3, 4, 5), upload(1, 0, 0, 1, 0), gpunb.Add, gpunb.Exclusive, gpunb.Backward),
		5, 3, 0, 5, 0)
	wantArray(t, gpunb.SegmentedScan(upload[uint32](4e9, 3e9, 7), upload(true, false, true), gpunb.Min, gpunb.Exclusive),
		math.MaxUint32, 4e9, math.MaxUint32)

	a := upload(1, 0, 3, 4)
	wantRefusal(t, func() { gpunb.SegmentedScan(a, upload(1, 0), gpunb.Add) }, "a has length 4", "heads has length 2")
	wantRefusal(t, func() { gpunb.SegmentedScan(a, a, gpunb.Add, gpunb.Into(a)) }, "Into overlaps heads")
	wantRefusal(t, func() { gpunb.SegmentedScan(a.Slice(0, 3), upload(1, 0, 0), gpunb.Add, gpunb.Into(a.Slice(1, 4))) }, "partly overlaps a")
	wantRefusal(t, func() { gpunb.SegmentedScan(a, a, 5) }, "Operator(5)")
	wantRefusal(t, func() { gpunb.SegmentedScan(a, a, gpunb.Add, gpunb.Descending) }, "Descending")
	wantArray(t, gpunb.SegmentedScan(a, a, gpunb.Add), 1, 1, 3, 4)
}

// Every other segment is full of a value that would spoil its neighbours.
func TestConformanceNothingLeaksBetweenSegments(t *testing.T) {
	t.Parallel()
	r := seeded(3)
	for _, k := range everyScanKind()[:4] {
		for _, length := range []int{3, 9001} {
			rows := gpunb.Rows{Count: 30_000 / length, Len: length}
			xs := make([]float32, rows.Count*length)
			var starts []int
			for row := range rows.Count {
				starts = append(starts, row*length)
				value := []float64{math.NaN(), 1, math.Inf(1), math.Copysign(0, -1)}[row%4]
				copy(xs[row*length:], slices.Repeat([]float32{float32(value)}, length))
			}
			a, heads, want := gpunb.Upload(xs), gpunb.Upload(headsAt[bool](r, len(xs), starts)), plainSegmentedScan(xs, starts, k)
			wantValues(t, fmt.Sprint("segments, ", k), gpunb.SegmentedScan(a, heads, k.op, k.options()...).Download(), want)
			wantValues(t, fmt.Sprint("rows, ", k), gpunb.MultiScan(a, rows, k.op, k.options()...).Download(), want)
		}
	}
}
