package grade

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/notebook"
)

// cell is as much of a code cell as can be parsed.
type cell struct {
	text      string
	file      *ast.File
	syntaxErr error
	declared  scope
}

// A declaration is an import, constant, variable, type, function or method.
type declaration struct {
	node ast.Node
	text string // stands alone at the top level of a file
	in   *cell
}

// scope holds declarations by name. A method's is as in "point.scale".
type scope map[string]*declaration

func parseCells(sources []string) (cells []*cell) {
	for _, source := range sources {
		if first, _, _ := strings.Cut(source, "\n"); len(first) > 2 && first[:2] == "%%" && 'a' <= first[2] && first[2] <= 'z' {
			continue // a script, or a file to write
		}
		if len(source) > longestSource { // pasted data
			continue
		}
		c := &cell{text: notebook.AsGo(source), declared: scope{}}
		c.file, c.syntaxErr = parser.ParseFile(token.NewFileSet(), "", c.text, parser.AllErrors|parser.SkipObjectResolution)
		for _, d := range c.file.Decls {
			c.declare(c.declared, d)
		}
		// A broken declaration would spoil any answer that merely has a variable of its name.
		broken := map[*declaration]bool{}
		for name, d := range c.declared {
			if _, known := broken[d]; !known {
				broken[d] = c.syntaxErr != nil && !d.parses()
			}
			if broken[d] || name == "main" {
				delete(c.declared, name)
			}
		}
		cells = append(cells, c)
	}
	return cells
}

func (d *declaration) parses() bool {
	_, err := parser.ParseFile(token.NewFileSet(), "", "package main\n"+d.text, parser.SkipObjectResolution)
	return err == nil
}

// source allows for the odd positions of a node that has a syntax error.
func (c *cell) source(node ast.Node) string {
	start := min(max(int(node.Pos()-c.file.FileStart), 0), len(c.text))
	return c.text[start:min(max(int(node.End()-c.file.FileStart), start), len(c.text))]
}

func (c *cell) declare(s scope, d ast.Decl) {
	if f, ok := d.(*ast.FuncDecl); ok {
		s[receiverOf(f)+f.Name.Name] = &declaration{f, c.source(f), c}
	}
	group, ok := d.(*ast.GenDecl)
	if !ok {
		return
	}
	constants := &declaration{group, c.source(group), c} // they stay together, for iota
	for _, spec := range group.Specs {
		one := &declaration{spec, group.Tok.String() + " " + c.source(spec), c}
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			imported, _ := strconv.Unquote(spec.Path.Value)
			name := path.Base(strings.TrimSuffix(imported, "/v2"))
			if spec.Name != nil {
				name = spec.Name.Name
			}
			s[name] = one
		case *ast.TypeSpec:
			s[spec.Name.Name] = one
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				if s[name.Name] = one; group.Tok == token.CONST {
					s[name.Name] = constants
				}
			}
		}
	}
	delete(s, "_")
}

// receiverOf returns a method's type and a dot, or "" for a function.
func receiverOf(f *ast.FuncDecl) string {
	if f.Recv == nil || len(f.Recv.List) == 0 {
		return ""
	}
	for node := range ast.Preorder(f.Recv.List[0].Type) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name + "."
		}
	}
	return ""
}

// scopeOf lets each cell's declarations replace those of the cells before it in the list.
func scopeOf(cells ...*cell) scope {
	s := scope{}
	for _, c := range cells {
		maps.Copy(s, c.declared)
	}
	return s
}

// needs returns the imports and then the other declarations that some nodes lead to, as Go source. It goes by names alone,
// so it may take too many. Only a name before a dot counts as an import.
func (s scope) needs(roots ...ast.Node) string {
	var imports, others []string
	taken := map[*declaration]bool{}
	take := func(name string, qualifies bool) {
		d := s[name]
		if d == nil || taken[d] {
			return
		}
		if _, isImport := d.node.(*ast.ImportSpec); !isImport {
			taken[d], others, roots = true, append(others, d.text), append(roots, d.node)
		} else if qualifies {
			taken[d], imports = true, append(imports, d.text)
		}
	}
	methods := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if receiver, _, isMethod := strings.Cut(name, "."); isMethod {
			methods[receiver] = append(methods[receiver], name)
		}
	}
	var visit func(node ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if name, ok := node.X.(*ast.Ident); ok {
				take(name.Name, true)
			}
			ast.Inspect(node.X, visit)
			return false
		case *ast.Ident:
			take(node.Name, false)
			for _, method := range methods[node.Name] {
				take(method, false)
			}
		}
		return true
	}
	for i := 0; i < len(roots); i++ { //nolint:intrange // a visit adds roots
		ast.Inspect(roots[i], visit)
	}
	return strings.Join(append(imports, others...), "\n") + "\n"
}

// checkCall returns the parts of a call such as lab.Split.Check(answer), or nils.
func checkCall(node ast.Node) (exercise, answer ast.Expr) {
	if call, ok := node.(*ast.CallExpr); ok && len(call.Args) > 0 {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && (method.Sel.Name == "Check" || method.Sel.Name == "CheckSeed") {
			return ast.Unparen(method.X), call.Args[0]
		}
	}
	return nil, nil
}
