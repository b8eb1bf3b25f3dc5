package translate

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func isBlank(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return e == nil || ok && id.Name == "_"
}

// defined returns the variable that e declares, if it does.
func (f *function) defined(e ast.Expr) *types.Var {
	id, ok := e.(*ast.Ident)
	if !ok || isBlank(id) {
		return nil
	}
	v, _ := f.Info.Defs[id].(*types.Var)
	return v
}

func namesOf(spec *ast.ValueSpec) []ast.Expr {
	var names []ast.Expr
	for _, name := range spec.Names {
		names = append(names, name)
	}
	return names
}

// declStmt declares variables. Constants and types are translated where they are used.
func (f *function) declStmt(decl *ast.GenDecl) {
	if decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		if f.pos = spec.Pos(); len(spec.Values) > 0 {
			f.assign(namesOf(spec), spec.Values)
			continue
		}
		for _, name := range spec.Names {
			if v := f.defined(name); v != nil {
				f.declare(v, f.zero(f.concrete(v.Type())))
			}
		}
	}
}

func (f *function) assign(lhs, rhs []ast.Expr) {
	if len(lhs) == len(rhs) && !slices.ContainsFunc(lhs, func(e ast.Expr) bool { return f.defined(e) == nil }) {
		if f.plan(soleOf(rhs), rhs...); len(rhs) == 1 || !f.order.strict {
			for i, name := range lhs {
				f.define(f.defined(name), rhs[i])
			}
			return
		}
	}
	last := soleOf(rhs)
	if f.hasCalls(lhs...) {
		last = nil
	}
	f.plan(last, slices.Concat(lhs, rhs)...)
	places := f.places(lhs)
	f.store(lhs, places, f.values(rhs))
}

func (f *function) define(v *types.Var, value ast.Expr) {
	switch lit, isLiteral := ast.Unparen(value).(*ast.FuncLit); {
	case isLiteral && f.changes[v] == 0 && isKind[*types.Signature](v.Type()):
		f.closures[v] = f.closure(v.Name(), lit)
	case f.isShared(value):
		if slice := f.shared(ast.Unparen(value).(*ast.CallExpr), v.Name()); f.changes[v] == 0 {
			f.variables[v] = slice
		} else {
			f.declare(v, slice)
		}
	default:
		f.declare(v, f.expr(value))
	}
}

// places translates the left of an assignment. Blanks and new variables get no text.
func (f *function) places(lhs []ast.Expr) []code {
	places := make([]code, len(lhs))
	for i, e := range lhs {
		if !isBlank(e) && f.defined(e) == nil {
			places[i] = f.expr(e)
			f.storesTo(f.owner(e), places[i].typ)
		}
	}
	return places
}

// storesTo notes the effect of storing a t in a variable, or through a reference if there is none.
func (f *function) storesTo(v *types.Var, t types.Type) {
	switch {
	case v != nil && within(v.Pos(), f.extent):
	case hasReferences(t):
		f.has(writesReferences)
	default:
		f.has(writes)
	}
}

// store assigns as Go does: it finds all values and places before it changes any.
func (f *function) store(lhs []ast.Expr, places, values []code) {
	if len(values) != len(lhs) {
		f.refuse(f.pos, typeError)
	}
	if len(lhs) > 1 && slices.ContainsFunc(places, func(c code) bool { return c.text != "" }) {
		for i := range values {
			values[i] = f.settled("value", values[i])
		}
		for i := range places {
			if places[i].text != "" && f.couldMove(lhs[i], lhs[:i]) {
				places[i] = f.reference(places[i])
			}
		}
	}
	for i, e := range lhs {
		switch v := f.defined(e); {
		case v != nil:
			f.declare(v, values[i])
		case isBlank(e):
			f.discard(values[i])
		case isThread(places[i].typ):
			f.discard(values[i])
		default:
			f.emit("%s = %s;", places[i].text, f.as(values[i], places[i].typ).text)
		}
	}
}

// couldMove reports whether assigning to the earlier places could change which place e means.
func (f *function) couldMove(e ast.Expr, earlier []ast.Expr) bool {
	if len(earlier) == 0 {
		return false
	}
	var couldChange func(ast.Expr) bool
	couldChange = func(e ast.Expr) bool {
		if binary, ok := ast.Unparen(e).(*ast.BinaryExpr); ok {
			return couldChange(binary.X) || couldChange(binary.Y)
		}
		if v := f.variable(e); v != nil {
			return f.addressed[v] || slices.ContainsFunc(earlier, func(place ast.Expr) bool { return f.owner(place) == v })
		}
		return f.Info.Types[e].Value == nil
	}
	for {
		outer := f.container(e)
		switch e := e.(type) {
		case *ast.Ident:
			return false
		case *ast.IndexExpr:
			if couldChange(e.Index) {
				return true
			}
			if outer == nil {
				return couldChange(e.X)
			}
		}
		if e = outer; e == nil {
			return true
		}
	}
}

func operatorOf(assignment token.Token) token.Token {
	switch assignment {
	case token.INC:
		return token.ADD
	case token.DEC:
		return token.SUB
	}
	return assignment - token.ADD_ASSIGN + token.ADD
}

// update translates `x op= operand`, or x++ and x-- if there is no operand.
func (f *function) update(x ast.Expr, op token.Token, operand ast.Expr, pos token.Pos) {
	if operand == nil {
		f.plan(nil, x)
	} else {
		f.plan(nil, x, operand)
	}
	place := f.places([]ast.Expr{x})[0]
	value := literal(constant.MakeInt64(1), place.typ)
	if operand != nil {
		value = f.operand(op, operand)
	}
	switch result := f.binary(place, op, value, pos); {
	case result.operator != "" && operand == nil && is(place.typ, types.IsInteger) && !isNarrow(place.typ):
		// For 8 and 16 bits, NVRTC wrongly takes it that ++ and -- never wrap.
		f.emit("%s%s%[2]s;", place.at(primary), op)
	case result.operator != "":
		f.emit("%s %s= %s;", place.text, result.operator, result.right)
	case strings.Contains(place.text, "("): // It is too long to say twice.
		if f.hasCalls(x) || operand != nil && f.hasCalls(operand) {
			value = f.settled("value", value)
		}
		place = f.reference(place)
		f.emit("%s = %s;", place.text, f.binary(place, op, value, pos).text)
	default:
		f.emit("%s = %s;", place.text, result.text)
	}
}
