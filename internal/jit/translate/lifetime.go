package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Go moves a variable to the heap if a pointer outlives it. A thread has no heap, so such a pointer is refused.
// The search ignores the order of statements, and takes a struct or an array as one place.

// A cell is some memory, with the cells that the pointers and slices in it could point to.
type cell struct {
	name string
	// home is where the cell is declared, and life is the code during which it exists. Memory from outside has neither.
	home     token.Pos
	life     extent
	pointsTo []*cell
	canPoint bool
}

type extent struct{ pos, end token.Pos }

func (e extent) Pos() token.Pos { return e.pos }
func (e extent) End() token.Pos { return e.end }

type lifetimes struct {
	*function
	cells    map[token.Pos]*cell // variables, literals, and the arguments of variadic calls
	literals map[*types.Var]*ast.FuncLit
	returned map[ast.Node]*cell
	// Memory from outside the function, with no references in it and with some.
	outsideData, outsideReferences *cell
	stack                          []ast.Node // the ancestors of the node at hand
	grew                           bool
}

func (f *function) checkLifetimes() {
	l := &lifetimes{
		function: f, cells: map[token.Pos]*cell{}, literals: map[*types.Var]*ast.FuncLit{}, returned: map[ast.Node]*cell{},
		outsideData: &cell{}, outsideReferences: &cell{canPoint: true},
	}
	l.outsideReferences.pointsTo = []*cell{l.outsideReferences}
	for _, v := range parameters(f.signature(f.node)) {
		l.cellOf(v).pointsTo = l.outside(f.concrete(v.Type()))
	}
	for l.grew = true; l.grew; {
		l.grew = false
		ast.PreorderStack(f.node, nil, func(n ast.Node, stack []ast.Node) bool {
			l.stack = stack
			return l.visit(n)
		})
	}
}

// outside returns what a t that comes from outside could point to.
func (l *lifetimes) outside(t types.Type) []*cell {
	switch {
	case contains(t, func(t types.Type) bool { return isReference(t) && hasReferences(elem(t)) }):
		return []*cell{l.outsideReferences}
	case hasReferences(t):
		return []*cell{l.outsideData}
	}
	return nil
}

func (l *lifetimes) visit(n ast.Node) bool {
	if e, ok := n.(ast.Expr); ok && l.Info.Types[e].Value != nil {
		return false
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		l.assignment(n.Lhs, n.Rhs)
	case *ast.ValueSpec:
		if len(n.Values) > 0 {
			l.assignment(namesOf(n), n.Values)
		}
	case *ast.RangeStmt:
		if !isBlank(n.Value) && l.refers(n.Value) {
			l.flow(l.holders(n.Value), l.elements(n.X), n.Value.Pos())
		}
	case *ast.ReturnStmt:
		fn := l.enclosingFunction()
		for _, e := range n.Results {
			l.giveBack(fn, l.value(e), e.Pos())
		}
		for v := range l.signature(fn).Results().Variables() {
			if len(n.Results) == 0 {
				l.giveBack(fn, l.cellOf(v).pointsTo, n.Pos())
			}
		}
	case *ast.CallExpr:
		if !l.Info.Types[n.Fun].IsType() {
			l.callEffects(n)
		}
	}
	return true
}

func (l *lifetimes) assignment(lhs, rhs []ast.Expr) {
	for i, place := range lhs {
		value := rhs[min(i, len(rhs)-1)]
		if lit, ok := ast.Unparen(value).(*ast.FuncLit); ok {
			l.literals[l.variable(place)] = lit
		} else if !isBlank(place) && l.refers(place) {
			l.flow(l.holders(place), l.value(value), value.Pos())
		}
	}
}

func (l *lifetimes) enclosingFunction() ast.Node {
	for _, n := range slices.Backward(l.stack) {
		if _, ok := n.(*ast.FuncLit); ok {
			return n
		}
	}
	return l.node
}

func (l *lifetimes) resultOf(fn ast.Node) *cell {
	if l.returned[fn] == nil {
		l.returned[fn] = &cell{}
	}
	return l.returned[fn]
}

func (l *lifetimes) giveBack(fn ast.Node, targets []*cell, pos token.Pos) {
	for _, target := range reachable(targets) {
		if within(target.home, fn) {
			l.refuse(pos, "this returns a pointer or a slice into %s, which ends with its function, as a thread has no heap: "+
				"return the value, or let the caller pass the memory in", target.name)
		}
	}
	l.link(l.resultOf(fn), targets)
}

// flow records that the holders could point to the targets.
func (l *lifetimes) flow(holders, targets []*cell, pos token.Pos) {
	for _, holder := range holders {
		if !holder.canPoint {
			continue
		}
		for _, target := range targets {
			if target.home.IsValid() && !within(holder.home, target.life) && !l.endsWithCall(holder, target) {
				l.refuse(pos, "this keeps a pointer or a slice into %s for longer than that exists, and a thread has no heap: "+
					"declare it earlier, outside the block or the loop, or copy the value", target.name)
			}
		}
		l.link(holder, targets)
	}
}

// endsWithCall reports whether the holder belongs to a function literal that the target does not.
func (l *lifetimes) endsWithCall(holder, target *cell) bool {
	for _, lit := range l.literals {
		if within(holder.home, lit) && !within(target.home, lit) {
			return true
		}
	}
	return false
}

func (l *lifetimes) link(holder *cell, targets []*cell) {
	before := len(holder.pointsTo)
	holder.pointsTo = union(holder.pointsTo, targets)
	l.grew = l.grew || len(holder.pointsTo) > before
}

func (l *lifetimes) callEffects(e *ast.CallExpr) {
	called := l.resolve(e)
	switch lit := l.literalCalled(e); {
	case lit != nil:
		sig := l.signature(lit)
		for i, v := range parameters(sig) {
			if len(e.Args) == sig.Params().Len() && !sig.Variadic() {
				l.link(l.cellOf(v), l.value(e.Args[i]))
			} else if hasReferences(l.concrete(v.Type())) {
				l.link(l.cellOf(v), slices.Concat(l.arguments(e)...))
			}
		}
	case called.object == types.Universe.Lookup("copy") && len(e.Args) == 2:
		l.flow(l.value(e.Args[0]), contents(l.value(e.Args[1])), e.Pos())
	case called.isIn(jitPath) && l.effectOf(e) == writes && len(e.Args) > 1:
		// A struct could also hold other pointers, so only a sure case is refused.
		if targets := l.value(e.Args[1]); len(targets) == 1 && targets[0].home.IsValid() {
			l.refuse(e.Args[1].Pos(), "an atomic cannot work on %s, which no other thread can see: use an element of a parameter or of jit.Shared", targets[0].name)
		}
	case l.effectOf(e) == writesReferences:
		// The function could store any argument in what another points to.
		args := l.arguments(e)
		for i := range args {
			for j := range args {
				if i != j {
					l.flow(reachable(args[i]), reachable(args[j]), e.Pos())
				}
			}
		}
	}
}

func (l *lifetimes) literalCalled(e *ast.CallExpr) *ast.FuncLit {
	if lit, ok := ast.Unparen(e.Fun).(*ast.FuncLit); ok {
		return lit
	}
	if v := l.variable(e.Fun); v != nil {
		return l.literals[v]
	}
	return nil
}
