package host

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// With these limits a few thousand keys take every route that millions take.
var smallLimits = limits{tile: 61, cached: 150, grain: 100}

// keyShapes make the bits of key i of n. A narrower key takes their highest bytes.
var keyShapes = map[string]func(r *rand.Rand, i, n int) uint64{
	"uniform":         func(r *rand.Rand, _, _ int) uint64 { return r.Uint64() },
	"equal":           func(*rand.Rand, int, int) uint64 { return 7 << 56 },
	"sorted":          func(_ *rand.Rand, i, n int) uint64 { return math.MaxInt64 / uint64(n) * uint64(i) },
	"reversed":        func(_ *rand.Rand, i, n int) uint64 { return math.MaxInt64 / uint64(n) * uint64(n-i) },
	"low entropy":     func(r *rand.Rand, _, _ int) uint64 { return r.Uint64() & r.Uint64() & r.Uint64() & r.Uint64() },
	"any magnitude":   func(r *rand.Rand, _, _ int) uint64 { return r.Uint64() >> r.IntN(64) },
	"one huge bucket": func(r *rand.Rand, _, _ int) uint64 { return r.Uint64() >> (8 * min(r.IntN(10), 1)) },
	"constant digits": func(r *rand.Rand, _, _ int) uint64 { return r.Uint64() & 0x00ff00ff_ff00ff00 },
	// Negative floats whose rank changes its highest digit where their bits do not.
	"near a carry": func(r *rand.Rand, _, _ int) uint64 { return 0xc1<<56 + uint64(r.IntN(7)-3)<<(32*r.IntN(2)) },
	// As floats of either width, these include both zeros and NaNs of both signs.
	"few": func(r *rand.Rand, _, _ int) uint64 {
		return []uint64{0, 1 << 63, 1<<63 - 1, 1<<64 - 1, 0x7ffc << 48, 1 << 60}[r.IntN(6)]
	},
}

func TestSorterTakesEveryRoute(t *testing.T) {
	testSorter[uint8, uint8](t)
	testSorter[int16, uint16](t)
	testSorter[uint32, uint32](t)
	testSorter[int32, uint32](t)
	testSorter[float32, uint32](t)
	testSorter[uint64, uint64](t)
	testSorter[float64, uint64](t)
}

// testSorter sorts keys of type T, whose bits are a K.
func testSorter[T number, K word](t *testing.T) {
	elem, err := element.Of(reflect.TypeFor[T]())
	if err != nil {
		t.Fatal(err)
	}
	width := 8 * elem.Size
	for name, shape := range keyShapes {
		t.Run(fmt.Sprint(elem, "/", name), func(t *testing.T) {
			r := rand.New(rand.NewPCG(uint64(width), uint64(len(name))))
			for _, n := range []int{1, fewKeys, fewKeys + 1, 150, 151, 200, 1003, 4000} {
				keys := make([]K, n)
				for i := range keys {
					keys[i] = K(shape(r, i, n) >> (64 - width))
				}
				job := primitive.Sort{KeysIn: primitive.Array{Type: elem}, HighBit: width}
				for _, job.Descending = range []bool{false, true} {
					checkSorter(t, r, job, keys, func(a, b K) int { return cmp.Compare(*(*T)(unsafe.Pointer(&a)), *(*T)(unsafe.Pointer(&b))) })
				}
				if elem.Class == element.Unsigned {
					job.LowBit, job.Descending = r.IntN(width)&^(7*r.IntN(2)), r.IntN(2) == 0
					job.HighBit = job.LowBit + 1 + r.IntN(width-job.LowBit)
					field := func(key K) K { return key << (width - job.HighBit) >> (width - job.HighBit + job.LowBit) }
					checkSorter(t, r, job, keys, func(a, b K) int { return cmp.Compare(field(a), field(b)) })
				}
			}
		})
	}
}

// checkSorter holds sorts of keys alone and of pairs, in place and not, to a stable sort by comparisons.
func checkSorter[K word](t *testing.T, r *rand.Rand, job primitive.Sort, keys []K, compare func(a, b K) int) {
	t.Helper()
	n, direction := len(keys), 1
	if job.Descending {
		direction = -1
	}
	in := pairs[K, uint16]{keys, make([]uint16, n)}
	for i := range in.values {
		in.values[i] = uint16(i)
	}
	want := clonePairs(in)
	slices.SortFunc(want.values, func(a, b uint16) int { return cmp.Or(direction*compare(keys[a], keys[b]), cmp.Compare(a, b)) })
	for i, at := range want.values {
		want.keys[i] = keys[at]
	}
	none := make([]struct{}, n)
	keysIn, keysWant := pairs[K, struct{}]{keys, none}, pairs[K, struct{}]{want.keys, none}
	for _, inPlace := range []bool{false, true} {
		checkTeam(t, job, route{1 + r.IntN(5), inPlace, hasAVX512}, in, want)
		checkTeam(t, job, route{1 + r.IntN(5), inPlace, false}, keysIn, keysWant)
		if hasAVX512 {
			checkTeam(t, job, route{1 + r.IntN(5), inPlace, true}, keysIn, keysWant)
		}
	}
}

func clonePairs[K word, V any](p pairs[K, V]) pairs[K, V] {
	return pairs[K, V]{slices.Clone(p.keys), slices.Clone(p.values)}
}

type route struct {
	workers          int
	inPlace, vectors bool
}

func checkTeam[K word, V comparable](t *testing.T, job primitive.Sort, how route, input, want pairs[K, V]) {
	t.Helper()
	n := len(input.keys)
	stale := func() pairs[K, V] { return pairs[K, V]{slices.Repeat([]K{0x55}, n), make([]V, n)} }
	s, in := sorter[K, V]{limits: smallLimits, order: keyOrderOf[K](job), out: stale(), spare: stale()}, clonePairs(input)
	s.vectors = how.vectors
	if how.inPlace {
		s.out = in
	}
	s.sort(make([]worker[K, V], how.workers), bucket[K, V]{in, 0, n, s.order.digits()})

	equal := func(a, b pairs[K, V]) bool { return slices.Equal(a.keys, b.keys) && slices.Equal(a.values, b.values) }
	if sorted, kept := equal(s.out, want), how.inPlace || equal(in, input); !sorted || !kept {
		t.Fatalf("%d keys with %T, bits %d to %d, descending %v, %+v: sorted is %v, and input kept is %v",
			n, input.values, job.LowBit, job.HighBit, job.Descending, how, sorted, kept)
	}
}

func TestCountDigitsInOneTableAndInFour(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var w worker[uint16, struct{}]
	var got digitCounts
	for n := manyKeys - 4; n <= manyKeys+4; n++ {
		for _, shift := range []uint8{8, 3} { // a byte of the key, and a packed column
			keys, want := make([]uint16, n), digitCounts{}
			for i := range keys {
				keys[i] = uint16(r.Uint32())
				want[uint8(keys[i]>>shift)]++
			}
			if countDigits[uint16](&got, w.column(keys, keyOrder[uint16]{mask: 0xff << shift, lowBit: shift}, 0)); got != want {
				t.Errorf("%d keys, shifted by %d: got %v, want %v", n, shift, got, want)
			}
		}
	}
}

func TestIsSortedSeesAFallInAnyPlace(t *testing.T) {
	s := sorter[uint32, struct{}]{order: keyOrder[uint32]{mask: math.MaxUint32, highBit: 32}}
	for cores := 1; cores <= 3; cores++ {
		keys := slices.Repeat([]uint32{1}, 200)
		for at := len(keys) - 1; at > 0; at-- {
			if keys[at] = 0; s.isSorted(cores, keys) {
				t.Fatalf("%d cores missed a fall at %d", cores, at)
			}
			if keys[at] = 2; !s.isSorted(cores, keys) {
				t.Fatalf("%d cores saw a fall in %v", cores, keys)
			}
		}
	}
}
