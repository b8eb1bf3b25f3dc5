package translate_test

// The kernels in this file run both as Go and as their translations. Each takes two numbers, and fills out.

import (
	"math"
	"math/bits"

	"github.com/gpunb/gpunb/gpunb/jit"
)

type integer interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int | ~uint64
}

func operators[T integer](a, b T, out []int) {
	results := [...]T{
		a + b, a - b, a * b, -a, ^a, a &^ b, a | b ^ a&5, a << uint(b), a >> uint8(b), 1 << uint8(b), a << 3, (a + 1) >> 1,
		min(a, b, 7), max(a, 3), a / (b | 1), a % (b | 1), a / 3, a % 4, T(100) + T(100), a&15*(b&7) - 9,
	}
	for i, r := range results {
		out[i] = int(r)
	}
	if a++; a > a-1 {
		out[len(results)] = 1
	}
}

type celsius int16

func integers(_ jit.Thread, a, b int, out []int) {
	operators(int8(a), int8(b), out)
	operators(uint8(a), uint8(b), out[21:])
	operators(celsius(a), celsius(b), out[42:])
	operators(uint16(a), uint16(b), out[63:])
	operators(int32(a), int32(b), out[84:])
	operators(uint32(a), uint32(b), out[105:])
	operators(a, b, out[126:])
	operators(uint64(a), uint64(b), out[147:])
	const big = 1 << 70
	out[170], out[171], out[172] = big>>8+a, math.MinInt64+b, int(int32(a)^math.MinInt32)
	out[173] = int(uint32(a)+0x80000000) + int(uint64(b)&^0xff>>1)
}

func bitCounts(_ jit.Thread, a, b int, out []int) {
	x, y := uint64(a), uint64(b)
	hi, lo := bits.Mul64(x, y)
	sum, carry := bits.Add64(x, y, 1)
	difference, borrow := bits.Sub32(uint32(x), uint32(y), 1)
	copy(out, []int{
		bits.OnesCount(uint(x)), bits.OnesCount8(uint8(x)), bits.Len16(uint16(x)), bits.LeadingZeros32(uint32(x)), bits.LeadingZeros64(x),
		bits.LeadingZeros8(uint8(x)), bits.TrailingZeros64(x), bits.TrailingZeros16(uint16(x)), int(bits.Reverse64(x)), int(bits.Reverse8(uint8(x))),
		int(bits.Reverse32(uint32(x))), int(bits.ReverseBytes64(x)), int(bits.ReverseBytes16(uint16(x))), int(bits.RotateLeft64(x, b)),
		int(bits.RotateLeft8(uint8(x), b)), int(bits.RotateLeft32(1, b)), int(hi), int(lo), int(sum), int(carry), int(difference), int(borrow),
	})
}

func control(_ jit.Thread, a, b int, out []int) {
	n := 0
	put := func(x int) { out[n] = x; n++ }
outer:
	for i := range 4 {
		for j := 3; j >= 0; j-- {
			switch k := (a + i*j) & 7; k {
			case 0, 1:
				continue outer
			case 2:
				break outer
			case 4, 5:
				put(k)
				fallthrough
			case 3:
				if j == 1 {
					break
				}
				put(-j)
			}
			x := i + j
			put(x)
		}
	}
	for i, j := 0, 9; i < j; i, j = i+1, j-i {
		if i == b&3 {
			continue
		}
		put(j)
	}
	switch {
	default:
		put(1)
		fallthrough
	case a > b:
		put(2)
	case a == b, a == -1:
		put(3)
	}
	for i := range uint8(a & 3) {
		i *= 2
		put(int(i))
	}
	for s := 16; s > 0; s >>= 1 {
		put(s - 1)
	}
	for i := int8(120); i > 0; i += 3 {
		put(int(i + 1))
	}
again:
	if b &= 7; b == 0 {
		goto end
	}
	a, b = b, b-1
	put(a)
	goto again
end:
	put(99)
}

type counter struct{ n int }

func (c *counter) next() int { c.n++; return c.n }

func divide(a, b int) (q, r int) {
	if b == 0 {
		return
	}
	q = a / b
	return q, a % b
}

func total(xs ...int) (sum int) {
	for _, x := range xs {
		sum += x
	}
	return
}

func even(n int) bool { return n == 0 || odd(n-1) }
func odd(n int) bool  { return n != 0 && even(n-1) }

func ordering(_ jit.Thread, a, b int, out []int) {
	var c counter
	out[c.next()] = c.next()*10 - c.next()
	if a > 0 && c.next()+c.next() > 0 || c.next() < 0 {
		out[2] = c.n
	} else if 2*c.next()-c.next() == b {
		out[2] = -c.n
	}
	for c.next()*2 < 30 {
		out[3]++
	}
	i := 4
	i, out[i] = 5, i
	out[i], out[i+1] = divide(a, b)
	out[i], out[i+1] = out[i+1], out[i]
	out[c.next()] += c.next() + total(divide(b, 7)) + total() + total(out[:3]...)
	switch c.next() {
	case c.next(), c.next() - 2:
		out[7] = c.n
	case c.next() + 1:
		out[7] = -1
	}
	xs := [3]int{a, b, 3}
	for i, x := range xs {
		xs[2] = 0
		out[8+i] = x
	}
	if even(a & 7) {
		out[11] = func(x int) int { return x + c.next() }(b)
	}
}

type point struct{ x, y int32 }

func (p point) dot(q point) int32 { return p.x*q.x + p.y*q.y }
func (p *point) flip()            { *p = point{p.y, p.x} }

type body struct {
	tag int8
	point
	trail [2]point
	owner *body
}

type stack[T any] struct{ items []T }

func (s *stack[T]) push(x T) {
	s.items = s.items[:len(s.items)+1]
	s.items[len(s.items)-1] = x
}

type doubler struct{}

func (doubler) apply(x int) int { return 2 * x }

func applied[F interface{ apply(int) int }](f F, x int) int { return f.apply(x) }

func restarted(xs [5]int, y int) ([5]int, bool) {
	xs[uint(y)%5]++
	return [5]int{y}, xs[3] == 1
}

func values(_ jit.Thread, a, b int, out []int) {
	first := body{tag: 1, point: point{x: int32(a), y: 2}, trail: [2]point{1: {3, int32(b)}}}
	second := first
	second.flip()
	second.trail[a&1].flip()
	if first != second && first.owner == nil {
		second.owner = &first
		second.owner.x++
	}
	out[0], out[1] = int(first.dot(second.point)), int(second.trail[1].x)
	var room [4]point
	s := stack[point]{room[:0:3]}
	s.push(first.point)
	s.push(struct{ x, y int32 }{5, 6})
	out[2], out[3], out[4] = len(s.items), cap(s.items[1:]), int(room[1].y)
	for i := range 8 {
		out[5+i] = a + i
	}
	copy(out[6:13], out[5:])
	copy(out[5:], out[7:10])
	clear(out[11:12])
	window := (*[2]int)(out[5:])
	window[1]--
	var none []int
	if [2]int(out[5:]) == *window && none == nil && out != nil {
		out[13] = applied(doubler{}, b)
	}
	five := [5]int{1, a, a, a, 3}
	five, _ = restarted(five, b)
	out[20] = five[2]
	out = out[14:]
	for i, p := range []*point{{1, 2}, &second.point} {
		out[i] = int(p.y)
	}
}

type float3 struct{ float3, class, NULL int }

const INFINITY = 3

func norm(threadIdx float3) int { return threadIdx.float3 + threadIdx.class*threadIdx.NULL }

type a struct{ b int }

func at(xs []int, i, j int) int { return xs[i] + j }

func same(x, y int) bool { return a{x} == a{y} }

func names(_ jit.Thread, a, b int, out []int) {
	x := a
	{
		x := x + 1
		x_2 := x * 2
		out[0] = x + x_2
	}
	double, θ, 数, __x, out_len, printf := x, b, 3, 4, 5, 6
	out[1] = double + θ*数 + __x + out_len + printf + INFINITY
	norm := norm(float3{a, b, 2})
	point := point{int32(norm), 1}
	out[2] = int(point.dot(point))
	if same(a, b) {
		out[3] = at(out, 1, 2) << 2.0
	}
}

func floatBits(x float64) int {
	if math.IsNaN(x) {
		return -1
	}
	return int(math.Float64bits(x))
}

func special(i int) float64 {
	return [...]float64{0, math.Copysign(0, -1), 1, -2.5, math.Inf(1), math.Inf(-1), math.NaN(), 0.1, 5e-324}[uint(i)%9]
}

func floats(_ jit.Thread, a, b int, out []int) {
	x, y := special(a), special(b)
	whole, fraction := math.Modf(x)
	mantissa, exponent := math.Frexp(x)
	z := complex(x, y) / complex(y, 2*x)
	w := complex64(complex(x, 1)) * (2 - 0.5i)
	for i, r := range [...]float64{
		min(x, y), max(x, y), math.Min(x, y), math.Max(x, y), math.Dim(x, y), math.Abs(x), math.Floor(x), math.Round(x), math.RoundToEven(x),
		math.Mod(x, y), math.Sqrt(x), math.Nextafter(x, y), math.Ldexp(x, b%100), whole, fraction, mantissa, float64(exponent), float64(math.Ilogb(x)),
		float64(float32(math.Sqrt(float64(float32(x))))), float64(float32(x) * 0.1), float64(x*y) - 0.01, -x / y, float64(float32(a)), float64(uint64(b)),
		float64(max(float32(x), 0)), math.MaxFloat32, math.Pi, real(z), imag(z), float64(imag(w)),
	} {
		out[i] = floatBits(r)
	}
}
