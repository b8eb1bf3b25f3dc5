package lessonkernels

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/notebook"
)

// A declaration lasts from its cell until a later one declares its name again.
type declaration struct {
	name   string
	node   ast.Node
	exempt func(ast.Node) bool
}

func (r *reader) goCell(text string) error {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", notebook.AsGo(text), parser.SkipObjectResolution)
	if err != nil {
		if strings.Contains(text, "Compile") || strings.Contains(text, "__global__") {
			return err
		}
		return nil // a lesson may show a mistake
	}
	lines := strings.Split(text+"\n", "\n")
	exempt := func(call ast.Node) bool {
		return strings.Contains(lines[positions.Position(call.Pos()).Line-1], "// "+exemption)
	}
	if err := r.goKernels(notebook.AsGo(text), file); err != nil {
		return err
	}
	r.forget("main")
	for _, d := range file.Decls {
		r.declare(d, exempt)
	}

	// Each cell is a program of all that has been declared, so a new constant reaches an old call.
	e := newEvaluator(r.declarations)
	for _, d := range r.declarations {
		for node := range ast.Preorder(d.node) {
			if literal, ok := node.(*ast.BasicLit); ok {
				r.noteInstances(e.strings(literal))
			}
			call, ok := node.(*ast.CallExpr)
			if !ok || len(call.Args) == 0 {
				continue
			}
			switch name := calleeName(call); {
			case name == "Kernel":
				r.noteInstances(e.strings(call.Args[0]))
			case !isCompile(call) || d.exempt(call):
			case !r.compileCall(e, call) && !e.awaitsCaller(d.node):
				return fmt.Errorf("cannot tell what %s compiles: give it constants, or end its line with the comment %q",
					types.ExprString(call), "// "+exemption)
			}
		}
	}
	return nil
}

func (r *reader) forget(name string) {
	r.declarations = slices.DeleteFunc(r.declarations, func(d declaration) bool { return d.name == name })
}

func (r *reader) declare(d ast.Decl, exempt func(ast.Node) bool) {
	add := func(name string, node ast.Node) {
		r.forget(name)
		r.declarations = append(r.declarations, declaration{name, node, exempt})
	}
	switch d := d.(type) {
	case *ast.FuncDecl:
		add(declaredName(d), d)
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			if values, ok := spec.(*ast.ValueSpec); ok {
				add(values.Names[0].Name, values)
			}
		}
	}
}

func calleeName(call *ast.CallExpr) string {
	switch f := call.Fun.(type) {
	case *ast.Ident:
		return f.Name
	case *ast.SelectorExpr:
		return f.Sel.Name
	}
	return ""
}

func isCompile(call *ast.CallExpr) bool {
	name := strings.TrimPrefix(types.ExprString(call.Fun), "gpunb.")
	return name == "Compile" || name == "MustCompile" || name == "CompileFile"
}

var instancePattern = regexp.MustCompile(`^[\w:]+ *<[^%\n]*>$`)

func (r *reader) noteInstances(texts []string) {
	for _, text := range texts {
		if text = strings.TrimSpace(text); instancePattern.MatchString(text) {
			r.Instances = append(r.Instances, text)
		}
	}
}

// compileCall adds all that a call may compile, and reports whether there was anything.
func (r *reader) compileCall(e *evaluator, call *ast.CallExpr) (found bool) {
	for _, args := range e.arguments(call) {
		var texts []string
		for _, arg := range args {
			texts = append(texts, fmt.Sprint(arg))
		}
		s := Source{Text: texts[0], Flags: texts[1:]}
		if calleeName(call) == "CompileFile" {
			text, ok := r.files[filepath.Clean(texts[0])]
			if !ok {
				continue
			}
			s.Name, s.Text, s.Files = texts[0], text, r.files
		}
		r.add(s)
		found = true
	}
	return found
}
