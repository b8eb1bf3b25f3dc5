package data

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// scalar holds an element of any dtype exactly.
type scalar struct {
	isInteger bool
	integer
	re, im float64
}

func (d dtype) load(src []byte) scalar {
	switch d.class {
	case floating:
		return scalar{re: loadFloat(src)}
	case twoParts:
		return scalar{re: loadFloat(src[:d.size/2]), im: loadFloat(src[d.size/2:])}
	}
	n := integer{magnitude: loadBits(src)}
	if unused := 64 - 8*d.size; d.class == signed && int64(n.magnitude<<unused) < 0 {
		n = integer{true, uint64(-(int64(n.magnitude<<unused) >> unused))}
	} else if d.class == boolean {
		n.magnitude = min(n.magnitude, 1)
	}
	return scalar{isInteger: true, integer: n}
}

// store reports whether nothing of x is lost.
func (d dtype) store(dst []byte, x scalar) bool {
	if d.class != floating && d.class != twoParts {
		if !x.isInteger {
			if x.im != 0 || x.re != math.Trunc(x.re) || math.Abs(x.re) >= 0x1p64 {
				return false
			}
			x.integer = integer{x.re < 0, uint64(math.Abs(x.re))}
		}
		return d.storeInteger(dst, x.integer)
	}
	if x.isInteger {
		const significand = 53
		if bits.Len64(x.magnitude)-bits.TrailingZeros64(x.magnitude) > significand {
			return false
		}
		if x.re = float64(x.magnitude); x.negative {
			x.re = -x.re
		}
	}
	if d.class == twoParts {
		return storeFloat(dst[:d.size/2], x.re) && storeFloat(dst[d.size/2:], x.im)
	}
	return x.im == 0 && storeFloat(dst, x.re)
}

func (d dtype) format(src []byte) string {
	switch x := d.load(src); {
	case d.class == twoParts:
		return strconv.FormatComplex(complex(x.re, x.im), 'g', -1, 8*d.size)
	case d.class == floating:
		return strconv.FormatFloat(x.re, 'g', -1, 8*max(d.size, 4))
	case x.negative:
		return "-" + strconv.FormatUint(x.magnitude, 10)
	default:
		return strconv.FormatUint(x.magnitude, 10)
	}
}

// convert refuses to change a value. First is the place of src in its file.
func convert(dst []byte, to dtype, src []byte, from dtype, first int) error {
	for i := range len(src) / from.size {
		element := src[i*from.size:][:from.size]
		if to.store(dst[i*to.size:][:to.size], from.load(element)) {
			continue
		}
		exact, then := from, ""
		if from.class == floating {
			exact.size = max(from.size, 4)
		}
		if from.class != twoParts && to.class != twoParts && to.class != boolean {
			then = ", and then gpunb.Convert[" + to.String() + "] if values may change"
		}
		return refusal("it holds %v, and %v cannot hold its element %d, which is %s; write ReadNPY[%v]%s",
			from, to, first+i, from.format(element), exact, then)
	}
	return nil
}

func swapBytes(elements []byte, d dtype) {
	word := d.size
	if d.class == twoParts {
		word /= 2
	}
	for part := range slices.Chunk(elements, word) {
		slices.Reverse(part)
	}
}

// rowMajor takes elements in Fortran's order, where the first index runs fastest, and puts them in C's.
type rowMajor struct {
	elements              []byte
	size, at              int
	shape, index, strides []int
}

func newRowMajor(shape []int, size int) *rowMajor {
	m := &rowMajor{size: size, shape: shape, index: make([]int, len(shape)), strides: make([]int, len(shape))}
	for axis, extent := range slices.Backward(shape) {
		m.strides[axis] = size
		size *= extent
	}
	m.elements = make([]byte, size)
	return m
}

func (m *rowMajor) add(elements []byte) {
	for element := range slices.Chunk(elements, m.size) {
		copy(m.elements[m.at:], element)
		for axis, extent := range m.shape {
			m.at += m.strides[axis]
			if m.index[axis]++; m.index[axis] < extent {
				break
			}
			m.at -= extent * m.strides[axis]
			m.index[axis] = 0
		}
	}
}
