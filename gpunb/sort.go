package gpunb

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

const sortOptions = descendingOption | bitsOption | onOption

// Sort sorts keys in place, as [cmp.Compare] orders them: NaN comes first, and -0 equals +0. No key's bits change,
// but keys that compare equal may come in any order. It borrows about one more array of memory.
// It takes [Descending], [Bits] and [On].
func Sort[K Number](keys *Array[K], options ...Option) { sortInPlace("Sort", keys, nil, options) }

// SortPairs sorts keys in place as [Sort] does, and moves each value with its key. It is stable in both
// directions: pairs with equal keys keep their order. It takes [Descending], [Bits] and [On].
func SortPairs[K Number, V any](keys *Array[K], values *Array[V], options ...Option) {
	sortInPlace("SortPairs", keys, values, options)
}

// Sorted returns the keys in the order of [Sort], and leaves its input alone.
// It takes [Descending], [Bits], [Into], which may be keys, and [On].
func Sorted[K Number](keys *Array[K], options ...Option) *Array[K] {
	return wrap[K](sorted(keys, options))
}

// ArgSort returns the indices that put keys in the order of [Sort]: element 0 is the index of the first key.
// The indices of equal keys ascend. It takes [Descending], [Bits], [Into] and [On].
func ArgSort[K Number](keys *Array[K], options ...Option) *Array[int] {
	return wrap[int](argSort(keys, options))
}

// sortJob checks the options against the keys.
func (p *plan) sortJob(keys *view) primitive.Sort {
	width := 8 * keys.elem.Size
	job := primitive.Sort{KeysIn: keys.array(), Descending: p.has(descendingOption), HighBit: width}
	if !p.has(bitsOption) {
		return job
	}
	if keys.elem.Class != element.Unsigned {
		refuse(p.op, "Bits needs unsigned keys, since the bits of %v do not order as its values do; "+
			"leave Bits out, or Reinterpret the keys as uint%d", keys.elem, width)
	}
	if p.lowBit < 0 || p.highBit <= p.lowBit || p.highBit > width {
		refuse(p.op, "Bits(%d, %d) is no range of bits of %v; it needs 0 <= lo < hi <= %d", p.lowBit, p.highBit, keys.elem, width)
	}
	job.LowBit, job.HighBit = p.lowBit, p.highBit
	return job
}

func sortInPlace(op string, keyArray, valueArray operand, options []Option) {
	p := newPlan(op, sortOptions, options)
	keys := p.input("keys", keyArray)
	job := p.sortJob(keys)
	job.KeysOut = job.KeysIn
	if valueArray != nil {
		values := p.input("values", valueArray)
		p.sameLength()
		if keys.overlaps(values) {
			refuse(op, "keys and values overlap; Clone one of them")
		}
		job.ValuesIn, job.ValuesOut = values.array(), values.array()
	}
	p.run(func(c *device.Call) {
		for _, a := range p.arrays {
			a.noteChange(op)
		}
		if keys.length > 0 {
			primitive.SortAny(p.device.primitives, c, job)
		}
	})
}

func sorted(keyArray operand, options []Option) *view {
	p := newPlan("Sorted", sortOptions|intoOption, options)
	keys := p.input("keys", keyArray)
	job := p.sortJob(keys)
	p.output(keys.elem, keys.length, mayReplaceInput)
	return p.produce(keys.elem, []int{keys.length}, func(c *device.Call, out *view) {
		job.KeysOut = out.array()
		p.device.primitives.Sort(c, job)
	})
}

func argSort(keyArray operand, options []Option) *view {
	p := newPlan("ArgSort", sortOptions|intoOption, options)
	keys := p.input("keys", keyArray)
	job, index := p.sortJob(keys), elementOf(p.op, (*int)(nil))
	p.output(index, keys.length, apartFromInputs)
	return p.produce(index, []int{keys.length}, func(c *device.Call, out *view) {
		job.KeysOut, job.ValuesOut = job.KeysIn.Like(c), out.array()
		p.device.primitives.Sort(c, job)
	})
}
