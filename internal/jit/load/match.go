package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strings"
)

// A matcher compares the source's types with the running program's, and learns what type parameters stand for.
type matcher struct {
	bound map[*types.TypeParam]reflect.Type
	// open ends the walk through a type that contains itself.
	open map[reflect.Type]bool
}

func newMatcher() matcher {
	return matcher{map[*types.TypeParam]reflect.Type{}, map[reflect.Type]bool{}}
}

// match lets through what no kernel can take, such as maps and the types of other packages: those have better refusals.
func (m matcher) match(t types.Type, actual reflect.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		if m.bound[t] == nil {
			m.bound[t] = actual
		}
		return m.bound[t] == actual
	case *types.Named:
		if name, _, _ := strings.Cut(actual.Name(), "["); name != t.Obj().Name() || m.open[actual] {
			return name == t.Obj().Name()
		}
		m.open[actual] = true
		defer delete(m.open, actual)
		return m.matchShape(t.Underlying(), actual)
	default:
		return t == types.Typ[types.Invalid] || (actual.PkgPath() == "" || actual.Kind() == reflect.UnsafePointer) && m.matchShape(t, actual)
	}
}

func (m matcher) matchShape(t types.Type, actual reflect.Type) bool {
	switch kind := actual.Kind(); t := t.(type) {
	case *types.Basic:
		return t.Kind() == types.Invalid || t == basicOf(kind)
	case *types.Slice:
		return kind == reflect.Slice && m.match(t.Elem(), actual.Elem())
	case *types.Pointer:
		return kind == reflect.Pointer && m.match(t.Elem(), actual.Elem())
	case *types.Array:
		return kind == reflect.Array && t.Len() == int64(actual.Len()) && m.match(t.Elem(), actual.Elem())
	case *types.Struct:
		same := kind == reflect.Struct && t.NumFields() == actual.NumField()
		for i := 0; same && i < t.NumFields(); i++ {
			same = t.Field(i).Name() == actual.Field(i).Name && m.match(t.Field(i).Type(), actual.Field(i).Type)
		}
		return same
	case *types.Signature:
		return kind == reflect.Func && m.matchAll(t.Params(), actual.NumIn(), actual.In) && m.matchAll(t.Results(), actual.NumOut(), actual.Out)
	default:
		return true
	}
}

func (m matcher) matchAll(list *types.Tuple, n int, at func(int) reflect.Type) bool {
	same := list.Len() == n
	for i := 0; same && i < n; i++ {
		same = m.match(list.At(i).Type(), at(i))
	}
	return same
}

func basicOf(kind reflect.Kind) *types.Basic {
	if kind == reflect.UnsafePointer {
		return types.Typ[types.UnsafePointer]
	}
	if object := types.Universe.Lookup(kind.String()); object != nil {
		basic, _ := object.Type().(*types.Basic)
		return basic
	}
	return nil
}

// typeOf returns the source's type for one of the program's, or nil if it has none or cannot tell which.
func (p *checked) typeOf(actual reflect.Type) types.Type {
	if actual.PkgPath() != "" {
		return p.namedTypeOf(actual)
	}
	switch actual.Kind() {
	case reflect.Slice, reflect.Array:
		elem := p.typeOf(actual.Elem())
		if elem == nil {
			return nil
		} else if actual.Kind() == reflect.Slice {
			return types.NewSlice(elem)
		}
		return types.NewArray(elem, int64(actual.Len()))
	case reflect.Struct:
		var fields []*types.Var
		for field := range actual.Fields() {
			t := p.typeOf(field.Type)
			if t == nil {
				return nil
			}
			fields = append(fields, types.NewField(token.NoPos, p.pkg, field.Name, t, field.Anonymous))
		}
		return types.NewStruct(fields, nil)
	}
	if basic := basicOf(actual.Kind()); basic != nil {
		return basic
	}
	return nil
}

// namedTypeOf looks at every mention of a type, which finds local types and the instances of generic ones too.
func (p *checked) namedTypeOf(actual reflect.Type) (found types.Type) {
	if !strings.HasPrefix(actual.String(), p.pkg.Name()+".") {
		return nil
	}
	for _, file := range p.files {
		for node := range ast.Preorder(file) {
			expr, _ := node.(ast.Expr)
			named, ok := p.info.TypeOf(expr).(*types.Named)
			if !ok || named.Obj().Pkg() != p.pkg || named.TypeArgs().Len() < named.TypeParams().Len() {
				continue
			}
			switch m := newMatcher(); {
			case !m.match(named, actual) || len(m.bound) > 0:
			case found == nil:
				found = named
			case !types.Identical(found, named) && (named.NumMethods() > 0 || found.(*types.Named).NumMethods() > 0):
				return nil
			}
		}
	}
	return found
}
