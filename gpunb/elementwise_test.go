package gpunb_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

func TestConformanceVecAdd(t *testing.T) {
	forEveryNumber{
		testVecAdd[int8], testVecAdd[int16], testVecAdd[int32], testVecAdd[int64], testVecAdd[int],
		testVecAdd[uint8], testVecAdd[uint16], testVecAdd[uint32], testVecAdd[uint64], testVecAdd[uint],
		testVecAdd[uintptr], testVecAdd[float32], testVecAdd[float64], testVecAdd[celsius],
	}.run(t)
}

func testVecAdd[T gpunb.Number](t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, n := drawRandom(t), lengths.Draw(t, "n")
		xs, ys := drawKeys[T](t, r, n), anyBits[T](r, n)
		a, b, out := fence(r, xs), fence(r, ys), fence(r, anyBits[T](r, n))
		gpunb.VecAdd(a.Array, b.Array, gpunb.Into(out.Array))
		gpunb.VecAdd(a.Array, b.Array, gpunb.Into(a.Array))
		wantValues(t, "Into", out.result(t), sums(xs, ys))
		wantValues(t, "in place", a.result(t), sums(xs, ys))
		wantBits(t, "b", b.result(t), ys)
	})
}

func sums[T gpunb.Number](xs, ys []T) []T {
	out := make([]T, len(xs))
	for i := range out {
		out[i] = xs[i] + ys[i]
	}
	return out
}

func TestVecAddShapes(t *testing.T) {
	a := gpunb.Iota[int](6)
	if got := gpunb.VecAdd(a.Reshape(2, 3), a).Shape(); !slices.Equal(got, []int{2, 3}) {
		t.Errorf("the sum has shape %v", got)
	}
	wantRefusal(t, func() { gpunb.VecAdd(a.Reshape(2, 3), a.Reshape(3, 2)) }, "[2 3]", "[3 2]")
	wantRefusal(t, func() { gpunb.VecAdd(a, a.Slice(0, 5)) }, "a has length 6", "b has length 5")
}
