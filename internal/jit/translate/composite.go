package translate

import (
	"go/ast"
	"go/constant"
	"go/types"
)

// maxLiteral is far more elements than a thread has room for.
const maxLiteral = 1 << 16

func (f *function) composite(e *ast.CompositeLit, t types.Type) code {
	switch u := t.Underlying().(type) {
	case *types.Pointer: // The & is left out, inside another literal.
		return address(f.temporary("value", f.composite(e, u.Elem())))
	case *types.Struct:
		if len(e.Elts) == 0 {
			return f.zero(t)
		}
		return code{text: f.typeName(t, e.Pos()) + "{" + list(f.fieldValues(e, u)) + "}", typ: t}
	case *types.Array:
		return f.arrayOf(t, u.Len(), f.elementValues(e, u.Elem()))
	}
	return f.sliceOf(t, f.elementValues(e, elem(t)))
}

func (f *function) arrayOf(t types.Type, length int64, values []code) code {
	if len(values) == 0 {
		return f.zero(t)
	}
	c := code{text: f.typeName(t, f.pos) + "{{" + list(values) + "}}", typ: t}
	if int64(len(values)) == length {
		return c
	}
	// NVRTC forgets to zero the rest of such an array if it stands in another literal.
	f.noteZero(t)
	return f.temporary("literal", c)
}

func (f *function) fieldValues(e *ast.CompositeLit, s *types.Struct) []code {
	values := make([]code, s.NumFields())
	for i, value := range e.Elts {
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			value = pair.Value
			for at := range s.NumFields() {
				if s.Field(at).Name() == pair.Key.(*ast.Ident).Name {
					i = at
				}
			}
		}
		values[i] = f.as(f.expr(value), s.Field(i).Type())
	}
	for i := range values {
		if values[i].text == "" {
			values[i] = f.zero(s.Field(i).Type())
		}
	}
	return values
}

func (f *function) elementValues(e *ast.CompositeLit, t types.Type) []code {
	var values []code
	var i int64
	for _, value := range e.Elts {
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			i, _ = constant.Int64Val(constant.ToInt(f.constantOf(pair.Key, typeError)))
			value = pair.Value
		}
		if i >= maxLiteral {
			f.refuse(value.Pos(), "a literal in a kernel can have %d elements at most: pass a slice as a parameter", maxLiteral)
		}
		for int64(len(values)) <= i {
			values = append(values, code{})
		}
		values[i] = f.as(f.expr(value), t)
		i++
	}
	for i := range values {
		if values[i].text == "" {
			values[i] = f.zero(t)
		}
	}
	return values
}

// sliceOf stores values in a local array, and returns a slice of it.
func (f *function) sliceOf(t types.Type, values []code) code {
	n := number(int64(len(values)))
	if len(values) == 0 { // C++ has no empty array, and the slice must not be nil.
		values = []code{f.zero(elem(t))}
	}
	name := f.temporaryName("elements")
	f.emit("%s[] = {%s};", f.declaration(elem(t), name), list(values))
	return view(t, name, n)
}

// constantOf returns an expression's value, or refuses it with the message.
func (f *function) constantOf(e ast.Expr, message string) constant.Value {
	value := f.Info.Types[e].Value
	if value == nil {
		f.refuse(e.Pos(), "%s", message)
	}
	return value
}
