package gpunb

import (
	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/module"
)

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
