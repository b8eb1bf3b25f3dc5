package gpunb_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

// longestShortSplit is the most elements that Split does in one launch.
func longestShortSplit() int { return 4 * 4096 * gpunb.Default().Properties().Processors }

func TestConformanceSplitAroundOneLaunch(t *testing.T) {
	t.Parallel()
	r, longest := seeded(1), longestShortSplit()
	for _, n := range []int{4095, 4096, 4097, longest - 1, longest, longest + 1} {
		checkSplit[uint32](t, r, anyBits[uint32](r, n))
	}
	for i, chance := range []float64{0.5, 0, 1, 0.01} {
		n := longest - 1500 + 1000*i
		checkFencedSplit[uint8, int](t, r, n, chance)
		checkFencedSplit[float64, bool](t, r, 2*longest-n, chance)
		checkFencedSplit[point, uint16](t, r, n, chance)
	}
}

// TestEveryKernel has the splits of one launch.
func TestEveryKernelLongSplit(t *testing.T) {
	needOurKernels(t)
	r, n := seeded(1), longestShortSplit()+1025
	checkSplit[int](t, r, anyBits[int8](r, n))
	checkSplit[uint32](t, r, anyBits[uint16](r, n))
	checkSplit[int16](t, r, anyBits[float32](r, n))
	checkSplit[bool](t, r, anyBits[float64](r, n))
	checkSplit[bool](t, r, anyBits[point](r, n))
}

// checkCallsInTurn has each call follow another kind, whose counts and totals it must not take for its own.
func checkCallsInTurn(t *testing.T, seed uint64, on gpunb.Option) {
	r := seeded(seed)
	n := 17_000 + r.IntN(3000)
	xs := anyBits[uint32](r, n)
	marks, set := randomFlags[uint32](r, n, r.Float64())
	a, flags := gpunb.Upload(xs, on), gpunb.Upload(marks, on)
	wantScan := plainScan(xs, gpunb.Add, false, false)
	wantSplit, wantSet := plainSplit(xs, set)

	scanned := gpunb.Scan(a, gpunb.Add, on)
	split, numSet := gpunb.Split(a, flags, on)
	sum := gpunb.Reduce(a, gpunb.Add, on)
	kept := gpunb.Compact(a, flags, on)
	for name, right := range map[string]bool{
		"Scan":    slices.Equal(scanned.Download(on), wantScan),
		"Split":   numSet == wantSet && slices.Equal(split.Download(on), wantSplit),
		"Reduce":  sum == wantScan[n-1],
		"Compact": slices.Equal(kept.Download(on), wantSplit[:wantSet]),
	} {
		if !right {
			t.Errorf("%s is wrong with seed %d", name, seed)
		}
	}
}

func TestConformanceGoroutinesShareAStream(t *testing.T) {
	t.Parallel()
	places := []gpunb.Option{gpunb.On(gpunb.Default()), gpunb.On(gpunb.NewStream()), gpunb.On(gpunb.NewStream())}
	var callers sync.WaitGroup
	for caller := range 9 {
		callers.Go(func() {
			for turn := range sized(30, 2) {
				checkCallsInTurn(t, uint64(100*caller+turn), places[caller%len(places)])
			}
		})
	}
	callers.Wait()
}

// The longest arrays keep their tiles' totals in the pool's memory, and so do all when the driver refuses other memory.
func TestEveryKernelWithOnlyThePool(t *testing.T) {
	needOurKernels(t)
	on := gpunb.On(gpunb.WithOnlyThePool(gpunb.Default()))
	checkCallsInTurn(t, 1, on)
	checkCallsInTurn(t, 2, on)
}
