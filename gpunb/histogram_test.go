package gpunb_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

func exactNumber[T gpunb.Number](x T) *big.Float {
	switch {
	case isFloat[T]():
		return big.NewFloat(float64(x))
	case x < 0:
		return new(big.Float).SetInt64(int64(x))
	default:
		return new(big.Float).SetUint64(uint64(x))
	}
}

// plainBins follows the doc comment of Histogram. It returns the bin of a value, or -1, and a value near each edge.
func plainBins[T, B gpunb.Number](bins int, lo, hi B) (binOf func(x T) int, nearEdge func(i int) T) {
	if !isFloat[T]() && exactNumber(lo).IsInt() && exactNumber(hi).IsInt() && max(-float64(lo), float64(hi)) <= 0x1p64 {
		low, _ := exactNumber(lo).Int(nil)
		width, _ := exactNumber(hi).Int(nil)
		width.Sub(width, low)
		count := big.NewInt(int64(bins))
		binOf = func(x T) int {
			d, _ := exactNumber(x).Int(nil)
			if d.Sub(d, low); d.Sign() < 0 || d.Cmp(width) >= 0 {
				return -1
			}
			return int(d.Div(d.Mul(d, count), width).Int64())
		}
		return binOf, func(i int) T {
			edge := big.NewInt(int64(i))
			edge.Add(low, edge.Div(edge.Mul(edge, width), count))
			return T(edge.And(edge, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
		}
	}
	round := func(x float64) float64 {
		if isFloat[T]() && unsafe.Sizeof(T(0)) == 4 {
			return float64(float32(x))
		}
		return x
	}
	scale := 1.0
	if max(-float64(lo), float64(hi)) > 1e290 {
		scale = 0x1p40
	}
	low, high, count := float64(lo)/scale, float64(hi)/scale, float64(bins)
	edge := func(i int) float64 {
		return round((float64(low*count) + float64((high-low)*float64(i))) / count * scale)
	}
	binOf = func(value T) int {
		x := float64(value)
		if inside := round(float64(lo)) <= x && x < round(float64(hi)); !inside || math.IsInf(x, 0) {
			return -1
		}
		return sort.Search(bins-1, func(i int) bool { return edge(i+1) > x })
	}
	return binOf, func(i int) T { return T(edge(i)) }
}

// nudged returns the value whose bits are x's plus steps.
func nudged[T gpunb.Number](x T, steps int) T {
	xs, word := []T{x}, []int{0}
	copy(rawBytes(word), rawBytes(xs))
	word[0] += steps
	copy(rawBytes(xs), rawBytes(word))
	return xs[0]
}

// checkHistogram counts n elements, drawn from so many distinct ones: mostly on and beside edges, where rounding would show.
func checkHistogram[T, B gpunb.Number](t tester, r *rand.Rand, n, distinct, bins int, lo, hi B) {
	t.Helper()
	binOf, nearEdge := plainBins[T](bins, lo, hi)
	values, valueBins, special := anyBits[T](r, distinct), make([]int, distinct), edgeValues[T]()
	for i := range values {
		switch edge := r.IntN(bins + 1); r.IntN(8) {
		case 0:
		case 1:
			values[i] = special[r.IntN(len(special))]
		case 2:
			values[i] = nudged(nearEdge(bins*r.IntN(2)), r.IntN(3)-1)
		case 3:
			values[i] = nearEdge(edge)/2 + nearEdge(max(edge-1, 0))/2
		default:
			values[i] = nudged(nearEdge(edge), r.IntN(5)-2)
		}
		valueBins[i] = binOf(values[i])
	}
	xs, want := make([]T, n), make([]int, bins)
	for i := range xs {
		pick := r.IntN(distinct)
		if xs[i] = values[pick]; valueBins[pick] >= 0 {
			want[valueBins[pick]]++
		}
	}
	in, out := fence(r, xs), fence(r, anyBits[int](r, bins))
	gpunb.Histogram(in.Array, bins, lo, hi, gpunb.Into(out.Array))
	wantBits(t, fmt.Sprintf("%d %T in %d bins over [%v, %v)", n, T(0), bins, lo, hi), out.result(t), want)
	wantBits(t, "the input", in.result(t), xs)
}

func TestConformanceHistogram(t *testing.T) {
	forEveryNumber{
		testHistogram[int8], testHistogram[int16], testHistogram[int32], testHistogram[int64], testHistogram[int],
		testHistogram[uint8], testHistogram[uint16], testHistogram[uint32], testHistogram[uint64], testHistogram[uint],
		testHistogram[uintptr], testHistogram[float32], testHistogram[float64], testHistogram[celsius],
	}.run(t)
}

func testHistogram[T gpunb.Number](t *testing.T) {
	ranges := [][2]float64{
		{0, 1}, {-1, 1}, {0.5, 6.5}, {-0.3, 200.7}, {0, 256}, {-128, 128}, {-1000, 77}, {300, 70_000}, {0, 0x1p32}, {-1, 0x1p32},
		{-0x1p63, 0x1p63}, {0, 0x1p64}, {-0x1p64, 0x1p64}, {-1e30, 1e30}, {1e8, 1e8 + 96}, {1, 1 + 1e-15}, {0, 1e-42}, {0, 1e-320},
		{-1e39, 1e39}, {-math.MaxFloat64, math.MaxFloat64},
	}
	rapid.Check(t, func(t *rapid.T) {
		r, n := drawRandom(t), lengths.Draw(t, "n")
		n = sized(n, min(n, 20_000))
		for range sized(3, 1) {
			bins := []int{1, 2, 10, 49, 256, 1 + r.IntN(2000), 1 + r.IntN(sized(100_000, 2000))}[r.IntN(7)]
			distinct, pair := []int{1, 500, 500}[r.IntN(3)], anyBits[T](r, 2)
			if r.IntN(2) == 0 {
				pair[1] = nudged(pair[0], 1<<r.IntN(34)+r.IntN(100))
			}
			lo, hi := min(pair[0], pair[1]), max(pair[0], pair[1])
			if r.IntN(3) == 0 && lo < hi && !math.IsInf(float64(hi-lo), 0) {
				checkHistogram[T](t, r, n, distinct, bins, lo, hi)
			} else {
				bounds := ranges[r.IntN(len(ranges))]
				checkHistogram[T](t, r, n, distinct, bins, bounds[0], bounds[1])
			}
		}
	})
}

func TestConformanceHistogramSizes(t *testing.T) {
	t.Parallel()
	r := seeded(1)
	for _, n := range append([]int{8191, 8192, 8193}, cudppSizes...) { // a batch has 8,192
		if n <= sized(n, 1<<17) {
			checkHistogram[int32](t, r, n, 1000, 100, -500, 12345)
		}
	}
	// Both sides of where a simulated card, and an H100, changes its way of counting.
	for _, bins := range []int{256, 320, 7935, 7936, 16383, 16384, 28799, 28800, 58111, 58112, 3_000_000} {
		if bins <= sized(bins, 16384) {
			checkHistogram[float32](t, r, sized(1_000_001, 17_000), 10_000, bins, -1, 1)
		}
	}
	checkHistogram[uint64](t, r, sized(7_000_001, 40_000), 20_000, sized(3_000_000, 20_000), 0, 0x1p64)
	checkHistogram[uint8](t, r, sized(1_000_001, 40_000), 1000, 100_000, 3, 250)
}

// So many bins miss the cpu's caches, and are counted in batches. Over a wide range, some bins are in doubt at first.
func TestHistogramOfManyBinsOnCPU(t *testing.T) {
	defer gpunb.Use(gpunb.Default())
	gpunb.Use(gpunb.CPU())
	const n, bins = 20_011, 1<<17 + 3
	checkHistogram[int32](t, seeded(1), n, n, bins, -1000, 1_000_003)
	checkHistogram[int64](t, seeded(2), n, n, bins, -7, 1<<59+12345)
}

func TestConformanceHistogramNaturalEdges(t *testing.T) {
	for _, bins := range []int{10, 49, 100, 1000} {
		ones, shares, singles, signed := slices.Repeat([]int{1}, bins), make([]float64, bins), make([]float32, bins), make([]float64, bins)
		for i := range bins {
			shares[i], singles[i], signed[i] = float64(i)/float64(bins), float32(i)/float32(bins), float64(2*i-bins)/float64(bins)
		}
		wantArray(t, gpunb.Histogram(gpunb.Iota[float64](bins+1), bins, 0, bins), ones...)
		wantArray(t, gpunb.Histogram(gpunb.Iota[float32](bins+1), bins, 0, bins), ones...)
		wantArray(t, gpunb.Histogram(gpunb.Upload(shares), bins, 0, 1), ones...)
		wantArray(t, gpunb.Histogram(gpunb.Upload(singles), bins, 0, 1), ones...)
		wantArray(t, gpunb.Histogram(gpunb.Upload(signed), bins, -1, 1), ones...)
	}
	wantArray(t, gpunb.Histogram(upload(-1e-300, math.Copysign(0, -1), math.Nextafter(1, 0), 1, math.NaN()), 2, -1, 1), 1, 2)
}

func TestConformanceHistogramCases(t *testing.T) {
	a := upload(1, 7, 2, 9, 3)
	wantArray(t, gpunb.Histogram(a, 2, 0, 8), 3, 1)
	wantArray(t, gpunb.Histogram(a.Slice(0, 0), 2, 0, 8, gpunb.Into(upload(5, 5))), 0, 0)
	wantArray(t, gpunb.Histogram(upload[uint8](0, 255), 2, 256, 300, gpunb.Into(upload(5, 5))), 0, 0)
	wantArray(t, gpunb.Histogram(upload[uint64](1<<63-1, 1<<63, math.MaxUint64), 2, 0, 0x1p64), 1, 2)
	wantArray(t, gpunb.Histogram(upload(math.MinInt, -1, 0, math.MaxInt), 2, math.MinInt, math.MaxInt), 2, 1)

	wantRefusal(t, func() { gpunb.Histogram(a, 0, 0, 8) }, "bins is 0")
	wantRefusal(t, func() { gpunb.Histogram(a, 1<<31+1, 0, 8) }, "bins is 2147483649", "to 2147483648")
	wantRefusal(t, func() { gpunb.Histogram(a, 2, 8, 8) }, "[8, 8) is empty")
	wantRefusal(t, func() { gpunb.Histogram(a, 2, 0, math.NaN()) }, "[0, NaN) is not finite")
	wantRefusal(t, func() { gpunb.Histogram(a, 2, math.Inf(-1), 0) }, "[-Inf, 0) is not finite")
	wantRefusal(t, func() { gpunb.Histogram(a, 2, 0, 8, gpunb.Into(upload(0))) }, "1 int", "2 int")
	wantRefusal(t, func() { gpunb.Histogram(a, 5, 0, 8, gpunb.Into(a)) }, "overlaps a")
	wantArray(t, a, 1, 7, 2, 9, 3)
}

func TestEveryKernelHistogram(t *testing.T) {
	needOurKernels(t)
	r := seeded(1)
	checkHistogram[int8](t, r, 33_001, 200, 7, -100, 100)
	checkHistogram[int8](t, r, 101, 200, 7, -99.5, 100)
	for _, bins := range []int{10, sized(40_000, 9000), sized(100_000, 17_000)} {
		checkHistogram[uint32](t, r, 17_001, 8000, bins, 5, 1e6)
		checkHistogram[float32](t, r, 17_001, 200, bins, 1e8, 1e8+960)
	}
	checkHistogram[int16](t, r, 17_001, 200, 10, -0.5, 999)
	checkHistogram[int](t, r, 5001, 200, 10, math.MinInt, math.MaxInt)
	checkHistogram[float64](t, r, 5001, 1, 100_000, 0, 1)
}

func TestHugeHistogram(t *testing.T) {
	needLargeGPU(t)
	const n = 1<<32 + 6
	shorts := gpunb.Full[uint16](n, 0x0101)
	defer shorts.Free()
	wantArray(t, gpunb.Histogram(gpunb.Reinterpret[uint8](shorts), 2, 0, 2), 0, 2*n)
	wantArray(t, gpunb.Histogram(shorts, 2, 0, 1000), n, 0)
	if got := elementAt(gpunb.Histogram(shorts, 1<<20, 0, 1<<20), 0x0101); got != n {
		t.Errorf("one of many bins has %d, want %d", got, n)
	}
}
