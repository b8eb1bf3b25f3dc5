package host

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Arithmetic implements primitive.Set.
func (Primitives) Arithmetic(_ *device.Call, job primitive.Arithmetic) {
	var part func(job *primitive.Arithmetic, lo, hi int)
	switch t := job.Out.Type; {
	case t.Class == element.Float:
		part = bySize(t, nil, nil, calculate[float32], calculate[float64])
	case job.Operation != primitive.Over:
		part = bySize(t, calculate[uint8], calculate[uint16], calculate[uint32], calculate[uint64])
	case t.Class == element.Signed:
		part = bySize(t, divideShort[int8], divideShort[int16], divideShort[int32], calculate[int64])
	default:
		part = bySize(t, divideShort[uint8], divideShort[uint16], divideShort[uint32], calculate[uint64])
	}
	parallel.For(job.Out.Len(), grain, func(lo, hi int) { part(&job, lo, hi) })
}

func calculate[T number](job *primitive.Arithmetic, lo, hi int) {
	out, a, b := elements[T](job.Out)[lo:hi], elements[T](job.A)[lo:hi], elements[T](job.B)[lo:hi]
	for i := range out {
		switch job.Operation {
		case primitive.Plus:
			out[i] = a[i] + b[i]
		case primitive.Minus:
			out[i] = a[i] - b[i]
		case primitive.Times:
			out[i] = a[i] * b[i]
		default:
			out[i] = a[i] / b[i]
		}
	}
}

// divideShort divides integers of up to 32 bits as float64, which is faster. Rounding cannot carry such a quotient
// as far as the next integer.
func divideShort[T number](job *primitive.Arithmetic, lo, hi int) {
	out, a, b := elements[T](job.Out)[lo:hi], elements[T](job.A)[lo:hi], elements[T](job.B)[lo:hi]
	for i := range out {
		out[i] = T(int64(float64(a[i]) / float64(b[i])))
	}
}
