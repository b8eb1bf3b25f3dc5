package gpunb

import (
	"math"
	"reflect"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/host"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Random returns n evenly spread values: floats in [0, 1), and integers over their whole range. Element i depends only
// on T, the seed and i, so a seed gives the same values on every device and in every release. They are not fit for
// secrets. It takes [Into] and [On].
func Random[T Number](n int, seed uint64, options ...Option) *Array[T] {
	return wrap[T](random((*T)(nil), n, seed, options))
}

// RandomIn is like [Random], with values in [lo, hi). It panics unless lo < hi and both are finite.
func RandomIn[T Number](n int, seed uint64, lo, hi T, options ...Option) *Array[T] {
	return wrap[T](randomIn((*T)(nil), n, seed, lo, hi, lo < hi, options))
}

func random(t typeTag, n int, seed uint64, options []Option) *view {
	var wholeRange primitive.Random
	if elem := elementOf("Random", t); elem.Class == element.Float {
		wholeRange = floatRange(elem, 0, 1)
	}
	return fillRandom("Random", t, n, seed, wholeRange, options)
}

func randomIn(t typeTag, n int, seed uint64, low, high any, ordered bool, options []Option) *view {
	const op = "RandomIn"
	lo, hi := reflect.ValueOf(low), reflect.ValueOf(high)
	if !ordered {
		refuse(op, "the range [%v, %v) is empty; lo must be below hi", lo, hi)
	}
	var job primitive.Random
	switch {
	case lo.CanInt():
		job.Lo, job.Hi = uint64(lo.Int()), uint64(hi.Int())
	case lo.CanUint():
		job.Lo, job.Hi = lo.Uint(), hi.Uint()
	case math.IsInf(lo.Float(), 0) || math.IsInf(hi.Float(), 0):
		refuse(op, "the range [%v, %v) is not finite", lo, hi)
	default:
		job = floatRange(elementOf(op, t), lo.Float(), hi.Float())
	}
	return fillRandom(op, t, n, seed, job, options)
}

func floatRange(elem *element.Type, lo, hi float64) primitive.Random {
	if elem.Size == 8 {
		return primitive.Random{Lo: math.Float64bits(lo), Hi: math.Float64bits(hi), Last: math.Float64bits(math.Nextafter(hi, lo))}
	}
	word := func(x float32) uint64 { return uint64(math.Float32bits(x)) }
	return primitive.Random{Lo: word(float32(lo)), Hi: word(float32(hi)), Last: word(math.Nextafter32(float32(hi), float32(lo)))}
}

func fillRandom(op string, t typeTag, n int, seed uint64, job primitive.Random, options []Option) *view {
	return generate(op, t, n, options, func(c *device.Call, out *view) {
		job.Out, job.Key = out.array(), host.RandomKey(seed)
		out.device().primitives.Random(c, job)
	})
}
