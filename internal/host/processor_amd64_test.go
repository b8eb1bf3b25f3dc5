package host

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/gpunb/gpunb/internal/primitive"
)

// Conformance reaches only the loops that suit this processor, so these tests hold the others to the same results.

// bothWays returns the bytes that run leaves in out with a feature of the processor off, and then on.
func bothWays(feature *bool, out primitive.Array, run func()) (results [2][]byte) {
	defer func(was bool) { *feature = was }(*feature)
	for i := range results {
		clear(out.Host)
		*feature = i == 1
		run()
		results[i] = slices.Clone(out.Host)
	}
	return results
}

func needAVX2(t *testing.T) {
	t.Helper()
	if !hasAVX2 {
		t.Skip("this processor lacks AVX2")
	}
}

func TestVendorIsTheOneThatLinuxNames(t *testing.T) {
	info, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		t.Skip(err)
	}
	start := vendorStart()
	name := []byte{byte(start), byte(start >> 8), byte(start >> 16), byte(start >> 24)}
	if !bytes.Contains(info, append([]byte("vendor_id\t: "), name...)) || prefetchPays != bytes.Contains(info, []byte("GenuineIntel")) {
		t.Errorf("the vendor starts with %q, and prefetchPays is %v", name, prefetchPays)
	}
}

func TestScatterIsTheSameWithPrefetching(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	out := arrayOf(t, make([]uint64, 1<<15))
	for _, n := range []int{64, 95, 96, 5003} {
		values, order := make([]uint64, n), make([]int32, n)
		for i := range values {
			values[i], order[i] = r.Uint64(), r.Int32N(1<<15)
		}
		job := primitive.Scatter{Out: out, In: arrayOf(t, values), Order: arrayOf(t, order)}
		if usualJump(job.Order)*8 < missesFirstCache {
			t.Fatalf("%d indices lie too close to be fetched ahead", n)
		}
		if got := bothWays(&prefetchPays, out, func() { Primitives{}.Scatter(nil, job) }); !bytes.Equal(got[0], got[1]) {
			t.Errorf("%d elements land differently", n)
		}
	}
}

func TestArithmeticIsTheSameWithVectors(t *testing.T) {
	needAVX2(t)
	testVectorArithmetic[float32](t)
	testVectorArithmetic[float64](t)
}

func testVectorArithmetic[T float](t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{7, 8, 9, vectorBatch, vectorBatch + 1, 2*vectorGrain + 21} {
		a, b, out := make([]T, n), make([]T, n), arrayOf(t, make([]T, n))
		for i := range a {
			a[i], b[i] = T(r.NormFloat64()), T(r.NormFloat64())
		}
		for operation := primitive.Plus; operation <= primitive.Over; operation++ {
			job := primitive.Arithmetic{Out: out, A: arrayOf(t, a), B: arrayOf(t, b), Operation: operation}
			if got := bothWays(&hasAVX2, out, func() { Primitives{}.Arithmetic(nil, job) }); !bytes.Equal(got[0], got[1]) {
				t.Errorf("operation %d on %d %T differs", operation, n, a[0])
			}
		}
	}
}

func TestConversionIsTheSameWithVectors(t *testing.T) {
	needAVX2(t)
	odd := []float64{math.NaN(), math.Inf(1), math.Inf(-1), -0.5}
	for _, power := range []int{0, 7, 8, 15, 16, 30, 31, 32, 63, 64} {
		for _, step := range []float64{-200, -1, -0.5, 0, 0.5, 1} {
			odd = append(odd, math.Ldexp(1, power)+step, -math.Ldexp(1, power)-step)
		}
	}
	for _, x := range odd {
		testVectorTruncation(t, x)
		testVectorTruncation(t, float32(x))
	}
	testVectorConversion[float32, int8](t, math.MinInt8)
	testVectorConversion[float32, uint8](t, math.MaxUint8)
	testVectorConversion[float32, int16](t, math.MinInt16)
	testVectorConversion[float32, uint16](t, math.MaxUint16)
	testVectorConversion[float32, int32](t, math.MinInt32+65)
	testVectorConversion[float32, uint32](t, math.MaxUint32)
}

// Were they to leave everything to the single loop, the results would still be right.
func TestVectorsTakeOrdinaryGroups(t *testing.T) {
	needAVX2(t)
	const groups = 3
	floats, integers := arrayOf(t, slices.Repeat([]float32{7}, groups*groupLen)), arrayOf(t, make([]int16, groups*groupLen))
	for name, vectors := range map[string]groupLoop{
		"sums":        arithmeticVectors(&primitive.Arithmetic{Out: floats, A: floats, B: floats}),
		"to integers": conversionVectors(&primitive.Convert{Out: integers, In: floats}),
		"to floats":   conversionVectors(&primitive.Convert{Out: floats, In: integers}),
	} {
		if vectors == nil || vectors(0, groups) != groups {
			t.Errorf("%s: the vectors left some groups undone", name)
		}
	}
}

func testVectorTruncation[From float](t *testing.T, odd From) {
	for _, test := range []func(*testing.T, From){
		testVectorConversion[int8, From], testVectorConversion[int16, From],
		testVectorConversion[int32, From], testVectorConversion[int64, From],
		testVectorConversion[uint8, From], testVectorConversion[uint16, From],
		testVectorConversion[uint32, From], testVectorConversion[uint64, From],
	} {
		test(t, odd)
	}
}

// testVectorConversion puts one odd value in each place in turn, among some that every type holds.
func testVectorConversion[To, From number](t *testing.T, odd From) {
	in := make([]From, 3*groupLen+1)
	job := primitive.Convert{Out: arrayOf(t, make([]To, len(in))), In: arrayOf(t, in)}
	for at := range in {
		for i := range in {
			in[i] = From(i + 1)
		}
		in[at] = odd
		if got := bothWays(&hasAVX2, job.Out, func() { Primitives{}.Convert(nil, job) }); !bytes.Equal(got[0], got[1]) {
			t.Fatalf("%T %v at %d, to %T: got %x with vectors, and %x without", odd, odd, at, To(0), got[1], got[0])
		}
	}
}
