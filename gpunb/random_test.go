package gpunb_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

func TestConformanceRandom(t *testing.T) {
	forEveryNumber{
		testRandom[int8], testRandom[int16], testRandom[int32], testRandom[int64], testRandom[int],
		testRandom[uint8], testRandom[uint16], testRandom[uint32], testRandom[uint64], testRandom[uint],
		testRandom[uintptr], testRandom[float32], testRandom[float64], testRandom[celsius],
	}.run(t)
}

func testRandom[T gpunb.Number](t *testing.T) {
	onCPU := gpunb.On(gpunb.CPU())
	rapid.Check(t, func(t *rapid.T) {
		r, n := drawRandom(t), lengths.Draw(t, "n")
		seed, out := r.Uint64(), fence(r, anyBits[T](r, n))
		gpunb.Random[T](n, seed, gpunb.Into(out.Array))
		got := out.result(t)
		wantBits(t, "the start of a longer array on cpu", got, gpunb.Random[T](n+5, seed, onCPU).Download()[:n])
		if isFloat[T]() {
			wantWithin(t, got, 0, 1)
		}

		bounds := drawKeys[T](t, r, 2)
		lo, hi := min(bounds[0], bounds[1]), max(bounds[0], bounds[1])
		if lo < hi && !math.IsInf(float64(lo), 0) && !math.IsInf(float64(hi), 0) {
			got = gpunb.RandomIn(n, seed, lo, hi).Download()
			wantBits(t, "RandomIn on cpu", got, gpunb.RandomIn(n, seed, lo, hi, onCPU).Download())
			wantWithin(t, got, lo, hi)
		}

		counted, want := fence(r, got), make([]T, n)
		for i := range want {
			want[i] = T(i)
		}
		gpunb.Iota[T](n, gpunb.Into(counted.Array))
		wantBits(t, "Iota", counted.result(t), want)
	})
}

func wantWithin[T gpunb.Number](t tester, xs []T, lo, hi T) {
	t.Helper()
	for i, x := range xs {
		if within := lo <= x && x < hi; !within {
			t.Fatalf("element %d is %v, outside [%v, %v)", i, x, lo, hi)
		}
	}
}

// splitMix64 is the generator as it is usually written, one value after another.
func splitMix64(state *uint64) uint64 {
	*state += 0x9e3779b97f4a7c15
	z := *state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Programs rely on a seed's values, so they may never change.
func TestConformanceRandomValuesAreFixed(t *testing.T) {
	const n, seed = 100, 42
	state := uint64(seed)
	state = splitMix64(&state) - 0x9e3779b97f4a7c15
	var words []uint64
	var shorts []int16
	var floats []float32
	var doubles []float64
	var dice []int
	for range n {
		word := splitMix64(&state)
		words, shorts, doubles = append(words, word), append(shorts, int16(word>>48)), append(doubles, float64(word>>11)/(1<<53))
		const beyondFloat32 = 1<<29 - 1
		floats = append(floats, float32(math.Float64frombits(math.Float64bits(doubles[len(doubles)-1])&^beyondFloat32)))
		dice = append(dice, 1+int(word>>32*6>>32))
	}
	wantArray(t, gpunb.Random[uint64](n, seed), words...)
	wantArray(t, gpunb.Random[int16](n, seed), shorts...)
	wantArray(t, gpunb.Random[float32](n, seed), floats...)
	wantArray(t, gpunb.Random[float64](n, seed), doubles...)
	wantArray(t, gpunb.RandomIn(n, seed, 1, 7), dice...)
}

func TestConformanceRandomIsEven(t *testing.T) {
	const n, bins = 300_000, 12
	even := func(what string, binOf func(i int) int) {
		var counts [bins]float64
		for i := range n {
			counts[binOf(i)]++
		}
		var chiSquared float64
		for _, count := range counts {
			chiSquared += (count - n/bins) * (count - n/bins) / (n / bins)
		}
		if chiSquared > 45 { // by chance, about once in 200,000 seeds
			t.Errorf("%s: counts %v", what, counts)
		}
	}
	signed := gpunb.RandomIn[int8](n, 1, -6, 6).Download()
	even("across zero", func(i int) int { return int(signed[i]) + 6 })
	// Without redrawing, multiples of 3 would come twice as often as other values.
	wide := gpunb.RandomIn[uint64](n, 2, 0, 3<<62).Download()
	even("three quarters of all values", func(i int) int { return int(wide[i] % bins) })
	widest := gpunb.RandomIn[float32](n, 3, -math.MaxFloat32, math.MaxFloat32).Download()
	even("a range whose width overflows", func(i int) int { return int((float64(widest[i])/math.MaxFloat32 + 1) / 2 * bins) })
	// Ranges that hold just 12 floats, and the last bits of a wide one.
	narrow := gpunb.RandomIn[float32](n, 7, 1e8, 1e8+8*bins).Download()
	even("few float32", func(i int) int { return int(narrow[i]-1e8) / 8 })
	negative := gpunb.RandomIn[float64](n, 8, -1<<53, -1<<53+bins).Download()
	even("few float64", func(i int) int { return int(negative[i] + 1<<53) })
	oneToTwo := gpunb.RandomIn[float64](n, 9, 1, 2).Download()
	even("last bits", func(i int) int { return int(math.Float64bits(oneToTwo[i]) % bins) })
	huge := gpunb.RandomIn(n, 10, -math.MaxFloat64, math.MaxFloat64).Download()
	even("all of float64", func(i int) int { return int((huge[i]/math.MaxFloat64 + 1) / 2 * bins) })
	a, b := gpunb.RandomIn(n, 4, 0, 3).Download(), gpunb.RandomIn(n, 5, 0, 4).Download()
	even("neighbouring seeds", func(i int) int { return 4*a[i] + b[i] })

	one := float32(1)
	wantArray(t, gpunb.RandomIn(1000, 6, one, math.Nextafter32(one, 2)), slices.Repeat([]float32{1}, 1000)...)
}

func TestRandomInRefusesBadRanges(t *testing.T) {
	wantRefusal(t, func() { gpunb.RandomIn(4, 1, 5, 5) }, "[5, 5) is empty")
	wantRefusal(t, func() { gpunb.RandomIn(4, 1, 0, math.NaN()) }, "[0, NaN)")
	wantRefusal(t, func() { gpunb.RandomIn(4, 1, 0, math.Inf(1)) }, "not finite")
}

// Past 2^24 not every whole number is a float32, and other cores start in the middle of the array.
func TestIotaIsLongOnCPU(t *testing.T) {
	onCPU := gpunb.On(gpunb.CPU())
	floats, shorts := gpunb.Iota[float32](1<<24+98, onCPU), gpunb.Iota[int16](1<<24+98, onCPU)
	defer floats.Free()
	defer shorts.Free()
	gotShorts := shorts.Download()
	for i, got := range floats.Download() {
		if got != float32(i) || gotShorts[i] != int16(i) {
			t.Fatalf("element %d is %v and %v", i, got, gotShorts[i])
		}
	}
}

// The native path has a shortcut for rounding down, which ends at the smallest normal float32.
func TestConformanceRandomInRoundsDown(t *testing.T) {
	const n = 3000
	shares := gpunb.Random[float64](n, 1).Download()
	for _, bounds := range [][2]float32{{-0.7, 3}, {-1e-37, 1e-37}, {-1e-44, 0}, {float32(math.Copysign(0, -1)), 1e-44}, {-5, -4}, {1e-12, 1}} {
		lo, hi := float64(bounds[0]), float64(bounds[1])
		singles, doubles := gpunb.RandomIn(n, 1, bounds[0], bounds[1]).Download(), gpunb.RandomIn(n, 1, lo, hi).Download()
		for i, share := range shares {
			sum := new(big.Float).SetPrec(53).SetMode(big.ToNegativeInf)
			want, _ := sum.Add(big.NewFloat(lo), big.NewFloat((hi-lo)*share)).Float64()
			if doubles[i] != want || float64(singles[i]) > want || float64(math.Nextafter32(singles[i], 9)) <= want {
				t.Fatalf("element %d in %v is %v and %v, want %v", i, bounds, singles[i], doubles[i], want)
			}
		}
	}
}
