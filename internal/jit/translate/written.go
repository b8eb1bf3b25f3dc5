package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// writesThrough reports whether the program could write to the elements of a slice variable. In doubt, it could.
func (f *function) writesThrough(v *types.Var) bool {
	return (&writeSearch{f, map[*types.Var]bool{}}).variable(v, f.node)
}

// A writeSearch follows a slice into the variables and the functions that it is given to.
type writeSearch struct {
	*function
	seen map[*types.Var]bool
}

func (w *writeSearch) variable(v *types.Var, fn ast.Node) (written bool) {
	if w.seen[v] {
		return false
	}
	w.seen[v] = true
	if v.Kind() == types.ResultVar {
		return true
	}
	ast.PreorderStack(fn, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && w.Info.Uses[id] == v {
			written = written || w.slice(id, stack)
		}
		return !written
	})
	return written
}

// slice looks at what is done with the slice e, whose ancestors are on the stack.
func (w *writeSearch) slice(e ast.Expr, stack []ast.Node) bool {
	above := stack[:len(stack)-1]
	switch parent := stack[len(stack)-1].(type) {
	case *ast.ParenExpr:
		return w.slice(parent, above)
	case *ast.SliceExpr:
		return w.slice(parent, above)
	case *ast.IndexExpr:
		return w.element(parent, above)
	case *ast.RangeStmt, *ast.BinaryExpr:
		return false
	case *ast.AssignStmt:
		i := slices.Index(parent.Rhs, e)
		if i < 0 || isBlank(parent.Lhs[i]) {
			return false
		}
		v := w.program.variable(parent.Lhs[i])
		return v == nil || w.variable(v, stack[0])
	case *ast.CallExpr:
		return w.argument(parent, slices.Index(parent.Args, e))
	}
	return true
}

func (w *writeSearch) argument(e *ast.CallExpr, i int) bool {
	id, selection, _ := w.calledName(e)
	switch object := w.Info.Uses[id].(type) {
	case *types.Builtin:
		return object.Name() == "clear" || object.Name() == "copy" && i == 0
	case *types.Func:
		fn := object.Origin()
		params := fn.Signature().Params()
		if w.decls[fn] == nil || i >= params.Len() || fn.Signature().Variadic() || selection != nil && selection.Kind() != types.MethodVal {
			return true
		}
		return w.variable(params.At(i), w.decls[fn])
	}
	return true
}

// element looks at what is done with e, which is an element of the slice or a part of one.
func (w *writeSearch) element(e ast.Expr, stack []ast.Node) bool {
	above := stack[:len(stack)-1]
	switch parent := stack[len(stack)-1].(type) {
	case *ast.ParenExpr:
		return w.element(parent, above)
	case *ast.IndexExpr:
		return parent.X == e && w.element(parent, above)
	case *ast.SelectorExpr:
		return w.addressTakenBy(parent) != nil || w.element(parent, above)
	case *ast.SliceExpr:
		return parent.X == e
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.AssignStmt:
		return slices.Contains(parent.Lhs, e)
	case *ast.IncDecStmt:
		return true
	case *ast.RangeStmt:
		return parent.X != e
	}
	return false
}
