package generate

import (
	"fmt"
	"slices"
)

type kind int

const (
	boolean kind = iota
	signed
	unsigned
	float
	array
	record
	slice
)

// typ is a Go type. Two are identical if their names are.
type typ struct {
	name string
	kind kind
	// size is a number's bits or an array's length.
	size   int
	elem   *typ
	fields []field
	// named says that the file declares the type, which can therefore have methods.
	named bool
	// members are the names of its fields and methods.
	members []string
}

type field struct {
	name     string
	typ      *typ
	embedded bool
}

func (t *typ) isInteger() bool { return t.kind == signed || t.kind == unsigned }
func (t *typ) isNumber() bool  { return t.isInteger() || t.kind == float }
func (t *typ) isIndexed() bool { return t.kind == array || t.kind == slice }
func (t *typ) is(u *typ) bool  { return t.name == u.name }

func boolType() *typ { return &typ{name: "bool"} }

func intType() *typ { return &typ{name: "int", kind: signed, size: 64} }

func sized(k kind, bits int) *typ {
	prefix := map[kind]string{signed: "int", unsigned: "uint", float: "float"}[k]
	return &typ{name: fmt.Sprint(prefix, bits), kind: k, size: bits}
}

func sliceOf(elem *typ) *typ { return &typ{name: "[]" + elem.name, kind: slice, elem: elem} }

func (g *generator) builtinInteger() *typ {
	if g.chance(20) {
		return pick(g, intType(), intType(), &typ{name: "uint", kind: unsigned, size: 64}, &typ{name: "uintptr", kind: unsigned, size: 64})
	}
	return sized(pick(g, signed, unsigned), 8<<g.IntN(4))
}

func (g *generator) builtinFloat() *typ { return sized(float, pick(g, 32, 64)) }

// declareTypes picks the few types that the file mostly uses, so that its variables meet often.
func (g *generator) declareTypes() {
	g.scalars = []*typ{g.builtinInteger(), g.builtinInteger(), g.builtinInteger(), g.builtinFloat(), boolType()}
	if g.chance(50) {
		g.scalars = append(g.scalars, g.declareNamed(pick(g, g.builtinInteger(), g.builtinInteger(), g.builtinFloat())))
	}
	g.composites = []*typ{g.newArray()}
	for range 1 + g.IntN(2) {
		g.composites = append(g.composites, pick(g, g.declareRecord, g.declareRecord, g.newArray)())
	}
}

func (g *generator) declareNamed(under *typ) *typ {
	t := *under
	t.name, t.named = g.globalName("T"), true
	g.line("type %s %s", t.name, under.name)
	return &t
}

func (g *generator) newArray() *typ {
	elem, n := g.valueType(25), 2+g.IntN(4)
	if elem.kind > float {
		n = 2
	}
	t := &typ{name: fmt.Sprintf("[%d]%s", n, elem.name), kind: array, size: n, elem: elem}
	if g.chance(25) {
		return g.declareNamed(t)
	}
	return t
}

func (g *generator) declareRecord() *typ {
	t := &typ{name: g.globalName("S"), kind: record, named: true}
	g.line("type %s struct {", t.name)
	if inner := g.composites[len(g.composites)-1]; inner.kind == record && g.chance(60) {
		t.fields, t.members = []field{{inner.name, inner, true}}, slices.Clone(inner.members)
		g.line("%s", inner.name)
	}
	for range 2 + g.IntN(2) {
		f := field{name: g.memberName(t), typ: g.valueType(20)}
		t.fields = append(t.fields, f)
		g.line("%s %s", f.name, f.typ.name)
	}
	g.line("}")
	return t
}

// memberName returns a name for a field or method of t that hides nothing promoted from an embedded type.
func (g *generator) memberName(t *typ) string {
	name := g.freshName(func(name string) bool {
		return slices.ContainsFunc(append(slices.Clone(g.composites), t), func(u *typ) bool { return slices.Contains(u.members, name) })
	})
	t.members = append(t.members, name)
	return name
}

// valueType returns one of the file's types, which is an array or struct in the given share of calls.
func (g *generator) valueType(percent int) *typ {
	if len(g.composites) > 0 && g.chance(percent) {
		return pick(g, g.composites...)
	}
	return pick(g, g.scalars...)
}

// scalarType returns a type that suits: mostly one of the file's, and otherwise any number.
func (g *generator) scalarType(suits func(*typ) bool) *typ {
	for {
		t := pick(g, g.scalars...)
		if g.chance(20) {
			t = pick(g, g.builtinInteger, g.builtinInteger, g.builtinFloat)()
		}
		if suits(t) {
			return t
		}
	}
}

func (g *generator) integerType() *typ { return g.scalarType((*typ).isInteger) }
