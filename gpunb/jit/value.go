package jit

import (
	"fmt"
	"reflect"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/cvalue"
	"github.com/gpunb/gpunb/internal/element"
)

// encoder returns a function that writes an argument as a value of the given type. A constant has lost its freedom
// by the time that it is an any, so numbers convert if they fit.
func encoder(elem *element.Type) func(dst []byte, arg any) error {
	want := element.Go(elem)
	number := &compiler.Type{Size: elem.Size}
	switch elem.Class {
	case element.Signed:
		number.Class = compiler.Signed
	case element.Unsigned:
		number.Class = compiler.Unsigned
	case element.Float:
		number.Class = compiler.Float
	default:
		number = nil
	}
	isComplex := want.Kind() == reflect.Complex64 || want.Kind() == reflect.Complex128

	return func(dst []byte, arg any) error {
		v := reflect.ValueOf(arg)
		isReal := v.CanInt() || v.CanUint() || v.CanFloat()
		if number != nil && isReal {
			return cvalue.Encode(dst, number, arg)
		}
		held := reflect.New(want)
		switch {
		case isComplex && isReal:
			return cvalue.Encode(dst[:elem.Size/2], &compiler.Type{Class: compiler.Float, Size: elem.Size / 2}, arg)
		case isComplex && v.CanComplex():
			held.Elem().SetComplex(v.Complex())
		case elem.Class == element.Bool && v.Kind() == reflect.Bool:
			held.Elem().SetBool(v.Bool())
		case v.IsValid() && v.Type().AssignableTo(want):
			held.Elem().Set(v)
		default:
			return fmt.Errorf("it was given %T; pass one %v", arg, want)
		}
		copy(dst, cvalue.Bytes(held))
		return nil
	}
}
