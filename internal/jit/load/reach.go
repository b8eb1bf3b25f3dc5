package load

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// checkReach refuses a function if it, or a declaration that it leads to, could not be typed.
func (p *checked) checkReach(function ast.Node, typeArgs []types.Type) error {
	r := reach{checked: p, nodes: []ast.Node{function}}
	for _, t := range typeArgs {
		if named, ok := t.(*types.Named); ok {
			r.follow(named.Obj())
		}
	}
	for i := 0; i < len(r.nodes); i++ { //nolint:intrange // a visit adds nodes
		if err := r.visit(r.nodes[i]); err != nil {
			return err
		}
	}
	for _, e := range p.errors {
		// A variable looks unused if its only use is in code that has another error.
		if !e.Soft && slices.ContainsFunc(r.nodes, func(n ast.Node) bool { return holds(n, e.Pos) }) {
			return p.refuse(e.Pos, e.Msg+"; a kernel can use only its own package, math, math/bits and jit, as they were when the program was built")
		}
	}
	return nil
}

type reach struct {
	*checked
	nodes []ast.Node
}

func (r *reach) visit(declaration ast.Node) error {
	for node := range ast.Preorder(declaration) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			name, _ := node.X.(*ast.Ident)
			if imported, ok := r.info.Uses[name].(*types.PkgName); ok && r.info.Uses[node.Sel] == nil {
				return r.refuse(node.Pos(), foreign(imported.Imported().Path(), types.ExprString(node)))
			}
		case *ast.Ident:
			object := r.info.Uses[node]
			if v, ok := object.(*types.Var); ok && !v.IsField() && !holds(declaration, v.Pos()) && !isValid(v.Type()) {
				return r.refuse(node.Pos(), fmt.Sprintf(
					"a kernel cannot use the variable %s, which is declared outside it; pass it as a parameter, or make it a constant", v.Name()))
			}
			r.follow(object)
		}
	}
	return nil
}

func isValid(t types.Type) bool { return !strings.Contains(t.Underlying().String(), "invalid type") }

func foreign(importPath, name string) string {
	instead := "it can use only its own package, math, math/bits and jit, so copy what you need into this package"
	switch importPath {
	case "fmt", "log":
		instead = "print with t.Printf"
	case "sync", "sync/atomic":
		instead = "use t.Sync, or jit.AtomicAdd and its kin"
	case "math/rand", "math/rand/v2":
		instead = "pass it an array from gpunb.Random"
	case gpunbPath, jitPath:
		instead = "that is for the code that launches it, and the kernel takes a slice where its launch passes an array"
	}
	return fmt.Sprintf("a kernel cannot use %s; %s", name, instead)
}

// follow adds the declaration of a function, type or constant of this package.
func (r *reach) follow(object types.Object) {
	if _, isVariable := object.(*types.Var); object == nil || isVariable || object.Pkg() != r.pkg {
		return
	}
	pos := object.Pos()
	if slices.ContainsFunc(r.nodes, func(n ast.Node) bool { return holds(n, pos) }) {
		return
	}
	for _, file := range r.files {
		ast.Inspect(file, func(n ast.Node) bool {
			if n == nil || !holds(n, pos) {
				return false
			}
			switch n := n.(type) {
			case *ast.FuncDecl:
				if n.Name.Pos() == pos {
					r.nodes = append(r.nodes, n)
				}
			case *ast.TypeSpec:
				r.nodes = append(r.nodes, n)
			case *ast.ValueSpec:
				if slices.ContainsFunc(n.Names, func(name *ast.Ident) bool { return name.Pos() == pos }) {
					r.nodes = append(r.nodes, n)
				}
			}
			return true
		})
	}
}
