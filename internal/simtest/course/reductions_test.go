package course_test

import (
	"math"
	"slices"

	"github.com/gpunb/gpunb/gpunb"
)

var reductionCases = []testCase{
	{"reduceInterleaved", exact, blockSums[float32](128, 1)},
	{"reduceStrided", exact, blockSums[float32](256, 1)},
	{"reduceSequential", exact, blockSums[float32](512, 1)},
	{"reduceInGlobal", exact, blockSums[float32](64, 1)},
	{"reduceUnrolledWarp", exact, blockSums[float32](256, 2)},
	{"reduceShuffle", exact, blockSums[float32](160, 1)},
	{"reduceTemplate<float,256>", exact, blockSums[float32](256, 1)},
	{"reduceTemplate<double,64>", exact, blockSums[float64](64, 1)},
	{"reduceGroups", exact, blockSums[float32](64, 1)},
	{"reduceTiles", exact, blockSums[float32](96, 1)},
	{"rangeByGroupReduce", exact, func(c *trial) {
		in, out := table(777, func(int) int32 { return int32(c.next()) >> 12 }), []int32{math.MaxInt32, math.MinInt32, 0}
		c.launch(gpunb.Threads(777, 128), in, out, 777)
		equal(c, out, []int32{slices.Min(in), slices.Max(in), total(in)})
	}},
	{"dotAtomic", bound{1e-6, "7 float atomics in any order"}, func(c *trial) {
		a, b, out := uniform[float32](c.generator, 3001, 0, 1), uniform[float32](c.generator, 3001, 0, 1), []float32{0}
		c.launch(blocks(7, 64), a, b, out, 3001)
		near(c, out, []float64{dot(a, b)})
	}},
	{"sumOfSquares64", exact, func(c *trial) {
		in, out := convert[uint32](c.ints(999, 1<<26)), []uint64{0}
		c.launch(gpunb.Threads(999, 192), in, out, 999)
		equal(c, out, []uint64{sumOf(999, func(i int) uint64 { return uint64(in[i]) * uint64(in[i]) })})
	}},
	{"argMaxRows", exact, func(c *trial) {
		in, where := c.ints(23*75, 50), make([]int32, 23)
		c.launch(gpunb.Config{Grid: gpunb.Dim{X: 6}, Block: gpunb.Dim{X: 32, Y: 4}}, in, where, 23, 75)
		equal(c, where, table(23, func(r int) int32 { return int32(slices.Index(in[r*75:], slices.Max(in[r*75:][:75]))) }))
	}},
	{"lastBlockVolatile", exact, lastBlockSum},
	{"lastBlockFenced", exact, lastBlockSum},
}

func blockSums[F float](block, perThread int) func(*trial) {
	return func(c *trial) {
		const n = 1901
		in := uniform[F](c.generator, n, -1, 1)
		var want []float64
		for part := range slices.Chunk(wide(in), block*perThread) {
			want = append(want, total(part))
		}
		out := make([]F, len(want))
		c.launch(withShared(blocks(len(want), block), 4), in, out, n)
		near(c, out, want)
	}
}

// lastBlockSum launches twice, as the kernel must leave its counter at 0.
func lastBlockSum(c *trial) {
	for _, n := range []int{1301, 700} {
		in, out := uniform[float32](c.generator, n, 0, 1), []float32{0}
		c.launch(gpunb.Threads(n, 64), in, make([]float32, (n+63)/64*2), out, n)
		near(c, out, []float64{total(wide(in))})
	}
}

func dot(a, b []float32) float64 {
	return sumOf(len(a), func(i int) float64 { return float64(a[i]) * float64(b[i]) })
}
