package translate

import (
	"go/ast"
	"go/token"
	"go/types"
)

// findChanges notes which variables could change after their declaration.
func (f *function) findChanges() {
	change := func(places ...ast.Expr) {
		for _, place := range places {
			if id, ok := place.(*ast.Ident); !ok || f.Info.Defs[id] == nil {
				f.changes[f.owner(place)]++
			}
		}
	}
	ast.Inspect(bodyOf(f.node), func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			change(n.Lhs...)
		case *ast.IncDecStmt:
			change(n.X)
		case *ast.RangeStmt:
			change(n.Key, n.Value)
		case ast.Expr:
			if place := f.addressTakenBy(n); place != nil {
				change(place)
				f.addressed[f.owner(place)] = true
			}
		}
		return true
	})
}

// hasKind is isKind for an expression that may have a type error.
func hasKind[T types.Type](f *function, e ast.Expr) bool {
	t := f.Info.TypeOf(e)
	return t != nil && isKind[T](f.concrete(t))
}

// addressTakenBy returns x if e is &x, a slice of the array x, or a method that takes x by pointer.
func (f *function) addressTakenBy(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return e.X
		}
	case *ast.SliceExpr:
		if hasKind[*types.Array](f, e.X) {
			return e.X
		}
	case *ast.SelectorExpr:
		if s := f.Info.Selections[e]; s != nil && s.Kind() == types.MethodVal && !hasKind[*types.Pointer](f, e.X) {
			if recv := s.Obj().(*types.Func).Signature().Recv(); recv != nil && isKind[*types.Pointer](recv.Type()) {
				return e.X
			}
		}
	}
	return nil
}

// container returns the struct or the array in which a place is stored, or nil if it is a variable or is reached by a reference.
func (f *function) container(place ast.Expr) ast.Expr {
	switch e := place.(type) {
	case *ast.ParenExpr:
		return e.X
	case *ast.SelectorExpr:
		if s := f.Info.Selections[e]; s != nil && !s.Indirect() {
			return e.X
		}
	case *ast.IndexExpr:
		if hasKind[*types.Array](f, e.X) {
			return e.X
		}
	}
	return nil
}

func (f *function) outermost(place ast.Expr) ast.Expr {
	for outer := f.container(place); outer != nil; outer = f.container(place) {
		place = outer
	}
	return place
}

// owner returns the variable in which a place is stored, if there is one.
func (f *function) owner(place ast.Expr) *types.Var { return f.variable(f.outermost(place)) }

// variable returns the variable that e names, if it does.
func (p *program) variable(e ast.Expr) *types.Var {
	id, ok := ast.Unparen(e).(*ast.Ident)
	if !ok {
		return nil
	}
	v, _ := p.Info.ObjectOf(id).(*types.Var)
	return v
}

// bind gives a variable its name.
func (f *function) bind(v *types.Var) code {
	const largest = 128 << 10
	if size := sizeOf(f.concrete(v.Type())); size > largest {
		f.refuse(v.Pos(), "%s takes %d bytes in every thread, and the limit is %d: pass a slice to work in", v.Name(), size, largest)
	}
	name := f.local
	if isKind[*types.Array](f.concrete(v.Type())) {
		name = f.arrayName
	}
	f.variables[v] = code{text: name(v.Name()), typ: f.concrete(v.Type()), stable: f.changes[v] == 0}
	return f.variables[v]
}

// narrow records that a variable stays in a span, and keeps its value, wherever it is used from here on.
func (f *function) narrow(v *types.Var, s span) {
	c := f.variables[v]
	c.span, c.stable = s, true
	f.variables[v] = c
}

func (f *function) declare(v *types.Var, value code) {
	t := f.concrete(v.Type())
	typeName := f.typeName(t, v.Pos())
	value = f.as(value, t)
	f.emit("%s = %s;", declaration(typeName, f.bind(v).text), value.text)
	if f.changes[v] == 0 {
		f.narrow(v, value.span)
	}
}

// temporary evaluates c now, into a new variable.
func (f *function) temporary(name string, c code) code {
	typeName := "auto"
	if !isKind[*types.Tuple](c.typ) {
		typeName = f.typeName(c.typ, f.pos)
	}
	name = f.temporaryName(name)
	f.emit("%s = %s;", declaration(typeName, name), c.text)
	return code{text: name, typ: c.typ, span: c.span, stable: true}
}

func (f *function) temporaryName(name string) string {
	f.temporaries++
	return f.local(name)
}

// settled returns the value that c has now, in a form that can be used later, and more than once.
func (f *function) settled(name string, c code) code {
	if c.stable {
		return c
	}
	return f.temporary(name, c)
}

// reference finds a place now, so that it can be used later.
func (f *function) reference(place code) code {
	name := f.temporaryName("place")
	f.emit("%s = %s;", f.declaration(place.typ, "&"+name), place.text)
	return code{text: name, typ: place.typ}
}

func (f *function) identifier(id *ast.Ident) code {
	switch obj := f.Info.ObjectOf(id).(type) {
	case *types.Nil:
		return code{text: "nullptr", typ: types.Typ[types.UntypedNil], stable: true}
	case *types.Var:
		c, isLocal := f.variables[obj]
		switch {
		case isLocal:
			return c
		case isThread(f.concrete(obj.Type())) && within(obj.Pos(), f.node):
			return code{text: "go::Thread{}", typ: f.concrete(obj.Type()), stable: true}
		}
		panic(f.outsideVariable(id.Pos(), obj))
	}
	panic(f.refusal(id.Pos(), typeError))
}

func (f *function) outsideVariable(pos token.Pos, v *types.Var) *Error {
	kind := "is captured from the function around the kernel"
	if v.Parent() == v.Pkg().Scope() {
		kind = "is a global variable"
	}
	if isKind[*types.Signature](v.Type()) {
		return f.refusal(pos, "%s %s, which the device cannot see: declare it as a function, with func %[1]s(...)", v.Name(), kind)
	}
	return f.refusal(pos, "%s %s, which the device cannot see: pass it as a parameter, or make it a constant", v.Name(), kind)
}
