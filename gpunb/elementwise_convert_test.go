package gpunb_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/gpunb/gpunb/gpunb"
)

// plainConvert uses Go's conversion only where the language defines its result.
func plainConvert[U, T gpunb.Number](x T) U {
	if !isFloat[T]() || isFloat[U]() {
		return U(x)
	}
	lowest, highest := extremes[U]()
	switch whole := math.Trunc(float64(x)); {
	case math.IsNaN(whole):
		return 0
	case whole < float64(lowest):
		return lowest
	case whole >= 2*float64(highest/2+1):
		return highest
	default:
		return U(whole)
	}
}

func checkConvert[U, T gpunb.Number](t *testing.T, r *rand.Rand, xs []T) {
	t.Helper()
	want := make([]U, len(xs))
	for i, x := range xs {
		want[i] = plainConvert[U](x)
	}
	what := fmt.Sprintf("%T to %T", T(0), U(0))
	aligned := gpunb.Upload(xs)
	defer aligned.Free()
	result := gpunb.Convert[U](aligned)
	defer result.Free()
	wantValues(t, what, result.Download(), want)

	a, out := fence(r, xs), fence(r, anyBits[U](r, len(xs)))
	gpunb.Convert[U](a.Array, gpunb.Into(out.Array))
	wantValues(t, what+" on views", out.result(t), want)
	if unsafe.Sizeof(U(0)) == unsafe.Sizeof(T(0)) {
		same := gpunb.Reinterpret[U](a.Array)
		wantValues(t, what+" in place", gpunb.Convert[U](a.Array, gpunb.Into(same)).Download(), want)
	}
	a.result(t)
}

// troublesomeNumbers returns n numbers: those around each power of two, small ones, and any bits.
func troublesomeNumbers[T gpunb.Number](r *rand.Rand, n int) []T {
	xs := edgeValues[T]()
	for power, exponent := T(1), 0; exponent <= 66; power, exponent = 2*power, exponent+1 {
		below32, below64 := plainConvert[T](math.Nextafter32(float32(power), 0)), plainConvert[T](math.Nextafter(float64(power), 0))
		for _, x := range []T{power, power - 1, power + 1, power - T(1)/2, below32, below64} {
			xs = append(xs, x, 0, 0, 0, -x, 0, 0, 0, 0) // alone among harmless neighbours
		}
	}
	for len(xs) < n/2 {
		xs = append(xs, plainConvert[T](r.NormFloat64()*50+100))
	}
	xs = append(xs, anyBits[T](r, n)...)
	return xs[:n]
}

func TestConformanceConvert(t *testing.T) {
	forEveryNumber{
		testConvert[int8], testConvert[int16], testConvert[int32], testConvert[int64], testConvert[int],
		testConvert[uint8], testConvert[uint16], testConvert[uint32], testConvert[uint64], testConvert[uint],
		testConvert[uintptr], testConvert[float32], testConvert[float64], testConvert[celsius],
	}.run(t)
}

func testConvert[T gpunb.Number](t *testing.T) {
	r := seeded(uint64(unsafe.Sizeof(T(0))))
	xs := troublesomeNumbers[T](r, sized(70_003, 9001))
	for i, check := range []func(*testing.T, *rand.Rand, []T){
		checkConvert[int8, T], checkConvert[uint8, T], checkConvert[int16, T], checkConvert[uint16, T], checkConvert[int32, T],
		checkConvert[uint32, T], checkConvert[int, T], checkConvert[uint64, T], checkConvert[celsius, T], checkConvert[float64, T],
	} {
		// Each pair has a kernel of its own to compile, so the simulator takes a sample of those from integers.
		if !onSim() || isFloat[T]() || (i+len(t.Name()))%3 == 0 {
			check(t, r, xs)
		}
	}
}

func TestConformanceConvertAroundTiles(t *testing.T) {
	t.Parallel()
	r := seeded(1)
	for _, n := range []int{0, 1, 3, 4, 5, 2047, 2048, 2049, 4095, 4096, 4097, 8191, 8192, 8193} {
		checkConvert[float64](t, r, anyBits[float32](r, n))
		checkConvert[int32](t, r, troublesomeNumbers[float32](r, n))
		checkConvert[uint8](t, r, anyBits[uint16](r, n))
	}
}

// Each of these is just above a tie between two float32s, and rounds to that tie as a float64.
func TestConformanceConvertRoundsOnce(t *testing.T) {
	for _, power := range []int{55, 60, 62, 63} {
		x := uint64(1)<<power + 1<<(power-24) + 1
		want, _ := new(big.Float).SetUint64(x).Float32()
		wantArray(t, gpunb.Convert[float32](upload(x)), want)
		if power < 63 {
			wantArray(t, gpunb.Convert[float32](upload(int64(x), -int64(x))), want, -want)
		}
	}
	wantArray(t, gpunb.Convert[float32](upload(1e300, -1e300, 1e-45)), float32(math.Inf(1)), float32(math.Inf(-1)), math.SmallestNonzeroFloat32)
}

func TestConvertShapesAndRefusals(t *testing.T) {
	a := gpunb.Iota[int32](6)
	if got := gpunb.Convert[float64](a.Reshape(2, 3)).Shape(); !slices.Equal(got, []int{2, 3}) {
		t.Errorf("the result has shape %v", got)
	}
	wantRefusal(t, func() { gpunb.Convert[float32](a, gpunb.Into(a)) }, "6 int32", "6 float32")
	wantRefusal(t, func() { gpunb.Convert[int16](a, gpunb.Into(gpunb.Reinterpret[int16](a).Slice(0, 6))) }, "overlaps a", "sizes differ")
	wantRefusal(t, func() { gpunb.Convert[float32](a.Slice(0, 5), gpunb.Into(gpunb.Reinterpret[float32](a).Slice(1, 6))) }, "partly overlaps a")
	wantRefusal(t, func() { gpunb.Convert[int8](a, gpunb.Backward) }, "Convert", "Backward")
	gpunb.Convert[int32](a).CopyFrom(make([]int32, 6)) // the result is a copy even if the type stays
	wantArray(t, a, 0, 1, 2, 3, 4, 5)
}
