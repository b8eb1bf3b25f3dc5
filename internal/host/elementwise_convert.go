package host

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// A conversion turns n elements at in into elements at out, which is signed or not.
type conversion func(out, in unsafe.Pointer, n int, signed bool)

// Convert implements primitive.Set.
func (Primitives) Convert(_ *device.Call, job primitive.Convert) {
	to, from := job.Out.Type, job.In.Type
	convert := conversionFor(to, from)
	eachElement(job.Out.Len(), conversionVectors(&job), func(lo, hi int) {
		convert(addressOf(&job.Out, lo), addressOf(&job.In, lo), hi-lo, to.Class == element.Signed)
	})
}

// conversionFor lets pairs of types share a loop wherever a sign makes no difference.
// Two steps through a wide type would need fewer loops, but take twice the time of a plain one.
func conversionFor(to, from *element.Type) conversion {
	signed := from.Class == element.Signed
	switch {
	case from.Class == element.Float && to.Class == element.Float:
		return bySize(to, nil, nil, cast[float32, float64], cast[float64, float32])
	case from.Class == element.Float && from.Size == 4:
		return bySize(to, saturate[uint8, float32], saturate[uint16, float32], saturate[uint32, float32], saturate[uint64, float32])
	case from.Class == element.Float:
		return bySize(to, saturate[uint8, float64], saturate[uint16, float64], saturate[uint32, float64], saturate[uint64, float64])

	case to.Class == element.Float && to.Size == 4 && signed:
		return bySize(from, cast[float32, int8], cast[float32, int16], cast[float32, int32], cast[float32, int64])
	case to.Class == element.Float && to.Size == 4:
		return bySize(from, cast[float32, uint8], cast[float32, uint16], cast[float32, uint32], cast[float32, uint64])
	case to.Class == element.Float && signed:
		return bySize(from, cast[float64, int8], cast[float64, int16], cast[float64, int32], cast[float64, int64])
	case to.Class == element.Float:
		return bySize(from, cast[float64, uint8], cast[float64, uint16], cast[float64, uint32], cast[float64, uint64])

	case to.Size == 1:
		return bySize(from, nil, cast[uint8, uint16], cast[uint8, uint32], cast[uint8, uint64])
	case to.Size == 2 && signed:
		return bySize(from, cast[uint16, int8], nil, cast[uint16, uint32], cast[uint16, uint64])
	case to.Size == 2:
		return bySize(from, cast[uint16, uint8], nil, cast[uint16, uint32], cast[uint16, uint64])
	case to.Size == 4 && signed:
		return bySize(from, cast[uint32, int8], cast[uint32, int16], nil, cast[uint32, uint64])
	case to.Size == 4:
		return bySize(from, cast[uint32, uint8], cast[uint32, uint16], nil, cast[uint32, uint64])
	case signed:
		return bySize(from, cast[uint64, int8], cast[uint64, int16], cast[uint64, int32], nil)
	default:
		return bySize(from, cast[uint64, uint8], cast[uint64, uint16], cast[uint64, uint32], nil)
	}
}

func cast[To, From number](out, in unsafe.Pointer, n int, _ bool) {
	i := 0
	for ; i+4 <= n; i += 4 {
		y, x := (*[4]To)(nth[To](out, i)), (*[4]From)(nth[From](in, i))
		y[0], y[1], y[2], y[3] = To(x[0]), To(x[1]), To(x[2]), To(x[3])
	}
	for ; i < n; i++ {
		*(*To)(nth[To](out, i)) = To(*(*From)(nth[From](in, i)))
	}
}

// saturate trusts the processor's conversion to int64 only where the result is in range and not near int64's ends.
// Processors differ on what lies beyond those, but all give one of the ends, or 0 for NaN.
func saturate[To word, From float](out, in unsafe.Pointer, n int, signed bool) {
	lowest, highest := int64(0), uint64(^To(0))
	trusted := min(highest, 1<<62-1) // the span of trusted results, from -offset up
	var offset int64
	if signed {
		highest >>= 1
		lowest, offset = ^int64(highest), int64(trusted/2+1)
	}
	for i := 0; i < n; {
		for ; i+4 <= n; i += 4 {
			y, x := (*[4]To)(nth[To](out, i)), (*[4]From)(nth[From](in, i))
			a, b, c, d := int64(x[0]), int64(x[1]), int64(x[2]), int64(x[3])
			if uint64((a+offset)|(b+offset)|(c+offset)|(d+offset)) > trusted {
				break
			}
			y[0], y[1], y[2], y[3] = To(a), To(b), To(c), To(d)
		}
		for end := min(i+4, n); i < end; i++ {
			*(*To)(nth[To](out, i)) = To(saturated(float64(*(*From)(nth[From](in, i))), lowest, highest))
		}
	}
}

// saturated returns the bits of the integer from lowest to highest that x becomes.
func saturated(x float64, lowest int64, highest uint64) uint64 {
	switch {
	case x <= float64(lowest):
		return uint64(lowest)
	case x >= float64(highest): // which is exact, or else rounds up to the first value out of range
		return highest
	case x < 0:
		return uint64(int64(x))
	case x > 0:
		return uint64(x)
	default:
		return 0
	}
}
