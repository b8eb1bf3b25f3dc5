package generate

import (
	"fmt"
	"math"
)

// constant returns an untyped constant that a number or boolean of type t can hold.
func (g *generator) constant(t *typ) expr {
	switch t.kind {
	case boolean:
		return primary("%s", pick(g, "true", "false", "(1<<70 > 1<<69)", "(0.1+0.2 == 0.3)"))
	case float:
		return g.floatConstant(t)
	}
	return g.spell(g.integerValue(t))
}

// integerValue returns the sign and magnitude of a value of t that is not 0.
func (g *generator) integerValue(t *typ) (negative bool, magnitude uint64) {
	highest := uint64(math.MaxUint64) >> (64 - t.size)
	if t.kind == signed {
		highest >>= 1
		if negative = g.chance(35); negative {
			highest++
		}
	}
	small := 1 + g.Uint64N(9)
	return negative, min(highest, pick(g, 1, small, small, small, highest, highest-1, 1<<g.IntN(t.size), 1+g.Uint64N(highest)))
}

// spell writes an integer in one of Go's many ways, some of which pass through values that no type holds.
func (g *generator) spell(negative bool, magnitude uint64) expr {
	format := "%d"
	if g.chance(30) {
		format = pick(g, "%#x", "%O", "0%o", "%#b", "0x_%X", "(%d << 90 >> 90)", "(1<<100 + %d - 1<<100)", "(%d * 1e30 / 1e30)",
			"('a' + %d - 97)", "(%d + 1/2)")
	}
	e := primary(format, magnitude)
	if negative {
		return unary("-", e)
	}
	return e
}

func (g *generator) floatConstant(t *typ) expr {
	choices := []string{
		"0", "1", "2", "3", "0.5", "0.1", "2.5", "1e10", "1e-10", "16777217", "0x1p-149", "0x1.8p-126", "math.Pi", "math.MaxFloat32",
		"(0.1 + 0.2)", "(1 / 3.0)", "(7 / 2)", "(1e400 / 1e399)", "(1 << 62)", "(1e20 + 1 - 1e20)",
		"1.00000005960464477539062500001", // as a float32, this differs if it is rounded to float64 first
	}
	if t.size == 64 {
		choices = append(choices, "math.MaxFloat64", "math.SmallestNonzeroFloat64", "9007199254740993", "1e300")
	}
	e := primary("%s", pick(g, choices...))
	if g.chance(25) {
		return unary("-", e)
	}
	return e
}

// constants declares a group of constants and uses one.
func (g *generator) constants() {
	t := g.integerType()
	first := g.newVariable(t)
	second := g.newVariable(t, first)
	value := g.value(t, 1)
	seen := g.newVariable(t, first, second)
	g.line("{")
	g.line("%s := %s", seen.name, value)
	g.line("const (%s %s = %s; _; %s)", first.name, pick(g, t.name, ""), pick(g, "iota + 3", "1 << (3 * iota)", "1 << (100 + iota) >> 98"), second.name)
	g.observe(fmt.Sprintf("(%s*%s + %s)", seen.name, second.name, first.name), t)
	g.line("}")
}
