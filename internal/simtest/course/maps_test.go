package course_test

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/gpunb"
)

var mapCases = []testCase{
	{"vecAdd", exact, func(c *trial) {
		a, b, out := c.floats(1003), c.floats(1003), make([]float32, 1003)
		c.launch(gpunb.Threads(1003, 256), a, b, out, 1003)
		equal(c, out, table(1003, func(i int) float32 { return a[i] + b[i] }))
	}},
	{"saxpy", exact, func(c *trial) {
		x, y := c.floats(701), c.floats(701)
		want := table(701, func(i int) float64 { return 1.7*float64(x[i]) + float64(y[i]) })
		c.launch(blocks(3, 50), 701, 1.7, x, y)
		near(c, y, want)
	}},
	{"addRowVector", exact, func(c *trial) {
		matrix, bias := c.floats(19*21), c.floats(21)
		want := table2D(21, 19, func(x, y int) float32 { return matrix[y*21+x] + bias[x] })
		c.launch(gpunb.Threads2D(21, 19, 16, 4), matrix, bias, 19, 21)
		equal(c, matrix, want)
	}},
	{"horner", exact, func(c *trial) {
		terms, x, y := uniform[float64](c.generator, 10, -1, 1), uniform[float64](c.generator, 203, -1, 1), make([]float64, 203)
		c.launch(gpunb.Threads(203, 64), terms, 9, x, y, 203)
		near(c, y, table(203, func(i int) float64 {
			return sumOf(10, func(k int) float64 { return terms[k] * math.Pow(x[i], float64(k)) })
		}))
	}},
	{"rootOfRatio", exact, func(c *trial) {
		a, b, out := c.floats(333), uniform[float32](c.generator, 333, 0.01, 9), make([]float32, 333)
		c.launch(gpunb.Threads(333, 128), a, b, out, 333)
		equal(c, out, table(333, func(i int) float32 {
			return float32(math.Copysign(math.Sqrt(math.Abs(float64(a[i]/b[i]))), float64(a[i])))
		}))
	}},
	{"reverseInPlace", exact, func(c *trial) {
		data := convert[int16](c.ints(515, 1<<16))
		want := slices.Clone(data)
		slices.Reverse(want)
		c.launch(gpunb.Threads(257, 64), data, 515)
		equal(c, data, want)
	}},
	{"collatzSteps", exact, func(c *trial) {
		steps := make([]uint16, 301)
		c.launch(gpunb.Threads(301, 96), steps, 301)
		equal(c, steps, table(301, func(i int) (count uint16) {
			for x := i + 1; x != 1; count++ {
				x = [2]int{x / 2, 3*x + 1}[x%2]
			}
			return count
		}))
	}},
	{"bitCounts", exact, func(c *trial) {
		in, out := table(250, func(i int) uint32 { return c.next() >> (i % 33) << (i % 5) }), make([][4]byte, 250)
		c.launch(gpunb.Threads(250, 128), in, out, 250)
		equal(c, out, table(250, func(i int) [4]byte {
			x := in[i]
			return [4]byte{byte(bits.OnesCount32(x)), byte(bits.LeadingZeros32(x)), byte(bits.TrailingZeros32(x)+1) % 33, bits.Reverse8(byte(x))}
		}))
	}},
	{"quantize", exact, func(c *trial) {
		in, out := c.floats(777), make([]int8, 777)
		c.launch(gpunb.Threads(777, 512), in, out, 150, 777)
		equal(c, out, table(777, func(i int) int8 { return int8(max(-128, min(127, math.RoundToEven(float64(in[i]*150))))) }))
	}},
	{"caesar", exact, func(c *trial) {
		text := []byte(strings.Repeat("Hello, Zebra 42! ", 9))
		c.launch(gpunb.Threads(len(text), 32), text, len(text), 13)
		equal(c, text, []byte(strings.Repeat("Uryyb, Mroen 42! ", 9)))
	}},
	{"markPrimes", exact, func(c *trial) {
		isPrime := make([]bool, 1100)
		c.launch(gpunb.Threads(1100, 1024), isPrime, 1100)
		equal(c, isPrime, table(1100, func(i int) bool { return big.NewInt(int64(i)).ProbablyPrime(0) }))
	}},
}
