package generate

import (
	"fmt"
	"slices"
	"strings"
)

// function is a helper or a method. It calls only earlier ones. Its first parameter, the probe, is not listed.
type function struct {
	name     string
	receiver *variable
	params   []variable
	// results have names or all lack them.
	results  []variable
	mayPanic bool
}

// changesCaller reports whether f can write to its caller's variables.
func (f *function) changesCaller() bool {
	return f.receiver != nil && f.receiver.pointer ||
		slices.ContainsFunc(f.params, func(v variable) bool { return v.pointer || v.typ.kind == slice })
}

func declarations(vs ...variable) string {
	return list(len(vs), func(i int) string {
		star := ""
		if vs[i].pointer {
			star = "*"
		}
		return strings.TrimSpace(vs[i].name + " " + star + vs[i].typ.name)
	})
}

func (g *generator) begin(f *function, budget int) {
	g.current, g.budget, g.labels, g.scopes = f, budget, nil, [][]variable{nil}
}

func (g *generator) parameter(t *typ, pointer bool) variable {
	v := g.newVariable(t)
	v.pointer = pointer
	g.declare(v)
	return v
}

func (g *generator) declareHelper() {
	f, receiver := &function{}, ""
	g.begin(f, 3)
	owners := slices.DeleteFunc(slices.Concat(g.scalars, g.composites), func(t *typ) bool { return !t.named })
	if len(owners) > 0 && g.chance(60) {
		v := g.parameter(pick(g, owners...), g.chance(50))
		f.receiver, f.name, receiver = &v, g.memberName(v.typ), "("+declarations(v)+") "
	} else {
		f.name = g.globalName("f")
	}
	for range 2 + g.IntN(2) {
		if g.chance(12) {
			f.params = append(f.params, g.parameter(sliceOf(g.composites[0].elem), false))
		} else {
			f.params = append(f.params, g.parameter(g.valueType(25), g.chance(10)))
		}
	}
	named := g.chance(40)
	for range pick(g, 0, 1, 1, 1, 1, 2, 2, 3) {
		if t := g.valueType(20); named {
			f.results = append(f.results, g.parameter(t, false))
		} else {
			f.results = append(f.results, variable{typ: t})
		}
	}
	g.line("func %s%s(p *probe, %s) (%s) {", receiver, f.name, declarations(f.params...), declarations(f.results...))
	g.update()
	g.statements(3)
	g.observeScope()
	g.returnStatement()
	g.line("}")
	g.functions = append(g.functions, f)
}

func (g *generator) returnStatement() {
	results, inner := g.current.results, slices.Concat(g.scopes[1:]...)
	cannotBeBare := slices.ContainsFunc(results, func(r variable) bool {
		return r.name == "" || slices.ContainsFunc(inner, func(v variable) bool { return v.name == r.name })
	})
	if len(results) == 0 || !cannotBeBare && g.chance(50) {
		g.line("return")
		return
	}
	g.line("return %s", list(len(results), func(i int) string { return g.operand(results[i].typ, g.IntN(fullDepth+1)).text }))
}

// declareEntry writes the function that the seed is named for. It starts with a variable of each of the file's types.
func (g *generator) declareEntry() {
	g.begin(&function{}, 12)
	g.line("func %s(p *probe, in []uint64) {", Name(g.seed))
	for _, t := range g.scalars {
		g.define(g.input(t), t)
	}
	for _, t := range g.composites {
		g.define(g.literal(t, 0).text, t)
	}
	for g.budget > 0 {
		g.statements(1)
	}
	for _, f := range g.functions {
		g.callOf(f)
	}
	g.observeScope()
	g.line("}")
}

func (g *generator) input(t *typ) string {
	switch {
	case t.kind == boolean:
		return fmt.Sprintf("in[%d]&1 == 0", g.IntN(integerInputs))
	case t.kind == float && t.size == 32:
		return fmt.Sprintf("%s(math.Float32frombits(uint32(in[%d])))", t.name, float32Input)
	case t.kind == float:
		return fmt.Sprintf("%s(math.Float64frombits(in[%d]))", t.name, float64Input)
	}
	return fmt.Sprintf("%s(in[%d])", t.name, g.IntN(integerInputs))
}

// call returns a call of f, unless no variable in scope can be lent to it or the statement has run its one risk.
func (g *generator) call(f *function, depth int) (e expr, ok bool) {
	if f.mayPanic && !g.takeRisk(100) {
		return e, false
	}
	callee, args := f.name, []string{"p"}
	if f.receiver != nil {
		t := f.receiver.typ
		embeds := func(u *typ) bool { return len(u.fields) > 0 && u.fields[0].embedded && u.fields[0].typ.is(t) }
		p, ok := g.place(func(u *typ) bool { return u.is(t) || embeds(u) }, depth, writing)
		if !f.receiver.pointer && (!ok || g.chance(30)) {
			p.expr = primary("(%s)", g.value(t, depth))
		} else if !ok {
			return e, false
		}
		callee = p.text + "." + f.name
	}
	for _, v := range f.params {
		switch {
		case v.pointer:
			p, ok := g.place(v.typ.is, depth, writing)
			if !ok {
				return e, false
			}
			args = append(args, "&"+p.text)
		case v.typ.kind == slice:
			p, ok := g.place(func(u *typ) bool { return u.isIndexed() && u.elem.is(v.typ.elem) }, 0, writing)
			if !ok {
				return e, false
			}
			args = append(args, g.reslice(p, 0).text)
		default:
			args = append(args, g.operand(v.typ, depth).text)
		}
	}
	return primary("%s(%s)", callee, strings.Join(args, ", ")), true
}

// pureCall returns a call that can be part of any expression, since it changes only the probe.
func (g *generator) pureCall(t *typ, depth int) (expr, bool) {
	for _, i := range g.Perm(len(g.functions)) {
		f := g.functions[i]
		if len(f.results) != 1 || f.changesCaller() {
			continue
		}
		if from := f.results[0].typ; from.is(t) {
			return g.call(f, depth)
		} else if from.isInteger() && t.isNumber() {
			e, ok := g.call(f, depth)
			return convert(t, e), ok
		}
	}
	return expr{}, false
}

func (g *generator) callStatement() {
	if len(g.functions) == 0 {
		g.update()
		return
	}
	g.callOf(pick(g, g.functions...))
}

func (g *generator) callOf(f *function) {
	call, ok := g.call(f, 1)
	var types []*typ
	for _, r := range f.results {
		types = append(types, r.typ)
	}
	switch {
	case !ok:
		g.update()
	case len(types) == 0 || g.chance(10):
		g.line("%s", call)
	case !f.changesCaller() && g.chance(50):
		g.line("%s = %s", list(len(types), func(i int) string { return g.destination(types[i]) }), call)
	default:
		g.define(call.text, types...)
	}
}
