package gpunb_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

// indexPatterns reach each way in which a scatter finds its winners.
var indexPatterns = []string{"random", "distinct", "one repeat", "ascending", "few", "strided"}

// patternedIndex returns n indices below length, as far as I reaches. They repeat in any case if n is the larger.
func patternedIndex[I gpunb.Integer](r *rand.Rand, pattern string, n, length int) []I {
	_, highest := extremes[I]()
	length = int(min(uint64(length-1), uint64(highest))) + 1
	index := make([]I, n)
	for i := range index {
		switch pattern {
		case "random":
			index[i] = I(r.IntN(length))
		case "few":
			index[i] = I(r.IntN(5) * (length - 1) / 4)
		case "strided":
			index[i] = I(i * 1024 % length)
		default:
			index[i] = I(length - 1 - (n-1-i)*max(1, length/n)%length)
		}
	}
	if pattern == "distinct" || pattern == "one repeat" {
		r.Shuffle(n, func(i, j int) { index[i], index[j] = index[j], index[i] })
	}
	if pattern == "one repeat" && n > 0 {
		i := r.IntN(n)
		index[i] = index[[]int{max(i-1, 0), r.IntN(n)}[r.IntN(2)]]
	}
	return index
}

// checkIndexed gathers from, and scatters to, an array of the given length.
func checkIndexed[T any, I gpunb.Integer](t tester, r *rand.Rand, pattern string, n, length int) {
	t.Helper()
	order, xs, ys := patternedIndex[I](r, pattern, n, length), anyBits[T](r, length), anyBits[T](r, n)
	gathered, scattered := make([]T, n), slices.Clone(xs)
	for i, j := range order {
		gathered[i], scattered[j] = xs[j], ys[i]
	}
	what := fmt.Sprintf("%d %T by %s %T in %d", n, xs[0], pattern, I(0), length)
	table, index, values, out := fence(r, xs), fence(r, order), fence(r, ys), fence(r, ys)
	fresh := gpunb.Gather(table.Array, index.Array)
	defer fresh.Free()
	gpunb.Gather(table.Array, index.Array, gpunb.Into(out.Array))
	gpunb.Scatter(table.Array, index.Array, values.Array)
	wantBits(t, "Gather of "+what, fresh.Download(), gathered)
	wantBits(t, "Gather with Into of "+what, out.result(t), gathered)
	wantBits(t, "Scatter of "+what, table.result(t), scattered)
	wantBits(t, "the index", index.result(t), order)
	wantBits(t, "the values", values.result(t), ys)
}

type rowNumber int32

func TestConformanceIndexed(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]func(*testing.T, bool){
		"int8": testIndexedBy[int8], "int16": testIndexedBy[int16], "named int32": testIndexedBy[rowNumber], "int": testIndexedBy[int],
		"uint8": testIndexedBy[uint8], "uint16": testIndexedBy[uint16], "uint32": testIndexedBy[uint32], "uintptr": testIndexedBy[uintptr],
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, !onSim() || name == "named int32")
		})
	}
}

func testIndexedBy[I gpunb.Integer](t *testing.T, everyElement bool) {
	checks := []func(tester, *rand.Rand, string, int, int){
		checkIndexed[float32, I], checkIndexed[[3]int32, I], checkIndexed[uint8, I], checkIndexed[int16, I], checkIndexed[float64, I],
		checkIndexed[[3]byte, I], checkIndexed[complex128, I], checkIndexed[[7]float32, I], checkIndexed[[5]int, I],
	}
	if !everyElement {
		checks = checks[:2]
	}
	r := seeded(1)
	for i, check := range checks {
		check(t, r, indexPatterns[i%2], sized(70_001, 1100), sized(1<<20, 1500))
	}
	rapid.Check(t, func(t *rapid.T) {
		r, n := drawRandom(t), lengths.Draw(t, "n")
		length := 1 + []int{max(n-1, 0), n / 3, 2 * n, r.IntN(300), min(1000*n, 300_000)}[r.IntN(5)]
		checks[r.IntN(len(checks))](t, r, indexPatterns[r.IntN(len(indexPatterns))], n, length)
	})
}

func TestConformanceIndexedAtSizes(t *testing.T) {
	t.Parallel()
	r := seeded(1)
	for i, n := range slices.Concat(cudppSizes, []int{1023, 2047, 2049}) {
		if n <= sized(n, 1<<15) {
			checkIndexed[uint32, int32](t, r, indexPatterns[i%len(indexPatterns)], n, n)
		}
	}
	for _, n := range []int{339, 340, 341} { // a block moves 340 elements of three words
		checkIndexed[[3]int32, int32](t, r, "distinct", n, n)
	}
	checkIndexed[[301]int32, int32](t, r, "random", 50, 40) // more words than a block has threads
}

// Wherever a lone repeat stands, it must be seen: in one thread's pack, or across two.
func TestConformanceScatterOneRepeat(t *testing.T) {
	t.Parallel()
	const n = 19
	values := gpunb.Iota[float32](n)
	for first := range n {
		for second := first + 1; second < n; second++ {
			order, want := make([]uint8, n), slices.Repeat([]float32{-1}, 200)
			for i := range order {
				order[i] = uint8(i * 10)
			}
			order[second] = order[first]
			for i, j := range order {
				want[j] = float32(i)
			}
			dst := gpunb.Full[float32](len(want), -1)
			gpunb.Scatter(dst, gpunb.Upload(order), values)
			wantArray(t, dst, want...)
		}
	}
}

func TestConformanceBadIndex(t *testing.T) {
	t.Parallel()
	r, stream := seeded(1), gpunb.NewStream()
	for _, n := range []int{1, 67, 1000, sized(1<<20+1, 9001)} {
		checkBadIndex[int8](t, r, n, 100, 100, -1, -128)
		checkBadIndex[int8](t, r, n, 300, -1, -128) // as a byte, either would be in range
		checkBadIndex[uint8](t, r, n, 128, 128, 255)
		checkBadIndex[uint8](t, r, n, 200, 200, 255)
		checkBadIndex[uint16](t, r, n, 40_000, 40_000, 65535)
		checkBadIndex[rowNumber](t, r, n, 5000, 5000, -1, 1<<31-1)
		checkBadIndex[int](t, r, n, 5000, 5000, -1, 1<<32, -1<<63)
		checkBadIndex[uint64](t, r, n, 1, 1, 1<<64-1)
	}
	a := gpunb.Iota[int](3)
	wantRefusal(t, func() { gpunb.Gather(a, upload(0, 3), gpunb.On(stream)) }, "index[1] is 3")
	wantRefusal(t, func() { gpunb.Scatter(a, upload(0, 3), upload(7, 7), gpunb.On(stream)) }, "index[1] is 3")
	wantArray(t, a, 0, 1, 2)
}

// checkBadIndex plants the bad values from the back, so that each is the first in its turn.
func checkBadIndex[I gpunb.Integer](t *testing.T, r *rand.Rand, n, length int, bad ...I) {
	t.Helper()
	order, xs, ys := patternedIndex[I](r, "random", n, length), anyBits[float32](r, length), anyBits[float32](r, n)
	position := n - 1
	for _, value := range slices.Concat(bad[:1], bad) { // the last place and the inner ones are checked by different code
		order[position] = value
		table, index, list := fence(r, xs), fence(r, order), fence(r, ys)
		which, size := fmt.Sprintf("index[%d] is %d,", position, value), fmt.Sprintf(" has length %d;", length)
		wantRefusal(t, func() { gpunb.Gather(table.Array, index.Array) }, "Gather", which, "a"+size)
		wantRefusal(t, func() { gpunb.Gather(table.Array, index.Array, gpunb.Into(list.Array)) }, "Gather", which, "a"+size)
		wantRefusal(t, func() { gpunb.Scatter(table.Array, index.Array, list.Array) }, "Scatter", which, "dst"+size)
		wantBits(t, "dst", table.result(t), xs)
		wantBits(t, "Into", list.result(t), ys)
		index.result(t)
		position = r.IntN(position + 1)
	}
}

func TestIndexedShapesAndRefusals(t *testing.T) {
	a, none := gpunb.Iota[int](6), gpunb.Zeros[int](0)
	if got := gpunb.Gather(a.Reshape(6, 1), a.Reshape(2, 3)).Shape(); !slices.Equal(got, []int{2, 3}) {
		t.Errorf("the result has shape %v", got)
	}
	wantArray(t, gpunb.Gather(a, none))
	wantArray(t, gpunb.Gather(none, none))
	gpunb.Scatter(a, none, none)
	gpunb.Scatter(none, none, none)
	wantRefusal(t, func() { gpunb.Gather(none, a) }, "index[0] is 0", "a has length 0")
	wantRefusal(t, func() { gpunb.Scatter(none, a, a) }, "index[0] is 0", "dst has length 0")

	other := a.Clone()
	wantRefusal(t, func() { gpunb.Gather(a, other, gpunb.Into(a)) }, "overlaps a")
	wantRefusal(t, func() { gpunb.Gather(other, a, gpunb.Into(a)) }, "overlaps index")
	wantRefusal(t, func() { gpunb.Scatter(a, a.Slice(5, 6), other.Slice(0, 1)) }, "dst overlaps index")
	wantRefusal(t, func() { gpunb.Scatter(a, other, a) }, "dst overlaps values")
	wantRefusal(t, func() { gpunb.Scatter(a, other, other.Slice(0, 5)) }, "index has length 6", "values has length 5")
	wantRefusal(t, func() { gpunb.Scatter(a, other, other, gpunb.Into(a)) }, "Scatter", "Into")
	gpunb.Scatter(a.Slice(3, 6), a.Slice(0, 3), a.Slice(0, 3)) // parts of one array that are apart
	wantArray(t, a, 0, 1, 2, 0, 1, 2)
	other.Free()
	wantError(t, gpunb.ErrFreed, func() { gpunb.Scatter(other, a, a) }, "dst was freed")
}

func TestConformanceIndexedOnStreams(t *testing.T) {
	t.Parallel()
	var callers sync.WaitGroup
	for caller := range 4 {
		callers.Go(func() {
			const n = 3000
			r, stream := seeded(uint64(caller)), gpunb.NewStream()
			xs, on := anyBits[uint32](r, n), gpunb.On(stream)
			a, index := gpunb.Upload(xs), gpunb.Upload(patternedIndex[int32](r, "distinct", n, n))
			for range 5 {
				gpunb.Scatter(a, index, gpunb.Gather(a, index, on), on)
			}
			if stream.Sync(); !slices.Equal(a.Download(), xs) {
				t.Error("Scatter did not undo Gather")
			}
		})
	}
	callers.Wait()
}

func TestEveryKernelIndexed(t *testing.T) {
	needOurKernels(t)
	r := seeded(1)
	for _, pattern := range []string{"distinct", "ascending", "few"} {
		for _, length := range []int{700, 1100, 20_000, 400_000} { // certain repeats, marks, marks and a hash table, no marks
			checkIndexed[float32, int32](t, r, pattern, 1100, length)
		}
		checkIndexed[[3]int32, int](t, r, pattern, 400, 500)
		checkIndexed[complex128, uint8](t, r, pattern, 101, 256)
	}
	checkBadIndex[rowNumber](t, r, 1100, 5000, 5000, -1)
}

func TestHugeIndexed(t *testing.T) {
	needLargeGPU(t)
	const n = 1<<32 + 5
	a := gpunb.Zeros[uint8](n)
	defer a.Free()
	gpunb.Scatter(a, upload(n-1, 1<<32, 4, n-1), upload[uint8](1, 2, 3, 4))
	wantArray(t, gpunb.Gather(a, upload(4, 1<<32, n-1, 0)), 3, 2, 4, 0)

	// As an index, a is 0 but for 3, 2 and 4.
	out := gpunb.Gather(upload[uint8](10, 11, 12, 13, 14), a)
	defer out.Free()
	wantArray(t, out.Slice(n-6, n), 10, 12, 10, 10, 10, 14)
	dst := gpunb.Zeros[uint8](5)
	gpunb.Scatter(dst, a, out)
	wantArray(t, dst, 10, 0, 12, 13, 14)
	wantRefusal(t, func() { gpunb.Scatter(dst.Slice(0, 4), a, out) }, fmt.Sprintf("index[%d] is 4", n-1))
}
