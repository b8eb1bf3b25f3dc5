package course_test

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/gpunb/gpunb/gpunb"
)

var scienceCases = []testCase{
	{"nbody", bound{1e-5, "rsqrtf, cubed, in a sum of 77 terms of both signs"}, func(c *trial) {
		bodies, out := uniform[float32](c.generator, 4*77, 0, 1), make([]float32, 3*77)
		c.launch(withShared(gpunb.Threads(77, 32), 16), bodies, out, 77, 0.125)
		near(c, out, table2D(3, 77, func(axis, i int) float64 {
			return sumOf(77, func(j int) float64 {
				d := table(3, func(k int) float32 { return bodies[4*j+k] - bodies[4*i+k] })
				return float64(d[axis]*bodies[4*j+3]) * math.Pow(dot(d, d)+0.125, -1.5)
			})
		}))
	}},
	{"blackScholes", bound{5e-6, "__fdividef, __expf and erfcf, in a difference of prices up to 3"}, func(c *trial) {
		draw := func() []float32 { return uniform[float32](c.generator, 301, 0.5, 3) }
		spot, strike, years, call := draw(), draw(), draw(), make([]float32, 301)
		c.launch(gpunb.Threads(301, 128), spot, strike, years, call, 0.02, 0.3, 301)
		near(c, call, table(301, func(i int) float64 {
			s, k, t := float64(spot[i]), float64(strike[i]), float64(years[i])
			d1 := (math.Log(s/k) + (0.02+0.3*0.3/2)*t) / (0.3 * math.Sqrt(t))
			return (s*math.Erfc(-d1/math.Sqrt2) - k*math.Exp(-0.02*t)*math.Erfc((0.3*math.Sqrt(t)-d1)/math.Sqrt2)) / 2
		}))
	}},
	{"monteCarloPi", exact, func(c *trial) {
		hits := make([]uint32, 5)
		c.launch(blocks(5, 50), hits, 37, 2024)
		equal(c, hits, table(5, func(block int) uint32 {
			return sumOf(50*37, func(dart int) uint32 {
				bits := uint32(2024 + block*50*37 + dart)
				bits = (bits ^ bits>>16) * 0x9e3779b1
				bits = (bits ^ bits>>13) * 0x85ebca77
				x, y := (bits^bits>>16)&2047, bits>>21
				return uint32(oneIf(x*x+y*y < 2048*2048))
			})
		}))
	}},
	{"boxMuller", bound{1e-6, "logf, sinf and cosf"}, func(c *trial) {
		u, v, out := uniform[float32](c.generator, 150, 1e-6, 1), c.floats(150), make([]float32, 300)
		c.launch(gpunb.Threads(150, 64), u, v, out, 150)
		near(c, out, table2D(2, 150, func(part, i int) float64 {
			return partOf(cmplx.Rect(math.Sqrt(-2*math.Log(float64(u[i]))), 2*math.Pi*float64(v[i])), part)
		}))
	}},
	{"dampedWave", bound{2e-15, "the double math functions, which refine an approximate reciprocal"}, func(c *trial) {
		t, out := uniform[float64](c.generator, 150, 0, 6), make([]float64, 150)
		c.launch(gpunb.Threads(150, 64), t, out, 150)
		near(c, out, table(150, func(i int) float64 {
			return math.Exp(-t[i])*math.Sin(5*t[i]) + math.Pow(t[i], 1.5)/math.Log(2+t[i]) + math.Atan2(t[i], 2)
		}))
	}},
	{"fft", bound{5e-6, "sincospif, through 7 stages"}, func(c *trial) {
		data := c.floats(2 * 128)
		want := table2D(2, 128, func(part, k int) float64 {
			return sumOf(128, func(j int) float64 {
				return partOf(complex128(complex(data[2*j], data[2*j+1]))*cmplx.Rect(1, -2*math.Pi*float64(j*k)/128), part)
			})
		})
		c.launch(withShared(blocks(1, 64), 16), data, 7)
		near(c, data, want)
	}},
	{"bfsStep", exact, breadthFirstSearch},
	{"editDistance", exact, func(c *trial) {
		const rows, width = 38, 20
		a, b := convert[byte](c.ints(rows-1, 4)), convert[byte](c.ints(width-1, 4))
		got, want := make([]int16, rows*width), table2D(width, rows, func(x, y int) int16 { return int16(x + y) })
		for i := width; i < len(want); i++ {
			if i%width > 0 {
				want[i] = min(want[i-1]+1, want[i-width]+1, want[i-width-1]+int16(oneIf(a[i/width-1] != b[i%width-1])))
			}
		}
		c.launch(blocks(1, rows-1), a, b, width-1, got)
		equal(c, got, want)
	}},
}

func partOf(z complex128, part int) float64 { return [2]float64{real(z), imag(z)}[part] }

func breadthFirstSearch(c *trial) {
	const nodes = 401
	starts, edges := c.rowStarts(nodes, 7)
	targets, sources := c.ints(edges, nodes), []int32{0, 1, 2}
	levels := table(nodes, func(i int) int32 { return -oneIf(i >= len(sources)) })
	want := slices.Clone(levels)
	for queue := slices.Clone(sources); len(queue) > 0; queue = queue[1:] {
		for _, to := range targets[starts[queue[0]]:starts[queue[0]+1]] {
			if want[to] < 0 {
				want[to], queue = want[queue[0]]+1, append(queue, to)
			}
		}
	}
	for level, frontier := 1, sources; len(frontier) > 0; level++ {
		next, size := make([]int32, nodes), []int32{0}
		c.launch(gpunb.Threads(len(frontier), 32), starts, targets, levels, frontier, len(frontier), next, size, level)
		frontier = sorted(next[:size[0]])
	}
	equal(c, levels, want)
}
