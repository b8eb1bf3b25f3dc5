package gpunb

import (
	"math/bits"
	"strings"
)

// Option changes what a call does. A call refuses an option that it has no use for.
type Option interface {
	apply(p *plan) optionSet
}

var (
	// Exclusive leaves each element out of its own result, so a scan starts with the operator's identity.
	Exclusive Option = exclusiveOption
	// Backward goes from the last element to the first, in a scan or in [Compact].
	Backward Option = backwardOption
	// Descending sorts from the highest key to the lowest. Equal keys still keep their order.
	Descending Option = descendingOption
)

// optionSet has a bit for each kind of option. The options without a value come first, and are their own bit.
type optionSet uint

const (
	exclusiveOption optionSet = 1 << iota
	backwardOption
	descendingOption
	bitsOption
	intoOption
	onOption
)

var optionNames = [...]string{"Exclusive", "Backward", "Descending", "Bits", "Into", "On"}

func (s optionSet) apply(*plan) optionSet { return s }

func (s optionSet) String() string {
	var names []string
	for ; s != 0; s &= s - 1 {
		names = append(names, optionNames[bits.TrailingZeros(uint(s))])
	}
	return strings.Join(names, ", ")
}

type optionFunc func(p *plan) optionSet

func (f optionFunc) apply(p *plan) optionSet { return f(p) }

// Bits sorts by bits lo to hi-1 of each key alone, where bit 0 is the lowest. Fewer bits take fewer passes.
// The keys must be unsigned. Keys that agree in those bits keep their order.
func Bits(lo, hi int) Option {
	return optionFunc(func(p *plan) optionSet {
		p.lowBit, p.highBit = lo, hi
		return bitsOption
	})
}

// Into puts the result in dst, which must have its type and length, and has the call return dst
// ([Compact] returns a view of its front).
// A call says whether dst may be one of its inputs; any other overlap with an input is refused.
func Into[T any](dst *Array[T]) Option { return into(dst) }

func into(dst operand) Option {
	return optionFunc(func(p *plan) optionSet {
		p.into = named(p.op, "the array of Into", dst)
		return intoOption
	})
}

// On says where a call runs. With a device, new arrays are made there. With a stream, the call queues
// its work there and may return before it is done. The call's arrays must be on that device.
func On[Place *Device | *Stream](place Place) Option { return on(place) }

func on(place any) Option {
	return optionFunc(func(p *plan) optionSet {
		switch place := place.(type) {
		case *Device:
			p.device = place.valid(p.op)
		case *Stream:
			p.device, p.stream = place.valid(p.op).device, place.queue
		}
		p.placedBy = "On names"
		return onOption
	})
}
