package docs_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A program is the Go blocks of a page as one file, with the page's own positions.
//
// A block with a %% line is a whole cell. As in a notebook, it sees the page's declarations and no other block's variables,
// and must use its own. Any other block is declarations, or else a fragment: statements that go on from the blocks before it.
// No block needs to import a package.
type program struct {
	positions *token.FileSet
	file      *ast.File
	info      *types.Info
}

var (
	magic     = regexp.MustCompile(`(?m)^[%!].*`)
	mainLine  = regexp.MustCompile(`(?m)^%%( .*)?$`)
	qualifier = regexp.MustCompile(`\b([a-z]\w*)\.[A-Z]`)
)

// A draft collects the parts of a program.
type draft struct {
	imports                      map[string]string // by name and path
	declarations, cells, ongoing string
	depth                        int // of the braces that are open in ongoing
}

func at(file string, line int, text string) string {
	return fmt.Sprintf("\n//line %s:%d:1\n%s\n", file, line, magic.ReplaceAllString(text, ""))
}

func parse(positions *token.FileSet, text string) (*ast.File, error) {
	return parser.ParseFile(positions, "", "package main\n"+text, parser.SkipObjectResolution)
}

func (d *draft) add(file string, b block) error {
	declarations, statements := at(file, b.line, b.text), ""
	if span := mainLine.FindStringIndex(b.text); span != nil {
		above := b.text[:span[0]]
		declarations, statements = at(file, b.line, above), at(file, b.line+strings.Count(above, "\n"), b.text[span[0]:])
		if file != preludeName {
			d.cells += "func _() {" + statements + "}\n"
		}
	} else if !isDeclarations(declarations) {
		declarations, statements = "", declarations
	}
	if _, err := parse(token.NewFileSet(), "func _() {"+statements+"}"); err != nil {
		return err
	}
	d.ongoing += "{" + statements
	d.depth++
	return d.declare(declarations)
}

var notStatement = regexp.MustCompile(`(?m)^(import\b|func (\w|\([^)]*\) \w+\())`)

// isDeclarations also holds for faulty ones that cannot be statements.
func isDeclarations(text string) bool {
	_, err := parse(token.NewFileSet(), text)
	return err == nil || notStatement.MatchString(text)
}

// declare takes the imports apart, since a file has them first, and once each.
func (d *draft) declare(text string) error {
	positions := token.NewFileSet()
	file, err := parse(positions, text)
	if err != nil {
		return err
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		name, alias := path.Base(strings.TrimSuffix(imported, "/v2")), ""
		if spec.Name != nil {
			name, alias = spec.Name.Name, spec.Name.Name
		}
		where := positions.Position(spec.Pos())
		d.imports[name+" "+imported] = at(where.Filename, where.Line, "import "+alias+" "+spec.Path.Value)
	}
	for _, declaration := range file.Decls {
		if general, ok := declaration.(*ast.GenDecl); !ok || general.Tok != token.IMPORT {
			where := positions.Position(declaration.Pos())
			d.declarations += at(where.Filename, where.Line, ("package main\n" + text)[where.Offset:])
			break
		}
	}
	return nil
}

func (d *draft) source(l *library) string {
	body := d.declarations + d.cells + "func _() {" + d.ongoing + strings.Repeat("}", d.depth+1)
	imports, named := "", map[string]bool{}
	for key, line := range d.imports {
		imports += line
		named[strings.Fields(key)[0]] = true
	}
	for _, match := range qualifier.FindAllStringSubmatch(body, -1) {
		if name := match[1]; !named[name] && l.paths[name] != "" {
			imports += fmt.Sprintf("import %q\n", l.paths[name])
			named[name] = true
		}
	}
	return imports + body
}

// typeCheck returns no program if the page's syntax is wrong.
func (l *library) typeCheck(p page, prelude string) (_ *program, problems []string) {
	d := draft{imports: map[string]string{}}
	err := d.add(preludeName, block{text: prelude, line: 1})
	for _, b := range p.blocks {
		if b.language == "go" && err == nil {
			err = d.add(p.path, b)
		}
	}
	var file *ast.File
	if err == nil {
		file, err = parse(l.positions, d.source(l))
	}
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, []string{fmt.Sprintf("%s:%d: %s", list[0].Pos.Filename, list[0].Pos.Line, list[0].Msg)}
	}

	ongoing := file.Decls[len(file.Decls)-1]
	config := types.Config{Importer: l, Error: func(err error) {
		e, _ := errors.AsType[types.Error](err)
		spare := strings.Contains(e.Msg, "imported") || e.Pos > ongoing.Pos() && strings.Contains(e.Msg, "declared")
		if spare && strings.Contains(e.Msg, "and not used") {
			return
		}
		where := l.positions.Position(e.Pos)
		if problem := fmt.Sprintf("%s:%d: %s", where.Filename, where.Line, e.Msg); !slices.Contains(problems, problem) {
			problems = append(problems, problem)
		}
	}}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	_, _ = config.Check("main", l.positions, []*ast.File{file}, info) // config.Error has had them all
	return &program{l.positions, file, info}, problems
}
