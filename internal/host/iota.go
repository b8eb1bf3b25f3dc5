package host

import (
	"encoding/binary"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// iotaGrain is large, since an element takes less than a cycle.
const iotaGrain = 16 * grain

// Iota implements primitive.Set.
func (Primitives) Iota(_ *device.Call, out primitive.Array) {
	if t := out.Type; t.Class == element.Float {
		bySize(t, nil, nil, countUpFloats[float32], countUpFloats[float64])(out, bySize(t, 0, 0, 1<<24, 1<<53))
	} else {
		countUpIntegers(out.Host[:out.Size], t.Size)
	}
}

// countUpIntegers writes 64 bytes at a time. Each such line is the first line, with its own first index added to every element.
func countUpIntegers(out []byte, size int) {
	const lineBytes = 64
	var ramp [lineBytes]byte
	for i := range lineBytes / size {
		ramp[i*size] = byte(i)
	}
	words, largest := binary.LittleEndian, ^uint64(0)>>(64-8*size)
	ones, perLine, lines := ^uint64(0)/largest, lineBytes/size, len(out)/lineBytes
	parallel.For(lines, iotaGrain/perLine, func(lo, hi int) {
		first, step := words.Uint64(ramp[:]), uint64(8/size)*ones
		for line := lo; line < hi; line++ {
			to, word := out[line*lineBytes:][:lineBytes], uint64(line*perLine)&largest*ones+first
			words.PutUint64(to, word)
			words.PutUint64(to[8:], word+step)
			words.PutUint64(to[16:], word+2*step)
			words.PutUint64(to[24:], word+3*step)
			word += 4 * step
			words.PutUint64(to[32:], word)
			words.PutUint64(to[40:], word+step)
			words.PutUint64(to[48:], word+2*step)
			words.PutUint64(to[56:], word+3*step)
		}
	})
	for at := lines * lineBytes; at < len(out); at++ {
		out[at] = byte(at / size >> (at % size * 8))
	}
}

// countUpFloats adds, which is quicker than converting, as far as every whole number is a T.
func countUpFloats[T float](a primitive.Array, exactTo int) {
	out := elements[T](a)
	parallel.For(len(out), iotaGrain, func(lo, hi int) {
		part := out[lo:hi]
		for x := T(lo); len(part) >= 8 && lo+8 <= exactTo; part, lo, x = part[8:], lo+8, x+8 {
			part[0], part[1], part[2], part[3] = x, x+1, x+2, x+3
			part[4], part[5], part[6], part[7] = x+4, x+5, x+6, x+7
		}
		for i := range part {
			part[i] = T(lo + i)
		}
	})
}
