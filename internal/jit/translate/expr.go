package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// expr translates an expression. It may first emit statements that the result relies on.
func (f *function) expr(e ast.Expr) code {
	t := f.typeOf(e)
	if value := f.Info.Types[e].Value; value != nil {
		return f.constantExpr(e, value, t)
	}
	if _, isCall := ast.Unparen(e).(*ast.CallExpr); !isCall && !isNil(t) && !isKind[*types.Tuple](t) {
		f.typeName(t, e.Pos())
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.expr(e.X)
	case *ast.Ident:
		return f.identifier(e)
	case *ast.SelectorExpr:
		return f.selector(e)
	case *ast.StarExpr:
		return f.dereference(f.expr(e.X), e.Pos())
	case *ast.IndexExpr:
		return f.index(e)
	case *ast.SliceExpr:
		return f.slice(e)
	case *ast.CompositeLit:
		return f.composite(e, t)
	case *ast.UnaryExpr:
		return f.unary(e, t)
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return f.inOrder(e, f.logical(f.whole(e.X), e.Op.String(), func() code { return f.whole(e.Y) }))
		}
		return f.binary(f.expr(e.X), e.Op, f.operand(e.Op, e.Y), e.OpPos)
	case *ast.CallExpr:
		if f.Info.Types[e.Fun].IsType() {
			return f.conversion(e.Args[0], t, e.Pos())
		}
		return f.inOrder(e, f.call(e))
	case *ast.TypeAssertExpr:
		f.refuse(e.Pos(), noInterfaces)
	}
	panic(f.refusal(e.Pos(), typeError))
}

// values translates a list, which may be one call with several results.
func (f *function) values(exprs []ast.Expr) []code {
	var values []code
	for _, e := range exprs {
		c := f.expr(e)
		tuple, ok := c.typ.(*types.Tuple)
		switch {
		case !ok:
			values = append(values, c)
		case c.parts != nil:
			return c.parts
		default:
			c = f.settled("results", c)
			for i := range tuple.Len() {
				values = append(values, member(tuple.At(i).Type(), c, resultField(i)))
			}
		}
	}
	return values
}

func (f *function) selector(e *ast.SelectorExpr) code {
	selection := f.Info.Selections[e]
	if selection == nil {
		if v, ok := f.Info.Uses[e.Sel].(*types.Var); ok {
			panic(f.outsideVariable(e.Pos(), v))
		}
		f.refuse(e.Pos(), typeError)
	}
	if c, ok := f.builtInIndex(e); ok {
		return c
	}
	return f.fields(f.expr(e.X), selection.Index(), e.Pos())
}

// fields follows a path of fields, through pointers too.
func (f *function) fields(c code, path []int, pos token.Pos) code {
	for _, i := range path {
		t, arrow := c.typ, isKind[*types.Pointer](c.typ)
		if arrow {
			t = elem(t)
		}
		f.typeName(t, pos)
		s := f.findStruct(t)
		if fieldType := t.Underlying().(*types.Struct).Field(i).Type(); arrow {
			c = code{text: f.nonNil(c, pos).at(primary) + "->" + s.fields[i], typ: fieldType}
		} else {
			c = member(fieldType, c, s.fields[i])
		}
	}
	return c
}

func (f *function) nonNil(pointer code, pos token.Pos) code {
	if !f.checksNil || strings.HasPrefix(pointer.text, "&") {
		return pointer
	}
	return call(pointer.typ, "go::nonnil", pointer, word(f.check(pos, "", "invalid memory address or nil pointer dereference")))
}

func (f *function) dereference(pointer code, pos token.Pos) code {
	return prefix(elem(pointer.typ), "*", f.nonNil(pointer, pos))
}

func address(place code) code { return prefix(types.NewPointer(place.typ), "&", place) }

func (f *function) unary(e *ast.UnaryExpr, t types.Type) code {
	x := f.expr(e.X)
	switch e.Op {
	case token.AND:
		if _, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok || isThread(x.typ) {
			x = f.temporary("value", x)
		}
		return address(x)
	case token.NOT:
		return not(x)
	case token.XOR:
		return truncated(prefix(t, "~", x.exact()))
	case token.SUB:
		if !is(t, types.IsInteger) {
			return prefix(t, "-", x)
		}
		s := between(0, 0).apply(token.SUB, x.bounds())
		if isSigned(t) && !isNarrow(t) && !s.fits(t) {
			return call(t, "go::neg", x.exact())
		}
		if wrapsIn16Bits(t, s) {
			return wrapped(t, prefix(t, "-", x.exact()))
		}
		return truncated(prefix(t, "-", x.exact())).spanning(s)
	}
	return x
}
