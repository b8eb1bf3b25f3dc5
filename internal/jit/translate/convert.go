package translate

import (
	"go/ast"
	"go/token"
	"go/types"
)

func (f *function) conversion(arg ast.Expr, to types.Type, pos token.Pos) code {
	name := f.typeName(to, pos)
	if value := f.Info.Types[arg].Value; value != nil { // With a type parameter, the result is no constant to Go.
		if !is(to, types.IsNumeric|types.IsBoolean) {
			f.refuse(arg.Pos(), noStrings)
		}
		return literal(value, to)
	}
	if c, ok := f.singlePrecisionMath(arg, to); ok {
		return c
	}
	if is(to, types.IsFloat) && types.Identical(f.typeOf(arg).Underlying(), to.Underlying()) {
		return f.rounded(arg, to)
	}
	c := f.as(f.expr(arg), to)
	switch {
	case isKind[*types.Slice](c.typ) && !isKind[*types.Slice](to):
		return f.sliceToArray(c, to, pos)
	case f.typeName(c.typ, pos) == name || !is(to, types.IsNumeric):
		c.typ = to
		return c
	case is(to, types.IsComplex):
		return call(to, "go::convert<"+basicName(partOf(to))+">", c)
	}
	stable := c.stable
	if is(to, types.IsInteger) && is(c.typ, types.IsFloat) {
		// A GPU would clamp where Go's compilers go through a wider integer and wrap.
		if sizeOf(to) < 4 {
			c = cast(types.Typ[types.Int32], c)
		} else if sizeOf(to) == 4 && is(to, types.IsUnsigned) {
			c = cast(types.Typ[types.Int64], c)
		}
	}
	converted := cast(to, c)
	if is(to, types.IsInteger) && is(c.typ, types.IsInteger) {
		switch {
		case sizeOf(c.typ) > 2 && wrapsIn16Bits(to, c.bounds()):
			converted = wrapped(to, c)
		case isNarrow(c.typ) && sizeOf(to) > sizeOf(c.typ):
			converted = cast(to, call(types.Typ[types.Int32], "go::widen", c))
		}
		converted = converted.spanning(c.bounds())
	}
	converted.stable = stable
	return converted
}

// rounded converts a float to its own type, which in Go keeps a product from fusing with a later sum.
func (f *function) rounded(arg ast.Expr, to types.Type) code {
	if e, ok := ast.Unparen(arg).(*ast.BinaryExpr); ok && e.Op == token.MUL {
		name := "__dmul_rn"
		if sizeOf(to) == 4 {
			name = "__fmul_rn"
		}
		return call(to, name, f.expr(e.X), f.expr(e.Y))
	}
	c := f.expr(arg)
	if c.typ = to; c.prec == sum {
		return c
	}
	return call(to, "go::rounded", c)
}

// sliceToArray converts a slice to an array, or to a pointer to one.
func (f *function) sliceToArray(slice code, to types.Type, pos token.Pos) code {
	array := to
	if isKind[*types.Pointer](to) {
		array = elem(to)
	}
	length := number(array.Underlying().(*types.Array).Len())
	if length.span.has(0) {
		f.refuse(pos, "a kernel cannot convert a slice to an array of no elements: write the array as a literal")
	}
	args := []code{slice}
	if !f.Unchecked {
		args = append(args, word(f.check(pos, "", "cannot convert slice with length %[1]d to array or pointer to array with length %[2]d")))
	}
	pointer := call(to, "go::as_array<"+length.text+">", args...)
	if isKind[*types.Pointer](to) {
		return pointer
	}
	return prefix(to, "*", pointer)
}
