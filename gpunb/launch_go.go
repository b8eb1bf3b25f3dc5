package gpunb

import (
	"reflect"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/module"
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

// jitHooks serves package jit. A cell that does not use that links none of its methods.
type jitHooks struct{}

func init() { hook.Gpunb = jitHooks{} }

func (jitHooks) PanicWith(op string, err error) { check(op, err) }

func (jitHooks) ElementsOf(op string, arg any) *element.Type {
	if a, isArray := arg.(operand); isArray {
		return untyped(op, a).elem
	}
	return nil
}

func (jitHooks) ParamsOf(op string, kernel any) ([]compiler.Param, *hook.Function) {
	k := kernel.(*Kernel).valid(op)
	return k.home.params, k.module.fromGo
}

func (jitHooks) CompileGo(op string, f *hook.Function) (any, error) {
	m := &Module{text: f.CUDA, fromGo: f}
	k := &Kernel{module: m, launchOp: "Launch " + f.Name, others: map[*Device]*compiledKernel{}}
	err := Try(func() { m.home = Default() })
	if err == nil {
		m.source, m.program, err = module.Compile(f.Origin, m.home.core, f.Request)
	}
	if err == nil {
		err = Try(func() { k.home = m.compileKernel(op, m.home, f.Kernel) })
	}
	if err != nil {
		return nil, fault.In(op, err)
	}
	return k, nil
}

func (jitHooks) MapGo(m *hook.Mapping) any {
	options := make([]Option, len(m.Options))
	for i, option := range m.Options {
		options[i] = option.(Option)
	}
	p := newPlan(m.Op, intoOption|onOption, options)
	inputs := make([]*view, len(m.Arrays))
	for i, a := range m.Arrays {
		inputs[i] = p.input(m.Names[i], a.(operand))
	}
	p.sameLength()
	p.sameShape()
	a := inputs[0]
	p.output(m.Elem, a.length, mayReplaceInput)
	out := p.produce(m.Elem, a.shape, func(c *device.Call, out *view) {
		arrays := make([]driver.Memory, len(inputs))
		for i, v := range inputs {
			arrays[i] = v.memory()
		}
		m.Fill(c, p.device == CPU(), out.memory(), arrays)
	})
	if out.typed == nil {
		return out.wrapAs(m.Result)
	}
	return out.typed
}
