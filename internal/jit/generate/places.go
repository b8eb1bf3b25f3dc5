package generate

import (
	"fmt"
	"go/token"
	"slices"
)

// place is an addressable expression.
type place struct {
	expr
	typ *typ
}

type access bool

const (
	reading access = false
	writing access = true
)

// holds reports whether t or a part of it suits.
func holds(t *typ, suits func(*typ) bool) bool {
	return suits(t) || t.elem != nil && holds(t.elem, suits) ||
		slices.ContainsFunc(t.fields, func(f field) bool { return holds(f.typ, suits) })
}

// place returns a variable, or a part of one, whose type suits.
func (g *generator) place(suits func(*typ) bool, depth int, use access) (place, bool) {
	roots := slices.DeleteFunc(g.visible(), func(v variable) bool { return !holds(v.typ, suits) || v.counter && use == writing })
	if len(roots) == 0 {
		return place{}, false
	}
	v := pick(g, roots...)
	p := place{primary("%s", v.name), v.typ}
	if v.pointer && (suits(v.typ) || g.chance(30)) {
		p.expr = primary("(*%s)", v.name)
	}
	for !suits(p.typ) {
		if p.typ.isIndexed() {
			p = place{primary("%s[%s]", p, g.index(p, depth)), p.typ.elem}
			continue
		}
		f := pick(g, slices.DeleteFunc(slices.Clone(p.typ.fields), func(f field) bool { return !holds(f.typ, suits) })...)
		p.typ = f.typ
		if promoted := f.embedded && !suits(f.typ) && g.chance(70); !promoted {
			p.expr = primary("%s.%s", p, f.name)
		}
	}
	return p, true
}

// index returns an index into p. A slice is always a plain variable, and is never empty.
func (g *generator) index(p place, depth int) expr {
	switch {
	case g.takeRisk(12):
		return g.wildIndex(p, depth)
	case p.typ.kind == array && (depth == 0 || g.chance(30)):
		return number(g.IntN(p.typ.size))
	case depth == 0:
		return pick(g, number(0), binary(primary("len(%s)", p), token.SUB, number(1)))
	case p.typ.kind == slice:
		return g.below(primary("len(%s)", p), depth-1)
	}
	return g.below(number(p.typ.size), depth-1)
}

// below returns a value from 0 to limit-1.
func (g *generator) below(limit expr, depth int) expr {
	t := sized(unsigned, pick(g, 8, 16, 32, 32))
	e := binary(convert(t, g.value(g.integerType(), depth)), token.REM, convert(t, limit))
	if g.chance(50) {
		return convert(g.integerType(), e)
	}
	return e
}

// wildIndex returns an index or bound that is out of range for some inputs, on either side and by any distance.
func (g *generator) wildIndex(p place, depth int) expr {
	x := g.value(g.integerType(), max(0, depth-1))
	if g.chance(15) {
		return x
	}
	return binary(x, token.REM, number(max(2, p.typ.size)+g.IntN(3)))
}

// reslice returns a part of p that is not empty.
func (g *generator) reslice(p place, depth int) expr {
	length, capacity := primary("len(%s)", p), primary("cap(%s)", p)
	if p.typ.kind == array {
		length, capacity = number(p.typ.size), number(p.typ.size)
	}
	high := func() expr { return binary(g.below(capacity, depth), token.ADD, number(1)) }
	switch g.IntN(5) {
	case 0:
		return primary("%s[:]", p)
	case 1:
		return primary("%s[:%s]", p, high())
	case 2:
		return primary("%s[:1:%s]", p, high())
	case 3:
		return primary("%s[%s:%s]", p, g.below(capacity, depth), capacity)
	}
	return primary("%s[%s:]", p, g.below(length, depth))
}

// wildSlice slices with bounds that may be out of range or out of order, and looks at a result that may be empty.
func (g *generator) wildSlice() {
	if !g.takeRisk(100) {
		g.assignment()
		return
	}
	p, ok := g.place((*typ).isIndexed, 0, writing)
	if !ok {
		g.assignment()
		return
	}
	if p.typ.kind == array && g.chance(50) {
		p.expr = g.reslice(p, 0)
	}
	form := pick(g, "%[1]s[%[2]s:]", "%[1]s[:%[2]s]", "%[1]s[%[2]s:%[3]s]", "%[1]s[:%[2]s:%[3]s]", "%[1]s[%[2]s:%[3]s:%[4]s]")
	bound := func() expr {
		if g.chance(50) {
			return g.below(number(p.typ.size+2), 0)
		}
		return g.wildIndex(p, 1)
	}
	g.line("if part := %s; len(part) < cap(part) {", fmt.Sprintf(form, p, bound(), bound(), bound()))
	g.observe("len(part)*8 + cap(part)", intType())
	g.line("}")
}

// observe makes all of a value part of the function's result.
func (g *generator) observe(text string, t *typ) {
	g.line("p.see(%d, %s)", g.slots%Outputs, digest(text, t))
	g.slots++
}

// digest returns a uint64 expression that depends on each bit of a value, or on the two ends and the extent of a slice.
func digest(text string, t *typ) string {
	var parts []string
	switch t.kind {
	case boolean:
		return "ofBool(" + text + ")"
	case float:
		return "ofFloat(float64(" + text + "))"
	case signed, unsigned:
		return "uint64(" + text + ")"
	case slice:
		parts = []string{fmt.Sprintf("uint64(len(%s)*8+cap(%[1]s))", text), digest(text+"[0]", t.elem), digest(text+"[len("+text+")-1]", t.elem)}
	case array:
		for i := range t.size {
			parts = append(parts, digest(fmt.Sprintf("%s[%d]", text, i), t.elem))
		}
	case record:
		for _, f := range t.fields {
			parts = append(parts, digest(text+"."+f.name, f.typ))
		}
	}
	sum := parts[0]
	for i, part := range parts[1:] {
		sum += fmt.Sprintf(" + %d*%s", 2*i+3, part)
	}
	return "(" + sum + ")"
}

// observeScope observes the variables of the innermost scope, which also counts as the use that Go demands.
func (g *generator) observeScope() {
	for _, v := range g.scopes[len(g.scopes)-1] {
		g.observeVariable(v)
	}
}

func (g *generator) observeVariable(v variable) {
	if v.pointer {
		v.name = "(*" + v.name + ")"
	}
	g.observe(v.name, v.typ)
}
