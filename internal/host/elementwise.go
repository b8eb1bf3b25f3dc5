package host

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Arithmetic implements primitive.Set.
func (Primitives) Arithmetic(_ *device.Call, job primitive.Arithmetic) {
	var part func(job *primitive.Arithmetic, lo, hi int)
	switch t := job.Out.Type; {
	case job.Operation != primitive.Over && t.Class == element.Float:
		part = bySize(t, nil, nil, calculate[float32], calculate[float64])
	case job.Operation != primitive.Over:
		part = bySize(t, calculate[uint8], calculate[uint16], calculate[uint32], calculate[uint64])
	case t.Class == element.Float:
		part = bySize(t, nil, nil, divide[float32], divide[float64])
	case t.Class == element.Signed:
		part = bySize(t, divide[int8], divide[int16], divide[int32], divide[int64])
	default:
		part = bySize(t, divide[uint8], divide[uint16], divide[uint32], divide[uint64])
	}
	eachElement(job.Out.Len(), arithmeticVectors(&job), func(lo, hi int) { part(&job, lo, hi) })
}

// nth returns the address of element i of an array of T, with no check of bounds.
func nth[T any](array unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(array, uintptr(i)*unsafe.Sizeof(*(*T)(array)))
}

// calculate adds, subtracts or multiplies.
func calculate[T word | float](job *primitive.Arithmetic, lo, hi int) {
	out, a, b := elements[T](job.Out), elements[T](job.A), elements[T](job.B)
	operation, outStart, aStart, bStart := job.Operation, unsafe.Pointer(&out[0]), unsafe.Pointer(&a[0]), unsafe.Pointer(&b[0])
	for ; lo+8 <= hi; lo += 8 {
		z, x, y := (*[8]T)(nth[T](outStart, lo)), (*[8]T)(nth[T](aStart, lo)), (*[8]T)(nth[T](bStart, lo))
		switch operation {
		case primitive.Plus:
			z[0], z[1], z[2], z[3] = x[0]+y[0], x[1]+y[1], x[2]+y[2], x[3]+y[3]
			z[4], z[5], z[6], z[7] = x[4]+y[4], x[5]+y[5], x[6]+y[6], x[7]+y[7]
		case primitive.Minus:
			z[0], z[1], z[2], z[3] = x[0]-y[0], x[1]-y[1], x[2]-y[2], x[3]-y[3]
			z[4], z[5], z[6], z[7] = x[4]-y[4], x[5]-y[5], x[6]-y[6], x[7]-y[7]
		default:
			z[0], z[1], z[2], z[3] = x[0]*y[0], x[1]*y[1], x[2]*y[2], x[3]*y[3]
			z[4], z[5], z[6], z[7] = x[4]*y[4], x[5]*y[5], x[6]*y[6], x[7]*y[7]
		}
	}
	for i := lo; i < hi; i++ {
		switch operation {
		case primitive.Plus:
			out[i] = a[i] + b[i]
		case primitive.Minus:
			out[i] = a[i] - b[i]
		default:
			out[i] = a[i] * b[i]
		}
	}
}

// divide takes integers through floats where it can, since those divide faster. If both integers leave two bits of
// the float's precision unused, rounding cannot carry their quotient as far as the next integer.
func divide[T number](job *primitive.Arithmetic, lo, hi int) {
	out, a, b := elements[T](job.Out)[lo:hi], elements[T](job.A)[lo:hi], elements[T](job.B)[lo:hi]
	const short = 1 << 51 // the span of 64-bit integers that count as short, from -offset up
	var offset uint64
	if job.Out.Type.Class == element.Signed {
		offset = short / 2
	}
	for i := range out {
		switch x, y := a[i], b[i]; {
		case T(1)/2 != 0: // a float
			out[i] = x / y
		case unsafe.Sizeof(x) <= 2:
			out[i] = T(int32(float32(x) / float32(y)))
		case unsafe.Sizeof(x) == 4 || (uint64(x)+offset)|(uint64(y)+offset) < short:
			out[i] = T(int64(float64(int64(x)) / float64(int64(y))))
		default:
			out[i] = x / y
		}
	}
}
