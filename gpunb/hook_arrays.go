package gpunb

import (
	"reflect"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/hook"
)

// arrayHooks serves the packages above this one. A cell that uses none of them links none of its methods.
type arrayHooks struct{}

func init() { hook.Arrays = arrayHooks{} }

func planOperands(op string, options any, operands []hook.Operand) *plan {
	given, _ := options.([]Option)
	p := newPlan(op, onOption, given)
	for _, o := range operands {
		p.input(o.Name, o.Array.(operand))
	}
	return p
}

func (p *plan) work(c *device.Call, operands []hook.Operand) hook.Work {
	w := hook.Work{Call: c, Native: p.device == CPU()}
	for i, a := range p.arrays {
		if w.Memory = append(w.Memory, a.memory()); operands[i].Written {
			a.noteChange(p.op)
		}
	}
	return w
}

func (arrayHooks) Run(op string, options any, operands []hook.Operand, body func(hook.Work)) {
	p := planOperands(op, options, operands)
	p.run(func(c *device.Call) { body(p.work(c, operands)) })
}

func (arrayHooks) Make(op string, options any, operands []hook.Operand, size int, body func(hook.Work)) any {
	p := planOperands(op, options, operands)
	var out *view
	p.run(func(c *device.Call) {
		out = newView(c, p.device, elementOf(op, (*byte)(nil)), []int{size})
		w := p.work(c, operands)
		w.Memory = append(w.Memory, out.memory())
		body(w)
	})
	return wrap[byte](out)
}

func (arrayHooks) View(op string, array any, elem *element.Type, offset, length int, result any) any {
	v := untyped(op, array.(operand)).derive(op, elem, offset, length, []int{length})
	if result == nil {
		return wrap[byte](v)
	}
	return v.wrapAs(result)
}

func (arrayHooks) Elements(op string, value any) (a display.Array, ok bool) {
	l, named := value.(labelled)
	if named {
		value = l.value
	}
	a, ok = elementsOf(op, value)
	a.Name = l.name
	return a, ok
}

// wrapAs is wrap for a type that only another package can name. Arrays of all types have one layout.
func (v *view) wrapAs(blank any) operand {
	(*Array[byte])(reflect.ValueOf(blank).UnsafePointer()).view = v
	v.typed = blank.(operand)
	return v.typed
}
