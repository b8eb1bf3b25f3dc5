package translate

import (
	"go/ast"
	"go/token"
)

// An effect is the most that a call does, other than giving a result.
type effect int

const (
	pure effect = iota
	mayFail
	writes           // to memory that is not its own; printing and barriers count too
	writesReferences // and what it writes may be a pointer or a slice
)

func (f *function) has(e effect) { f.self.effect = max(f.self.effect, e) }

// An order says how a statement's calls keep Go's order, which is left to right where C++ has none.
type order struct {
	// strict puts each call, && and || in a statement of its own, except for last, which comes after the rest anyway.
	strict bool
	last   ast.Expr
}

func soleOf(exprs []ast.Expr) ast.Expr {
	if len(exprs) == 1 {
		return exprs[0]
	}
	return nil
}

// plan chooses the order for the expressions of one statement. Last, if given, holds all of their calls.
func (f *function) plan(last ast.Expr, exprs ...ast.Expr) {
	last = ast.Unparen(last)
	if e, ok := last.(*ast.UnaryExpr); ok && e.Op == token.NOT {
		last = ast.Unparen(e.X)
	}
	strict, failing := false, 0
	f.eachCall(exprs, func(e *ast.CallExpr) {
		if e == last {
			return
		}
		switch effect := f.effectOf(e); {
		case effect >= writes:
			strict = true
		case effect == mayFail:
			failing++
		}
	})
	f.order = order{strict: strict || failing > 1, last: last}
}

// eachCall visits the calls that evaluating the expressions could make.
func (f *function) eachCall(exprs []ast.Expr, visit func(*ast.CallExpr)) {
	for _, e := range exprs {
		ast.Inspect(e, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncLit:
				return false
			case *ast.CallExpr:
				if f.Info.Types[n].Value != nil {
					return false
				}
				if !f.Info.Types[n.Fun].IsType() {
					visit(n)
				}
			}
			return true
		})
	}
}

func (f *function) hasCalls(exprs ...ast.Expr) (found bool) {
	f.eachCall(exprs, func(*ast.CallExpr) { found = true })
	return found
}

// whole translates an expression that is evaluated by itself.
func (f *function) whole(e ast.Expr) code {
	outer := f.order
	f.plan(e, e)
	c := f.expr(e)
	if f.order = outer; f.hidden[e] && f.Info.Types[e].Value == nil {
		return opaque(c)
	}
	return c
}

// inOrder evaluates a call, an && or an || now, if the order demands it.
func (f *function) inOrder(e ast.Expr, c code) code {
	if !f.order.strict || e == f.order.last || c.parts != nil {
		return c
	}
	return f.settled("result", c)
}

// logical joins two conditions by && or ||. The statements that the second needs run only if it is reached.
func (f *function) logical(left code, operator string, right func() code) code {
	var second code
	before := f.capture(func() { second = right() })
	if len(before) == 0 {
		return infix(left.typ, left, operator, second)
	}
	result := f.temporary("holds", left)
	undecided := result
	if operator == "||" {
		undecided = not(result)
	}
	f.block("if ("+undecided.text+")", func() {
		f.replay(before)
		f.emit("%s = %s;", result.text, second.text)
	})
	return result
}
