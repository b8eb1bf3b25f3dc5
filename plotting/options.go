package plotting

import (
	"fmt"
	"slices"
)

// Option changes a chart of a bench.Result. One that a chart cannot use is refused.
type Option interface{ apply(v *view) }

type option func(v *view)

func (o option) apply(v *view) { o(v) }

// Against chooses the axis that runs across a chart: "size", or the name of one of the sweep's Axes. Without it that is the
// first which has several values. [HeatMap] takes a second, which runs down, and either may then be "contender".
func Against(axes ...string) Option {
	axes = slices.Clone(axes)
	return option(func(v *view) { v.against = axes })
}

// Where keeps only the measurements that have one of the values on an axis, which may also be "size" or "contender".
// Values are compared as fmt.Sprint writes them, so Where("block", 256) also suits a result from a file.
func Where(axis string, values ...any) Option {
	keep := dimension{name: axis}
	for _, value := range values {
		keep.values = append(keep.values, fmt.Sprint(value))
	}
	return option(func(v *view) { v.filters = append(v.filters, keep) })
}

// Rate is an [Option] that says which part of a trial's Work is charted, for [Throughput] and [HeatMap].
type Rate int

// The rates: elements, bytes, or floating-point operations a second.
const (
	Elements Rate = iota + 1
	Bytes
	Flops
)

func (r Rate) apply(v *view) {
	if r < Elements || r > Flops {
		refuse(v.op, "there is no rate %d; pass plotting.Elements, Bytes or Flops", r)
	}
	v.rate = r
}
