package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Passes is what happens from one pass of a loop to the next. A value is plain if no choice in the loop goes into it.
type passes struct {
	jumps
	f    *function
	body *ast.BlockStmt
	post ast.Stmt
	// updates has the statements that set each variable.
	updates map[*types.Var][]ast.Node
	// assumed has the variables that are being looked into.
	assumed []*types.Var
}

// passesOf takes a nil post for a loop that has none.
func (f *function) passesOf(body *ast.BlockStmt, post ast.Stmt) *passes {
	l := &passes{jumps: jumpsFrom(body), f: f, body: body, post: post, updates: map[*types.Var][]ast.Node{}}
	l.note(post)
	ast.PreorderStack(bodyOf(f.node), nil, func(n ast.Node, around []ast.Node) bool {
		mayBeCalled := slices.ContainsFunc(around, func(a ast.Node) bool { return isNode[*ast.FuncLit](a) && !within(body.Pos(), a) })
		if mayBeCalled || within(n.Pos(), body) {
			l.note(n)
		}
		return true
	})
	return l
}

// passesOfRange takes the key for a counter, and the value for anything.
func (f *function) passesOfRange(s *ast.RangeStmt) *passes {
	l := f.passesOf(s.Body, &ast.IncDecStmt{X: s.Key, Tok: token.INC})
	l.note(&ast.RangeStmt{Value: s.Value})
	return l
}

func (l *passes) note(n ast.Node) {
	for _, place := range placesSetBy(n) {
		v := l.f.owner(place)
		l.updates[v] = append(l.updates[v], n)
	}
}

func placesSetBy(n ast.Node) (places []ast.Expr) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	case *ast.ValueSpec:
		for _, name := range n.Names {
			places = append(places, name)
		}
	}
	return places
}

// runsAlways reports whether every pass that does not leave the loop runs a statement.
func (l *passes) runsAlways(s ast.Node) bool {
	return s == l.post || !l.skip && slices.ContainsFunc(l.body.List, func(listed ast.Stmt) bool { return listed == s })
}

func (l *passes) isPlainTest(test ast.Expr) bool {
	if e, ok := ast.Unparen(test).(*ast.BinaryExpr); ok && e.Op.Precedence() == token.EQL.Precedence() {
		return l.isPlain(e.X) && l.isPlain(e.Y)
	}
	return l.isFixed(test)
}

func (l *passes) isPlain(e ast.Expr) bool {
	if e == nil || l.isFixed(e) {
		return true
	}
	if t := l.f.Info.TypeOf(e); t == nil || !is(l.f.concrete(t), types.IsInteger|types.IsFloat) && !hasKind[*types.Slice](l.f, e) {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return l.isPlainVariable(l.f.variable(e))
	case *ast.UnaryExpr:
		return l.isPlain(e.X)
	case *ast.BinaryExpr:
		if slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, e.Op) { // Their helpers choose by the right side.
			return l.isPlain(e.X) && l.isFixed(e.Y)
		}
		return l.isPlain(e.X) && l.isPlain(e.Y)
	case *ast.SliceExpr:
		return l.isPlain(e.X) && l.isPlain(e.Low) && l.isPlain(e.High)
	case *ast.IndexExpr: // NVRTC does not follow what is in global or shared memory from pass to pass.
		return l.f.variables[l.f.variable(e.X)].data != ""
	case *ast.CallExpr:
		id, _, _ := l.f.calledName(e)
		measures := l.f.Info.Types[e.Fun].IsBuiltin() && (id.Name == "len" || id.Name == "cap")
		return (measures || l.f.Info.Types[e.Fun].IsType()) && l.isPlain(e.Args[0])
	}
	return false
}

func (l *passes) isPlainVariable(v *types.Var) bool {
	if slices.Contains(l.assumed, v) {
		return true
	}
	l.assumed = append(l.assumed, v)
	plain := !l.f.addressed[v] && !slices.ContainsFunc(l.updates[v], func(s ast.Node) bool {
		assign, ok := s.(*ast.AssignStmt)
		return !l.runsAlways(s) || isNode[*ast.RangeStmt](s) || ok && slices.ContainsFunc(assign.Rhs, func(e ast.Expr) bool { return !l.isPlain(e) })
	})
	if !plain {
		l.assumed = l.assumed[:slices.Index(l.assumed, v)]
	}
	return plain
}

// isFixed reports whether an expression has the same value in every pass.
func (l *passes) isFixed(e ast.Expr) bool {
	f, fixed := l.f, true
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			switch object := f.Info.Uses[n].(type) {
			case *types.Var:
				fixed = fixed && !f.addressed[object] && len(l.updates[object]) == 0 && !isKind[*types.Signature](object.Type())
			case *types.Func:
				fixed = fixed && object.Pkg() != f.Pkg
			}
		case *ast.SelectorExpr:
			fixed = fixed && (f.Info.Selections[n] == nil || !f.Info.Selections[n].Indirect())
		case *ast.IndexExpr:
			fixed = fixed && f.container(n) != nil
		case *ast.StarExpr, *ast.FuncLit:
			fixed = false
		}
		return fixed
	})
	return fixed || f.Info.Types[e].Value != nil
}
