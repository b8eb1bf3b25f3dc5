package gpunb_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

// tester is what *testing.T and *rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

type celsius float32

type point struct{ X, Y, Z float32 }

// forEveryNumber is filled with one generic test's instances, since Go cannot pass the generic function itself.
type forEveryNumber struct {
	Int8, Int16, Int32, Int64, Int             func(*testing.T)
	Uint8, Uint16, Uint32, Uint64, Uint        func(*testing.T)
	Uintptr, Float32, Float64, NamedFloatValue func(*testing.T)
}

func (tests forEveryNumber) run(t *testing.T) {
	t.Parallel()
	for field, test := range reflect.ValueOf(tests).Fields() {
		t.Run(field.Name, func(t *testing.T) {
			t.Parallel()
			test.Interface().(func(*testing.T))(t)
		})
	}
}

var cudppSizes = []int{
	39, 128, 256, 512, 513, 1000, 1024, 1025, 32768, 45537, 65536, 131072, 262144, 500001, 524288,
	1048576, 1048577, 1048581, 2097152, 4194304, 8388608,
}

// lengths covers empty and tiny arrays, both sides of the multiples of 1,024 where small tiles
// end, and enough tiles for several cores.
var lengths = rapid.OneOf(
	rapid.IntRange(0, 70),
	rapid.Custom(func(t *rapid.T) int {
		return 1024*rapid.IntRange(1, 24).Draw(t, "multiple") + rapid.IntRange(-1, 1).Draw(t, "off")
	}),
	rapid.IntRange(0, 5000),
	rapid.Custom(func(t *rapid.T) int {
		return rapid.IntRange(sized(60_000, 30_000), sized(300_000, 70_000)).Draw(t, "long")
	}),
)

func drawRandom(t *rapid.T) *rand.Rand { return seeded(rapid.Uint64().Draw(t, "seed")) }

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func isFloat[T gpunb.Number]() bool { return T(1)/2 != 0 }

func rawBytes[T any](xs []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(xs))), len(xs)*int(unsafe.Sizeof(xs[0])))
}

// anyBits returns elements of random bytes: for floats, that includes NaNs and subnormals.
func anyBits[T any](r *rand.Rand, n int) []T {
	xs := make([]T, n)
	var seed [32]byte
	copy(seed[:], rawBytes([]uint64{r.Uint64()}))
	_, _ = rand.NewChaCha8(seed).Read(rawBytes(xs))
	return xs
}

func extremes[T gpunb.Number]() (lowest, highest T) {
	if isFloat[T]() {
		return T(math.Inf(-1)), T(math.Inf(1))
	}
	for highest = 1; highest*2+1 > highest; {
		highest = highest*2 + 1
	}
	return highest + 1, highest
}

func edgeValues[T gpunb.Number]() []T {
	lowest, highest := extremes[T]()
	var zero T
	edges := []T{lowest, highest, 0, 1, zero - 1, highest - 1, lowest + 1}
	if isFloat[T]() {
		edges = append(edges, -zero, T(math.NaN()), T(math.Copysign(math.NaN(), -1)))
	}
	return edges
}

// drawKeys draws from the distributions that trouble sorts.
func drawKeys[T gpunb.Number](t *rapid.T, r *rand.Rand, n int) []T {
	xs, edges := anyBits[T](r, n), edgeValues[T]()
	switch rapid.SampledFrom([]string{"any", "edges", "few", "equal", "sorted", "reversed"}).Draw(t, "distribution") {
	case "edges":
		for i := range xs {
			xs[i] = edges[r.IntN(len(edges))]
		}
	case "few":
		for i := range xs {
			xs[i] = T(r.IntN(1000)) - 100
		}
	case "equal":
		xs = slices.Repeat([]T{edges[r.IntN(len(edges))]}, n)
	case "sorted":
		slices.Sort(xs)
	case "reversed":
		slices.Sort(xs)
		slices.Reverse(xs)
	}
	return xs
}

// fenced is a view in the middle of an array, whose other elements must never change.
type fenced[T any] struct {
	*gpunb.Array[T]
	whole         *gpunb.Array[T]
	before, after []T
}

// fence uploads xs, aligned or not.
func fence[T any](r *rand.Rand, xs []T) fenced[T] {
	f := fenced[T]{before: anyBits[T](r, []int{0, 16, 1, 1 + r.IntN(40)}[r.IntN(4)]), after: anyBits[T](r, 40*r.IntN(2))}
	f.whole = gpunb.Upload(slices.Concat(f.before, xs, f.after))
	f.Array = f.whole.Slice(len(f.before), len(f.before)+len(xs))
	return f
}

// result returns the view's elements and frees the array.
func (f fenced[T]) result(t tester) []T {
	t.Helper()
	all := f.whole.Download()
	f.whole.Free()
	wantBits(t, "before the view", all[:len(f.before)], f.before)
	wantBits(t, "after the view", all[len(all)-len(f.after):], f.after)
	return all[len(f.before) : len(all)-len(f.after)]
}

func wantBits[T any](t tester, what string, got, want []T) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: length %d, want %d", what, len(got), len(want))
	}
	if bytes.Equal(rawBytes(got), rawBytes(want)) {
		return
	}
	for i := range got {
		if g, w := rawBytes(got[i:i+1]), rawBytes(want[i:i+1]); !bytes.Equal(g, w) {
			t.Fatalf("%s: element %d of %d is %v (%x), want %v (%x)", what, i, len(got), got[i], g, want[i], w)
		}
	}
}

// wantValues is wantBits for computed values, where any NaN is as good as another.
func wantValues[T gpunb.Number](t tester, what string, got, want []T) {
	t.Helper()
	got = slices.Clone(got)
	for i := range min(len(got), len(want)) {
		if math.IsNaN(float64(got[i])) && math.IsNaN(float64(want[i])) {
			got[i] = want[i]
		}
	}
	wantBits(t, what, got, want)
}

func wantArray[T any](t tester, got *gpunb.Array[T], want ...T) {
	t.Helper()
	wantBits(t, "the result", got.Download(), want)
}

func upload[T any](xs ...T) *gpunb.Array[T] { return gpunb.Upload(xs) }

func elementAt[T any](a *gpunb.Array[T], i int) T { return a.Slice(i, i+1).Download()[0] }

func optionsIf(choices map[gpunb.Option]bool) []gpunb.Option {
	var options []gpunb.Option
	for option, chosen := range choices {
		if chosen {
			options = append(options, option)
		}
	}
	return options
}
