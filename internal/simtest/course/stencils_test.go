package course_test

import "github.com/gpunb/gpunb/gpunb"

var stencilCases = []testCase{
	{"stencil1D", exact, func(c *trial) {
		in, out := c.ints(321, 1000), make([]int32, 321)
		c.launch(gpunb.Threads(321, 64), in, out, 321)
		equal(c, out, table(321, func(i int) int32 { return total(in[max(i-3, 0):min(i+4, 321)]) }))
	}},
	{"convolve1D", exact, func(c *trial) {
		in, taps := c.floats(203), c.floats(7)
		c.module.Set("taps", taps)
		for i, weights := range [][]float32{taps, {1. / 64, 6. / 64, 15. / 64, 20. / 64, 15. / 64, 6. / 64, 1. / 64}} {
			out := make([]float32, 203)
			c.launch(gpunb.Threads(203, 96), in, out, 203, i == 1)
			near(c, out, convolved(wide(in), 203, wide(weights), 7))
		}
	}},
	{"convolve2D", exact, convolution2D(gpunb.Threads2D(21, 17, 16, 6))},
	{"convolve2DTiled", exact, convolution2D(tiles(21, 17, 8, 12, 12))},
	{"jacobi2D", exact, func(c *trial) {
		from, to := c.floats(21*17), make([]float32, 21*17)
		want := wide(from)
		for range 3 {
			c.launch(gpunb.Threads2D(21, 17, 8, 8), from, to, 21, 17)
			from, to, want = to, from, convolved(want, 21, meanOfNeighbours, 3)
		}
		near(c, from, want)
	}},
	{"redBlack", exact, func(c *trial) {
		grid := c.floats(21 * 17)
		want := wide(grid)
		for colour := range 2 {
			c.launch(gpunb.Threads2D(21, 17, 8, 8), grid, 21, 17, colour)
			means := convolved(want, 21, meanOfNeighbours, 3)
			for i := colour; i < len(want); i += 2 { // the width is odd
				want[i] = means[i]
			}
		}
		near(c, grid, want)
	}},
	{"laplace3D", exact, laplacian(gpunb.Config{Grid: gpunb.Dim{X: 3, Y: 3, Z: 2}, Block: gpunb.Dim{X: 4, Y: 3, Z: 3}})},
	{"laplace3DMarching", exact, laplacian(tiles(11, 9, 8, 10, 10))},
	{"life", exact, func(c *trial) {
		in, out := convert[byte](c.ints(29*23, 2)), make([]byte, 29*23)
		c.launch(gpunb.Threads2D(29, 23, 16, 16), in, out, 29, 23)
		equal(c, out, table2D(29, 23, func(x, y int) byte {
			alive := sumOf(9, func(k int) byte { return in[(y+k/3+22)%23*29+(x+k%3+28)%29] })
			return byte(oneIf(alive == 3 || alive == 4 && in[y*29+x] == 1))
		}))
	}},
}

var meanOfNeighbours = []float64{0, 0.25, 0, 0.25, 0, 0.25, 0, 0.25, 0}

// convolved applies a centred mask of width maskW to an image of width w.
func convolved(in []float64, w int, mask []float64, maskW int) []float64 {
	h, maskH := len(in)/w, len(mask)/maskW
	return table2D(w, h, func(x, y int) float64 {
		return sumOf(len(mask), func(k int) float64 {
			if x, y := x+k%maskW-maskW/2, y+k/maskW-maskH/2; x >= 0 && x < w && y >= 0 && y < h {
				return mask[k] * in[y*w+x]
			}
			return 0
		})
	})
}

func convolution2D(cfg gpunb.Config) func(*trial) {
	return func(c *trial) {
		in, mask, out := c.floats(21*17), c.floats(25), make([]float32, 21*17)
		c.module.Set("mask", mask)
		c.launch(cfg, in, out, 21, 17)
		near(c, out, convolved(wide(in), 21, wide(mask), 5))
	}
}

func laplacian(cfg gpunb.Config) func(*trial) {
	return func(c *trial) {
		size := [3]int32{11, 9, 5}
		in, out := c.floats(11*9*5), make([]float32, 11*9*5)
		c.launch(cfg, in, out, size)
		near(c, out, table(len(in), func(i int) float64 {
			sum := -6 * float64(in[i])
			for axis, stride := range []int{1, 11, 11 * 9} {
				for _, step := range []int{-1, 1} {
					if at := i/stride%int(size[axis]) + step; at >= 0 && at < int(size[axis]) {
						sum += float64(in[i+step*stride])
					}
				}
			}
			return sum
		}))
	}
}
