package gpu

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gpunb/gpunb/internal/cpu"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
	"github.com/gpunb/gpunb/internal/primitive"
)

// sortPlan mirrors sort_plan.cuh.
type sortPlan struct{ Groups, LowBit, Bits, Outliers, FinishedBlocks, LiveDigits, Unsorted uint32 }

// planWatcher is the simulator, and keeps the plan that the last launch was given.
type planWatcher struct {
	*cpu.Driver
	plan sortPlan
}

func (w *planWatcher) Launch(l *driver.Launch) error {
	for _, array := range l.Arrays {
		if array.Size == planBytes {
			if _, err := binary.Decode(array.Host, binary.LittleEndian, &w.plan); err != nil {
				return err
			}
		}
	}
	return w.Driver.Launch(l)
}

// sortedOn returns the keys as a simulated card sorts them.
func sortedOn(t *testing.T, sim *device.Device, keys []uint32) []uint32 {
	sorted := make([]uint32, len(keys))
	sim.Do("test", nil, func(call *device.Call) {
		a := arrayOf[uint32](t, len(keys)).Like(call)
		_, _ = binary.Encode(a.Host, binary.LittleEndian, keys) // the sizes agree
		sortEach(Primitives{}, call, a, primitive.Array{})
		_, _ = binary.Decode(a.Host, binary.LittleEndian, sorted)
	})
	return sorted
}

// Every route gives the right order, so only the plan shows that keys took the one that is meant for them.
func TestKeysChooseTheirRoute(t *testing.T) {
	t.Parallel()
	nvrtctest.Require(t)
	const n, allDigits = 40 << 10, 0b1111
	r := rand.New(rand.NewPCG(1, 0))
	unlessSampled := func(i int, key uint32) uint32 {
		if i%(n/countThreads) == 0 {
			return r.Uint32() >> 8
		}
		return key
	}
	for _, c := range []struct {
		name string
		key  func(i int) uint32
		want sortPlan
	}{
		// A group holds 9,216 keys.
		{"spread out", func(int) uint32 { return r.Uint32() }, sortPlan{Groups: 8, LowBit: 29, Bits: 3, FinishedBlocks: 2}},
		{"under a prefix", func(int) uint32 { return 5<<28 | r.Uint32()>>10 }, sortPlan{Groups: 8, LowBit: 19, Bits: 3, FinishedBlocks: 2}},
		// The quarters hold 7, 5, 3 and 1 sixteenths of the keys, and the first eighth 15 sixty-fourths.
		{"on a slope", func(int) uint32 { return min(r.Uint32(), r.Uint32()) }, sortPlan{Groups: 7, LowBit: 28, Bits: 4, FinishedBlocks: 2}},
		{"short", func(int) uint32 { return r.Uint32N(999) + 1 }, sortPlan{LiveDigits: 0b11, Unsorted: 1}},
		{"equal", func(int) uint32 { return 7 }, sortPlan{}},
		{"sorted", func(i int) uint32 { return uint32(i) << 16 }, sortPlan{LiveDigits: 0b1100}},
		{"mostly one key", func(int) uint32 { return r.Uint32() * (r.Uint32N(10) / 9) }, sortPlan{LiveDigits: allDigits, Unsorted: 1}},
		{"far from the sample", func(i int) uint32 { return unlessSampled(i, r.Uint32()) },
			sortPlan{Outliers: 1, FinishedBlocks: 2, LiveDigits: allDigits, Unsorted: 1}},
		{"in a bucket that the sample misses", func(i int) uint32 { return unlessSampled(i, 0) },
			sortPlan{FinishedBlocks: 2, LiveDigits: 0b111, Unsorted: 1}},
	} {
		want := make([]uint32, n)
		for i := range want {
			want[i] = c.key(i)
		}
		card := &planWatcher{Driver: cpu.New("sim")}
		card.Properties().Processors = 2
		got := sortedOn(t, device.New(card), want)
		if slices.Sort(want); card.plan != c.want || !slices.Equal(got, want) {
			t.Errorf("%s: the plan is %+v, want %+v; sorted: %t", c.name, card.plan, c.want, slices.Equal(got, want))
		}
	}
}

// The simulator has a T4's shared memory, which never gives a group 1,024 threads.
func TestLargeGroupsSortInTheSimulator(t *testing.T) {
	t.Parallel()
	nvrtctest.Require(t)
	card := cpu.New("sim")
	card.Properties().MaxSharedPerBlock = h100.MaxSharedPerBlock
	sim, r := device.New(card), rand.New(rand.NewPCG(1, 0))
	n := largeGroup(&h100, 4, 0).size()
	// Few distinct keys crowd the bins, and so are sorted by digits.
	for _, distinct := range []uint32{1 << 20, 100} {
		want := make([]uint32, n)
		for i := range want {
			want[i] = r.Uint32N(distinct) << 12
		}
		got := sortedOn(t, sim, want)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("%d keys of up to %d values are not sorted", n, distinct)
		}
	}
}
