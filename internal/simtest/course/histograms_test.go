package course_test

import (
	"slices"

	"github.com/gpunb/gpunb/gpunb"
)

var histogramCases = []testCase{
	{"histogramGlobal", exact, histogram(gpunb.Threads(3001, 256))},
	{"histogramShared", exact, histogram(blocks(5, 48))},
	{"histogramMatch", exact, histogram(gpunb.Threads(3001, 128))},
	{"histogramLocal", exact, histogram(blocks(3, 40))},
	{"weightedHistogram", bound{1e-14, "about 16 double atomics a bin, in any order"}, func(c *trial) {
		data, weights := c.bytes(1001), uniform[float64](c.generator, 1001, 0, 1)
		bins, want := make([]float64, 64), make([]float64, 64)
		for i, b := range data {
			want[b/4] += weights[i]
		}
		c.launch(gpunb.Threads(1001, 128), data, weights, 1001, bins)
		near(c, bins, want)
	}},
	{"compactAtomic", exact, compaction},
	{"compactBallot", exact, compaction},
	{"compactActiveMask", exact, compaction},
	{"markSeen", exact, func(c *trial) {
		in, bitmap, want := c.ints(700, 1000), make([]uint32, 32), make([]uint32, 32)
		for _, x := range in {
			want[x/32] |= 1 << (x % 32)
		}
		c.launch(gpunb.Threads(700, 96), in, 700, bitmap)
		equal(c, bitmap, want)
	}},
	{"hashInsert", exact, func(c *trial) {
		keys, slots := table(300, func(int) int32 { return int32(1 + c.below(400)) }), make([]int32, 277)
		c.launch(gpunb.Threads(300, 64), keys, 300, slots, 277)
		equal(c, sorted(slices.DeleteFunc(slots, func(key int32) bool { return key == 0 })), slices.Compact(sorted(keys)))
	}},
}

func histogram(cfg gpunb.Config) func(*trial) {
	return func(c *trial) {
		data := table(3001, func(int) byte {
			pair := c.bytes(2)
			return pair[0] & pair[1] // skewed, so that lanes collide
		})
		bins, want := make([]uint32, 64), make([]uint32, 64)
		for _, b := range data {
			want[b/4]++
		}
		c.launch(cfg, data, len(data), bins)
		equal(c, bins, want)
	}
}

func compaction(c *trial) {
	in, out, count := c.ints(811, 100000), make([]int32, 811), []int32{0}
	c.launch(gpunb.Threads(811, 128), in, 811, out, count)
	equal(c, sorted(out[:count[0]]), sorted(slices.DeleteFunc(in, func(x int32) bool { return x%3 != 0 })))
}
