// Package element describes the Go types that arrays hold, so that only a thin layer of gpunb is generic.
// Generic code is compiled again in every notebook cell; code that works from a Type is compiled once.
package element

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/gpunb/gpunb/internal/fault"
)

// Class says how an element's bits are read.
type Class uint8

// The classes. Composite covers structs, arrays and complex numbers.
const (
	Composite Class = iota
	Bool
	Signed
	Unsigned
	Float
)

// Type is a Go type without pointers.
type Type struct {
	Class Class
	Size  int
	// goType is a reflect.Type. A cell that can reach that type by name compiles some 40 wrappers for its methods.
	goType any
}

// Go returns the Go type that t describes.
func Go(t *Type) reflect.Type { return t.goType.(reflect.Type) }

var types sync.Map // reflect.Type to *Type

// Of describes t, or says why an array cannot hold it. Equal types give the same pointer.
func Of(t reflect.Type) (*Type, error) {
	if known, ok := types.Load(t); ok {
		return known.(*Type), nil
	}
	if part := pointerIn(t, ""); part != "" {
		return nil, fault.New(fault.ErrArgument,
			"type %v cannot go to a device, because %s; use numbers, bools, and fixed arrays and structs of them", t, part)
	}
	if t.Size() == 0 {
		return nil, fault.New(fault.ErrArgument, "type %v has size 0; use a type that holds a value", t)
	}
	known, _ := types.LoadOrStore(t, &Type{goType: t, Class: classOf(t.Kind()), Size: int(t.Size())})
	return known.(*Type), nil
}

// String returns the type's name in Go.
func (t *Type) String() string { return Go(t).String() }

// IsInteger reports whether t is a signed or unsigned integer.
func (t *Type) IsInteger() bool { return t.Class == Signed || t.Class == Unsigned }

// CName returns the C type with the same bits, or "" for a composite.
func (t *Type) CName() string {
	switch t.Class {
	case Bool:
		return "bool"
	case Float:
		return [...]string{4: "float", 8: "double"}[t.Size]
	case Signed:
		return [...]string{1: "signed char", 2: "short", 4: "int", 8: "long long"}[t.Size]
	case Unsigned:
		return Word(t.Size)
	default:
		return ""
	}
}

// Word returns the unsigned C type of the given size, or "" if there is none.
func Word(size int) string {
	if size >= len(words) {
		return ""
	}
	return words[size]
}

var words = [...]string{1: "unsigned char", 2: "unsigned short", 4: "unsigned int", 8: "unsigned long long"}

func classOf(kind reflect.Kind) Class {
	switch {
	case kind == reflect.Bool:
		return Bool
	case reflect.Int <= kind && kind <= reflect.Int64:
		return Signed
	case reflect.Uint <= kind && kind <= reflect.Uintptr:
		return Unsigned
	case kind == reflect.Float32 || kind == reflect.Float64:
		return Float
	default:
		return Composite
	}
}

// pointerIn describes the first part of t that holds a pointer, or returns "".
func pointerIn(t reflect.Type, path string) string {
	switch kind := t.Kind(); {
	case kind == reflect.Array:
		return pointerIn(t.Elem(), path)
	case kind == reflect.Struct:
		for field := range t.Fields() {
			if part := pointerIn(field.Type, path+"."+field.Name); part != "" {
				return part
			}
		}
		return ""
	case classOf(kind) != Composite || kind == reflect.Complex64 || kind == reflect.Complex128:
		return ""
	case path == "":
		return "it holds a pointer to host memory"
	default:
		return fmt.Sprintf("field %s (%v) holds a pointer to host memory", path[1:], t)
	}
}
