package gpunb_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

// A sort takes its route by what it finds in the keys. Each of these inputs leads it down another.
// A key is the top bytes of the word.
var sortInputs = []struct {
	name string
	key  func(r *rand.Rand, i, n int) uint64
}{
	{"spread out", func(r *rand.Rand, _, _ int) uint64 { return r.Uint64() }},
	{"under a common prefix", func(r *rand.Rand, _, _ int) uint64 { return 0x5a<<56 | r.Uint64()>>9 }},
	{"on a slope, for groups at several depths", func(r *rand.Rand, _, _ int) uint64 { return min(r.Uint64(), r.Uint64()) >> 1 }},
	{"in twos and threes, for ties within a bin", func(r *rand.Rand, _, n int) uint64 { return mix(r.IntN(n/2 + 1)) }},
	{"in hundreds, for crowded bins", func(r *rand.Rand, _, n int) uint64 { return mix(r.IntN(n/100 + 1)) }},
	{"in hundreds that differ at the end", func(r *rand.Rand, _, n int) uint64 { return mix(r.IntN(n/100+1)) ^ r.Uint64()&(3<<32|3) }},
	{"short, for bins of one value", func(r *rand.Rand, _, _ int) uint64 { return r.Uint64() >> 47 << 32 }},
	{"with one far key that the sample misses", func(r *rand.Rand, i, n int) uint64 { return r.Uint64() >> pick(i == n-1, 1, 8) }},
	{"with a full bucket that the sample misses", func(r *rand.Rand, i, n int) uint64 {
		return r.Uint64() >> pick(i%max(n/1024, 1) == 0, 0, 24)
	}},
	{"with one huge bucket", func(r *rand.Rand, _, _ int) uint64 { return r.Uint64() >> pick(r.IntN(10) == 0, 0, 16) }},
	{"with no live digit", func(*rand.Rand, int, int) uint64 { return 0x123456789abcdef }},
	{"with one live digit", func(r *rand.Rand, _, _ int) uint64 { return r.Uint64() & (0xff << 40) }},
	{"with two, far apart", func(r *rand.Rand, _, _ int) uint64 { return r.Uint64() & (0x7f<<56 | 1<<32) }},
	{"with three", func(r *rand.Rand, _, _ int) uint64 { return r.Uint64() & (0x030303 << 32) }},
	{"sorted", func(_ *rand.Rand, i, _ int) uint64 { return uint64(i) << 33 }},
	{"sorted but for the last", func(_ *rand.Rand, i, n int) uint64 { return uint64(i+1) % uint64(n) << 33 }},
	{"sorted but for two neighbours", func(_ *rand.Rand, i, n int) uint64 {
		return uint64(pick(i == n/128*64-1, i+2, i)) << 33
	}},
	{"reversed", func(_ *rand.Rand, i, n int) uint64 { return uint64(n-i) << 37 }},
}

func mix(i int) uint64 { return rand.NewPCG(uint64(i), 0).Uint64() }

func pick(first bool, a, b int) int {
	if first {
		return a
	}
	return b
}

func routeKeys[K gpunb.Number](r *rand.Rand, n int, key func(r *rand.Rand, i, n int) uint64) []K {
	keys := make([]K, n)
	bytes := rawBytes(keys)
	width := len(bytes) / n
	for i := range keys {
		word := key(r, i, n) >> (64 - 8*width)
		for b := range width {
			bytes[i*width+b] = byte(word >> (8 * b))
		}
	}
	return keys
}

// bucketLength is enough 4-byte keys for the route with buckets, and for large tiles.
func bucketLength() int {
	if gpunb.Default() == gpunb.CPU() {
		return 70_001
	}
	return sized(26_000, 16_400)*gpunb.Default().Properties().Processors + 1
}

func TestConformanceSortRoutes(t *testing.T) {
	t.Parallel()
	for i, input := range sortInputs {
		t.Run(input.name, func(t *testing.T) {
			t.Parallel()
			r := seeded(uint64(i))
			for _, n := range []int{2900, bucketLength()} {
				checkDirection[uint32, uint32](t, r, routeKeys[uint32](r, n, input.key), false)
				if onSim() && n > 2900 && i%3 != 0 {
					continue
				}
				checkDirection[int64, uint32](t, r, routeKeys[int64](r, n, input.key), i%2 == 0)
				checkDirection[float32, uint32](t, r, routeKeys[float32](r, n, input.key), i%2 == 1)
			}
		})
	}
}

// A GPU has more shapes of tile than the inputs above reach: for a million keys, and for pairs that outgrow its cache.
func TestConformanceSortTiles(t *testing.T) {
	needGPU(t)
	t.Parallel()
	r := seeded(1)
	for _, n := range []int{1_000_003, 14_000_003} {
		for _, input := range []int{0, 9} {
			checkDirection[uint32, uint32](t, r, routeKeys[uint32](r, n, sortInputs[input].key), input == 0)
		}
	}
	checkDirection[float64, int](t, r, anyBits[float64](r, 7_000_003), false)
}

// At 2^28 keys both passes need no order within most tiles, and past that a group takes a whole processor.
func TestHugeSortInGroups(t *testing.T) {
	needLargeGPU(t)
	for _, n := range []int{1 << 28, 1<<29 + 7} {
		keys, want := gpunb.Random[uint32](n, 1), gpunb.Random[uint32](n, 1, gpunb.On(gpunb.CPU()))
		gpunb.Sort(keys)
		gpunb.Sort(want)
		if err := gpunb.Compare(keys, want).Err(); err != nil {
			t.Errorf("%d keys: %v", n, err)
		}
		keys.Free()
		want.Free()
	}
}

// Most groups hold only the ranks of their keys. Those with a NaN or -0 cannot.
func TestConformanceSortKeepsOddFloatsInGroups(t *testing.T) {
	t.Parallel()
	r := seeded(1)
	for _, n := range []int{500, bucketLength()} {
		for _, odd := range []float64{0, math.Copysign(0, -1), math.Inf(-1), math.Inf(1), math.Float64frombits(0xfff8_0000_0000_0123)} {
			keys := slices.DeleteFunc(anyBits[float64](r, n), math.IsNaN)
			keys[0], keys[7], keys[len(keys)/2] = 0, odd, odd
			want := slices.Clone(keys)
			slices.SortStableFunc(want, cmp.Compare)
			wantBits(t, "Sorted", gpunb.Sorted(gpunb.Upload(keys)).Download(), want)
		}
	}
}

// One block sorts up to 18 rows of 512 or 1,024 keys, or fewer rows where they do not fit in shared memory.
func TestConformanceSortAroundOneBlock(t *testing.T) {
	t.Parallel()
	r := seeded(1)
	for rows := sized(1, 18); rows <= sized(36, 18); rows++ {
		for _, n := range []int{512*rows - 1, 512 * rows, 512*rows + 1} {
			checkDirection[uint32, int](t, r, anyBits[uint32](r, n), false)
			checkDirection[uint64, int](t, r, routeKeys[uint64](r, n, sortInputs[4].key), true)
		}
	}
}

// The keys go through each kernel, and through both ways to sort a group.
func TestEveryKernelSort(t *testing.T) {
	needOurKernels(t)
	r := seeded(1)
	keys := anyBits[uint32](r, bucketLength())
	copy(keys, slices.Repeat(keys[:1], 50))
	checkDirection[uint32, uint32](t, r, keys, false)
}
