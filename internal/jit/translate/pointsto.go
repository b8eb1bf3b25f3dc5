package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

func union(cells, more []*cell) []*cell {
	cells = slices.Clip(cells)
	for _, c := range more {
		if !slices.Contains(cells, c) {
			cells = append(cells, c)
		}
	}
	return cells
}

// contents returns what the references in the cells could point to.
func contents(cells []*cell) (targets []*cell) {
	for _, c := range cells {
		targets = union(targets, c.pointsTo)
	}
	return targets
}

func reachable(cells []*cell) []*cell {
	for i := 0; i < len(cells); i++ {
		cells = union(cells, cells[i].pointsTo)
	}
	return cells
}

func (l *lifetimes) cellOf(v *types.Var) *cell {
	if l.cells[v.Pos()] == nil {
		l.cells[v.Pos()] = &cell{name: v.Name(), home: v.Pos(), life: l.lifeAt(v.Pos()), canPoint: hasReferences(l.concrete(v.Type()))}
	}
	return l.cells[v.Pos()]
}

// unnamed returns the cell of a literal, or of variadic arguments.
func (l *lifetimes) unnamed(name string, pos token.Pos, targets []*cell) []*cell {
	if l.cells[pos] == nil {
		l.cells[pos] = &cell{name: name, home: pos, life: l.lifeAt(pos)}
	}
	c := l.cells[pos]
	l.link(c, targets)
	c.canPoint = c.canPoint || len(targets) > 0
	return []*cell{c}
}

// lifeAt returns the code during which something that is declared at pos exists.
func (l *lifetimes) lifeAt(pos token.Pos) extent {
	life := extent{l.node.Pos(), l.node.End()}
	ast.Inspect(l.node, func(n ast.Node) bool {
		if n == nil || n.Pos() > pos {
			return false
		}
		if labeled, ok := n.(*ast.LabeledStmt); ok && l.isGotoTarget(labeled) {
			life.pos = n.Pos() // A goto back to here makes the variable anew.
		}
		if !within(pos, n) {
			return false
		}
		switch n := n.(type) {
		case *ast.BlockStmt:
			if n != bodyOf(l.node) {
				life = extent{n.Pos(), n.End()}
			}
		case *ast.CaseClause, *ast.IfStmt, *ast.SwitchStmt, *ast.FuncLit:
			life = extent{n.Pos(), n.End()}
		case *ast.ForStmt: // Each iteration has variables of its own.
			if life = (extent{n.Body.Pos(), n.End()}); n.Init != nil && within(pos, n.Init) && !l.declaresAt(n.Init, pos) {
				life.pos = n.Pos()
			}
		case *ast.RangeStmt:
			if life = (extent{n.Body.Pos(), n.End()}); within(pos, n.X) {
				life.pos = n.Pos()
			}
		case *ast.BinaryExpr: // The right of && and || may get braces.
			life = extent{n.Pos(), n.End()}
		case *ast.AssignStmt, *ast.ExprStmt:
			if len(l.gotos) > 0 && !declares(n.(ast.Stmt)) { // It gets braces, for a goto to pass it.
				life = extent{n.Pos(), n.End()}
			}
		}
		return true
	})
	return life
}

func (l *lifetimes) isGotoTarget(s *ast.LabeledStmt) (found bool) {
	ast.Inspect(l.node, func(n ast.Node) bool {
		branch, ok := n.(*ast.BranchStmt)
		found = found || ok && branch.Tok == token.GOTO && l.Info.Uses[branch.Label] == l.Info.Defs[s.Label]
		return !found
	})
	return found
}

func (l *lifetimes) declaresAt(s ast.Stmt, pos token.Pos) bool {
	assign, ok := s.(*ast.AssignStmt)
	return ok && pos < assign.TokPos
}

// refers reports whether e's value has a pointer or a slice in it.
func (l *lifetimes) refers(e ast.Expr) bool {
	t := l.Info.TypeOf(e)
	if t == nil {
		return false
	}
	if tuple, ok := l.concrete(t).(*types.Tuple); ok {
		return slices.ContainsFunc(slices.Collect(tuple.Variables()), func(v *types.Var) bool { return hasReferences(v.Type()) })
	}
	return hasReferences(l.concrete(t))
}

// holders returns the cells in which a place could be stored.
func (l *lifetimes) holders(place ast.Expr) []*cell {
	switch e := l.outermost(place).(type) {
	case *ast.Ident:
		if v := l.variable(e); v != nil {
			return []*cell{l.cellOf(v)}
		}
	case *ast.StarExpr:
		return l.value(e.X)
	case *ast.IndexExpr:
		return l.value(e.X)
	case *ast.SelectorExpr:
		if s := l.Info.Selections[e]; s != nil && len(s.Index()) > 1 { // Embedded fields could add more pointers.
			return reachable(l.value(e.X))
		}
		return l.value(e.X)
	case *ast.CompositeLit:
		c := l.unnamed("a literal", e.Rbrace, l.value(e))
		c[0].canPoint = l.refers(e)
		return c
	default: // a struct or an array that is only a value
		return []*cell{{pointsTo: l.value(e)}}
	}
	return nil
}

// elements returns what the elements of an array or a slice could point to.
func (l *lifetimes) elements(e ast.Expr) []*cell {
	if hasKind[*types.Array](l.function, e) {
		return l.value(e)
	}
	return contents(l.value(e))
}

// value returns what the references in e's value could point to.
func (l *lifetimes) value(e ast.Expr) []*cell {
	if !l.refers(e) {
		return nil
	}
	if place := l.addressTakenBy(e); place != nil {
		return l.holders(place)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.value(e.X)
	case *ast.SliceExpr:
		return l.value(e.X)
	case *ast.Ident, *ast.StarExpr, *ast.IndexExpr, *ast.SelectorExpr:
		return contents(l.holders(e))
	case *ast.CompositeLit:
		var targets []*cell
		for _, value := range e.Elts {
			if pair, ok := value.(*ast.KeyValueExpr); ok {
				value = pair.Value
			}
			targets = union(targets, l.value(value))
		}
		if t := l.typeOf(e); isReference(t) {
			targets = l.unnamed("a literal", e.Lbrace, targets)
			targets[0].canPoint = hasReferences(elem(t))
		}
		return targets
	case *ast.CallExpr:
		switch lit := l.literalCalled(e); {
		case l.Info.Types[e.Fun].IsType() && hasKind[*types.Array](l.function, e):
			return l.elements(e.Args[0])
		case l.Info.Types[e.Fun].IsType():
			return l.value(e.Args[0])
		case lit != nil:
			return l.resultOf(lit).pointsTo
		}
		if l.isShared(e) {
			return l.outside(l.typeOf(e))
		}
		return union(reachable(slices.Concat(l.arguments(e)...)), []*cell{l.outsideData})
	}
	return nil
}

// arguments returns what each of a call's arguments, and its receiver, could point to.
func (l *lifetimes) arguments(e *ast.CallExpr) (args [][]*cell) {
	for _, arg := range e.Args {
		args = append(args, l.value(arg))
	}
	if sig, ok := l.Info.TypeOf(e.Fun).(*types.Signature); ok && sig.Variadic() && !e.Ellipsis.IsValid() {
		args = append(args, l.unnamed("the arguments of a variadic call", e.Lparen, slices.Concat(args...)))
	}
	if method, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok && l.Info.Selections[method] != nil {
		if l.addressTakenBy(method) != nil {
			return append(args, l.holders(method.X))
		}
		return append(args, l.value(method.X))
	}
	return args
}
