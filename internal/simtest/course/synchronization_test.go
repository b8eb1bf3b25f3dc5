package course_test

import (
	"slices"

	"github.com/gpunb/gpunb/gpunb"
)

var synchronizationCases = []testCase{
	{"maxByCAS", exact, func(c *trial) {
		in, highest := uniform[float32](c.generator, 7*43, -30, 1), slices.Repeat([]float32{-100}, 7)
		c.launch(gpunb.Threads(len(in), 64), in, highest, len(in))
		equal(c, highest, table(7, func(k int) float32 { return slices.Max(table(43, func(j int) float32 { return in[7*j+k] })) }))
	}},
	{"addByCAS", exact, func(c *trial) { // whole numbers add exactly in any order
		in, sum := c.ints(101, 1<<20), []float64{0}
		c.launch(gpunb.Threads(101, 64), in, sum, 101)
		equal(c, sum, []float64{float64(total(in))})
	}},
	{"lockEveryThread", exact, lockedSum(101, 40)},
	{"lockInsideLoop", exact, lockedSum(101, 40)},
	{"lockPerBlock", exact, lockedSum(1001, 64)},
	{"stepsWithGridBarrier", exact, func(c *trial) {
		data := c.ints(171, 1000)
		want := data
		for range 6 {
			want = table(171, func(i int) int32 { return want[i] + want[(i+50)%171] })
		}
		c.launch(gpunb.Threads(171, 48), data, make([]int32, 171), 171, 6, []uint32{0})
		equal(c, data, want)
	}},
	{"workQueue", exact, func(c *trial) {
		starts, entries := c.rowStarts(53, 120)
		values, sums := c.ints(entries, 1000), make([]int32, 53)
		c.launch(blocks(4, 48), starts, values, 53, []int32{0}, sums)
		equal(c, sums, table(53, func(row int) int32 { return total(values[starts[row]:starts[row+1]]) }))
	}},
	{"blockVotes", exact, votes(80, 80)},
	{"warpVotes", exact, votes(128, 32)},
	{"pointerJumping", exact, func(c *trial) {
		parent := table(201, func(i int) int32 { return int32(max(i-1-c.below(3), i/70*70)) })
		c.launch(blocks(1, 201), parent)
		equal(c, parent, table(201, func(i int) int32 { return int32(i / 70 * 70) }))
	}},
	{"returnBeforeBarrier", exact, func(c *trial) {
		data := c.ints(237, 1000)
		want := slices.Clone(data)
		for part := range slices.Chunk(want, 96) {
			slices.Reverse(part)
		}
		c.launch(gpunb.Threads(237, 96), data, 237)
		equal(c, data, want)
	}},
	{"syncwarpInBranches", exact, func(c *trial) {
		data := c.ints(64, 1000)
		want := table(64, func(t int) int32 { return [2]int32{data[t^16]*3 ^ 5, data[t^16] + 6}[t/16%2] })
		c.launch(blocks(1, 64), data)
		equal(c, data, want)
	}},
	{"carvedShared", exact, func(c *trial) {
		values, picks, out := uniform[float64](c.generator, 170, -1, 1), convert[int16](c.ints(170, 50)), make([]float64, 170)
		c.launch(withShared(gpunb.Threads(170, 50), 8+2), values, picks, out, 170)
		padded := slices.Concat(values, make([]float64, 30))
		equal(c, out, table(170, func(i int) float64 { return padded[i/50*50+int(picks[i^1])] }))
	}},
}

func lockedSum(n, block int) func(*trial) {
	return func(c *trial) {
		in, mutex, sum := c.ints(n, 1000), []int32{0}, []int32{0}
		c.launch(gpunb.Threads(n, block), in, n, mutex, sum)
		equal(c, []int32{sum[0], mutex[0]}, []int32{total(in), 0})
	}
}

func votes(block, voters int) func(*trial) {
	return func(c *trial) {
		in := c.ints(1501, 100)
		var want [][3]int32
		for part := range slices.Chunk(in, voters) {
			even := sumOf(len(part), func(i int) int32 { return 1 - part[i]%2 })
			want = append(want, [3]int32{even, oneIf(slices.Min(part) == 0), oneIf(slices.Max(part) < 99)})
		}
		got := make([][3]int32, len(want))
		c.launch(gpunb.Threads(1501, block), in, 1501, got)
		equal(c, got, want)
	}
}
