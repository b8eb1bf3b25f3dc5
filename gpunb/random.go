package gpunb

import (
	"math"
	"reflect"

	"github.com/gpunb/gpunb/internal/device"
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

// RandMD5 returns the n words that CUDPP's generator gives for a seed, bit for bit: RandMD5(39, 9999) starts with
// 0x1615c225 0x3aa0dad3. As in CUDPP, arrays of up to 508 words do not start as longer ones do, and the hash only
// resembles MD5. Use it to repeat CUDPP's results; [Random] is faster. It takes [Into] and [On].
func RandMD5(n int, seed uint32, options ...Option) *Array[uint32] {
	return wrap[uint32](generate("RandMD5", (*uint32)(nil), n, options, func(c *device.Call, out *view) {
		out.device().primitives.RandMD5(c, primitive.RandMD5{Out: out.array(), Seed: seed})
	}))
}

func random(t typeTag, n int, seed uint64, options []Option) *view {
	// For integers this leaves Span at 0, which is their whole range.
	return fillRandom("Random", t, n, seed, floatRange(0, 1), options)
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
		job.Lo, job.Span = uint64(lo.Int()), uint64(hi.Int()-lo.Int())
	case lo.CanUint():
		job.Lo, job.Span = lo.Uint(), hi.Uint()-lo.Uint()
	case math.IsInf(lo.Float(), 0) || math.IsInf(hi.Float(), 0):
		refuse(op, "the range [%v, %v) is not finite", lo, hi)
	default:
		job = floatRange(lo.Float(), hi.Float())
	}
	return fillRandom(op, t, n, seed, job, options)
}

func floatRange(lo, hi float64) primitive.Random {
	job := primitive.Random{Start: lo, Width: hi - lo, Scale: 1, Last: math.Nextafter(hi, lo)}
	if math.IsInf(job.Width, 0) {
		job.Start, job.Width, job.Scale = lo/2, hi/2-lo/2, 2
	}
	return job
}

func fillRandom(op string, t typeTag, n int, seed uint64, job primitive.Random, options []Option) *view {
	return generate(op, t, n, options, func(c *device.Call, out *view) {
		job.Out, job.Key = out.array(), host.RandomKey(seed)
		out.device().primitives.Random(c, job)
	})
}
