package gpunb

import (
	"reflect"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/hook"
)

// passGo is pass for a kernel that was written in Go.
func (l *launch) passGo(c *device.Call, i int, arg any) {
	want, cType := &l.fromGo.Params[i], &l.params[i].Type
	if want.Elem == nil {
		if err := want.Encode(c.Arg(cType.Size), arg); err != nil {
			l.refuse(i, "%v", err)
		}
		return
	}
	var memory driver.Memory
	switch a, isArray := arg.(operand); {
	case isArray:
		v := untyped(l.op, a)
		if v.elem != want.Elem {
			l.refuse(i, "it was given an array of %v; use elements of %v", v.elem, want.Elem)
		}
		l.holdArray(c, i, v)
		memory = v.memory()
	case reflect.ValueOf(arg).Kind() == reflect.Slice && reflect.TypeOf(arg).Elem() == element.Go(want.Elem):
		memory = l.passSlice(c, i, reflect.ValueOf(arg))
	case arg != nil:
		l.refuse(i, "it was given %T; pass an array or a slice of %v", arg, want.Elem)
	}
	c.Pointer(driver.Array{Memory: memory, Name: want.Name, ElemSize: want.Elem.Size})
	c.Word(uint64(memory.Size / want.Elem.Size))
}

// withoutLengths returns one C parameter for each of f's.
func withoutLengths(f *hook.Function, all []compiler.Param) (params []compiler.Param) {
	for _, p := range f.Params {
		if params, all = append(params, all[0]), all[1:]; p.Elem != nil {
			all = all[1:]
		}
	}
	return params
}
