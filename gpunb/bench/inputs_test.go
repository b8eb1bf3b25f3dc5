package bench

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func TestInputsOfEachType(t *testing.T) {
	type celsius float32
	t.Run("int8", checkInputs[int8](math.MinInt8, 1<<8))
	t.Run("uint8", checkInputs[uint8](0, 1<<8))
	t.Run("int16", checkInputs[int16](math.MinInt16, 1<<16))
	t.Run("uint32", checkInputs[uint32](0, 1<<32))
	t.Run("int", checkInputs[int](math.MinInt, 1<<64))
	t.Run("uint64", checkInputs[uint64](0, 1<<64))
	t.Run("float32", checkInputs[celsius](0, 1))
	t.Run("float64", checkInputs[float64](0, 1))
}

// checkInputs takes the range of Uniform. The seed is fixed, so no bound can fail by chance.
func checkInputs[T gpunb.Number](lowest, width float64) func(*testing.T) {
	const n, seed = 40_000, 7
	share := func(x T) float64 { return (float64(x) - lowest) / width }
	return func(t *testing.T) {
		if !slices.Equal(Uniform[T](n, seed), gpunb.Random[T](n, seed, gpunb.On(gpunb.CPU())).Download()) {
			t.Error("Uniform differs from gpunb.Random")
		}

		sorted, reversed, nearly := Sorted[T](n, seed), Reversed[T](n, seed), NearlySorted[T](n, seed)
		moved := 0
		for i, x := range sorted {
			if math.Abs(share(x)-float64(i)/n) > 0.005 || reversed[n-1-i] != x {
				t.Fatalf("element %d of Sorted is %v, and Reversed has %v", i, x, reversed[n-1-i])
			}
			if nearly[i] != x {
				moved++
			}
		}
		if slices.Sort(nearly); !slices.IsSorted(sorted) || !slices.Equal(nearly, sorted) || moved < n/105 || moved > n/100 {
			t.Errorf("Sorted is out of order, or NearlySorted is not it with 1%% moved (%d)", moved)
		}

		few := tallyOf(FewDistinct[T](n, seed))
		for x, count := range few {
			if len(few) != 16 || math.Abs(float64(count)-n/16) > n/16/10 {
				t.Errorf("FewDistinct has %d values, and %v comes %d times", len(few), x, count)
			}
		}

		bell := make([]float64, n)
		for i, x := range Normal[T](n, seed) {
			if bell[i] = float64(x); width > 1 {
				bell[i] = (share(x) + 1/width - 0.5) * 16 // an integer stands for all up to the next
			}
		}
		slices.Sort(bell)
		for z := -3.0; z <= 3; z += 0.5 {
			count, _ := slices.BinarySearch(bell, z+1e-9)
			want := math.Erfc(-z/math.Sqrt2) / 2
			if got := float64(count) / n; math.Abs(got-want) > 4*math.Sqrt(want*(1-want)/n) {
				t.Errorf("%.4f of Normal is below %v deviations, want %.4f", got, z, want)
			}
		}

		zipf, values, harmonic := Zipf[T](n, seed), float64(n), 0.0
		if width > 1 {
			values = min(n, lowest+width)
		}
		for k := range int(values) {
			harmonic += 1 / float64(k+1)
		}
		counts := tallyOf(zipf)
		for _, k := range []T{0, 1, 2, 6, 7, 100, 127} {
			if want := n / harmonic / (float64(k) + 1); math.Abs(float64(counts[k])-want) > 4*math.Sqrt(want) {
				t.Errorf("Zipf has %v %d times, want %.0f", k, counts[k], want)
			}
		}
		if least, most := slices.Min(zipf), float64(slices.Max(zipf)); least != 0 || most >= values || most < 0.99*(values-1) {
			t.Errorf("Zipf goes from %v to %v, want %v values", least, most, values)
		}
	}
}

func tallyOf[T comparable](xs []T) map[T]int {
	counts := map[T]int{}
	for _, x := range xs {
		counts[x]++
	}
	return counts
}

func TestInputsAtTheEdgesOfTypes(t *testing.T) {
	if x, y := fromBits[float32](math.MaxUint64), fromBits[float64](math.MaxUint64); x >= 1 || y >= 1 {
		t.Errorf("the highest floats are %v and %v", x, y)
	}
	if got := wholeNumbersOf[float32](); float32(got-1) == float32(got) || float32(got+1) != float32(got) {
		t.Errorf("float32 holds %d whole numbers", got)
	}
	if got := len(tallyOf(Sorted[int8](1000, 1))); got != 256 {
		t.Errorf("Sorted has %d values of int8", got)
	}
	lowBytes := map[uint8]bool{}
	for _, x := range Normal[uint64](4000, 1) {
		lowBytes[uint8(x)] = true
	}
	if len(lowBytes) != 256 {
		t.Errorf("Normal's uint64 end in only %d ways", len(lowBytes))
	}
}

func TestInputsOfAnyLength(t *testing.T) {
	for _, name := range Distributions() {
		for n := range 4 {
			if got := Input[int32](strings.ToUpper(name), n, 1); len(got) != n {
				t.Errorf("%s has %d elements, want %d", name, len(got), n)
			}
		}
		for _, n := range []int{-1, math.MaxInt} {
			if err := gpunb.Try(func() { Input[int32](name, n, 1) }); !errors.Is(err, gpunb.ErrArgument) {
				t.Errorf("%s of length %d: %v", name, n, err)
			}
		}
	}
	if err := gpunb.Try(func() { Input[int32]("gauss", 1, 1) }); err == nil || !strings.Contains(err.Error(), `"normal"`) {
		t.Errorf("got %v", err)
	}
}

// Users' results depend on these values. Never change them.
func TestInputsStayTheSame(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for name, want := range map[string]string{
		"uniform": "ee9ff779e806dcae", "normal": "c4d74c107ad8d543", "Zipf": "33cae484594ec19a", "few distinct": "a02bd9ab269d18a0",
		"sorted": "dd15ad087544f2df", "reversed": "419a16d5b1943164", "nearly sorted": "9b05b7cfd2a48d14",
	} {
		for _, cores := range []int{1, 3} {
			runtime.GOMAXPROCS(cores)
			const n, seed = 50_001, 42
			hash := sha256.New()
			for _, xs := range []any{
				Input[int8](name, n, seed), Input[uint64](name, n, seed), Input[float32](name, n, seed), Input[float64](name, n, seed),
			} {
				if err := binary.Write(hash, binary.LittleEndian, xs); err != nil {
					t.Fatal(err)
				}
			}
			if got := fmt.Sprintf("%.8x", hash.Sum(nil)); got != want {
				t.Errorf("%q on %d cores has the digest %s, want %s", name, cores, got, want)
			}
		}
	}
}

func TestLogarithm(t *testing.T) {
	for x := 1 - 0x1p-53; x > 0x1p-126; x *= 0.97 {
		if got, want := logarithm(x), math.Log(x); math.Abs(got/want-1) > 1e-12 {
			t.Fatalf("logarithm(%v) = %v, want %v", x, got, want)
		}
	}
}

func BenchmarkInputs(b *testing.B) {
	const n = 1 << 24
	b.Run("gpunb.Random", func(b *testing.B) {
		for b.Loop() {
			gpunb.Random[uint32](n, 1, gpunb.On(gpunb.CPU())).Download()
		}
	})
	for _, name := range Distributions() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Input[uint32](name, n, 1)
			}
		})
	}
}
