// Package jit makes kernels of ordinary Go functions.
//
//	func vecAdd(t jit.Thread, a, b, c []float32) {
//		if i := t.Global(); i < len(c) {
//			c[i] = a[i] + b[i]
//		}
//	}
//
//	jit.MustCompile(vecAdd).Launch(gpunb.Threads(c.Len(), 256), a, b, c)
//
// It reads the function's source, which must be where it was when the program was built, and translates it into CUDA C
// that keeps Go's meaning. Where Go would panic, the launch fails with the line, the thread and the values.
// [Map] applies a plain function to each element of an array. The manual is docs/go-kernels.md.
package jit

import (
	"reflect"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/hook"
)

// Option changes how a function is compiled.
type Option uint8

const (
	// Unchecked drops the checks of indices, divisors and the like. A mistake then does what it would in CUDA C.
	Unchecked Option = 1 << iota
	// Unfused rounds each product before it is added to. Otherwise x*y + z may be rounded once, as Go's spec allows.
	Unfused
)

// Compile makes a kernel of fn, which is a func(t Thread, ...) with no results: a declared function, an instance of
// a generic one, or a literal. Its other parameters are slices and values of types without pointers.
// [gpunb.Kernel.Launch] takes an argument for each of those.
//
// Go that cannot run on a GPU is an error of kind [gpunb.ErrCompile], which has the line and what to write instead.
func Compile(fn any, options ...Option) (*gpunb.Kernel, error) {
	return compile("jit.Compile", fn, options)
}

// MustCompile is like [Compile], but panics with the error.
func MustCompile(fn any, options ...Option) *gpunb.Kernel {
	const op = "jit.MustCompile"
	k, err := compile(op, fn, options)
	hook.Gpunb.PanicWith(op, err)
	return k
}

func compile(op string, fn any, options []Option) (*gpunb.Kernel, error) {
	var all Option
	for _, option := range options {
		all |= option
	}
	value, err := funcOf(fn)
	if err != nil {
		return nil, fault.In(op, err)
	}
	t, err := translated(value, nil, all)
	if err != nil {
		return nil, fault.In(op, err)
	}
	k, err := hook.Gpunb.CompileGo(op, &t.Function)
	if err != nil {
		return nil, err
	}
	return k.(*gpunb.Kernel), nil
}

func funcOf(fn any) (reflect.Value, error) {
	switch value := reflect.ValueOf(fn); {
	case value.Kind() == reflect.String:
		return value, fault.New(fault.ErrArgument, "it was given a string; pass the Go function itself, or give CUDA C to gpunb.Compile")
	case value.Kind() != reflect.Func:
		return value, fault.New(fault.ErrArgument, "it was given %T; pass a function, without calling it", fn)
	case value.IsNil():
		return value, fault.New(fault.ErrArgument, "the function is nil; declare it with func, since a variable does not outlive its cell")
	default:
		return value, nil
	}
}
