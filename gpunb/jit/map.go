package jit

import (
	"fmt"
	"reflect"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/module"
	"github.com/gpunb/gpunb/internal/units"
)

// Map returns fn(a[i], ...) for each i, in a's shape. Fn is a plain function with one result, and takes no [Thread].
// For each of its other parameters, args has an array of a's length, or one value for all elements. After those come any
// options: [gpunb.Into], which may be one of the arrays, [gpunb.On], [Unchecked] and [Unfused].
//
// On the cpu device fn itself runs, on all cores and without NVRTC. Even there, it must be a function that a GPU could run.
// If it panics, so does Map, with an error of kind [gpunb.ErrDevice]. The array of Into may then be partly written.
func Map[T any](fn any, a *gpunb.Array[T], args ...any) *gpunb.Array[T] {
	return mapArrays("jit.Map", fn, a, args, new(gpunb.Array[T]), (*T)(nil), directLoop[T, T](fn)).(*gpunb.Array[T])
}

// MapTo is like [Map] for a function whose result is a U, as in MapTo[bool](isPrime, a).
func MapTo[U, T any](fn any, a *gpunb.Array[T], args ...any) *gpunb.Array[U] {
	return mapArrays("jit.MapTo", fn, a, args, new(gpunb.Array[U]), (*U)(nil), directLoop[U, T](fn)).(*gpunb.Array[U])
}

// mapBlock is the threads in a block of a mapped function's kernel.
const mapBlock = 256

// A mapping is one call of Map or MapTo. It is not generic, since each cell compiles generic code again.
type mapping struct {
	hook.Mapping
	*translation
	fn     reflect.Value
	direct loop // nil unless fn's signature is a common one
	// elems has the type of each parameter, and values its one value, or nil if it takes an array.
	elems  []*element.Type
	values [][]byte
}

// mapArrays takes a new array for the result, and a nil pointer to its element.
func mapArrays(op string, fn, a any, args []any, result, resultElem any, direct loop) any {
	m := &mapping{Mapping: hook.Mapping{Op: op, Result: result}, direct: direct}
	m.Fill = m.fill
	var err error
	m.fn, err = funcOf(fn)
	m.check(err)
	operands, options := m.sortArguments(a, args)
	m.checkSignature(len(operands), reflect.TypeOf(resultElem).Elem())

	broadcast := make([]bool, len(operands))
	for i, operand := range operands {
		broadcast[i] = hook.Gpunb.ElementsOf(op, operand) == nil
	}
	m.translation, err = translated(m.fn, broadcast, options)
	m.check(err)
	m.Elem, err = element.Of(m.fn.Type().Out(0))
	m.check(err)
	for i, operand := range operands {
		m.bind(i, operand)
	}
	return hook.Gpunb.MapGo(&m.Mapping)
}

func (m *mapping) check(err error) { hook.Gpunb.PanicWith(m.Op, err) }

func (m *mapping) refuse(format string, args ...any) {
	m.check(fault.New(fault.ErrArgument, format, args...))
}

func (m *mapping) sortArguments(a any, args []any) (operands []any, options Option) {
	operands = []any{a}
	for i, arg := range args {
		switch arg := arg.(type) {
		case Option:
			options |= arg
		case gpunb.Option:
			m.Options = append(m.Options, arg)
		default:
			if len(operands) <= i {
				m.refuse("an option comes before an argument of type %T; put options last", arg)
			}
			operands = append(operands, arg)
		}
	}
	return operands, options
}

func (m *mapping) checkSignature(operands int, result reflect.Type) {
	switch signature := m.fn.Type(); {
	case signature.NumIn() > 0 && signature.In(0) == reflect.TypeFor[Thread]():
		m.refuse("the function takes a Thread, so it is a kernel; give it to jit.Compile, or map a function of elements, such as func(x float32) float32")
	case signature.NumOut() != 1:
		m.refuse("the function is a %v; it must have one result, which may be a struct", signature)
	case signature.NumIn() != operands:
		m.refuse("the function is a %v, with %s, but it was given %s; pass an array or a value for each",
			signature, units.Plural(signature.NumIn(), "parameter"), units.Plural(operands, "argument"))
	case signature.Out(0) != result:
		m.refuse("the function returns %v, but the result is to be an array of %v; use jit.MapTo[%[1]v]", signature.Out(0), result)
	}
}

// bind checks the argument for parameter i.
func (m *mapping) bind(i int, operand any) {
	p := m.Params[i]
	name := fmt.Sprintf("parameter %d (`%s %s`)", i+1, p.Name, p.Type)
	elem, err := element.Of(m.fn.Type().In(i))
	m.check(err)
	var value []byte
	switch given := hook.Gpunb.ElementsOf(m.Op, operand); {
	case given == elem:
		m.Arrays, m.Names = append(m.Arrays, operand), append(m.Names, "the array for "+name)
	case given != nil:
		m.refuse("%s was given an array of %v; use elements of %v", name, given, elem)
	case reflect.ValueOf(operand).Kind() == reflect.Slice:
		m.refuse("%s was given a slice; make an array of it with gpunb.Upload", name)
	default:
		_, value = newValue(elem)
		if err := p.Encode(value, operand); err != nil {
			m.refuse("parameter %d is `%s %s`, but %v", i+1, p.Name, p.Type, err)
		}
	}
	m.elems, m.values = append(m.elems, elem), append(m.values, value)
}

func (m *mapping) fill(c *device.Call, native bool, out driver.Memory, arrays []driver.Memory) {
	n := out.Size / m.Elem.Size
	if native {
		m.runNatively(n, out, arrays)
		return
	}
	kernel := m.kernelOn(c)
	c.Pointer(driver.Array{Memory: out, Name: "the result", ElemSize: m.Elem.Size})
	for i, value := range m.values {
		if value != nil {
			copy(c.Arg(len(value)), value)
		} else {
			c.Pointer(driver.Array{Memory: arrays[0], Name: m.Params[i].Name, ElemSize: m.elems[i].Size})
			arrays = arrays[1:]
		}
	}
	c.Word(uint64(n))
	kernel.With(c, func(loaded device.Kernel) { c.Launch(loaded, device.Blocks((n+mapBlock-1)/mapBlock, mapBlock)) })
}

func (t *translation) kernelOn(c *device.Call) *module.Kernel {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.kernels[c.Device] == nil {
		compiled, _, err := module.Compile(t, c.Device, t.Request)
		c.Check(err)
		if t.kernels == nil {
			t.kernels = map[*device.Device]*module.Kernel{}
		}
		t.kernels[c.Device] = compiled.Kernel(c, t.Kernel)
	}
	return t.kernels[c.Device]
}
