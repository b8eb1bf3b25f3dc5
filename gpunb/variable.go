package gpunb

import (
	"fmt"
	"reflect"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/cvalue"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
)

// Set gives a value to a __constant__ or __device__ variable. A single value converts as an argument of
// [Kernel.Launch] does. For a C array pass a slice, which sets as many elements as it has.
// Each device has its own variables: Set uses the default device, or the one that [On] names.
func (m *Module) Set(name string, value any, options ...Option) {
	m.withVariable("Set", name, options, func(c *device.Call, v *compiler.Variable) {
		given := reflect.ValueOf(value)
		var bytes []byte
		switch {
		case given.Kind() == reflect.Slice:
			bytes = variableBytes(c.Op, v, given)
		case given.Kind() == reflect.Array && v.Size != v.Type.Size:
			held := reflect.New(given.Type())
			held.Elem().Set(given)
			bytes = variableBytes(c.Op, v, held)
		case v.Size != v.Type.Size:
			refuseVariable(c.Op, v, "it was given %T; pass a slice of %s", value, cvalue.GoType(&v.Type))
		case v.Type.Class == compiler.Pointer:
			refuseVariable(c.Op, v, "a pointer cannot be set, as it could outlive its array; pass the array to the kernel")
		default:
			bytes = make([]byte, v.Size)
			if err := cvalue.Encode(bytes, &v.Type, value); err != nil {
				refuseVariable(c.Op, v, "%v", err)
			}
		}
		m.source.WithVariable(c, v, func(memory driver.Memory) { c.Upload(memory.Slice(0, len(bytes)), bytes) })
	})
}

// Get reads a __constant__ or __device__ variable into dst: a pointer to a value of the matching Go type,
// or a slice, which gets as many elements as it has. It takes [On], as [Module.Set] does.
func (m *Module) Get(name string, dst any, options ...Option) {
	m.withVariable("Get", name, options, func(c *device.Call, v *compiler.Variable) {
		given := reflect.ValueOf(dst)
		if given.Kind() != reflect.Slice && (given.Kind() != reflect.Pointer || given.IsNil()) {
			refuseVariable(c.Op, v, "it was given %T; pass a slice of %s or a pointer to one", dst, cvalue.GoType(&v.Type))
		}
		bytes := variableBytes(c.Op, v, given)
		m.source.WithVariable(c, v, func(memory driver.Memory) { c.Download(bytes, memory.Slice(0, len(bytes))) })
	})
}

func (m *Module) withVariable(op, name string, options []Option, body func(*device.Call, *compiler.Variable)) {
	source := m.valid(op).source
	newPlan(op, onOption, options).run(func(c *device.Call) { body(c, source.Variable(c, name)) })
}

// variableBytes returns the memory behind a slice or pointer, if it suits the variable.
func variableBytes(op string, v *compiler.Variable, given reflect.Value) []byte {
	elem, err := element.Of(given.Type().Elem())
	if err != nil || !cvalue.Holds(&v.Type, elem) {
		refuseVariable(op, v, "it was given %v; use %s", given.Type(), cvalue.GoType(&v.Type))
	}
	bytes := cvalue.Bytes(given)
	if len(bytes) > v.Size {
		refuseVariable(op, v, "the %v has %d bytes, which is more than its %d", given.Type(), len(bytes), v.Size)
	}
	return bytes
}

func refuseVariable(op string, v *compiler.Variable, format string, args ...any) {
	declaration := cvalue.Declaration(&v.Type, v.Name)
	if v.Size != v.Type.Size {
		declaration += fmt.Sprintf("[%d]", v.Size/v.Type.Size)
	}
	refuse(op, "the variable is `%s`, but %s", declaration, fmt.Sprintf(format, args...))
}
