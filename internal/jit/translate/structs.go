package translate

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A structure is one C++ struct. Go's types with the same fields share it, so that they convert at no cost.
type structure struct {
	typ      *types.Struct
	name     string
	fields   []string
	members  []string // the fields' declarations
	aliases  []alias
	compared bool

	declared, defined bool
}

type alias struct {
	typ  types.Type
	name string
}

func (p *program) findStruct(t types.Type) *structure {
	for _, s := range p.structs {
		if types.IdenticalIgnoreTags(s.typ, t.Underlying()) {
			return s
		}
	}
	return nil
}

func (p *program) structName(t types.Type, pos token.Pos) string {
	named, isNamed := types.Unalias(t).(*types.Named)
	s := p.findStruct(t)
	switch {
	case s == nil && isNamed:
		s = p.addStruct(t, instanceName(named.Obj().Name(), slices.Collect(named.TypeArgs().Types())), pos)
	case s == nil:
		s = p.addStruct(t, "Struct", pos)
	}
	if !isNamed {
		return s.name
	}
	for _, a := range s.aliases {
		if types.Identical(a.typ, t) {
			return a.name
		}
	}
	name := p.global(instanceName(named.Obj().Name(), slices.Collect(named.TypeArgs().Types())))
	s.aliases = append(s.aliases, alias{t, name})
	return name
}

func (p *program) addStruct(t types.Type, name string, pos token.Pos) *structure {
	s := &structure{typ: t.Underlying().(*types.Struct), name: p.global(name)}
	s.aliases = []alias{{t, s.name}}
	p.structs = append(p.structs, s)
	var typeNames []string
	for field := range s.typ.Fields() {
		typeNames = append(typeNames, p.typeName(field.Type(), pos))
	}
	for i, typeName := range typeNames {
		// A member may not hide a type that the struct uses.
		name := unique(s.typ.Field(i).Name(), isReserved, func(name string) bool {
			return slices.Contains(s.fields, name) || p.isStructName(name)
		})
		s.fields, s.members = append(s.fields, name), append(s.members, declaration(typeName, name))
	}
	return s
}

func (p *program) isStructName(name string) bool {
	return slices.ContainsFunc(p.structs, func(s *structure) bool {
		return slices.ContainsFunc(s.aliases, func(a alias) bool { return a.name == name })
	})
}

// needEquality asks for an operator== for each struct in t.
func (p *program) needEquality(t types.Type) {
	contains(t, func(t types.Type) bool {
		if s := p.findStruct(t); s != nil {
			s.compared = true
		}
		return false
	})
}

// structLines defines the structs, each after those that it holds.
func (p *program) structLines() []line {
	var lines []line
	emit := func(depth int, format string, args ...any) {
		lines = append(lines, line{depth: depth, text: fmt.Sprintf(format, args...)})
	}
	declareAliases := func(s *structure) {
		for _, a := range s.aliases[1:] {
			emit(0, "using %s = %s;", a.name, s.name)
		}
	}
	var visit func(t types.Type, whole bool)
	visit = func(t types.Type, whole bool) {
		s := p.findStruct(t)
		switch {
		case isReference(t):
			visit(elem(t), false)
		case isKind[*types.Array](t):
			visit(elem(t), whole)
		case s == nil || s.defined:
		case whole:
			for field := range s.typ.Fields() {
				visit(field.Type(), true)
			}
			emit(0, "struct %s {", s.name)
			for _, member := range s.members {
				emit(1, "%s;", member)
			}
			emit(0, "};")
			if !s.declared {
				declareAliases(s)
			}
			if hasGoLayout(s.typ) {
				emit(0, `static_assert(sizeof(%s) == %d, "as in Go");`, s.name, sizeOf(s.typ))
			}
			if s.compared {
				emit(0, "%s", s.equality())
			}
			emit(0, "")
			s.defined = true
		case !s.declared:
			emit(0, "struct %s;", s.name)
			declareAliases(s)
			s.declared = true
		}
	}
	for _, s := range p.structs {
		visit(s.typ, true)
	}
	return lines
}

func (s *structure) equality() string {
	a := "a"
	if s.name == a {
		a = "first"
	}
	var terms []string
	for i, name := range s.fields {
		if field := s.typ.Field(i); field.Name() != "_" {
			terms = append(terms, fmt.Sprintf("%s.%s == b.%[2]s", a, name))
		}
	}
	return fmt.Sprintf("__device__ bool operator==(const %s &%s, const %[1]s &b) { return %[3]s; }", s.name, a, cmp.Or(strings.Join(terms, " && "), "true"))
}
