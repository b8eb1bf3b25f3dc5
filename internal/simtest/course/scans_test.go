package course_test

import (
	"slices"

	"github.com/gpunb/gpunb/gpunb"
)

var scanCases = []testCase{
	{"hillisSteele", exact, blockScans(64, 1)},
	{"brentKung", exact, blockScans(64, 2)},
	{"scanByWarps", exact, blockScans(160, 1)},
	{"blelloch", exact, func(c *trial) {
		data, totals := c.ints(777, 1000), make([]int32, 7)
		want := append([]int32{0}, runningSums(data[:776])...)
		c.launch(blocks(7, 64), data, totals, 777)
		c.launch(blocks(1, 64), totals, nil, 7)
		c.launchKernel("addBlockOffsets", blocks(7, 128), data, totals, 777)
		equal(c, data, want)
	}},
	{"segmentedScan", exact, func(c *trial) {
		data, heads := c.ints(211, 1000), table(211, func(int) byte { return byte(oneIf(c.below(20) == 0)) })
		want := slices.Clone(data)
		for i := 1; i < len(want); i++ {
			want[i] += want[i-1] * int32(1-heads[i])
		}
		c.launch(blocks(1, 211), data, heads)
		equal(c, data, want)
	}},
	{"chainedScan", exact, func(c *trial) {
		for _, ticket := range [][]int32{{0}, nil} {
			data := c.ints(731, 1000)
			want := runningSums(data)
			c.launch(blocks(12, 64), data, 731, ticket, make([]int32, 12), make([]int32, 12))
			equal(c, data, want)
		}
	}},
}

func blockScans(block, perThread int) func(*trial) {
	return func(c *trial) {
		const n = 421
		in, out := c.floats(n), make([]float32, n)
		var want []float64
		for part := range slices.Chunk(wide(in), block*perThread) {
			want = append(want, runningSums(part)...)
		}
		c.launch(gpunb.Threads((n+perThread-1)/perThread, block), in, out, n)
		near(c, out, want)
	}
}
