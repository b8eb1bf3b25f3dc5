package bench

import (
	"math"
	"math/bits"

	"github.com/gpunb/gpunb/internal/host"
)

// Every bit here must be the same on all machines. So there is no math.Log, whose last digit differs between them, and
// each product that feeds a sum is converted, or Go could fuse the two.

// random is a sequence of words that can be read in any order. Those from 0 up are gpunb.Random's.
type random uint64

func randomOf(seed uint64) random { return random(host.RandomKey(seed)) }

func (r random) word(i int) uint64 { return host.Scramble(uint64(r) + uint64(i)*host.GoldenRatio) }

// redraw gives an element another word, when it cannot use this one.
func redraw(word uint64) uint64 { return host.Scramble(word + host.GoldenRatio) }

// below scales a word to [0, limit).
func below(word, limit uint64) uint64 {
	scaled, _ := bits.Mul64(word, limit)
	return scaled
}

// inPart returns a word from part i, where each part has width words.
func (r random) inPart(i int, width uint64) uint64 { return uint64(i)*width + below(r.word(i), width) }

// rank returns k from 1 to count, with a chance in proportion to 1/k. It picks an octave, whose members each get
// 1/first of it, and keeps k with a chance of first/k.
func (r random) rank(i int, count uint64) uint64 {
	octaves := uint64(bits.Len64(count))
	for word := r.word(i); ; word = redraw(word) {
		octave, rest := bits.Mul64(word, octaves)
		first := uint64(1) << octave
		if k := first + below(rest, first); k <= count && below(host.Scramble(^word), k) < first {
			return k
		}
	}
}

// normal is Marsaglia's polar method.
func (r random) normal(i int) float64 {
	for word := r.word(i); ; word = redraw(word) {
		x, y := float64(int64(word))*0x1p-63, float64(int64(host.Scramble(word^host.GoldenRatio)))*0x1p-63
		if square := float64(x*x) + float64(y*y); square < 1 && square > 0 {
			return x * math.Sqrt(-2*logarithm(square)/square)
		}
	}
}

// logarithm is the natural one, to 12 digits, of a positive x that is not subnormal.
func logarithm(x float64) float64 {
	const sqrtHalf = 0x3fe6a09e667f3bcd
	exponent := int64(math.Float64bits(x)-sqrtHalf) >> 52
	near1 := math.Float64frombits(math.Float64bits(x) - uint64(exponent)<<52)
	// The logarithm of (1+t)/(1-t) is 2(t + t³/3 + t⁵/5 + ...).
	t := (near1 - 1) / (near1 + 1)
	t2 := t * t
	t4 := t2 * t2
	low := 2 + float64(t2*(2./3)) + float64(t4*(2./5+float64(t2*(2./7))))
	high := 2./9 + float64(t2*(2./11)) + float64(t4*(2./13+float64(t2*(2./15))))
	return float64(float64(exponent)*math.Ln2) + float64(t*(low+float64(t4*t4*high)))
}
