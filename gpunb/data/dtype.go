package data

import (
	"encoding/binary"
	"math"
	"reflect"
	"strconv"
)

// NumPy's letters for the classes of number.
const (
	boolean  = 'b'
	signed   = 'i'
	unsigned = 'u'
	floating = 'f'
	twoParts = 'c'
)

// dtype is a type of element, in a file or in an array. Working from it keeps the generic functions thin,
// which every notebook cell compiles again.
type dtype struct {
	class byte
	size  int
}

// dtypeOf takes a nil *T.
func dtypeOf(tag any) dtype {
	t := reflect.TypeOf(tag).Elem()
	d := dtype{boolean, int(t.Size())}
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		d.class = signed
	case zero.CanUint():
		d.class = unsigned
	case zero.CanFloat():
		d.class = floating
	case zero.CanComplex():
		d.class = twoParts
	}
	return d
}

// String returns the name that Go and NumPy share.
func (d dtype) String() string {
	if d.class == boolean {
		return "bool"
	}
	return map[byte]string{signed: "int", unsigned: "uint", floating: "float", twoParts: "complex"}[d.class] + strconv.Itoa(8*d.size)
}

// integer holds any int64 or uint64.
type integer struct {
	negative  bool
	magnitude uint64
}

// storeInteger reports whether d, an integer or bool, can hold n.
func (d dtype) storeInteger(dst []byte, n integer) bool {
	most := uint64(math.MaxUint64) >> (64 - 8*d.size)
	switch {
	case d.class == signed && n.negative:
		most = most/2 + 1
	case d.class == signed:
		most /= 2
	case n.negative:
		most = 0
	case d.class == boolean:
		most = 1
	}
	if n.negative {
		storeBits(dst[:d.size], -n.magnitude)
	} else {
		storeBits(dst[:d.size], n.magnitude)
	}
	return n.magnitude <= most
}

// storeFloat fills dst, of 4 or 8 bytes, and reports whether x stays as it is.
func storeFloat(dst []byte, x float64) bool {
	if len(dst) == 8 {
		storeBits(dst, math.Float64bits(x))
		return true
	}
	storeBits(dst, uint64(math.Float32bits(float32(x))))
	return float64(float32(x)) == x || math.IsNaN(x)
}

func loadFloat(src []byte) float64 {
	switch bits := loadBits(src); len(src) {
	case 2:
		return fromHalf(uint16(bits))
	case 4:
		return float64(math.Float32frombits(uint32(bits)))
	default:
		return math.Float64frombits(bits)
	}
}

func fromHalf(bits uint16) float64 {
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	x := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		x = math.Inf(1)
	case exponent == 31:
		x = math.NaN()
	}
	if bits>>15 == 1 {
		return -x
	}
	return x
}

// Every machine that gpunb runs on is little-endian.

func loadBits(src []byte) uint64 {
	switch len(src) {
	case 1:
		return uint64(src[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(src))
	case 4:
		return uint64(binary.LittleEndian.Uint32(src))
	default:
		return binary.LittleEndian.Uint64(src)
	}
}

func storeBits(dst []byte, bits uint64) {
	switch len(dst) {
	case 1:
		dst[0] = byte(bits)
	case 2:
		binary.LittleEndian.PutUint16(dst, uint16(bits))
	case 4:
		binary.LittleEndian.PutUint32(dst, uint32(bits))
	default:
		binary.LittleEndian.PutUint64(dst, bits)
	}
}
