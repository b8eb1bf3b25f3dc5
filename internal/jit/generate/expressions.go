package generate

import (
	"fmt"
	"go/token"
	"strings"
)

// expr is an expression with the precedence of its outermost operator. It gets only the parentheses that Go needs,
// since C needs others.
type expr struct {
	text       string
	precedence int
}

func (e expr) String() string { return e.text }

func (e expr) atLeast(precedence int) string {
	if e.precedence < precedence {
		return "(" + e.text + ")"
	}
	return e.text
}

func primary(format string, args ...any) expr {
	return expr{fmt.Sprintf(format, args...), token.HighestPrec}
}

func unary(op string, x expr) expr {
	if x.precedence == token.UnaryPrec {
		op += " "
	}
	return expr{op + x.atLeast(token.UnaryPrec), token.UnaryPrec}
}

func binary(x expr, op token.Token, y expr) expr {
	p := op.Precedence()
	return expr{fmt.Sprint(x.atLeast(p), " ", op, " ", y.atLeast(p+1)), p}
}

func convert(t *typ, x expr) expr { return primary("%s(%s)", t.name, x) }

func number(n int) expr { return primary("%d", n) }

// value returns an expression of type t that is no constant, so that no operation on it overflows when compiled.
func (g *generator) value(t *typ, depth int) expr {
	if depth <= 0 {
		return g.leaf(t, 0)
	}
	if g.chance(12) {
		if call, ok := g.pureCall(t, depth-1); ok {
			return call
		}
	}
	switch {
	case g.chance(12):
		return g.leaf(t, depth-1)
	case g.chance(3):
		return primary("choose(%s, %s, %s)", g.condition(depth-1), g.value(t, depth-1), g.value(t, depth-1))
	case t.kind == boolean:
		return g.condition(depth)
	case t.kind == float:
		return g.floatValue(t, depth-1)
	case t.isInteger():
		return g.integer(t, depth-1)
	case g.chance(50):
		return g.literal(t, depth-1)
	}
	return g.leaf(t, depth-1)
}

// operand is like value, but may be an untyped constant.
func (g *generator) operand(t *typ, depth int) expr {
	if t.kind <= float && g.chance(25) {
		return g.constant(t)
	}
	return g.value(t, depth)
}

// operands returns two of type t, of which at most one is constant.
func (g *generator) operands(t *typ, depth int) (x, y expr) {
	x, y = g.value(t, depth), g.operand(t, depth)
	for tries := 0; x == y && tries < 3; tries++ {
		y = g.operand(t, depth)
	}
	if g.chance(35) {
		return y, x
	}
	return x, y
}

// leaf reads a variable or a part of one, or else counts a tick, which shows the order of calls.
func (g *generator) leaf(t *typ, depth int) expr {
	if t.kind > float || g.chance(90) {
		if p, ok := g.place(t.is, depth, reading); ok {
			return p.expr
		}
		if t.isNumber() {
			if p, ok := g.place((*typ).isInteger, depth, reading); ok {
				return convert(t, p.expr)
			}
		}
	}
	switch {
	case t.kind == boolean:
		return binary(primary("p.tick()"), token.LSS, primary("1<<63"))
	case t.isNumber():
		return convert(t, primary("p.tick()"))
	}
	return g.literal(t, 0)
}

// literal is in parentheses, without which it could not stand in the head of an if, for or switch.
func (g *generator) literal(t *typ, depth int) expr {
	n, keyed := max(t.size, len(t.fields)), g.chance(40)
	order := g.Perm(n)[:g.IntN(n+1)]
	if keyed {
		n = len(order)
	}
	return primary("(%s{%s})", t.name, list(n, func(i int) string {
		if keyed {
			i = order[i]
		}
		key, elem := fmt.Sprint(i), t.elem
		if t.kind == record {
			key, elem = t.fields[i].name, t.fields[i].typ
		}
		if keyed {
			return key + ": " + g.operand(elem, depth).text
		}
		return g.operand(elem, depth).text
	}))
}

func (g *generator) condition(depth int) expr {
	switch roll := g.IntN(100); {
	case depth <= 0:
		return g.leaf(boolType(), 0)
	case roll < 25:
		return binary(g.condition(max(1, depth-1)), pick(g, token.LAND, token.LOR), g.condition(depth-1))
	case roll < 32:
		return unary("!", g.condition(depth-1))
	case roll < 44:
		x, y := g.operands(g.valueType(70), depth-1)
		return binary(x, pick(g, token.EQL, token.NEQ), y)
	case roll < 50:
		x := g.value(sized(float, 64), depth-1)
		return primary(pick(g, "math.IsNaN(%s)", "math.IsInf(%s, 0)", "math.IsInf(%s, -1)", "math.Signbit(noNaN(%s))"), x)
	}
	x, y := g.operands(g.scalarType((*typ).isNumber), depth-1)
	return binary(x, pick(g, token.LSS, token.LEQ, token.GTR, token.GEQ, token.EQL, token.NEQ), y)
}

func (g *generator) extremum(t *typ, depth int) expr {
	x, y := g.operands(t, depth)
	args := []string{x.text, y.text}
	if g.chance(25) {
		args = append(args, g.operand(t, 0).text)
	}
	return primary("%s(%s)", pick(g, "min", "max"), strings.Join(args, ", "))
}
