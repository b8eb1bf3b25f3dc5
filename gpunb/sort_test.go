package gpunb_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

// wantStableOrder checks that order is the one permutation that sorts keys stably. That is cheaper than sorting them.
func wantStableOrder[K any](t tester, order []int, keys []K, compare func(a, b K) int) {
	t.Helper()
	if len(order) != len(keys) {
		t.Fatalf("%d indices for %d keys", len(order), len(keys))
	}
	for i, at := range order {
		if at < 0 || at >= len(keys) {
			t.Fatalf("index %d of %d is %d", i, len(keys), at)
		}
		// Strictly rising pairs of key and index leave no room for an index to repeat.
		if i > 0 && cmp.Or(compare(keys[order[i-1]], keys[at]), order[i-1]-at) >= 0 {
			t.Fatalf("at %d of %d, key %v from %d comes before key %v from %d", i, len(keys), keys[order[i-1]], order[i-1], keys[at], at)
		}
	}
}

func permuted[T any](xs []T, order []int) []T {
	out := make([]T, len(order))
	for i, at := range order {
		out[i] = xs[at]
	}
	return out
}

// checkSorts holds all four sorts to one comparison.
func checkSorts[K gpunb.Number, V any](t tester, r *rand.Rand, keys []K, compare func(a, b K) int, options ...gpunb.Option) {
	t.Helper()
	with := func(more gpunb.Option) []gpunb.Option { return append(slices.Clip(options), more) }
	in, indices, out := fence(r, keys), fence(r, anyBits[int](r, len(keys))), fence(r, anyBits[K](r, len(keys)))
	gpunb.ArgSort(in.Array, with(gpunb.Into(indices.Array))...)
	order := indices.result(t)
	wantStableOrder(t, order, keys, compare)
	want := permuted(keys, order)

	gpunb.Sorted(in.Array, with(gpunb.Into(out.Array))...)
	wantBits(t, "Sorted", out.result(t), want)
	wantBits(t, "the input", in.Download(), keys)
	gpunb.Sort(in.Array, options...)
	wantBits(t, "Sort", in.result(t), want)

	payload := anyBits[V](r, len(keys))
	in, values := fence(r, keys), fence(r, payload)
	gpunb.SortPairs(in.Array, values.Array, options...)
	wantBits(t, "keys of SortPairs", in.result(t), want)
	wantBits(t, "values of SortPairs", values.result(t), permuted(payload, order))
}

func checkDirection[K gpunb.Number, V any](t tester, r *rand.Rand, keys []K, descending bool) {
	t.Helper()
	if descending {
		checkSorts[K, V](t, r, keys, func(a, b K) int { return cmp.Compare(b, a) }, gpunb.Descending)
	} else {
		checkSorts[K, V](t, r, keys, cmp.Compare[K])
	}
}

func TestConformanceSort(t *testing.T) {
	forEveryNumber{
		testSort[int8], testSort[int16], testSort[int32], testSort[int64], testSort[int],
		testSort[uint8], testSort[uint16], testSort[uint32], testSort[uint64], testSort[uint],
		testSort[uintptr], testSort[float32], testSort[float64], testSort[celsius],
	}.run(t)
}

func testSort[K gpunb.Number](t *testing.T) {
	withValues := []func(tester, *rand.Rand, []K, bool){
		checkDirection[K, uint8], checkDirection[K, int16], checkDirection[K, float32], checkDirection[K, int], checkDirection[K, point],
	}
	rapid.Check(t, func(t *rapid.T) {
		r, n := drawRandom(t), lengths.Draw(t, "n")
		withValues[r.IntN(len(withValues))](t, r, drawKeys[K](t, r, n), rapid.Bool().Draw(t, "descending"))
	})
	if gpunb.Default().IsGPU() { // from about 3 million keys, a GPU uses larger tiles
		for i, check := range withValues[:4] {
			r := seeded(uint64(i))
			check(t, r, anyBits[K](r, 3_400_000+r.IntN(100_000)), i%2 == 0)
		}
	}
}

func TestConformanceSortBits(t *testing.T) {
	t.Parallel()
	t.Run("uint8", testBits[uint8])
	t.Run("uint16", testBits[uint16])
	t.Run("uint32", testBits[uint32])
	t.Run("uint64", testBits[uint64])
}

func testBits[K uint8 | uint16 | uint32 | uint64](t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, width := drawRandom(t), 8*len(rawBytes(make([]K, 1)))
		lo := r.IntN(width)
		hi := lo + 1 + r.IntN(width-lo)
		options, direction := []gpunb.Option{gpunb.Bits(lo, hi)}, 1
		if rapid.Bool().Draw(t, "descending") {
			options, direction = append(options, gpunb.Descending), -1
		}
		t.Logf("Bits(%d, %d)", lo, hi)
		field := func(key K) K { return key << (width - hi) >> (width - hi + lo) }
		compare := func(a, b K) int { return direction * cmp.Compare(field(a), field(b)) }
		checkSorts[K, uint32](t, r, drawKeys[K](t, r, lengths.Draw(t, "n")), compare, options...)
	})
}

func TestConformanceSortCases(t *testing.T) {
	minusZero, minusInf := math.Copysign(0, -1), math.Inf(-1)
	for _, nan := range []float64{math.Copysign(math.NaN(), 1), math.Copysign(math.NaN(), -1)} {
		wantArray(t, gpunb.Sorted(upload(3, nan, -1, minusInf)), nan, minusInf, -1, 3)
	}
	wantArray(t, gpunb.Sorted(upload[int32](5, -7, 0, math.MinInt32)), math.MinInt32, -7, 0, 5)

	zeros, values := upload(0, minusZero, 0), upload(0, 1, 2)
	gpunb.SortPairs(zeros, values)
	wantArray(t, zeros, 0, minusZero, 0)
	wantArray(t, values, 0, 1, 2)

	gpunb.SortPairs(upload(4, 9, 4), values, gpunb.Descending)
	wantArray(t, values, 1, 0, 2)

	keys := upload[uint32](6, 1, 4, 5)
	gpunb.SortPairs(keys, gpunb.Iota[int](4), gpunb.Bits(0, 2))
	wantArray(t, keys, 4, 1, 5, 6)

	for _, n := range []int{4096, 3991, sized(2_000_000, 200_000)} {
		xs := anyBits[uint32](seeded(1), n)
		a := gpunb.Upload(xs)
		slices.Sort(xs)
		wantArray(t, gpunb.Sorted(a, gpunb.Into(a)), xs...)
	}
}

func TestSortRefusals(t *testing.T) {
	keys := upload[uint32](3, 1, 2, 0)
	wantRefusal(t, func() { gpunb.Sort(upload[int32](1), gpunb.Bits(0, 4)) }, "Bits needs unsigned keys", "int32", "uint32")
	wantRefusal(t, func() { gpunb.ArgSort(upload(1.5), gpunb.Bits(0, 4)) }, "Bits needs unsigned keys", "float64")
	for _, bits := range [][2]int{{-1, 4}, {4, 4}, {5, 4}, {0, 33}} {
		wantRefusal(t, func() { gpunb.Sort(keys, gpunb.Bits(bits[0], bits[1])) }, "0 <= lo < hi <= 32")
	}
	wantRefusal(t, func() { gpunb.SortPairs(keys, upload(1)) }, "keys has length 4", "values has length 1")
	wantRefusal(t, func() { gpunb.SortPairs(keys.Slice(0, 2), keys.Slice(1, 3)) }, "keys and values overlap")
	wantRefusal(t, func() { gpunb.SortPairs(keys, (*gpunb.Array[int])(nil)) }, "values is nil")
	wantRefusal(t, func() { gpunb.Sorted(keys.Slice(0, 3), gpunb.Into(keys.Slice(1, 4))) }, "partly overlaps keys")
	wantArray(t, keys, 3, 1, 2, 0)
}
