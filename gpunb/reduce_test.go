package gpunb_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func checkReduce[T gpunb.Number](t *testing.T, r *rand.Rand, op gpunb.Operator, n int) {
	t.Helper()
	xs := scanInput[T](r, n, op, r.IntN(2) == 0)
	if op == gpunb.Mul && isFloat[T]() {
		// Factors 2 and 1/2 in turn would overflow where every other element is combined.
		for i, x := range xs {
			if size := math.Abs(float64(x)); i >= 20 && (size == 2 || size == 0.5) {
				xs[i] /= T(size)
			}
		}
	}
	in := fence(r, xs)
	got := gpunb.Reduce(in.Array, op)
	wantBits(t, "the input", in.result(t), xs)
	wantValues(t, fmt.Sprintf("%v of %d", op, n), []T{got}, plainScan(append(xs, 0), op, true, false)[n:])
}

func TestConformanceReduce(t *testing.T) {
	forEveryNumber{
		testReduce[int8], testReduce[int16], testReduce[int32], testReduce[int64], testReduce[int],
		testReduce[uint8], testReduce[uint16], testReduce[uint32], testReduce[uint64], testReduce[uint],
		testReduce[uintptr], testReduce[float32], testReduce[float64], testReduce[celsius],
	}.run(t)
}

// reduceTile is the number of elements that one block takes at a time.
func reduceTile[T any]() int { return 32768 / len(rawBytes(make([]T, 1))) }

func testReduce[T gpunb.Number](t *testing.T) {
	r, tile := seeded(7), reduceTile[T]()
	for _, k := range sampledScanKinds(t) {
		for _, n := range []int{0, 1, 2 + r.IntN(70), 1023 + r.IntN(3), tile - 1, tile, tile + 1, 3*tile + r.IntN(tile)} {
			checkReduce[T](t, r, k.op, n)
		}
	}
}

// Blocks take more than one tile each, and on cpu the totals of floats have totals of their own.
func TestConformanceLongReduce(t *testing.T) {
	t.Parallel()
	r, tiles := seeded(8), max(150, 2*gpunb.Default().Properties().Processors+3)
	checkReduce[uint64](t, r, gpunb.Add, tiles*reduceTile[uint64]()+5)
	checkReduce[float32](t, r, gpunb.Add, tiles*reduceTile[float32]()-5)
}

func TestConformanceReduceCases(t *testing.T) {
	minusZero := math.Copysign(0, -1)
	wantValues(t, "the results", []float64{
		gpunb.Reduce(upload(0, minusZero, 0), gpunb.Min), gpunb.Reduce(upload(minusZero, 0, minusZero), gpunb.Max),
		gpunb.Reduce(upload(1, math.NaN(), -1), gpunb.Min), gpunb.Reduce(upload(1, math.NaN(), math.Inf(1)), gpunb.Max),
	}, []float64{minusZero, 0, math.NaN(), math.NaN()})

	a := upload(1, 2)
	wantRefusal(t, func() { gpunb.Reduce(a, 0) }, "Operator(0)")
	wantRefusal(t, func() { gpunb.Reduce(a, gpunb.Add, gpunb.Exclusive) }, "Exclusive", "it takes On")
	a.Free()
	wantError(t, gpunb.ErrFreed, func() { gpunb.Reduce(a, gpunb.Add) }, "a was freed")
}

func TestConformanceScansFromManyStreams(t *testing.T) {
	n := 2*reduceTile[int]() + 1
	var callers sync.WaitGroup
	for caller := range 70 {
		callers.Go(func() {
			on := gpunb.On(gpunb.NewStream())
			a := gpunb.Full(n, caller, on)
			gpunb.MultiScan(a, gpunb.Rows{Count: n / 3, Len: 3}, gpunb.Add, gpunb.Into(a), on)
			got := []int{gpunb.Reduce(a, gpunb.Add, on), gpunb.Reduce(a, gpunb.Add, on)}
			if want := 2 * n * caller; !slices.Equal(got, []int{want, want}) {
				t.Errorf("caller %d got %d, want %d", caller, got, want)
			}
		})
	}
	callers.Wait()
}
