package gpunb_test

import (
	"math/rand/v2"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

func plainSplit[T any](xs []T, set []bool) (out []T, numSet int) {
	var rest []T
	for i, x := range xs {
		if set[i] {
			out = append(out, x)
		} else {
			rest = append(rest, x)
		}
	}
	return append(out, rest...), len(out)
}

// randomFlags sets each with the given chance. An integer flag gets any one bit, since all but 0 count as set.
func randomFlags[F gpunb.Flag](r *rand.Rand, n int, chance float64) (flags []F, set []bool) {
	flags, set = make([]F, n), make([]bool, n)
	size, raw := int(unsafe.Sizeof(flags[0])), rawBytes(flags)
	_, isBool := any(flags).([]bool)
	for i := range set {
		if set[i] = r.Float64() < chance; set[i] && isBool {
			raw[i] = 1
		} else if set[i] {
			raw[i*size+r.IntN(size)] = 1 << r.IntN(8)
		}
	}
	return flags, set
}

func TestConformanceSplit(t *testing.T) {
	forEveryNumber{
		testSplit[int8, bool], testSplit[int16, int8], testSplit[int32, int16], testSplit[int64, int32], testSplit[int, int],
		testSplit[uint8, uint64], testSplit[uint16, uint16], testSplit[uint32, uint32], testSplit[uint64, uint8],
		testSplit[uint, bool], testSplit[uintptr, uint], testSplit[float32, bool], testSplit[float64, int64],
		testSplit[celsius, uintptr],
	}.run(t)
	t.Run("struct", testSplit[point, bool])
	t.Run("three bytes", testSplit[[3]byte, int32])
	t.Run("a word that may be misaligned", testSplit[[2]uint16, int32])
	t.Run("complex", testSplit[complex128, bool])
}

func testSplit[T any, F gpunb.Flag](t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, n := drawRandom(t), lengths.Draw(t, "n")
		checkFencedSplit[T, F](t, r, n, rapid.SampledFrom([]float64{0.5, 0, 1, 0.01, 0.99}).Draw(t, "chance"))
	})
}

func checkFencedSplit[T any, F gpunb.Flag](t tester, r *rand.Rand, n int, chance float64) {
	t.Helper()
	xs := anyBits[T](r, n)
	marks, set := randomFlags[F](r, n, chance)
	in, flags, out := fence(r, xs), fence(r, marks), fence(r, anyBits[T](r, n))
	_, numSet := gpunb.Split(in.Array, flags.Array, gpunb.Into(out.Array))
	want, wantSet := plainSplit(xs, set)
	if numSet != wantSet {
		t.Fatalf("%d flags are set, want %d", numSet, wantSet)
	}
	wantBits(t, "the split", out.result(t), want)
	wantBits(t, "the input", in.result(t), xs)
	wantBits(t, "the flags", flags.result(t), marks)
}

func checkSplit[F gpunb.Flag, T any](t *testing.T, r *rand.Rand, xs []T) {
	t.Helper()
	flags, set := randomFlags[F](r, len(xs), 0.5)
	got, numSet := gpunb.Split(gpunb.Upload(xs), gpunb.Upload(flags))
	want, wantSet := plainSplit(xs, set)
	if wantArray(t, got, want...); numSet != wantSet {
		t.Errorf("%d flags are set, want %d", numSet, wantSet)
	}
}

func TestConformanceSplitCases(t *testing.T) {
	letters := gpunb.Upload([]byte("abcd"))
	out, numSet := gpunb.Split(letters, upload(0, 7, 0, 1))
	if got := string(out.Download()); got != "bdac" || numSet != 2 {
		t.Errorf("got %s and %d, want bdac and 2", got, numSet)
	}
	wantRefusal(t, func() { gpunb.Split(letters, upload(true)) }, "a has length 4", "flags has length 1")
	wantRefusal(t, func() { gpunb.Split(letters, letters, gpunb.Into(letters)) }, "overlaps a", "cannot work in place")

	// Elements of a word's size whose address is not a word's.
	pairs := gpunb.Reinterpret[[2]uint16](upload[uint16](0, 1, 2, 3, 4).Slice(1, 5))
	moved, _ := gpunb.Split(pairs, upload(false, true))
	wantArray(t, moved, [2]uint16{3, 4}, [2]uint16{1, 2})
}
