package course_test

import (
	"math"
	"slices"

	"github.com/gpunb/gpunb/gpunb"
)

var learningCases = []testCase{
	{"softmax", bound{2e-7, "expf, in results under 1"}, func(c *trial) {
		in, out := uniform[float32](c.generator, 3*131, -6, 6), make([]float32, 3*131)
		c.launch(blocks(3, 96), in, out, 131)
		powers := table(len(in), func(i int) float64 { return math.Exp(float64(in[i])) })
		nearWithin(c, out, table2D(131, 3, func(x, y int) float64 { return powers[y*131+x] / total(powers[y*131:][:131]) }), 2e-7)
	}},
	{"layerNorm", bound{1e-6, "rsqrtf"}, func(c *trial) {
		in, gain, bias, out := c.floats(3*131), c.floats(131), c.floats(131), make([]float32, 3*131)
		c.launch(blocks(3, 64), in, gain, bias, out, 131)
		near(c, out, table2D(131, 3, func(x, y int) float64 {
			row := in[y*131:][:131]
			mean := total(wide(row)) / 131
			return (float64(row[x])-mean)/math.Sqrt(dot(row, row)/131-mean*mean+1e-5)*float64(gain[x]) + float64(bias[x])
		}))
	}},
	{"gelu", bound{1e-6, "tanhf and powf"}, func(c *trial) {
		in, out := uniform[float32](c.generator, 301, -4, 4), make([]float32, 301)
		c.launch(gpunb.Threads(301, 128), in, out, 301)
		near(c, out, table(301, func(i int) float64 {
			x := float64(in[i])
			return x / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x)))
		}))
	}},
	{"kmeansStep", bound{3e-6, "about 100 float atomics a sum, in any order"}, kmeansStep},
	{"toHalf", exact, func(c *trial) {
		in := uniform[float32](c.generator, 301, 0.001, 1000)
		equal(c, c.halves(in), table(301, func(i int) uint16 {
			bits := math.Float32bits(in[i]) - (127-15)<<23
			return uint16((bits + 0xfff + bits>>13&1) >> 13)
		}))
	}},
	{"halfAxpy", exact, func(c *trial) {
		x, y, out := c.floats(301), c.floats(301), make([]float32, 301)
		c.launch(gpunb.Threads(151, 64), 0.7, c.halves(x), c.halves(y), out, 301)
		nearWithin(c, out, table(301, func(i int) float64 { return 0.7*float64(x[i]) + float64(y[i]) }), 1e-3)
	}},
	{"halfDenseRelu", exact, func(c *trial) {
		weights, x, out := c.floats(75*19), c.floats(19), make([]float32, 75)
		c.launch(gpunb.Threads(75, 32), c.halves(weights), c.halves(x), out, 75, 19)
		nearWithin(c, out, table(75, func(row int) float64 { return max(dot(x, weights[row*19:]), 0) }), 3e-3)
	}},
}

func (c *trial) halves(xs []float32) []uint16 {
	out := make([]uint16, len(xs))
	c.launchKernel("toHalf", gpunb.Threads(len(xs), 128), xs, out, len(xs))
	return out
}

func kmeansStep(c *trial) {
	const n, k = 503, 5
	points := uniform[float32](c.generator, 2*n, 0, 1)
	centres := slices.Clone(points[:2*k])
	labels, sums, counts := make([]byte, n), make([]float32, 2*k), make([]int32, k)
	c.launch(gpunb.Threads(n, 128), points, n, centres, k, labels, sums, counts)
	wantSums, wantCounts := make([]float64, 2*k), make([]int32, k)
	equal(c, labels, table(n, func(i int) byte {
		x, y := float64(points[2*i]), float64(points[2*i+1])
		distances := table(k, func(j int) float64 { return math.Hypot(x-float64(centres[2*j]), y-float64(centres[2*j+1])) })
		nearest := slices.Index(distances, slices.Min(distances))
		wantSums[2*nearest] += x
		wantSums[2*nearest+1] += y
		wantCounts[nearest]++
		return byte(nearest)
	}))
	near(c, sums, wantSums)
	equal(c, counts, wantCounts)
}
