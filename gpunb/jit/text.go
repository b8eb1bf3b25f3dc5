package jit

import (
	"go/types"
	"reflect"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/jit/load"
)

// textHooks serves grading, which compiles kernels that are not part of its program.
type textHooks struct{}

func init() { hook.Jit = textHooks{} }

func (textHooks) CompileText(src, variable string) (any, error) {
	const op = "jit.Compile"
	source, declared, err := load.Variable("answer.go", src, variable)
	if err != nil {
		return nil, fault.In(op, refusal(source, err))
	}
	params := []reflect.Type{reflect.TypeFor[Thread]()} // the translator checks that
	for i := 1; i < declared.Params().Len(); i++ {
		p := declared.Params().At(i)
		t := plainType(p.Type().Underlying())
		if t == nil {
			return nil, fault.In(op, fault.New(fault.ErrArgument, "parameter %s is a %v; use a number or a slice of numbers", p.Name(), p.Type()))
		}
		params = append(params, t)
	}
	t, err := translateSource(source, reflect.FuncOf(params, nil, false), nil, 0)
	if err != nil {
		return nil, fault.In(op, err)
	}
	return hook.Gpunb.CompileGo(op, &t.Function)
}

// plainType returns nil for anything but an unnamed number or a slice of those.
func plainType(t types.Type) reflect.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Slice:
		if elem := plainType(t.Elem()); elem != nil {
			return reflect.SliceOf(elem)
		}
	case *types.Basic:
		for _, zero := range []any{0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), 0.0} {
			if plain := reflect.TypeOf(zero); plain.Name() == types.Typ[t.Kind()].Name() {
				return plain
			}
		}
	}
	return nil
}
