package lessonkernels

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// An evaluator lists the strings and integers that an expression may stand for. It goes by names alone,
// so it may list too many, which costs only a spare program.
type evaluator struct {
	definitions map[string][]definition
	called      map[string]bool
	visiting    map[string]bool
}

// A definition gives a name the value of an expression, or each of its elements in turn.
type definition struct {
	value    ast.Expr
	elements bool
}

func newEvaluator(declarations []declaration) *evaluator {
	e := &evaluator{definitions: map[string][]definition{}, called: map[string]bool{}, visiting: map[string]bool{}}
	params := map[string][]*ast.Ident{}
	for _, d := range declarations {
		if f, ok := d.node.(*ast.FuncDecl); ok {
			params[f.Name.Name] = nil
			for _, field := range f.Type.Params.List {
				params[f.Name.Name] = append(params[f.Name.Name], field.Names...)
			}
		}
	}
	for _, d := range declarations {
		for node := range ast.Preorder(d.node) {
			switch node := node.(type) {
			case *ast.ValueSpec:
				defineAll(e, node.Names, node.Values)
			case *ast.AssignStmt:
				if node.Tok == token.DEFINE || node.Tok == token.ASSIGN {
					defineAll(e, node.Lhs, node.Rhs)
				}
			case *ast.RangeStmt:
				e.define(node.Value, definition{node.X, true})
			case *ast.CallExpr:
				e.called[calleeName(node)] = true
				defineAll(e, params[calleeName(node)], node.Args)
			}
		}
	}
	return e
}

func defineAll[Name ast.Expr](e *evaluator, names []Name, values []ast.Expr) {
	for i := range min(len(names), len(values)) {
		e.define(names[i], definition{value: values[i]})
	}
}

func (e *evaluator) define(name ast.Expr, d definition) {
	if name, ok := name.(*ast.Ident); ok {
		e.definitions[name.Name] = append(e.definitions[name.Name], d)
	}
}

// awaitsCaller reports whether node is a function whose arguments only a later cell will give.
func (e *evaluator) awaitsCaller(node ast.Node) bool {
	f, ok := node.(*ast.FuncDecl)
	return ok && f.Type.Params.NumFields() > 0 && !e.called[f.Name.Name]
}

func (e *evaluator) strings(expr ast.Expr) (texts []string) {
	for _, value := range e.values(expr) {
		if text, ok := value.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// values gives each value as a string, an int, or an []any of those.
func (e *evaluator) values(expr ast.Expr) (all []any) {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(expr.Value); expr.Kind == token.STRING && err == nil {
			return []any{text}
		} else if n, err := strconv.ParseInt(expr.Value, 0, 0); err == nil {
			return []any{int(n)}
		}
	case *ast.Ident:
		return e.named(expr.Name)
	case *ast.CompositeLit:
		for _, list := range e.combinations(expr.Elts) {
			all = append(all, list)
		}
	case *ast.BinaryExpr:
		if expr.Op != token.ADD {
			return nil
		}
		for _, left := range e.strings(expr.X) {
			for _, right := range e.strings(expr.Y) {
				all = append(all, left+right)
			}
		}
	case *ast.CallExpr:
		for _, args := range e.arguments(expr) {
			if text, ok := formatted(types.ExprString(expr.Fun), args); ok {
				all = append(all, text)
			}
		}
	}
	return all
}

func formatted(function string, args []any) (string, bool) {
	switch {
	case len(args) == 0:
	case function == "fmt.Sprintf":
		return fmt.Sprintf(fmt.Sprint(args[0]), args[1:]...), true
	case function == "fmt.Sprint", function == "strconv.Itoa":
		return fmt.Sprint(args...), true
	}
	return "", false
}

func (e *evaluator) named(name string) (all []any) {
	if e.visiting[name] {
		return nil
	}
	e.visiting[name] = true
	defer delete(e.visiting, name)
	for _, d := range e.definitions[name] {
		for _, value := range e.values(d.value) {
			if list, _ := value.([]any); d.elements {
				all = append(all, list...)
			} else {
				all = append(all, value)
			}
		}
	}
	return all
}

// arguments lists the argument lists that a call may have, with a final slice... spread out.
func (e *evaluator) arguments(call *ast.CallExpr) [][]any {
	all := e.combinations(call.Args)
	for i, args := range all {
		if last := len(args) - 1; call.Ellipsis.IsValid() {
			list, _ := args[last].([]any)
			all[i] = slices.Concat(args[:last], list)
		}
	}
	return all
}

func (e *evaluator) combinations(exprs []ast.Expr) [][]any {
	all := [][]any{nil}
	for _, expr := range exprs {
		var longer [][]any
		for _, value := range e.values(expr) {
			for _, start := range all {
				longer = append(longer, append(slices.Clip(start), value))
			}
		}
		all = longer
	}
	return all
}
