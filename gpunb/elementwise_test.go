package gpunb_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

// vecOperation pairs a call with Go's operator.
type vecOperation[T gpunb.Number] struct {
	name  string
	call  func(a, b *gpunb.Array[T], options ...gpunb.Option) *gpunb.Array[T]
	plain func(x, y T) T
}

func vecOperations[T gpunb.Number]() []vecOperation[T] {
	return []vecOperation[T]{
		{"VecAdd", gpunb.VecAdd[T], func(x, y T) T { return x + y }},
		{"VecSub", gpunb.VecSub[T], func(x, y T) T { return x - y }},
		{"VecMul", gpunb.VecMul[T], func(x, y T) T { return x * y }},
		{"VecDiv", gpunb.VecDiv[T], func(x, y T) T { return x / y }},
	}
}

// check runs the operation into a third array, and then in place of one of its inputs.
func (op vecOperation[T]) check(t tester, r *rand.Rand, xs, ys []T) {
	t.Helper()
	ys, want := slices.Clone(ys), make([]T, len(xs))
	for i := range want {
		if op.name == "VecDiv" && !isFloat[T]() && ys[i] == 0 {
			ys[i] = 3
		}
		want[i] = op.plain(xs[i], ys[i])
	}
	a, b, out := fence(r, xs), fence(r, ys), fence(r, anyBits[T](r, len(xs)))
	replaced, kept, before := a, b, ys
	if r.IntN(2) == 0 {
		replaced, kept, before = b, a, xs
	}
	op.call(a.Array, b.Array, gpunb.Into(out.Array))
	op.call(a.Array, b.Array, gpunb.Into(replaced.Array))
	wantValues(t, op.name, out.result(t), want)
	wantValues(t, op.name+" in place", replaced.result(t), want)
	wantBits(t, op.name+"'s other input", kept.result(t), before)
}

func TestConformanceArithmetic(t *testing.T) {
	forEveryNumber{
		testArithmetic[int8], testArithmetic[int16], testArithmetic[int32], testArithmetic[int64], testArithmetic[int],
		testArithmetic[uint8], testArithmetic[uint16], testArithmetic[uint32], testArithmetic[uint64], testArithmetic[uint],
		testArithmetic[uintptr], testArithmetic[float32], testArithmetic[float64], testArithmetic[celsius],
	}.run(t)
}

func testArithmetic[T gpunb.Number](t *testing.T) {
	var xs, ys []T
	for _, x := range edgeValues[T]() {
		for _, y := range edgeValues[T]() {
			xs, ys = append(xs, x), append(ys, y)
		}
	}
	// Quotients that are whole, or just short of it, at every magnitude.
	r := seeded(1)
	for range 3000 {
		y, q := T(r.Int64()>>r.IntN(64)), T(r.Int64()>>r.IntN(64))
		xs, ys = append(xs, q*y, q*y-1, 1-q*y), append(ys, y, y, y)
	}
	for _, op := range vecOperations[T]() {
		op.check(t, r, xs, ys)
	}
	rapid.Check(t, func(t *rapid.T) {
		r, n := drawRandom(t), lengths.Draw(t, "n")
		vecOperations[T]()[r.IntN(4)].check(t, r, drawKeys[T](t, r, n), anyBits[T](r, n))
	})
}

func sums[T gpunb.Number](xs, ys []T) []T {
	out := make([]T, len(xs))
	for i := range out {
		out[i] = xs[i] + ys[i]
	}
	return out
}

func TestArithmeticShapes(t *testing.T) {
	a := gpunb.Full(6, 1)
	for _, op := range vecOperations[int]() {
		if got := op.call(a.Reshape(2, 3), a).Shape(); !slices.Equal(got, []int{2, 3}) {
			t.Errorf("%s gives shape %v", op.name, got)
		}
		wantArray(t, op.call(a.Slice(0, 0), a.Slice(0, 0)))
		wantRefusal(t, func() { op.call(a.Reshape(2, 3), a.Reshape(3, 2)) }, op.name, "[2 3]", "[3 2]")
		wantRefusal(t, func() { op.call(a, a.Slice(0, 5)) }, "a has length 6", "b has length 5")
		wantRefusal(t, func() { op.call(a.Slice(0, 5), a.Slice(0, 5), gpunb.Into(a.Slice(1, 6))) }, "partly overlaps a")
	}
}

func TestConformanceZeroDivisor(t *testing.T) {
	t.Parallel()
	r, stream := seeded(1), gpunb.NewStream()
	for _, n := range []int{1, 7, 64, 65, 1000, 4097, sized(1<<20+3, 40_003)} {
		checkZeroDivisor[int8](t, r, n)
		checkZeroDivisor[uint16](t, r, n)
		checkZeroDivisor[int32](t, r, n, gpunb.On(stream))
		checkZeroDivisor[uint64](t, r, n)
	}
}

// checkZeroDivisor plants zeros from the back, so that each is the first in its turn.
func checkZeroDivisor[T gpunb.Integer](t *testing.T, r *rand.Rand, n int, options ...gpunb.Option) {
	t.Helper()
	xs, ys := anyBits[T](r, n), anyBits[T](r, n)
	for i := range ys {
		if ys[i] == 0 {
			ys[i] = 1
		}
	}
	for _, zero := range []int{n - 1, n/2 + r.IntN(n-n/2), r.IntN(n/2 + 1), 0} {
		ys[zero] = 0
		a, b := fence(r, xs), fence(r, ys)
		wantRefusal(t, func() { gpunb.VecDiv(a.Array, b.Array, append(options, gpunb.Into(a.Array))...) },
			"VecDiv", fmt.Sprintf("b[%d] is 0", zero), fmt.Sprintf("%T", ys[0]))
		wantBits(t, "a", a.result(t), xs)
		wantBits(t, "b", b.result(t), ys)
	}
}

func TestConformanceDivisionEdges(t *testing.T) {
	wantArray(t, gpunb.VecDiv(upload[int32](math.MinInt32, -7, 7), upload[int32](-1, 2, -2)), math.MinInt32, -3, -3)
	wantValues(t, "floats", gpunb.VecDiv(upload(1.0, -1, 0), upload(0.0, 0, 0)).Download(), []float64{math.Inf(1), math.Inf(-1), math.NaN()})
}

func TestConformanceElementwiseAtCUDPPSizes(t *testing.T) {
	t.Parallel()
	for i, n := range cudppSizes {
		if n > sized(n, 1<<16) {
			continue
		}
		r := seeded(uint64(n))
		xs := anyBits[int32](r, n)
		vecOperations[int32]()[1+i%3].check(t, r, xs, anyBits[int32](r, n))
		checkConvert[float32](t, r, xs)
	}
}

func TestEveryKernelElementwise(t *testing.T) {
	needOurKernels(t)
	r := seeded(1)
	const n = 4096 + 37
	for range 3 { // for aligned and unaligned views
		for _, op := range vecOperations[int16]() {
			op.check(t, r, anyBits[int16](r, n), anyBits[int16](r, n))
		}
		vecOperations[float64]()[3].check(t, r, anyBits[float64](r, n), anyBits[float64](r, n))
		checkConvert[float32](t, r, anyBits[int32](r, n))
		checkConvert[int8](t, r, anyBits[float64](r, n))
		checkConvert[uint64](t, r, anyBits[int16](r, n))
	}
	checkZeroDivisor[uint8](t, r, n)
}

func TestHugeElementwise(t *testing.T) {
	needLargeGPU(t)
	const n = 1<<32 + 5
	a := gpunb.Full[uint8](n, 200)
	defer a.Free()
	a.Slice(n-2, n).CopyFrom([]uint8{7, 0})
	wantRefusal(t, func() { gpunb.VecDiv(a, a) }, fmt.Sprintf("b[%d] is 0", n-1))
	wide := gpunb.Convert[int16](a)
	defer wide.Free()
	gpunb.VecMul(wide, wide, gpunb.Into(wide))
	wantArray(t, wide.Slice(n-3, n), 40000-1<<16, 49, 0)
	wantArray(t, wide.Slice(0, 1), 40000-1<<16)
}
