package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
)

// operand translates the right side of an operator. A constant count, such as 2.0, has no integer type of its own.
func (f *function) operand(op token.Token, e ast.Expr) code {
	value := f.Info.Types[e].Value
	if value != nil && (op == token.SHL || op == token.SHR) && !is(f.typeOf(e), types.IsInteger) {
		return literal(value, types.Typ[types.Uint])
	}
	return f.expr(e)
}

// binary applies any operator but && and ||.
func (f *function) binary(a code, op token.Token, b code, pos token.Pos) code {
	switch op {
	case token.EQL, token.NEQ:
		return f.equality(a, op, b)
	case token.LSS, token.LEQ, token.GTR, token.GEQ:
		return infix(boolType, a, op.String(), b)
	case token.SHL, token.SHR:
		return truncated(f.shift(a.exact(), op, b, pos)).spanning(a.bounds().apply(op, b.bounds()))
	}
	if is(a.typ, types.IsComplex) {
		c := infix(a.typ, a, op.String(), b)
		c.operator = ""
		return c
	}
	if !is(a.typ, types.IsInteger) {
		return infix(a.typ, a, op.String(), b)
	}
	if b.bare {
		a = a.exact()
	}
	result, s := f.arithmetic(a, op, b, pos), a.bounds().apply(op, b.bounds())
	if op == token.ADD || op == token.SUB || op == token.MUL || op == token.QUO && b.bounds().has(-1) {
		if wrapsIn16Bits(a.typ, s) {
			return wrapped(a.typ, result)
		}
	}
	return truncated(result).spanning(s)
}

// wrapsIn16Bits reports whether t has 16 bits, and a value in s may need more. Such a value must go through wrapped.
func wrapsIn16Bits(t types.Type, s span) bool { return sizeOf(t) == 2 && (s.lo == nil || !s.fits(t)) }

func wrapped(t types.Type, c code) code { return call(t, "go::wrap<"+basicName(t)+">", c) }

// truncated undoes C++'s promotion of 8 and 16 bits to int.
func truncated(c code) code {
	if !isNarrow(c.typ) {
		return c
	}
	narrow := cast(c.typ, c)
	narrow.operator, narrow.right = c.operator, c.right
	return narrow
}

// overflows reports whether C++, computing in t or its promotion, could meet a signed overflow on the way to a result in s.
func overflows(t types.Type, s span) bool {
	if isNarrow(t) {
		return !s.inside(between(math.MinInt32, math.MaxInt32))
	}
	return isSigned(t) && !s.fits(t)
}

func (f *function) arithmetic(a code, op token.Token, b code, pos token.Pos) code {
	t := a.typ
	switch op {
	case token.ADD, token.SUB, token.MUL:
		if overflows(t, a.bounds().apply(op, b.bounds())) {
			return call(t, helperFor(op), a, b)
		}
	case token.QUO, token.REM:
		divisors := b.bounds()
		if divisors.has(0) && !f.Unchecked {
			b = call(t, "go::nonzero", b.exact(), word(f.check(pos, "", "integer divide by zero")))
		}
		if divisors.has(-1) && overflows(t, between(0, 0).apply(token.SUB, a.bounds())) {
			return call(t, helperFor(op), a, b)
		}
	case token.AND_NOT:
		return infix(t, a, "&", prefix(t, "~", b.exact()))
	}
	return infix(t, a, op.String(), b)
}

func (f *function) shift(a code, op token.Token, count code, pos token.Pos) code {
	t, counts := a.typ, count.bounds()
	if !counts.isNatural() && !f.Unchecked {
		count = call(count.typ, "go::nonnegative", count, word(f.check(pos, "", "negative shift amount")))
	}
	if counts.inside(between(0, 8*sizeOf(t)-1)) {
		if result := a.bounds().apply(op, counts); op == token.SHR || result.isNatural() && !overflows(t, result) {
			return infix(t, a, op.String(), count)
		}
	}
	return call(t, helperFor(op), a, count)
}

func helperFor(op token.Token) string {
	return "go::" + map[token.Token]string{
		token.ADD: "add", token.SUB: "sub", token.MUL: "mul", token.QUO: "div", token.REM: "rem", token.SHL: "shl", token.SHR: "shr",
	}[op]
}

func (f *function) equality(a code, op token.Token, b code) code {
	if isNil(a.typ) {
		a, b = b, a
	}
	switch {
	case isKind[*types.Slice](a.typ):
		a = member(a.typ, a, "data")
	case isKind[*types.Struct](a.typ), isKind[*types.Array](a.typ), is(a.typ, types.IsComplex):
		f.needEquality(a.typ)
		if op == token.NEQ {
			return not(infix(boolType, a, "==", b))
		}
	}
	return infix(boolType, a, op.String(), b)
}
