package gpunb_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

// checkCompact compacts between fences, into an array whose rest must not change.
func checkCompact[T any, F gpunb.Flag](t tester, r *rand.Rand, n int, chance float64, backward bool) {
	t.Helper()
	xs, old := anyBits[T](r, n), anyBits[T](r, n)
	marks, set := randomFlags[F](r, n, chance)
	want, numSet := plainSplit(xs, set)
	if want = want[:numSet]; backward {
		slices.Reverse(want)
	}
	in, flags, out := fence(r, xs), fence(r, marks), fence(r, old)
	direction := optionsIf(map[gpunb.Option]bool{gpunb.Backward: backward})
	wantArray(t, gpunb.Compact(in.Array, flags.Array, append(direction, gpunb.Into(out.Array))...), want...)
	wantBits(t, "the array of Into", out.result(t), slices.Concat(want, old[numSet:]))
	if n < 5000 {
		wantArray(t, gpunb.Compact(in.Array, flags.Array, direction...), want...)
	}
	wantBits(t, "the input", in.result(t), xs)
	wantBits(t, "the flags", flags.result(t), marks)
}

func TestConformanceCompact(t *testing.T) {
	t.Parallel()
	t.Run("1 byte", testCompact[int8])
	t.Run("2 bytes", testCompact[uint16])
	t.Run("4 bytes", testCompact[celsius])
	t.Run("8 bytes", testCompact[float64])
	t.Run("struct", testCompact[point])
	t.Run("three bytes", testCompact[[3]byte])
	t.Run("complex", testCompact[complex128])
}

func testCompact[T any](t *testing.T) {
	checks := []func(tester, *rand.Rand, int, float64, bool){
		checkCompact[T, bool], checkCompact[T, uint32], checkCompact[T, int8], checkCompact[T, int16], checkCompact[T, int],
	}
	rapid.Check(t, func(t *rapid.T) {
		r, n := drawRandom(t), lengths.Draw(t, "n")
		chance := rapid.SampledFrom([]float64{0.5, 0, 1, 0.01, 0.99}).Draw(t, "chance")
		if onSim() {
			checks[r.IntN(2)](t, r, n, chance, r.IntN(2) == 0)
			return
		}
		for _, check := range checks {
			check(t, r, n, chance, r.IntN(2) == 0)
		}
	})
}

func TestConformanceCompactSizes(t *testing.T) {
	t.Parallel()
	r := seeded(1)
	// A block takes 8,192 of these, and 32 blocks fill a node of the tree of counts.
	sizes := []int{8191, 8192, 8193, 32 * 8192, 33*8192 + 1}
	for _, n := range cudppSizes {
		if n <= sized(n, 1<<16) {
			sizes = append(sizes, n)
		}
	}
	for _, n := range sizes {
		checkCompact[uint32, uint32](t, r, n, 0.5, false)
		checkCompact[uint32, uint32](t, r, n, 0.5, true)
	}
}

func TestConformanceCompactCases(t *testing.T) {
	letters, flags := gpunb.Upload([]byte("abcdef")), upload(1, 0, 1, 1, 0, 1)
	wantArray(t, gpunb.Compact(letters, flags, gpunb.Backward), []byte("fdca")...)
	wantArray(t, gpunb.Compact(gpunb.Zeros[point](0), gpunb.Zeros[bool](0)))

	dst := gpunb.Upload([]byte("------"))
	front := gpunb.Compact(letters, flags, gpunb.Into(dst))
	front.CopyFrom([]byte("view"))
	wantArray(t, dst, []byte("view--")...)

	wantRefusal(t, func() { gpunb.Compact(letters, upload(true)) }, "a has length 6", "flags has length 1")
	wantRefusal(t, func() { gpunb.Compact(letters, flags, gpunb.Into(front)) }, "length 4", "the length of a, 6")
	wantRefusal(t, func() { gpunb.Compact(letters, flags, gpunb.Into(letters)) }, "overlaps a")
	wantRefusal(t, func() { gpunb.Compact(letters, dst, gpunb.Into(dst)) }, "overlaps flags")
	wantRefusal(t, func() { gpunb.Compact(letters, flags, gpunb.Exclusive) }, "no use for Exclusive")

	// Elements of a word's size whose address is not a word's.
	pairs := gpunb.Reinterpret[[2]uint16](upload[uint16](0, 1, 2, 3, 4).Slice(1, 5))
	wantArray(t, gpunb.Compact(pairs, upload(false, true)), [2]uint16{3, 4})
}

func TestConformanceCompactPinsLittle(t *testing.T) {
	const n = 1 << 16
	marks := make([]bool, n)
	marks[5], marks[n-1] = true, true
	gpunb.WithRation(gpunb.Default(), -1, func() {
		a, flags := gpunb.Iota[float64](n), gpunb.Upload(marks)
		kept := gpunb.Compact(a, flags)
		a.Free()
		flags.Free()
		if inUse := gpunb.PoolUsage(gpunb.Default()).InUse; inUse > 1024 {
			t.Errorf("two elements keep %d bytes in use", inUse)
		}
		wantArray(t, kept, 5, n-1)
	})
}

func TestConformanceSelectionsOnStreams(t *testing.T) {
	var callers sync.WaitGroup
	for caller := range 4 {
		callers.Go(func() {
			on, n := gpunb.On(gpunb.NewStream()), 9000+caller
			words := gpunb.RandMD5(n, uint32(caller), on)
			flags := gpunb.RandomIn[uint8](n, uint64(caller), 0, 2, on)
			counts, kept := gpunb.Histogram(flags, 2, 0, 2, on), gpunb.Compact(words, flags, on)
			if got := counts.Download(on); got[0] != n-kept.Len() || got[1] != kept.Len() {
				t.Errorf("the flags count as %v, but %d of %d are kept", got, kept.Len(), n)
			}
			if split, numSet := gpunb.Split(words, flags, on); !slices.Equal(kept.Download(), split.Download()[:numSet]) {
				t.Error("Compact differs from the front of Split")
			}
		})
	}
	callers.Wait()
}

func TestEveryKernelCompact(t *testing.T) {
	needOurKernels(t)
	r := seeded(1)
	for _, n := range []int{1, sized(2_000_001, 9001)} {
		for _, backward := range []bool{false, true} {
			checkCompact[int8, int](t, r, n, 0.5, backward)
			checkCompact[uint16, int16](t, r, n, 0.01, backward)
			checkCompact[uint32, uint32](t, r, n, 0.5, backward)
			checkCompact[float64, bool](t, r, n, 1, backward)
			checkCompact[point, bool](t, r, n, 0.5, backward)
		}
	}
}

func TestHugeCompact(t *testing.T) {
	needLargeGPU(t)
	const n = 1<<32 + 5
	onCPU := gpunb.On(gpunb.CPU())
	// From 1 up every element is kept, so the count passes 2^32 too.
	for _, lowest := range []uint8{0, 1} {
		a, host := gpunb.RandomIn(n, 1, lowest, 255), gpunb.RandomIn(n, 1, lowest, 255, onCPU)
		for _, options := range [][]gpunb.Option{nil, {gpunb.Backward}} {
			got, want := gpunb.Compact(a, a, options...), gpunb.Compact(host, host, options...)
			if err := gpunb.Compare(got, want).Err(); err != nil || lowest == 1 && got.Len() != n {
				t.Errorf("from %d, with %v: %d are kept; %v", lowest, options, got.Len(), err)
			}
			got.Free()
			want.Free()
		}
		a.Free()
		host.Free()
	}
}
