package task

import (
	"fmt"
	"math"
	"math/big"
	"reflect"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/units"
)

// This file checks a task's arguments against Go functions.

var (
	errorType  = reflect.TypeFor[error]()
	streamType = reflect.TypeFor[*gpunb.Stream]()
)

// goFunc is one version of a codelet, while its arguments are checked.
type goFunc struct {
	op, side, codelet string
	typ               reflect.Type
}

func (f *goFunc) refuse(format string, args ...any) {
	refuse(f.op, "the %s version of codelet %q is a `%v`, %s", f.side, f.codelet, f.typ, fmt.Sprintf(format, args...))
}

// checkOutline checks all but the types of the arguments, which come after skipped other parameters.
func (f *goFunc) checkOutline(skipped, args int) {
	if f.typ.NumOut() > 1 || f.typ.NumOut() == 1 && f.typ.Out(0) != errorType {
		f.refuse("whose result would be lost; return nothing or an error, and put results in a handle")
	}
	if f.typ.IsVariadic() {
		f.refuse("which is variadic; give it a parameter for each argument")
	}
	if takes := f.typ.NumIn() - skipped; takes != args {
		f.refuse("which takes %s, but the task has %d", units.Plural(takes, "argument"), args)
	}
}

// checkData checks parameter i against the form that some data has on that side.
func (f *goFunc) checkData(i int, what string, form reflect.Type) {
	if !form.AssignableTo(f.typ.In(i)) {
		f.refuse("whose parameter %d is %v, but %s is a %v there", i+1, f.typ.In(i), what, form)
	}
}

// plain returns arg as a value for parameter i.
func (f *goFunc) plain(i int, arg any) reflect.Value {
	want, v := f.typ.In(i), reflect.ValueOf(arg)
	switch {
	case arg == nil:
		switch want.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Chan, reflect.Func, reflect.Interface:
			return reflect.Zero(want)
		}
	case v.Type().AssignableTo(want):
		return v
	case isNumber(v) && isNumber(reflect.Zero(want)):
		if converted := v.Convert(want); keepsValue(v, converted) {
			return converted
		}
		f.refuse("whose parameter %d is %v, but the %T %v does not fit that", i+1, want, arg, arg)
	}
	f.refuse("whose parameter %d is %v, but it was given %T", i+1, want, arg)
	return v
}

func isNumber(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }

// keepsValue reports whether a conversion was exact, or only rounded a float to a float.
func keepsValue(from, to reflect.Value) bool {
	if from.CanFloat() && to.CanFloat() {
		return math.IsInf(to.Float(), 0) == math.IsInf(from.Float(), 0)
	}
	if from.CanFloat() && math.IsNaN(from.Float()) {
		return false
	}
	return exactly(from).Cmp(exactly(to)) == 0
}

func exactly(v reflect.Value) *big.Float {
	switch {
	case v.CanInt():
		return new(big.Float).SetInt64(v.Int())
	case v.CanUint():
		return new(big.Float).SetUint64(v.Uint())
	}
	return big.NewFloat(v.Float())
}

func (c *Codelet) bindCPU(op string, args []any) []reflect.Value {
	if _, bare := c.CPU.(func()); bare && len(args) == 0 {
		return nil
	}
	f := goFunc{op, "CPU", c.name(), reflect.TypeOf(c.CPU)}
	f.checkOutline(0, len(args))
	values := make([]reflect.Value, len(args))
	for i, arg := range args {
		if a, ok := arg.(Access); ok {
			h := a.access.handle
			f.checkData(i, h.view.Data.Name, h.structs.Type())
			values[i] = h.structs
		} else {
			values[i] = f.plain(i, arg)
		}
	}
	return values
}

// bindGPUFunc leaves gaps for the stream and the columns.
func (c *Codelet) bindGPUFunc(op string, args []any) []reflect.Value {
	f := c.gpuFunc(op, len(args))
	values := make([]reflect.Value, 1+len(args))
	for i, arg := range args {
		if a, ok := arg.(Access); ok {
			h := a.access.handle
			f.checkData(i+1, h.view.Data.Name, h.copies.columnsType)
		} else {
			values[i+1] = f.plain(i+1, arg)
		}
	}
	return values
}

func (c *Codelet) gpuFunc(op string, args int) goFunc {
	f := goFunc{op, "GPU", c.name(), reflect.TypeOf(c.GPU)}
	if f.typ.NumIn() == 0 || f.typ.In(0) != streamType {
		f.refuse("but it must take a *gpunb.Stream first; to run it as a kernel, pass it to jit.MustCompile")
	}
	f.checkOutline(1, args)
	return f
}

func callFunc(f any, args []reflect.Value) error {
	if bare, ok := f.(func()); ok {
		bare()
		return nil
	}
	results := reflect.ValueOf(f).Call(args)
	if len(results) == 0 || results[0].IsNil() {
		return nil
	}
	// The methods of such an error are likely to panic, wherever they are called.
	if err := results[0].Elem(); err.Kind() == reflect.Pointer && err.IsNil() {
		return fault.New(fault.ErrArgument, "it returned a nil %v, which as an error is not nil; return a plain nil for success", err.Type())
	}
	return results[0].Interface().(error)
}
