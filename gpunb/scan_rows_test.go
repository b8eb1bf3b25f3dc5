package gpunb_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func plainRowScan[T gpunb.Number](xs []T, rows gpunb.Rows, k scanKind) []T {
	want := slices.Clone(xs)
	for row := range rows.Count {
		ofRow := want[row*cmp.Or(rows.Pitch, rows.Len):][:rows.Len]
		copy(ofRow, plainScan(ofRow, k.op, k.exclusive, k.backward))
	}
	return want
}

func checkRowScan[T gpunb.Number](t *testing.T, r *rand.Rand, k scanKind, rows gpunb.Rows) {
	t.Helper()
	pitch := cmp.Or(rows.Pitch, rows.Len)
	xs := anyBits[T](r, (rows.Count-1)*pitch+rows.Len+r.IntN(2)*r.IntN(50))
	values := scanInput[T](r, rows.Count*rows.Len, k.op, k.backward)
	for row := range rows.Count {
		copy(xs[row*pitch:][:rows.Len], values[row*rows.Len:])
	}
	checkScanOf(t, r, fmt.Sprintf("%v, %+v", k, rows), xs, plainRowScan(xs, rows, k), func(a *gpunb.Array[T], into gpunb.Option) {
		gpunb.MultiScan(a, rows, k.op, k.options(into)...)
	})
}

func TestConformanceMultiScan(t *testing.T) {
	forEveryNumber{
		testRowScan[int8], testRowScan[int16], testRowScan[int32], testRowScan[int64], testRowScan[int],
		testRowScan[uint8], testRowScan[uint16], testRowScan[uint32], testRowScan[uint64], testRowScan[uint],
		testRowScan[uintptr], testRowScan[float32], testRowScan[float64], testRowScan[celsius],
	}.run(t)
}

// A gap of twice the row and 64 bytes more takes the kernel that skips gaps.
func testRowScan[T gpunb.Number](t *testing.T) {
	r, tile := seeded(4), scanTile[T]()
	for _, k := range sampledScanKinds(t) {
		for _, length := range []int{1, 2 + r.IntN(3), 5 + r.IntN(40), 128, 1023 + r.IntN(3), tile - 1 + r.IntN(3)} {
			for _, pitch := range []int{0, length + 1 + r.IntN(length+5), 3*length + 64 + r.IntN(4)} {
				checkRowScan[T](t, r, k, gpunb.Rows{Count: 2 + r.IntN(3*tile/max(length, pitch/3)), Len: length, Pitch: pitch})
			}
		}
	}
}

func TestConformanceEveryShortRow(t *testing.T) {
	t.Parallel()
	r, kinds := seeded(5), everyScanKind()[:4]
	for pitch := 1; pitch <= 19; pitch++ {
		for length := 1; length <= pitch; length++ {
			checkRowScan[uint8](t, r, kinds[r.IntN(4)], gpunb.Rows{Count: 70, Len: length, Pitch: pitch})
		}
	}
}

// On cpu, cores share out either the rows or each row.
func TestConformanceLargeMultiScans(t *testing.T) {
	t.Parallel()
	r, long := seeded(6), sized(600_001, 100_001)
	for _, k := range everyScanKind()[1:3] {
		for _, rows := range []gpunb.Rows{
			{Count: 1, Len: long, Pitch: long + 5}, {Count: 2, Len: long}, {Count: 3, Len: long, Pitch: long + 7},
			{Count: 2, Len: long, Pitch: 3 * long}, {Count: long / 10, Len: 30, Pitch: 32},
		} {
			checkRowScan[uint32](t, r, k, rows)
			checkRowScan[float32](t, r, k, rows)
		}
	}
}

func TestConformanceMultiScanCases(t *testing.T) {
	a := upload(1, 2, 7, 3, 4, 7).Reshape(2, 3)
	scan := func(count, length, pitch int) *gpunb.Array[int] {
		return gpunb.MultiScan(a, gpunb.Rows{Count: count, Len: length, Pitch: pitch}, gpunb.Add)
	}
	wantArray(t, scan(2, 2, 3), 1, 3, 7, 3, 7, 7)
	wantBits(t, "the shape", scan(2, 3, 0).Shape(), []int{2, 3})
	wantArray(t, scan(1, 2, math.MaxInt), 1, 3, 7, 3, 4, 7)
	wantArray(t, scan(0, 100, 0), 1, 2, 7, 3, 4, 7)
	wantArray(t, scan(100, 0, 5), 1, 2, 7, 3, 4, 7)
	wantArray(t, gpunb.MultiScan(upload[int](), gpunb.Rows{}, gpunb.Add))

	wantRefusal(t, func() { scan(2, 3, 2) }, "pitch is 2", "row length 3")
	wantRefusal(t, func() { scan(2, 3, -4) }, "pitch is -4")
	wantRefusal(t, func() { scan(-1, 3, 0) }, "Count -1", "negative")
	wantRefusal(t, func() { scan(1, -3, 0) }, "Len -3", "negative")
	wantRefusal(t, func() { scan(2, 3, 4) }, "2 rows of 3 elements at pitch 4", "length 6")
	wantRefusal(t, func() { scan(1, 7, 0) }, "do not fit")
	wantRefusal(t, func() { scan(5, 1, 1<<62) }, "do not fit") // the product wraps to 0
	wantRefusal(t, func() { gpunb.MultiScan(a, gpunb.Rows{}, 0) }, "Operator(0)")
	wantRefusal(t, func() {
		gpunb.MultiScan(a.Slice(0, 5), gpunb.Rows{Count: 1, Len: 1}, gpunb.Add, gpunb.Into(a.Slice(1, 6)))
	}, "partly overlaps a")
}
