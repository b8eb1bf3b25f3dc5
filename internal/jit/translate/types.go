package translate

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"
)

const jitPath = "github.com/gpunb/gpunb/gpunb/jit"

var (
	intType     = types.Typ[types.Int]
	boolType    = types.Typ[types.Bool]
	float64Type = types.Typ[types.Float64]
)

// All hosts are 64-bit, and lay values out alike.
func sizeOf(t types.Type) int64 { return types.SizesFor("gc", "amd64").Sizeof(t) }

func is(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func isSigned(t types.Type) bool { return is(t, types.IsInteger) && !is(t, types.IsUnsigned) }

// isNarrow reports whether C++ promotes t to int before it computes.
func isNarrow(t types.Type) bool { return is(t, types.IsInteger) && sizeOf(t) < 4 }

func isKind[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

func isNil(t types.Type) bool { return t == types.Typ[types.UntypedNil] }

func isThread(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == "Thread" && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == jitPath
}

// elem returns what an array, a slice or a pointer holds.
func elem(t types.Type) types.Type { return t.Underlying().(interface{ Elem() types.Type }).Elem() }

// contains reports whether t, or a field or an element that is stored in it, matches.
func contains(t types.Type, match func(types.Type) bool) bool {
	if match(t) {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return contains(t.Elem(), match)
	case *types.Struct:
		for field := range t.Fields() {
			if contains(field.Type(), match) {
				return true
			}
		}
	}
	return false
}

func isReference(t types.Type) bool { return isKind[*types.Pointer](t) || isKind[*types.Slice](t) }

func hasReferences(t types.Type) bool { return contains(t, isReference) }

// hasGoLayout reports whether C++ lays t out as Go does. It cannot where Go has something of no size.
func hasGoLayout(t types.Type) bool {
	return !contains(t, func(t types.Type) bool { return sizeOf(t) == 0 })
}

func basicName(t types.Type) string {
	switch t.Underlying().(*types.Basic).Kind() {
	case types.Bool:
		return "bool"
	case types.Int8:
		return "int8_t"
	case types.Int16:
		return "int16_t"
	case types.Int32:
		return "int"
	case types.Int, types.Int64:
		return "long long"
	case types.Uint8:
		return "uint8_t"
	case types.Uint16:
		return "uint16_t"
	case types.Uint32:
		return "unsigned"
	case types.Uint, types.Uint64, types.Uintptr:
		return "unsigned long long"
	case types.Float32:
		return "float"
	case types.Float64:
		return "double"
	case types.Complex64:
		return "go::complex<float>"
	case types.Complex128:
		return "go::complex<double>"
	}
	return ""
}

// maxNesting ends the walk through a type such as `type T []T`.
const maxNesting = 50

// typeName returns the C++ for t, or refuses it at pos.
func (p *program) typeName(t types.Type, pos token.Pos) string { return p.nestedName(t, pos, 0) }

func (p *program) nestedName(t types.Type, pos token.Pos, depth int) string {
	if depth > maxNesting {
		p.refuse(pos, "the type %s is made of itself: put a struct in between", p.goName(t))
	}
	if isThread(t) {
		return "go::Thread"
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if name := basicName(u); name != "" {
			return name
		}
	case *types.Pointer:
		return declaration(p.nestedName(u.Elem(), pos, depth+1), "*")
	case *types.Slice:
		return "go::slice<" + p.nestedName(u.Elem(), pos, depth+1) + ">"
	case *types.Array:
		return fmt.Sprintf("go::array<%s, %d>", p.nestedName(u.Elem(), pos, depth+1), u.Len())
	case *types.Struct:
		return p.structName(t, pos)
	}
	panic(p.refusal(pos, "%s", p.typeRefusal(t)))
}

const (
	noStrings        = "a kernel cannot use strings, except constants given to Printf or panic: use numbers, or a []byte"
	noFunctionValues = "a kernel cannot use a function as a value: call it by name, or declare it with f := func... and only call f"
	noChannels       = "a kernel cannot use channels: threads talk through jit.Shared, atomics and shuffles"
	noInterfaces     = "a kernel cannot use interfaces: use a concrete type, or a type parameter"
	typeError        = "this has a type error, or uses something whose source was not found: a kernel can use its own package, jit, math and math/bits"
)

func (p *program) typeRefusal(t types.Type) string {
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		return fmt.Sprintf("the type parameter %s belongs to a function around the kernel: declare the kernel as a generic function of its own", t)
	}
	switch t.Underlying().(type) {
	case *types.Map:
		return "a kernel cannot use maps: use a slice or an array, indexed by the key"
	case *types.Chan:
		return noChannels
	case *types.Interface:
		return noInterfaces
	case *types.Signature:
		return noFunctionValues
	}
	switch {
	case is(t, types.IsString):
		return noStrings
	case t.Underlying() == types.Typ[types.UnsafePointer]:
		return "a kernel cannot use unsafe.Pointer: use a slice, or math.Float32bits and its kin"
	}
	return typeError
}

// declaration puts a name after a C++ type.
func declaration(typeName, name string) string {
	if strings.HasSuffix(typeName, "*") {
		return typeName + name
	}
	return typeName + " " + name
}

func (f *function) declaration(t types.Type, name string) string {
	return declaration(f.typeName(t, f.pos), name)
}
