package generate

import (
	"fmt"
	"go/token"
	"slices"
)

const (
	// fullDepth is the depth of a statement's main expression.
	fullDepth = 2
	// maxScopes bounds nesting, and with it the turns of loops.
	maxScopes = 6
)

func (g *generator) statements(n int) {
	for ; n > 0 && g.budget > 0; n-- {
		g.budget--
		choices := []func(){
			g.declaration, g.declaration, g.alias, g.alias, g.assignment, g.assignment, g.update, g.update, g.update,
			g.multipleAssignment, g.multipleAssignment, g.callStatement, g.callStatement, g.jump,
			pick(g, g.wideArithmetic, g.constants, g.bulkWrite), g.wildSlice,
		}
		if len(g.targets) > 0 {
			choices = append(choices, g.jump, g.jump, g.jump, g.jump)
		}
		if len(g.scopes) < maxScopes && g.budget > 1 {
			choices = append(choices, g.ifStatement, g.ifStatement, g.switchStatement, g.switchStatement,
				g.countedLoop, g.countedLoop, g.rangeLoop, g.rangeLoop, g.gotoStatement)
		}
		pick(g, choices...)()
	}
}

// body writes the statements between two braces. It first observes what the statement's head declared.
func (g *generator) body(head ...variable) {
	for _, v := range head {
		g.observeVariable(v)
	}
	g.openScope()
	g.statements(g.IntN(3))
	g.update()
	g.observeScope()
	g.dropScope()
}

// define declares a variable for each of the values in text.
func (g *generator) define(text string, types ...*typ) {
	var vs []variable
	for _, t := range types {
		vs = append(vs, g.newVariable(t, vs...))
	}
	g.line(pick(g, "%s := %s", "%s := %s", "var %s = %s"), names(vs), text)
	g.declare(vs...)
}

func names(vs []variable) string { return list(len(vs), func(i int) string { return vs[i].name }) }

func (g *generator) declaration() {
	t := g.valueType(35)
	v := g.newVariable(t)
	old := g.scopes[len(g.scopes)-1]
	old = slices.DeleteFunc(slices.Clone(old), func(v variable) bool { return v.counter || v.pointer || v.typ.kind == slice })
	switch roll := g.IntN(100); {
	case roll < 15:
		g.line("var %s %s", v.name, t.name)
	case roll < 35:
		g.line("var %s %s = %s", v.name, t.name, g.operand(t, fullDepth))
	case roll < 50 && len(old) > 0:
		again := pick(g, old...)
		g.line("%s, %s := %s, %s", again.name, v.name, g.value(again.typ, 1), g.value(t, 1))
	default:
		g.line("%s := %s", v.name, g.value(t, fullDepth+1))
	}
	g.declare(v)
}

// alias gives a variable's memory a second name, which cannot outlive it.
func (g *generator) alias() {
	if g.chance(70) {
		if p, ok := g.place((*typ).isIndexed, 0, writing); ok {
			g.define(g.reslice(p, 0).text, sliceOf(p.typ.elem))
			return
		}
	}
	p, ok := g.place(g.valueType(40).is, 1, writing)
	if !ok {
		g.declaration()
		return
	}
	v := g.newVariable(p.typ)
	v.pointer = true
	g.line("%s := &%s", v.name, p)
	g.declare(v)
}

// destination returns a place of type t, or the blank identifier.
func (g *generator) destination(t *typ) string {
	if p, ok := g.place(t.is, 1, writing); ok {
		return p.text
	}
	return "_"
}

func (g *generator) assignment() {
	if g.chance(25) {
		if p, ok := g.place(func(t *typ) bool { return t.kind == slice }, 0, writing); ok {
			g.line("%s = %s", p, g.reslice(p, 1))
			return
		}
	}
	t := g.valueType(30)
	g.line("%s = %s", g.destination(t), g.value(t, fullDepth+1))
}

func (g *generator) update() {
	p, ok := g.place(pick(g, (*typ).isNumber, (*typ).isInteger), 1, writing)
	switch {
	case !ok:
		g.observe(g.value(intType(), 1).text, intType())
	case g.chance(15):
		g.line("%s%s", p, pick(g, "++", "--"))
	case p.typ.kind == float && !ModeOf(g.seed).Unfused:
		g.line("%s %s= %s", p, pick(g, token.ADD, token.SUB), g.operand(p.typ, fullDepth))
	case p.typ.kind == float:
		g.line("%s %s= %s", p, pick(g, token.ADD, token.SUB, token.MUL, token.QUO), g.operand(p.typ, fullDepth))
	default:
		op := g.integerOperator()
		g.line("%s %s= %s", p, op, g.rightSide(p.typ, op, fullDepth))
	}
}

// bulkWrite clears a slice, or copies to it from one that often overlaps it.
func (g *generator) bulkWrite() {
	to, ok := g.place((*typ).isIndexed, 0, writing)
	if !ok {
		g.update()
		return
	}
	if g.chance(20) {
		g.line("clear(%s)", g.reslice(to, 0))
		return
	}
	from, _ := g.place(func(t *typ) bool { return t.isIndexed() && t.elem.is(to.typ.elem) }, 0, writing)
	g.define(fmt.Sprintf("copy(%s, %s)", g.reslice(to, 0), g.reslice(from, 0)), intType())
}

// multipleAssignment writes places that its other operands read, as indices too.
func (g *generator) multipleAssignment() {
	if g.chance(30) {
		i, hasIndex := g.place((*typ).isInteger, 0, writing)
		if a, ok := g.place((*typ).isIndexed, 0, writing); ok && hasIndex && g.riskLeft == g.mayPanic {
			element := fmt.Sprintf("%s[uint8(%s)%%uint8(len(%[1]s))]", a, i)
			g.line("%s, %s = %s, %s", i, element, g.value(i.typ, 1), g.value(a.typ.elem, 1))
			return
		}
	}
	types := []*typ{g.valueType(25)}
	for range 1 + g.IntN(2) {
		types = append(types, pick(g, types[0], types[0], g.valueType(25)))
	}
	left := list(len(types), func(i int) string { return g.destination(types[i]) })
	g.line("%s = %s", left, list(len(types), func(i int) string { return g.value(types[i], g.IntN(2)).text }))
}
