package grade

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Answer is a student's kernel, as text.
type Answer struct {
	// CUDA is source to compile with Flags. Kernel is the name there, or "" to let the exercise pick.
	CUDA, Kernel string
	Flags        []string
	// Go, if not empty, is a file whose variable AnswerVariable is the kernel.
	Go string
}

// AnswerVariable is declared by the Go of an Answer.
const AnswerVariable = "gpunbAnswer"

// exerciseName is the value of an expression such as lab.Split.
type exerciseName string

// An evaluator works out what an expression stands for without running anything.
// Its values are string, int, exerciseName and Answer, or nil for whatever else.
type evaluator struct {
	ctx    context.Context
	scope  scope
	locals map[string]any
	// fuel ends the work on declarations that are circular, or that double in size at each step.
	fuel int
}

const (
	fuelForValue  = 2000
	mostLocals    = 1000
	longestSource = 256 << 10 // bytes, of a cell or a kernel
)

// kernelImports are those that GoNB would add for a kernel.
var kernelImports = parseCells([]string{`import ("cmp"; "math"; "math/bits"; "github.com/gpunb/gpunb/gpunb"; "github.com/gpunb/gpunb/gpunb/jit")`})[0]

func newEvaluator(ctx context.Context, s scope) *evaluator {
	return &evaluator{ctx: ctx, scope: maps.Clone(s), locals: map[string]any{}}
}

// follow takes note of a statement that gives names their values.
func (e *evaluator) follow(c *cell, node ast.Node) {
	switch node := node.(type) {
	case *ast.DeclStmt:
		fresh := scope{}
		c.declare(fresh, node.Decl)
		for name, d := range fresh {
			e.scope[name] = d
			delete(e.locals, name)
		}
	case *ast.AssignStmt:
		for i, target := range node.Lhs[:min(len(node.Lhs), len(node.Rhs))] {
			if name, ok := target.(*ast.Ident); ok && len(e.locals) < mostLocals {
				value := node.Rhs[i]
				if node.Tok != token.DEFINE && node.Tok != token.ASSIGN {
					value = &ast.BinaryExpr{X: name, Op: node.Tok - token.ADD_ASSIGN + token.ADD, Y: value}
				}
				e.locals[name.Name] = e.evaluate(c, value)
			}
		}
	}
}

func (e *evaluator) evaluate(c *cell, expr ast.Expr) any {
	e.fuel = fuelForValue
	return e.value(c, expr)
}

func (e *evaluator) value(c *cell, expr ast.Expr) any {
	if e.fuel--; e.fuel < 0 || e.ctx.Err() != nil {
		return nil
	}
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(expr.Value); expr.Kind == token.STRING && err == nil && len(text) <= longestSource {
			return text
		} else if n, err := strconv.ParseInt(expr.Value, 0, 0); err == nil {
			return int(n)
		}
	case *ast.Ident:
		return e.named(c, expr)
	case *ast.SelectorExpr:
		return exerciseName("lab." + expr.Sel.Name)
	case *ast.FuncLit, *ast.IndexExpr, *ast.IndexListExpr:
		return e.goKernel(c.source(expr), expr)
	case *ast.BinaryExpr:
		left, isText := e.value(c, expr.X).(string)
		if right, ok := e.value(c, expr.Y).(string); ok && isText && expr.Op == token.ADD && len(left)+len(right) <= longestSource {
			return left + right
		}
	case *ast.CallExpr:
		return e.call(c, expr)
	}
	return nil
}

func (e *evaluator) named(c *cell, name *ast.Ident) any {
	if value, ok := e.locals[name.Name]; ok {
		return value
	}
	d := e.scope[name.Name]
	if d == nil {
		return nil
	}
	if _, ok := d.node.(*ast.FuncDecl); ok {
		return e.goKernel(name.Name, name)
	}
	if d.in != c { // another cell's declaration cannot see this one's variables
		defer func(locals map[string]any) { e.locals = locals }(e.locals)
		e.locals = nil
	}
	for node := range ast.Preorder(d.node) {
		if spec, ok := node.(*ast.ValueSpec); ok {
			if i := slices.IndexFunc(spec.Names, func(n *ast.Ident) bool { return n.Name == name.Name }); i >= 0 && i < len(spec.Values) {
				return e.value(d.in, spec.Values[i])
			}
		}
	}
	return nil
}

func (e *evaluator) goKernel(text string, expr ast.Expr) any {
	s := maps.Clone(kernelImports.declared)
	maps.Copy(s, e.scope)
	if file := "package main\n" + s.needs(expr) + "var " + AnswerVariable + " = " + text + "\n"; len(file) <= longestSource {
		return Answer{Go: file}
	}
	return nil
}

func (e *evaluator) call(c *cell, call *ast.CallExpr) any {
	function, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || len(call.Args) == 0 {
		return nil
	}
	var args []any
	for _, arg := range call.Args {
		args = append(args, e.value(c, arg))
	}
	text, isText := args[0].(string)
	switch name := function.Sel.Name; {
	case slices.Contains(args, nil):
	case (name == "Compile" || name == "MustCompile") && isText:
		module := Answer{CUDA: text}
		for _, flag := range args[1:] {
			module.Flags = append(module.Flags, fmt.Sprint(flag))
		}
		return module
	case name == "Compile" || name == "MustCompile": // of package jit, whose options change no verdict of a right kernel
		return args[0]
	case name == "Kernel" && isText:
		if module, ok := e.value(c, function.X).(Answer); ok {
			module.Kernel = text
			return module
		}
	case name == "Sprintf" && isText && onlyPlainVerbs(text):
		if text = fmt.Sprintf(text, args[1:]...); len(text) <= longestSource {
			return text
		}
	}
	return nil
}

// onlyPlainVerbs keeps out widths and many repeats, with which a short format could fill the memory.
func onlyPlainVerbs(format string) bool {
	const mostVerbs = 64
	verbs := strings.Split(strings.ReplaceAll(format, "%%", ""), "%")[1:]
	return len(verbs) <= mostVerbs && !slices.ContainsFunc(verbs, func(verb string) bool {
		if strings.HasPrefix(verb, "[") {
			_, verb, _ = strings.Cut(verb, "]")
		}
		return strings.IndexAny(verb, "dsv") != 0
	})
}
