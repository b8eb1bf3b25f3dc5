package generate

import (
	"fmt"
	"go/token"
	"slices"
)

// target is a statement that break, and for a loop continue, can name.
type target struct {
	isLoop bool
	label  string
	// line is kept empty for the label, since Go refuses one that is not used.
	line int
}

func (g *generator) openTarget(isLoop bool) {
	g.targets = append(g.targets, &target{isLoop: isLoop, line: len(g.lines)})
	g.lines = append(g.lines, "")
}

func (g *generator) closeTarget() {
	g.targets = g.targets[:len(g.targets)-1]
	g.line("}")
}

// jump leaves a loop, a switch or the function, on a condition.
func (g *generator) jump() {
	if len(g.targets) == 0 && g.current.results == nil {
		g.update()
		return
	}
	g.line("if %s {", g.condition(1))
	if len(g.targets) == 0 || g.current.results != nil && g.chance(15) {
		g.returnStatement()
	} else {
		g.branch(pick(g, g.targets...))
	}
	g.line("}")
}

func (g *generator) branch(to *target) {
	verb := "break"
	if to.isLoop && g.chance(60) {
		verb = "continue"
	}
	if g.chance(40) {
		g.line("%s", verb)
		return
	}
	if to.label == "" {
		to.label = g.newLabel()
		g.lines[to.line] = to.label + ":"
	}
	g.line("%s %s", verb, to.label)
}

// initClause opens the scope of an if or a switch, and may declare a variable in it.
func (g *generator) initClause() (text string, declared []variable) {
	g.openScope()
	if g.chance(65) {
		return "", nil
	}
	v := g.newVariable(g.valueType(10))
	text = fmt.Sprintf("%s := %s; ", v.name, g.value(v.typ, 1))
	g.declare(v)
	return text, []variable{v}
}

func (g *generator) ifStatement() {
	clause, declared := g.initClause()
	g.line("if %s%s {", clause, g.condition(fullDepth))
	g.body(declared...)
	if g.chance(30) {
		clause, declared = g.initClause()
		defer g.dropScope()
		g.line("} else if %s%s {", clause, g.condition(fullDepth))
		g.body(declared...)
	}
	if g.chance(40) {
		g.line("} else {")
		g.body()
	}
	g.line("}")
	g.dropScope()
}

func (g *generator) switchStatement() {
	g.openTarget(false)
	clause, declared := g.initClause()
	tag, match := "", func() string { return g.condition(1).text }
	switch t, constants := g.integerType(), g.Perm(8); g.IntN(5) {
	case 0:
	case 1:
		t = g.valueType(30)
		tag, match = g.value(t, 1).text, func() string { return g.value(t, 0).text }
	default:
		computed := pick(g, 0, 40)
		tag, match = binary(g.value(t, 1), token.AND, number(7)).text, func() string {
			if g.chance(computed) {
				return binary(g.value(t, 1), token.AND, number(7)).text
			}
			constants = constants[1:]
			return fmt.Sprint(constants[0])
		}
	}
	g.line("switch %s%s {", clause, tag)
	clauses := 2 + g.IntN(2)
	defaultAt := g.IntN(clauses + 1)
	for i := range clauses {
		if i == defaultAt {
			g.line("default:")
		} else {
			g.line("case %s:", list(1+g.IntN(2), func(int) string { return match() }))
		}
		g.body(declared...)
		if declared = nil; i < clauses-1 && g.chance(30) {
			g.line("fallthrough")
		}
	}
	g.dropScope()
	g.closeTarget()
}

// turns returns a number from 0 to 3.
func (g *generator) turns(t *typ) expr {
	if g.chance(30) {
		return convert(t, number(1+g.IntN(3)))
	}
	return binary(g.value(t, 1), token.AND, number(3))
}

func (g *generator) newCounter() variable {
	v := g.newVariable(g.integerType())
	v.counter = true
	return v
}

func (g *generator) countedLoop() {
	if g.chance(35) {
		g.bareLoop()
		return
	}
	g.openTarget(true)
	g.openScope()
	i := g.newCounter()
	start := g.turns(i.typ)
	if g.chance(40) {
		other := g.newVariable(g.valueType(10), i)
		first := g.value(other.typ, 1)
		g.declare(i, other)
		g.line("for %s, %s := %s, %s; %[1]s > 0; %[1]s, %[2]s = %[1]s-1, %[5]s {", i.name, other.name, start, first, g.value(other.typ, 1))
	} else {
		g.declare(i)
		g.line("for %s := %s; %[1]s <= %[3]s; %[1]s++ {", i.name, start, binary(g.turns(i.typ), token.ADD, number(1)))
	}
	g.body(g.scopes[len(g.scopes)-1]...)
	g.dropScope()
	g.closeTarget()
}

// bareLoop writes a loop with a condition alone, or with nothing in its head.
func (g *generator) bareLoop() {
	i := g.newCounter()
	g.line("%s := %s", i.name, g.turns(i.typ))
	g.declare(i)
	g.openTarget(true)
	if g.chance(50) {
		g.line("for %s {", binary(primary("%s < 4", i.name), token.LAND, binary(g.condition(1), token.LOR, primary("%s < 2", i.name))))
		g.line("%s++", i.name)
	} else {
		g.line("for {")
		g.line("if %s++; %[1]s > 4 {", i.name)
		g.line("break")
		g.line("}")
	}
	g.body()
	g.closeTarget()
}

// rangeLoop lets the body change the loop's variables and what it ranges over.
func (g *generator) rangeLoop() {
	g.openTarget(true)
	g.openScope()
	var over string
	var types []*typ
	if p, ok := g.place((*typ).isIndexed, 0, writing); ok && g.chance(70) {
		over, types = p.text, []*typ{intType(), p.typ.elem}
		switch {
		case g.chance(25):
			over = g.reslice(p, 0).text
		case p.typ.kind == array && g.chance(30):
			over = "&" + over
		}
	} else {
		types = []*typ{g.integerType()}
		over = g.turns(types[0]).text
		if types[0].kind == signed && g.chance(40) {
			over = binary(g.value(types[0], 1), token.REM, number(4)).text
		}
	}
	var vs []variable
	for _, t := range types[:pick(g, len(types), len(types), g.IntN(len(types)+1))] {
		vs = append(vs, g.newVariable(t, vs...))
	}
	outer := slices.DeleteFunc(g.visible(), func(v variable) bool { return v.counter || v.pointer || !v.typ.is(types[len(types)-1]) })
	switch {
	case len(outer) > 0 && g.chance(25):
		vs = nil
		g.line("for %s%s = range %s {", "_, "[:3*(len(types)-1)], pick(g, outer...).name, over)
	case len(vs) == 0:
		g.line("for range %s {", over)
	default:
		g.line("for %s := range %s {", names(vs), over)
	}
	g.declare(vs...)
	g.body(vs...)
	g.dropScope()
	g.closeTarget()
}

// gotoStatement skips a block or repeats it.
func (g *generator) gotoStatement() {
	label := g.newLabel()
	if g.chance(50) {
		g.line("if %s {", g.condition(1))
		g.line("goto %s", label)
		g.line("}")
		g.line("{")
		g.body()
		g.line("}")
		g.line("%s:", label)
		g.declaration()
		return
	}
	i := g.newCounter()
	g.line("%s := %s", i.name, g.turns(i.typ))
	g.declare(i)
	g.line("%s:", label)
	g.declaration()
	g.line("{")
	g.body()
	g.line("}")
	g.line("if %s++; %[1]s < 4 {", i.name)
	g.line("goto %s", label)
	g.line("}")
}
