package sweep

import (
	"crypto/sha256"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// scalar is the name of a PTX type, or of one of the kinds of operand below.
type scalar string

const (
	pred  scalar = "pred"
	carry scalar = "carry" // the flag of add.cc
	count scalar = "count" // a u32 that is a position or a number of bits
)

func (t scalar) isPair() bool  { return strings.HasSuffix(string(t), "x2") }
func (t scalar) isFloat() bool { return t[0] == 'f' || strings.HasPrefix(string(t), "bf") }
func (t scalar) half() scalar  { return scalar(strings.TrimSuffix(string(t), "x2")) }
func (t scalar) mask() uint64  { return ^uint64(0) >> (64 - t.bits()) }

func (t scalar) bits() int {
	switch {
	case t == pred || t == carry:
		return 1
	case t == count || t.isPair():
		return 32
	}
	n, _ := strconv.Atoi(strings.TrimLeft(string(t), "bfsu"))
	return n
}

// layout describes a floating-point type.
type layout struct {
	fraction, bias      int
	sign, one, infinity uint64
}

func (t scalar) layout() layout {
	fraction := map[scalar]int{"f16": 10, "bf16": 7, "f32": 23, "f64": 52}[t]
	sign := uint64(1) << (t.bits() - 1)
	one := sign/2 - 1<<fraction
	return layout{fraction, int(one >> fraction), sign, one, sign - 1<<fraction}
}

// power is 2^n, or the nearest that the type has.
func (l layout) power(n int) uint64 {
	if field := n + l.bias; field < 1 {
		return 1 << max(0, l.fraction+field-1)
	}
	return min(uint64(n+l.bias)<<l.fraction, l.infinity)
}

func (l layout) value(x uint64) float64 {
	size, sign := x&(l.sign-1), 1.0
	if x&l.sign != 0 {
		sign = -1
	}
	switch {
	case size > l.infinity:
		return math.NaN()
	case size == l.infinity:
		return math.Inf(int(sign))
	}
	field := max(1, int(size>>l.fraction))
	return sign * math.Ldexp(float64(size-uint64(field-1)<<l.fraction), field-l.bias-l.fraction)
}

// edges returns the values at which operations on t change their ways, the most telling first.
func (t scalar) edges() []uint64 {
	switch {
	case t.bits() == 1:
		return []uint64{0, 1}
	case t == count:
		return []uint64{0, 1, 31, 32, 33, 8, 63, 64, 1<<32 - 1, 255, 256, 16, 15, 17, 65, 257, 2, 3, 7, 24, 1 << 16, 1 << 31, 1<<32 - 2, 1<<32 - 32}
	case t.isPair():
		halves := t.half().edges()
		pairs := slices.Clone(halves)
		for i := range pairs {
			pairs[i] |= halves[i^1] << 16
		}
		return pairs
	case t.isFloat():
		return t.layout().edges()
	}
	top := uint64(1) << (t.bits() - 1)
	values := []uint64{0, 1, t.mask(), top, top - 1, 2, top + 1, t.mask() - 1, 3, t.mask() / 3, t.mask() - 6, 10}
	for _, n := range []int{7, 8, 11, 15, 16, 23, 24, 31, 32, 53} {
		if n < t.bits()-1 {
			values = append(values, 1<<n-1, 1<<n, 1<<n+1, -(1<<n + 1))
		}
	}
	return values
}

func (l layout) edges() []uint64 {
	normal, half := uint64(1)<<l.fraction, uint64(1)<<(l.fraction-1)
	values := []uint64{0, l.sign, l.one, l.sign | l.one, l.infinity, l.sign | l.infinity, l.infinity | half | 5, l.sign | l.infinity | half/2 | 3}
	values = append(values, 1, l.sign|(normal-1), normal, l.one-1, l.infinity-1, l.sign|(l.one+1))
	for _, size := range []uint64{
		l.power(-1), l.one | half, l.power(1) | half/2, l.power(1), l.power(1) | half, half, normal + 1, l.one - 2,
		l.power(-l.fraction - 1), l.power(l.fraction) - 1, l.power(l.bias - 1), l.power(l.bias-1) + 1, l.power(l.bias),
		l.power(l.bias/2 + 1), l.power(-l.bias/2 - 1), l.one | normal/3, l.sign - 1,
	} {
		values = append(values, size, size|l.sign)
	}
	return values
}

// limits returns the values on either side of where a float stops fitting in some other type.
func (l layout) limits() (values []uint64) {
	for _, n := range []int{-150, -149, -134, -133, -127, -126, -25, -24, -14, -1, 7, 8, 15, 16, 31, 32, 63, 64, 128} {
		at := l.power(n)
		sizes := []uint64{at - 1, at, at + 1}
		for _, kept := range []int{7, 8, 10, 15, 23} {
			if kept < l.fraction && at>>l.fraction != 0 {
				sizes = append(sizes, at-1<<(l.fraction-kept-1))
			}
		}
		for _, size := range sizes {
			values = append(values, size, size|l.sign)
		}
	}
	return values
}

// generator makes the same values on every machine and in every release of Go.
type generator struct{ *rand.ChaCha8 }

func newGenerator(seed string) generator {
	return generator{rand.NewChaCha8(sha256.Sum256([]byte(seed)))}
}

func (g generator) below(n int) int { return int(g.Uint64() % uint64(n)) }

// pattern returns random bits, or long runs of ones and zeros, which make for ties and carries.
func (g generator) pattern(bits int) uint64 {
	x := g.Uint64()
	switch g.below(4) {
	case 0:
		end, start, flipped := g.below(bits), g.below(bits), g.below(bits)
		x = (1<<end - 1<<start) ^ 1<<flipped
	case 1:
		x <<= g.below(bits)
	}
	return x & (^uint64(0) >> (64 - bits))
}

func (g generator) random(t scalar) uint64 {
	switch {
	case t == count:
		return uint64(g.below(80) - 8)
	case t.isPair():
		return g.random(t.half()) | g.random(t.half())<<16
	case t.isFloat():
		l := t.layout()
		spread := min([]int{2, 8, 34, 66, l.bias}[g.below(5)], l.bias)
		field := l.bias - spread + g.below(2*spread+1)
		if g.below(12) == 0 {
			field = g.below(4)
		}
		return g.Uint64()&l.sign | uint64(field)<<l.fraction | g.pattern(l.fraction)
	case g.below(2) == 0:
		return g.pattern(t.bits())>>g.below(t.bits()) ^ -(g.Uint64() & 1)
	}
	return g.pattern(t.bits())
}

// inputs returns a column of n values for each source. Up to two thirds cross the edge values, as many of them as
// fit, and the rest are random. The bits above a type's own are noise, which an instruction must ignore.
func inputs(seed string, sources []scalar, n int) [][]uint64 {
	g := newGenerator(seed)
	edges := make([][]uint64, len(sources))
	for i, t := range sources {
		edges[i] = t.edges()
	}
	if t := sources[0]; len(sources) == 1 && t.isFloat() && !t.isPair() {
		edges[0] = append(edges[0], t.layout().limits()...)
	}
	depth, crossed := n, n
	for ; crossed > n*2/3; depth-- {
		crossed = 1
		for _, values := range edges {
			crossed *= min(depth-1, len(values))
		}
	}
	columns := make([][]uint64, len(sources))
	for row := range n {
		rest := row
		for i, t := range sources {
			x := g.random(t)
			switch used := min(depth, len(edges[i])); {
			case row < crossed:
				x, rest = edges[i][rest%used], rest/used
			case g.below(8) == 0:
				x = edges[i][g.below(len(edges[i]))]
			case i > 0 && t == sources[i-1] && g.below(8) == 0:
				x = columns[i-1][row] ^ uint64(g.below(2)) ^ uint64(g.below(2))<<(t.bits()-1)
			}
			columns[i] = append(columns[i], x&t.mask()|g.Uint64()&^t.mask())
		}
	}
	return columns
}
