package translate

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// constantExpr translates an expression whose value Go has worked out.
func (f *function) constantExpr(e ast.Expr, value constant.Value, t types.Type) code {
	if !is(t, types.IsNumeric|types.IsBoolean) {
		f.refuse(e.Pos(), "%s", f.typeRefusal(t))
	}
	c := literal(value, t)
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		if e.Kind == token.INT && is(t, types.IsInteger) && strings.HasPrefix(strings.ToLower(e.Value), "0x") {
			c.text = strings.Replace(c.text, c.span.lo.String(), "0x"+c.span.lo.Text(16), 1)
		}
	case *ast.Ident:
		if named, ok := f.Info.Uses[e].(*types.Const); ok && named.Pkg() == f.Pkg && !is(t, types.IsComplex) {
			return code{text: f.constantName(named, c), typ: t, span: c.span, stable: true}
		}
	}
	return c
}

// A typedConstant is a constant with a C++ type. An untyped one can have several.
type typedConstant struct {
	named    *types.Const
	typeName string
}

func (p *program) constantName(named *types.Const, value code) string {
	key := typedConstant{named, basicName(value.typ)}
	if p.constants[key] == "" {
		p.constants[key] = p.global(named.Name())
		p.constantLines = append(p.constantLines, line{text: fmt.Sprintf("constexpr %s %s = %s;", key.typeName, p.constants[key], value.text)})
	}
	return p.constants[key]
}

func number(n int64) code { return literal(constant.MakeInt64(n), intType) }

func literal(value constant.Value, t types.Type) code {
	c := code{typ: t, stable: true}
	switch {
	case is(t, types.IsBoolean):
		c.text = value.String()
	case is(t, types.IsComplex):
		part := partOf(t)
		c.text = fmt.Sprintf("%s{%s, %s}", basicName(t), floatText(constant.Real(value), part), floatText(constant.Imag(value), part))
	case is(t, types.IsFloat):
		c.text = floatText(value, t)
	default:
		n, _ := new(big.Int).SetString(constant.ToInt(value).ExactString(), 10)
		c.span = span{n, n}
		switch c.text = n.String(); {
		case c.span.inside(between(-math.MaxInt32, math.MaxInt32)):
			c.bare = true
		case n.Cmp(spanOf(t).lo) == 0: // C++ would negate a number that is too large.
			c.text = fmt.Sprintf("(%d%s - 1)", plus(n, 1), integerSuffix(t))
		default:
			c.text += integerSuffix(t)
		}
	}
	if c.text[0] == '-' {
		c.prec = prefixed
	}
	return c
}

func integerSuffix(t types.Type) (suffix string) {
	if !isSigned(t) {
		suffix = "u"
	}
	if sizeOf(t) == 8 {
		return strings.ToUpper(suffix) + "LL"
	}
	return suffix
}

// floatText returns the shortest literal that gives the value, rounded to t.
func floatText(value constant.Value, t types.Type) string {
	x, _ := constant.Float64Val(constant.ToFloat(value))
	suffix := ""
	if sizeOf(t) == 4 {
		rounded, _ := constant.Float32Val(constant.ToFloat(value))
		x, suffix = float64(rounded), "f"
	}
	if x == 0 {
		return "0.0" + suffix // Go has no constant for -0.
	}
	text := strconv.FormatFloat(x, 'g', -1, 8*int(sizeOf(t)))
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text + suffix
}

// partOf returns the type of a complex number's parts.
func partOf(t types.Type) types.Type {
	if sizeOf(t) == 8 {
		return types.Typ[types.Float32]
	}
	return float64Type
}

func (f *function) zero(t types.Type) code {
	name := f.typeName(t, f.pos)
	f.noteZero(t)
	switch {
	case is(t, types.IsBoolean):
		return literal(constant.MakeBool(false), t)
	case is(t, types.IsNumeric):
		return literal(constant.MakeInt64(0), t)
	case isKind[*types.Pointer](t):
		return code{text: "(" + name + ")nullptr", prec: prefixed, typ: t, stable: true}
	}
	return code{text: name + "{}", typ: t, stable: true}
}

// noteZero is told of every type whose zero value the program makes.
func (p *program) noteZero(t types.Type) {
	p.makesNil = p.makesNil || contains(t, isKind[*types.Pointer])
}

// as readies c for a place of type t.
func (f *function) as(c code, t types.Type) code {
	if isNil(c.typ) {
		return f.zero(t)
	}
	return c
}
