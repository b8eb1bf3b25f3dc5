package cvalue

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/element"
)

// Holds reports whether memory of Go elements t can stand for C elements c.
func Holds(c *compiler.Type, t *element.Type) bool {
	switch {
	case c.Class == compiler.Void || sameLayout(c, t):
		return true
	case element.Go(t).Kind() == reflect.Array: // [16]float32 for the rows of float (*)[16]
		inner, err := element.Of(element.Go(t).Elem())
		return err == nil && Holds(c, inner)
	default:
		return c.Class == compiler.Vector && sameLayout(c.Elem, t)
	}
}

// Mismatch explains why Holds is false. Container is "an array" or "a slice".
func Mismatch(c *compiler.Type, t *element.Type, container string) error {
	want := GoType(c)
	if c.Class == compiler.Vector {
		want = GoType(c.Elem) + ", or " + want
	}
	return fmt.Errorf("it was given %s of %s; use elements of %s", container, describe(element.Go(t)), want)
}

func sameLayout(c *compiler.Type, t *element.Type) bool {
	if c.Size != t.Size {
		return false
	}
	switch c.Class {
	case compiler.Bool:
		return t.Class == element.Bool
	case compiler.Char:
		return t.IsInteger()
	case compiler.Signed:
		return t.Class == element.Signed
	case compiler.Unsigned, compiler.Half, compiler.Pointer:
		return t.Class == element.Unsigned
	case compiler.Float:
		return t.Class == element.Float
	case compiler.Vector:
		return t.Class == element.Composite && madeOf(c.Elem, element.Go(t))
	default:
		return t.Class == element.Composite
	}
}

// madeOf reports whether every number in t matches the C type component.
func madeOf(component *compiler.Type, t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return madeOf(component, t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !madeOf(component, field.Type) {
				return false
			}
		}
		return true
	case reflect.Complex64, reflect.Complex128:
		return component.Class == compiler.Float && uintptr(2*component.Size) == t.Size()
	default:
		elem, err := element.Of(t)
		return err == nil && sameLayout(component, elem)
	}
}

// GoType names the Go type that matches c.
func GoType(c *compiler.Type) string {
	switch c.Class {
	case compiler.Bool:
		return "bool"
	case compiler.Char:
		return "byte"
	case compiler.Signed:
		return fmt.Sprintf("int%d", 8*c.Size)
	case compiler.Unsigned, compiler.Pointer:
		return fmt.Sprintf("uint%d", 8*c.Size)
	case compiler.Half:
		return "uint16"
	case compiler.Float:
		return fmt.Sprintf("float%d", 8*c.Size)
	case compiler.Vector:
		return fmt.Sprintf("[%d]%s or a struct like it", c.Size/c.Elem.Size, GoType(c.Elem))
	default:
		return fmt.Sprintf("a struct or fixed array of %d bytes, without pointers", c.Size)
	}
}

// Bytes returns the memory of a slice's elements, or of the value that a pointer points at.
func Bytes(v reflect.Value) []byte {
	count := 1
	if v.Kind() == reflect.Slice {
		count = v.Len()
	}
	return unsafe.Slice((*byte)(v.UnsafePointer()), count*int(v.Type().Elem().Size()))
}

// Declaration writes a name with its type, as C does.
func Declaration(c *compiler.Type, name string) string {
	if name == "" || c.Text == "" || c.Text[len(c.Text)-1] == '*' {
		return c.Text + name
	}
	return c.Text + " " + name
}
