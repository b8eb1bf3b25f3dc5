// Package cvalue checks Go values against C types and converts them. Its errors are the end of a
// sentence that starts with the C declaration, as in "parameter 2 is `int n`, but ...".
package cvalue

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"reflect"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/element"
)

// Encode writes value to dst, which has the size of the C type c. That must not be a pointer.
func Encode(dst []byte, c *compiler.Type, value any) error {
	v := reflect.ValueOf(value)
	var word uint64
	var err error
	switch numeric := v.CanInt() || v.CanUint() || v.CanFloat(); {
	case numeric && isInteger(c):
		word, err = toInteger(c, v)
	case numeric && c.Class == compiler.Float:
		word, err = toFloat(c, v)
	default:
		return copyBits(dst, c, v)
	}
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], word)
	if copy(dst, bytes[:]); len(dst) > len(bytes) && !v.CanUint() && int64(word) < 0 { // __int128
		for i := len(bytes); i < len(dst); i++ {
			dst[i] = 0xff
		}
	}
	return err
}

func isInteger(c *compiler.Type) bool {
	return c.Class == compiler.Signed || c.Class == compiler.Unsigned || c.Class == compiler.Char
}

// wholeNumber returns v's sign and size, or false if v has a fraction or is beyond 64 bits.
func wholeNumber(v reflect.Value) (negative bool, size uint64, ok bool) {
	switch {
	case v.CanUint():
		return false, v.Uint(), true
	case v.CanInt() && v.Int() < 0:
		return true, -uint64(v.Int()), true
	case v.CanInt():
		return false, uint64(v.Int()), true
	default: // Go passes a constant such as 1e6 as a float
		x := v.Float()
		return x < 0, uint64(math.Abs(x)), x == math.Trunc(x) && math.Abs(x) < 1<<64
	}
}

func toInteger(c *compiler.Type, v reflect.Value) (uint64, error) {
	var below uint64 // how far the type goes under 0
	highest := uint64(math.MaxUint64) >> (64 - 8*min(c.Size, 8))
	switch c.Class {
	case compiler.Signed:
		below, highest = highest/2+1, highest/2
	case compiler.Char: // signed on some hosts and not on others, so it takes both int8 and byte
		below = highest/2 + 1
	}
	negative, size, whole := wholeNumber(v)
	if !whole || negative && size > below || !negative && size > highest {
		return 0, fmt.Errorf("%v does not fit: it takes whole numbers from %d to %d", v, -int64(below), highest)
	}
	if negative {
		return -size, nil
	}
	return size, nil
}

func toFloat(c *compiler.Type, v reflect.Value) (uint64, error) {
	var x float64
	if v.CanFloat() {
		x = v.Float()
	} else {
		precision := 53
		if c.Size == 4 {
			precision = 24
		}
		negative, size, _ := wholeNumber(v)
		if bits.Len64(size)-bits.TrailingZeros64(size) > precision {
			return 0, fmt.Errorf("the integer %v does not fit exactly; convert it to %s to have it rounded", v, GoType(c))
		}
		if x = float64(size); negative {
			x = -x
		}
	}
	if c.Size != 4 {
		return math.Float64bits(x), nil
	}
	if math.IsInf(float64(float32(x)), 0) && !math.IsInf(x, 0) {
		return 0, fmt.Errorf("%v does not fit: its largest value is %g", v, float32(math.MaxFloat32))
	}
	return uint64(math.Float32bits(float32(x))), nil
}

// copyBits takes a value that already has the C type's layout: a bool, a half's bits, a vector or a struct.
func copyBits(dst []byte, c *compiler.Type, v reflect.Value) error {
	if !v.IsValid() {
		return fmt.Errorf("it was given nil; pass %s", GoType(c))
	}
	t, err := element.Of(v.Type())
	if err != nil || !sameLayout(c, t) {
		return fmt.Errorf("it was given %s; pass %s", describe(v.Type()), GoType(c))
	}
	held := reflect.New(v.Type())
	held.Elem().Set(v)
	copy(dst, Bytes(held))
	return nil
}

func describe(t reflect.Type) string {
	if elem, err := element.Of(t); err == nil && elem.Class == element.Composite {
		return fmt.Sprintf("%v (%d bytes)", t, elem.Size)
	}
	return t.String()
}
