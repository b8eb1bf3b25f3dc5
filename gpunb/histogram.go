package gpunb

import (
	"math"
	"reflect"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Histogram cuts [lo, hi) into equal bins, and returns how many elements of a fall in each:
// 1 7 2 9 3 in 2 bins over [0, 8) gives 3 1. Values outside that range, and NaN, are not counted.
// Every device gives the same counts. It takes [Into], which must not overlap a, and [On].
//
// The bounds have a type of their own, so bytes can be counted over [0, 256), and every uint64 over [0, 0x1p64).
// If the elements are integers and both bounds are whole numbers within ±2^64, x is in bin (x-lo)*bins/(hi-lo),
// rounded down, with no overflow or other rounding.
//
// Otherwise x is in the last bin whose edge is not above it. Edge i is (lo*bins + (hi-lo)*i) / bins, with each step
// rounded to float64, and never overflowing. For float32 elements the edges and bounds are then rounded to float32;
// all other elements, and their bounds, are compared as float64. So in 100 bins over [0, 1), 0.29 is in bin 29 as
// either kind of float. If both bounds round to one value, nothing is counted.
//
// It panics unless bins is from 1 to 2^31, lo < hi, and both are finite.
func Histogram[T, B Number](a *Array[T], bins int, lo, hi B, options ...Option) *Array[int] {
	return wrap[int](histogram(a, bins, lo, hi, lo < hi, options))
}

func histogram(input operand, bins int, low, high any, ordered bool, options []Option) *view {
	p := newPlan("Histogram", intoOption|onOption, options)
	a, lo, hi := p.input("a", input), boundOf(low), boundOf(high)
	switch {
	case bins < 1 || bins > primitive.MaxBins:
		refuse(p.op, "the number of bins is %d; it must be from 1 to %d", bins, primitive.MaxBins)
	case !lo.finite() || !hi.finite():
		refuse(p.op, "the range [%v, %v) is not finite; equal bins need two finite bounds", low, high)
	case !ordered:
		refuse(p.op, "the range [%v, %v) is empty; lo must be below hi", low, high)
	}
	count := elementOf(p.op, (*int)(nil))
	p.output(count, bins, apartFromInputs)

	var job primitive.Histogram
	if a.elem.IsInteger() && lo.isWhole && hi.isWhole {
		job.Whole = primitive.NewWholeBins(a.elem, bins, lo.whole, hi.whole)
	} else {
		job.Edges = primitive.NewEdgeBins(a.elem, bins, lo.float, hi.float)
	}
	return p.produce(count, []int{bins}, func(c *device.Call, out *view) {
		if a.length == 0 || job.Whole == nil && job.Edges == nil {
			c.Zero(out.memory())
			return
		}
		job.Out, job.In = out.array(), a.array()
		p.device.primitives.Histogram(c, job)
	})
}

// binBound is one end of a histogram's range, in the form that each rule needs.
type binBound struct {
	float   float64
	whole   primitive.Whole
	isWhole bool
}

func boundOf(number any) binBound {
	switch v := reflect.ValueOf(number); {
	case v.CanInt():
		return binBound{float64(v.Int()), primitive.Signed(v.Int()), true}
	case v.CanUint():
		return binBound{float64(v.Uint()), primitive.Unsigned(v.Uint()), true}
	default:
		whole, isWhole := primitive.WholeOf(v.Float())
		return binBound{v.Float(), whole, isWhole}
	}
}

func (b binBound) finite() bool { return math.Abs(b.float) <= math.MaxFloat64 }
