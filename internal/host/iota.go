package host

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Iota implements primitive.Set. It cuts the array into stretches in which the elements' bits rise in even steps,
// and writes those eight bytes at a time.
func (Primitives) Iota(_ *device.Call, out primitive.Array) {
	const grainBytes = 8 * grain // a word takes less than a cycle
	t := out.Type
	parallel.For(out.Len(), grainBytes/t.Size, func(lo, hi int) {
		for start := lo; lo < hi; {
			if done := lo - start; t.Size == 1 && done >= 256 { // bytes repeat, so what is written can be doubled
				whole := done &^ 255
				lo += copy(out.Host[lo:hi], out.Host[lo-whole:lo])
				continue
			}
			first, step, length := evenStretch(t, lo)
			if length == 0 {
				floats := elements[float32](out)[lo:hi]
				for i := range floats {
					floats[i] = float32(lo + i)
				}
				return
			}
			length = min(length, hi-lo)
			writeSteps(out.Host[lo*t.Size:][:length*t.Size], t.Size, first, step)
			lo += length
		}
	})
}

// evenStretch returns the bits of i as a t, what each later index adds to them, and for how many elements that holds:
// until an integer wraps around, or a float's exponent changes. The length is 0 where float32 has to round.
func evenStretch(t *element.Type, i int) (first, step uint64, length int) {
	switch exponent := bits.Len(uint(i)) - 1; {
	case t.Class != element.Float:
		period := 1 << min(8*t.Size, 62)
		return uint64(i & (period - 1)), 1, period - i&(period-1)
	case i == 0:
		return 0, 0, 1
	case t.Size == 8:
		return math.Float64bits(float64(i)), 1 << (52 - exponent), 2<<exponent - i
	case exponent <= 23:
		return uint64(math.Float32bits(float32(i))), 1 << (23 - exponent), 2<<exponent - i
	default:
		return 0, 0, 0
	}
}

// writeSteps fills out with elements of the given size: value, value+step and so on. None of them overflows.
func writeSteps(out []byte, size int, value, step uint64) {
	const lineBytes = 64
	for len(out) > 0 {
		if start := unsafe.Pointer(&out[0]); uintptr(start)%8 == 0 && len(out) >= lineBytes {
			var word, wordStep uint64
			for at := 0; at < 8; at += size {
				word |= (value + uint64(at/size)*step) << (8 * at)
				wordStep |= uint64(8/size) * step << (8 * at)
			}
			lines := unsafe.Slice((*[8]uint64)(start), len(out)/lineBytes)
			writeLines(lines, word, wordStep)
			out, value = out[len(lines)*lineBytes:], value+uint64(len(lines)*lineBytes/size)*step
			continue
		}
		for at := range size {
			out[at] = byte(value >> (8 * at))
		}
		out, value = out[size:], value+step
	}
}

// writeLines stays a call of its own, since among its caller's variables it would run out of registers.
//
//go:noinline
func writeLines(lines [][8]uint64, word, step uint64) {
	for i := range lines {
		line, odd := &lines[i], word+step
		line[0], line[1], line[2], line[3] = word, odd, word+2*step, odd+2*step
		line[4], line[5] = word+4*step, odd+4*step
		word += 8 * step
		line[6], line[7] = word-2*step, word-step
	}
}
