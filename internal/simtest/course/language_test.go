package course_test

import (
	"math"
	"math/big"

	"github.com/gpunb/gpunb/gpunb"
)

const elements = 151

var overElements = gpunb.Threads(elements, 64)

// settings has the padding of the C struct.
type settings struct {
	Offset  int8
	Scale   float64
	Lowest  int16
	Highest int32
}

type particle struct {
	Position, Velocity [3]float32
	Bounces            int32
}

var lookup = struct {
	Size    int32
	Entries [13]int32
}{13, [13]int32{31, 41, 59, 26, 53, 58, 97, 93, 23, 84, 62, 64, 33}}

var languageCases = []testCase{
	{"structParameter", exact, func(c *trial) {
		in, out := c.ints(elements, 1000), make([]int32, elements)
		c.launch(overElements, settings{17, -0.37, -300, -20}, in, out, elements)
		equal(c, out, table(elements, func(i int) int32 { return min(max(int32(float64(in[i])*-0.37)+17, -300), -20) }))
	}},
	{"vectorParameters", exact, func(c *trial) { // no operation rounds
		out := make([]float32, elements)
		c.launch(overElements, [3]byte{7, 130, 200}, [4]float32{0.5, -1.25, 3, 0.125}, [2]int16{-3, 40}, out, elements)
		equal(c, out, table(elements, func(i int) float32 { return 0.5*float32(i%7+3) - 1.25*float32(i%130-40) + 600.125 }))
	}},
	{"indexedParameter", exact, lookedUp(func(_, at int32) int32 { return lookup.Entries[at] })},
	{"changedParameter", exact, lookedUp(func(i, at int32) int32 { return lookup.Entries[at] | -oneIf(at == i%13) })},
	{"arrayOfStructs", exact, func(c *trial) {
		got := table(75, func(i int) particle { return particle{[3]float32(c.floats(3)), [3]float32(c.floats(3)), int32(i)} })
		want := table(75, func(i int) particle {
			p := got[i]
			for axis, v := range got[i].Velocity {
				if p.Position[axis] += v / 2; math.Abs(float64(p.Position[axis])) > 1 {
					p.Velocity[axis], p.Bounces = -v, p.Bounces+1
				}
			}
			return p
		})
		c.launch(gpunb.Threads(75, 32), got, 0.5, 75)
		equal(c, got, want)
	}},
	{"deviceVariables", exact, func(c *trial) {
		primes, sum := []int32{2, 3, 5, 7, 11}, []uint64{1 << 40}
		c.module.Set("multiplier", 1000)
		c.module.Set("grandTotal", sum[0])
		want := sum[0]
		eachInt(func(i int32, in []int32) int32 {
			x := primes[in[0]%5]*1000 + primes[2+i%3] + int32("gpu"[in[0]%3])
			want += uint64(x)
			return x
		})(c)
		c.module.Get("grandTotal", sum)
		equal(c, sum, []uint64{want})
	}},
	{"genericPointers", exact, eachInt(func(i int32, in []int32) int32 { return total(in[:3]) * [3]int32{1, 2, -1}[i%3] })},
	{"recursion", exact, eachInt(func(_ int32, in []int32) int32 { return [8]int32{0, 1, 1, 2, 3, 5, 8, 13}[in[0]%8] })},
	{"structsByValue", exact, eachInt(func(i int32, in []int32) int32 {
		var lowBits byte
		for _, x := range in[:i%3+1] {
			lowBits ^= byte(x)
		}
		return total(in[:i%3+1])*(i%3+1) + int32(lowBits) - in[i%3]
	})},
	{"functionPointers", exact, eachInt(func(i int32, in []int32) int32 { return [3]int32{in[0] + i, in[0] - i, in[0] * i}[in[0]%3] })},
	{"virtualMethods", exact, eachInt(func(i int32, in []int32) int32 {
		return [2]int32{in[0]*in[0]*10 + 4, in[0]*i/2*10 + 3}[in[0]%2]
	})},
	{"bigSwitch", exact, eachInt(func(i int32, in []int32) int32 {
		x := in[0]
		return [16]int32{
			x + i, x - i, x * i, x / (i + 1), x % (i + 1), x << (i % 8), -x >> (i % 8), x & i,
			x | i, ^(x ^ i), ^x, max(i-x, x-i), max(i-x, x-i), -7, 0, -7,
		}[x%16]
	})},
	{"copyAndFill", exact, func(c *trial) {
		in, out := c.bytes(11*75), make([]byte, 11*75)
		c.launch(gpunb.Threads(75, 32), in, out, 75)
		equal(c, out, table2D(11, 75, func(k, i int) byte { return [2]byte{'.', in[11*i+k]}[oneIf(k < i%12)] }))
	}},
	{"divide64", exact, func(c *trial) {
		anySize := func(int) int64 { return (int64(c.next())<<32 | int64(c.next())) >> c.below(60) }
		a, b, out := table(75, anySize), table(75, func(i int) int64 { return anySize(i) | 2 }), make([]int64, 4*75)
		c.launch(gpunb.Threads(75, 32), a, b, out, 75)
		equal(c, out, table2D(4, 75, func(k, i int) int64 {
			return [4]int64{a[i] / b[i], a[i] % b[i], int64(uint64(a[i]) / uint64(b[i])), a[i] / 1000003}[k]
		}))
	}},
	{"modularPower", exact, eachInt(func(i int32, in []int32) int32 {
		return int32(new(big.Int).Exp(big.NewInt(int64(in[0])), big.NewInt(int64(i)), big.NewInt(1e9+7)).Int64())
	}, 1000000007)},
}

// eachInt runs a kernel of (in, out, n, more...). Want gets the input from element i on, which has two to spare.
func eachInt(want func(i int32, in []int32) int32, more ...any) func(*trial) {
	return func(c *trial) {
		in, out := c.ints(elements+2, 10000), make([]int32, elements)
		c.launch(overElements, append([]any{in, out, elements}, more...)...)
		equal(c, out, table(elements, func(i int) int32 { return want(int32(i), in[i:]) }))
	}
}

func lookedUp(want func(i, at int32) int32) func(*trial) {
	return func(c *trial) {
		in, out := c.ints(elements, 1000), make([]int32, elements)
		c.launch(overElements, lookup, in, out, elements)
		equal(c, out, table(elements, func(i int) int32 { return want(int32(i), in[i]%13) }))
	}
}
