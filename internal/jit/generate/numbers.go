package generate

import (
	"fmt"
	"go/token"
	"math"
)

func (g *generator) integer(t *typ, depth int) expr {
	switch roll := g.IntN(100); {
	case roll < 55:
		op := g.integerOperator()
		if g.chance(20) {
			return g.fromConstant(t, op, depth)
		}
		return binary(g.value(t, depth), op, g.rightSide(t, op, depth))
	case roll < 63:
		return unary(pick(g, "-", "-", "^", "^", "+"), g.value(t, depth))
	case roll < 69:
		return g.extremum(t, depth)
	case roll < 80:
		return convert(t, g.value(g.integerType(), depth))
	case roll < 86:
		return g.truncation(t, depth)
	case roll < 89:
		if p, ok := g.place(func(u *typ) bool { return u.kind == slice }, 0, reading); ok {
			return convert(t, primary("%s(%s)", pick(g, "len", "cap"), p))
		}
	}
	return convert(t, g.bitsCall(depth))
}

func (g *generator) integerOperator() token.Token {
	return pick(g, token.ADD, token.ADD, token.SUB, token.SUB, token.MUL, token.MUL, token.QUO, token.REM,
		token.AND, token.OR, token.XOR, token.AND_NOT, token.SHL, token.SHR)
}

// fromConstant applies op to a constant and a value.
func (g *generator) fromConstant(t *typ, op token.Token, depth int) expr {
	switch op {
	case token.SHL, token.SHR:
		// The constant takes its type from around the shift.
		shift := binary(g.constant(t), op, g.shiftCount(depth))
		return pick(g, convert(t, shift), binary(shift, token.XOR, g.leaf(t, 0)))
	case token.QUO, token.REM:
		return binary(g.constant(t), op, g.divisor(t, depth))
	}
	return binary(g.constant(t), op, g.value(t, depth))
}

// rightSide returns what may follow op.
func (g *generator) rightSide(t *typ, op token.Token, depth int) expr {
	switch {
	case op == token.SHL || op == token.SHR:
		if g.chance(35) {
			return number(pick(g, g.IntN(t.size), g.IntN(t.size), t.size-1, t.size, t.size+1, 32, 64, 300))
		}
		return g.shiftCount(depth)
	case (op == token.QUO || op == token.REM) && t.isInteger():
		if g.chance(35) {
			return g.constant(t)
		}
		return g.divisor(t, depth)
	}
	return g.operand(t, depth)
}

func (g *generator) divisor(t *typ, depth int) expr {
	if g.takeRisk(35) {
		return g.value(t, depth)
	}
	return binary(g.value(t, depth), token.OR, number(pick(g, 1, 1, 2)))
}

func (g *generator) shiftCount(depth int) expr {
	t := g.integerType()
	if t.kind == signed && g.takeRisk(50) {
		return binary(binary(g.value(t, depth), token.REM, number(40)), token.ADD, number(pick(g, 0, 20)))
	}
	if t.kind == unsigned && g.chance(35) {
		return g.value(t, depth)
	}
	return binary(g.value(t, depth), token.AND, number(pick(g, 7, 15, 31, 63, 127)))
}

// truncation converts a float that is within t's range, since Go leaves the result open for any other.
func (g *generator) truncation(t *typ, depth int) expr {
	from := g.builtinFloat()
	low, high := -1.0, math.Ldexp(1, t.size)
	if t.kind == signed {
		low, high = -high/2, high/2
	}
	return convert(t, primary("within(%s, %x, %x)", g.value(from, depth), low, high))
}

func (g *generator) bitsCall(depth int) expr {
	t := sized(unsigned, 8<<g.IntN(4))
	suffix := fmt.Sprint(t.size)
	if g.chance(15) {
		t.name, t.size, suffix = "uint", 64, ""
	}
	switch name := pick(g, "LeadingZeros", "TrailingZeros", "OnesCount", "Len", "Reverse", "ReverseBytes", "RotateLeft", "Float"); {
	case name == "RotateLeft":
		return primary("bits.RotateLeft%s(%s, %s)", suffix, g.value(t, depth), g.operand(intType(), depth))
	case name == "Float" || name == "ReverseBytes" && t.size == 8:
		f := g.builtinFloat()
		return primary("math.Float%dbits(noNaN(%s))", f.size, g.value(f, depth))
	default:
		return primary("bits.%s%s(%s)", name, suffix, g.value(t, depth))
	}
}

// wideArithmetic calls one of the functions of math and math/bits that have two results.
func (g *generator) wideArithmetic() {
	t := sized(unsigned, pick(g, 32, 64))
	x, y := g.operands(t, 1)
	var call string
	switch name := pick(g, "Add", "Sub", "Mul", "Modf", "Frexp"); name {
	case "Frexp":
		g.define(fmt.Sprintf("math.Frexp(%s)", g.value(sized(float, 64), 1)), sized(float, 64), intType())
		return
	case "Mul":
		call = fmt.Sprintf("bits.Mul%d(%s, %s)", t.size, x, y)
	case "Modf":
		t = sized(float, 64)
		call = fmt.Sprintf("math.Modf(%s)", g.value(t, 1))
	default:
		call = fmt.Sprintf("bits.%s%d(%s, %s, %s)", name, t.size, x, y, binary(g.value(t, 0), token.AND, number(1)))
	}
	g.define(call, t, t)
}

func (g *generator) floatValue(t *typ, depth int) expr {
	switch roll := g.IntN(100); {
	case roll < 50:
		x, y := g.operands(t, depth)
		op := pick(g, token.ADD, token.SUB, token.MUL, token.MUL, token.QUO)
		if op.Precedence() == token.MUL.Precedence() && !ModeOf(g.seed).Unfused {
			return convert(t, binary(x, op, y)) // a conversion forbids fusing
		}
		return binary(x, op, y)
	case roll < 55:
		return unary("-", g.value(t, depth))
	case roll < 67:
		return g.extremum(t, depth)
	case roll < 80:
		return convert(t, g.value(g.scalarType((*typ).isNumber), depth))
	case roll < 84:
		return convert(t, g.complexPart(depth))
	case roll < 87:
		from := sized(unsigned, pick(g, 32, 64))
		return convert(t, primary("math.Float%dfrombits(%s)", from.size, g.value(from, depth)))
	}
	return convert(t, g.mathCall(depth))
}

// complexPart returns a part of a sum, difference or product of complex numbers.
// A quotient comes from Go's run-time library, which fuses on some processors.
func (g *generator) complexPart(depth int) expr {
	t := g.builtinFloat()
	operand := func() expr {
		x, y := g.operands(t, max(0, depth-1))
		return primary("complex(%s, %s)", x, y)
	}
	ops := []token.Token{token.ADD, token.SUB}
	if ModeOf(g.seed).Unfused {
		ops = append(ops, token.MUL, token.MUL)
	}
	return primary("%s(%s)", pick(g, "real", "imag"), binary(operand(), pick(g, ops...), operand()))
}

// mathCall uses only functions whose results are exact or correctly rounded.
func (g *generator) mathCall(depth int) expr {
	argument := func() expr {
		return convert(sized(float, 64), g.value(g.scalarType(func(t *typ) bool { return t.kind == float }), depth))
	}
	name := pick(g, "Abs", "Sqrt", "Floor", "Ceil", "Trunc", "Round", "RoundToEven", "Logb", "Min", "Max", "Mod", "Dim", "Nextafter",
		"Copysign", "FMA", "Ldexp", "Inf")
	switch name {
	case "Ldexp":
		return primary("math.Ldexp(%s, %s)", argument(), binary(g.value(intType(), depth), token.REM, number(pick(g, 40, 2200, 1<<40))))
	case "Min", "Max", "Mod", "Dim", "Nextafter":
		return primary("math.%s(%s, %s)", name, argument(), argument())
	case "Copysign":
		return primary("math.Copysign(%s, noNaN(%s))", argument(), argument())
	case "FMA":
		return primary("math.FMA(%s, %s, %s)", argument(), argument(), argument())
	case "Inf":
		return pick(g, primary("math.NaN()"), primary("math.Inf(%s)", g.operand(intType(), 0)))
	default:
		return primary("math.%s(%s)", name, argument())
	}
}
