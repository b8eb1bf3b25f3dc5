package bench

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/host"
	"github.com/gpunb/gpunb/internal/parallel"
)

// Uniform returns the n values of gpunb.Random as a slice: floats in [0, 1), and integers over their whole range.
//
// Like the other inputs, it depends only on T, n and the seed, on every machine and in every release. They all use
// every core, and panic if n is negative or above 2^40.
func Uniform[T gpunb.Number](n int, seed uint64) []T {
	r := randomOf(seed)
	return generate("Uniform", n, func(i int) T { return fromBits[T](r.word(i)) })
}

// Normal returns n values on a bell curve. Floats have mean 0 and standard deviation 1. Integers centre on the middle of
// their range, with a sixteenth of it as standard deviation: for uint8, 127.5 and 16.
func Normal[T gpunb.Number](n int, seed uint64) []T {
	r := randomOf(seed)
	return generate("Normal", n, func(i int) T {
		z := r.normal(i)
		if isFloat[T]() {
			return T(z)
		}
		// A float has too few digits for the low half of a word, which a radix sort would notice.
		high := int64(min(max(math.Floor(z*0x1p28), math.MinInt32), math.MaxInt32))
		return inOrder[T](uint64(high-math.MinInt32)<<32 | host.Scramble(^r.word(i))>>32)
	})
}

// Zipf returns n whole numbers below n, where k comes with a chance in proportion to 1/(k+1), as words do in a text.
// They stop early where T does: at 127 for int8, and below 2^24 for float32.
func Zipf[T gpunb.Number](n int, seed uint64) []T {
	r, count := randomOf(seed), min(uint64(n), wholeNumbersOf[T]())
	return generate("Zipf", n, func(i int) T { return T(r.rank(i, count) - 1) })
}

// FewDistinct returns n picks from 16 different values, each as likely as any other. The seed chooses one from each
// sixteenth of [Uniform]'s range.
func FewDistinct[T gpunb.Number](n int, seed uint64) []T {
	r := randomOf(seed)
	var few [16]T
	for i := range few {
		few[i] = inOrder[T](uint64(i)<<60 | r.word(-1-i)>>4)
	}
	return generate("FewDistinct", n, func(i int) T { return few[r.word(i)>>60] })
}

// Sorted returns n values in ascending order, one from each of n equal parts of [Uniform]'s range. Values repeat
// where T has too few.
func Sorted[T gpunb.Number](n int, seed uint64) []T { return ascending[T]("Sorted", n, seed) }

// Reversed returns the values of [Sorted] in descending order.
func Reversed[T gpunb.Number](n int, seed uint64) []T {
	r, width := randomOf(seed), partWidth(n)
	return generate("Reversed", n, func(i int) T { return inOrder[T](r.inPart(n-1-i, width)) })
}

// NearlySorted returns the values of [Sorted] with about one in a hundred out of place: n/200 pairs, rounded up, are
// swapped, however far apart they are.
func NearlySorted[T gpunb.Number](n int, seed uint64) []T {
	xs, r := ascending[T]("NearlySorted", n, seed), randomOf(seed)
	for pair := 0; n > 1 && pair*200 < n; pair++ {
		i := int(below(r.word(-1-2*pair), uint64(n)))
		j := (i + 1 + int(below(r.word(-2-2*pair), uint64(n-1)))) % n
		xs[i], xs[j] = xs[j], xs[i]
	}
	return xs
}

// Distributions returns the names that [Input] takes: "uniform", "normal", "Zipf", "few distinct", "sorted", "reversed"
// and "nearly sorted". Later releases may add more.
func Distributions() []string {
	return []string{"uniform", "normal", "Zipf", "few distinct", "sorted", "reversed", "nearly sorted"}
}

// Input returns the input with one of the names in [Distributions], in upper or lower case, so that the distribution
// can be an axis of a sweep. It panics on any other name.
//
//	Axes: []bench.Axis{bench.Over("input", bench.Distributions()...)}
//	keys := bench.Input[uint32](bench.Value[string](c, "input"), c.N, 1) // in Setup
func Input[T gpunb.Number](distribution string, n int, seed uint64) []T {
	makers := [...]func(int, uint64) []T{Uniform[T], Normal[T], Zipf[T], FewDistinct[T], Sorted[T], Reversed[T], NearlySorted[T]}
	return makers[distributionNamed(distribution)](n, seed)
}

func distributionNamed(name string) int {
	at := slices.IndexFunc(Distributions(), func(known string) bool { return strings.EqualFold(known, name) })
	if at < 0 {
		refuseIn("Input", "no distribution is named %q; use one of %q", name, Distributions())
	}
	return at
}

func ascending[T gpunb.Number](op string, n int, seed uint64) []T {
	r, width := randomOf(seed), partWidth(n)
	return generate(op, n, func(i int) T { return inOrder[T](r.inPart(i, width)) })
}

func partWidth(parts int) uint64 { return math.MaxUint64 / uint64(max(parts, 1)) }

func generate[T any](op string, n int, at func(i int) T) []T {
	const grain = 1 << 14
	checkInputLength(op, n)
	xs := make([]T, n)
	parallel.For(n, grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			xs[i] = at(i)
		}
	})
	return xs
}

func checkInputLength(op string, n int) {
	const most = 1 << 40
	if n < 0 || n > most {
		refuseIn(op, "the length is %d; give one from 0 to 2^40", n)
	}
}

func isFloat[T gpunb.Number]() bool { return T(1)/2 != 0 }

func isSigned[T gpunb.Number]() bool { return T(0)-1 < 0 }

func bitsOf[T gpunb.Number]() int { return 8 * int(unsafe.Sizeof(T(0))) }

// wholeNumbersOf counts the whole numbers from 0 up that T holds without a gap, or returns more than any length.
func wholeNumbersOf[T gpunb.Number]() uint64 {
	switch {
	case bitsOf[T]() == 64:
		return 1 << 53
	case isFloat[T]():
		return 1 << 24
	case isSigned[T]():
		return 1 << (bitsOf[T]() - 1)
	}
	return 1 << bitsOf[T]()
}

// fromBits makes a value of a word's top bits, as gpunb.Random does.
func fromBits[T gpunb.Number](word uint64) T {
	if !isFloat[T]() {
		return T(word >> (64 - bitsOf[T]()))
	}
	word >>= 11
	if bitsOf[T]() == 32 { // rounding to nearest could give 1
		word &^= 1<<max(bits.Len64(word)-24, 0) - 1
	}
	return T(float64(int64(word)) * 0x1p-53)
}

// inOrder is like fromBits, but a greater word never gives a lesser value.
func inOrder[T gpunb.Number](word uint64) T {
	if isSigned[T]() && !isFloat[T]() {
		word ^= 1 << 63
	}
	return fromBits[T](word)
}
