package load

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/internal/jit/translate"
)

// A checked is a package with its types. Its imports are mostly empty, so it has errors wherever it uses them.
type checked struct {
	fset   *token.FileSet
	files  []*ast.File // the one that was asked for comes first
	texts  map[string]string
	pkg    *types.Package
	info   *types.Info
	errors []types.Error
}

var packages struct {
	sync.Mutex
	byFile map[string]*checked
}

// packageOf reads the package around a file, once.
func packageOf(filename string) (*checked, error) {
	packages.Lock()
	defer packages.Unlock()
	if p := packages.byFile[filename]; p != nil {
		return p, nil
	}
	text, err := os.ReadFile(filename)
	if err != nil {
		return nil, err
	}
	p, err := parse(filename, string(text))
	if err != nil {
		return nil, err
	}
	if !builtFromListedFiles() || !p.standsAlone() {
		p.addSiblings(filename)
		p.check()
	}
	if packages.byFile == nil {
		packages.byFile = map[string]*checked{}
	}
	packages.byFile[filename] = p
	return p, nil
}

// builtFromListedFiles reports a build such as "go run a.go", which leaves the folder's other files out.
func builtFromListedFiles() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && info.Path == "command-line-arguments"
}

// standsAlone checks the files so far, and reports whether they declare all the names and methods that they use.
func (p *checked) standsAlone() bool {
	p.check()
	return !slices.ContainsFunc(p.errors, func(e types.Error) bool {
		name, undefined := strings.CutPrefix(e.Msg, "undefined: ")
		return undefined && !strings.Contains(name, ".") || strings.Contains(e.Msg, "has no field or method")
	})
}

// hasMain reports whether a file declares a program's main function.
func hasMain(file *ast.File) bool {
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		f, ok := decl.(*ast.FuncDecl)
		return ok && f.Recv == nil && f.Name.Name == "main"
	})
}

func parse(filename, text string) (*checked, error) {
	p := &checked{fset: token.NewFileSet(), texts: map[string]string{}}
	return p, p.add(filename, text)
}

func (p *checked) add(filename, text string) error {
	file, err := parser.ParseFile(p.fset, filename, text, parser.ParseComments|parser.SkipObjectResolution)
	isAnotherProgram := err == nil && hasMain(file) && slices.ContainsFunc(p.files, hasMain)
	if err == nil && !isAnotherProgram && (p.files == nil || file.Name.Name == p.files[0].Name.Name) {
		p.files, p.texts[filename] = append(p.files, file), text
	}
	return err
}

// addSiblings adds the other files that the program was built from. One that cannot be read matters only if the
// kernel needs it, which then shows as an undefined name.
func (p *checked) addSiblings(filename string) {
	dir, own := filepath.Split(filename)
	entries, _ := os.ReadDir(dir)
	context := buildContext()
	for _, entry := range entries {
		name := entry.Name()
		if name == own || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") && !strings.HasSuffix(own, "_test.go") {
			continue
		}
		if built, _ := context.MatchFile(dir, name); !built {
			continue
		}
		if text, err := os.ReadFile(dir + name); err == nil {
			_ = p.add(dir+name, string(text))
		}
	}
}

// buildContext has the constraints that this program was built under, whatever the environment says now.
func buildContext() build.Context {
	context := build.Default
	context.ToolTags = slices.Clone(context.ToolTags)
	info, ok := debug.ReadBuildInfo()
	for i := 0; ok && i < len(info.Settings); i++ {
		switch s := info.Settings[i]; s.Key {
		case "-tags":
			context.BuildTags = strings.Split(s.Value, ",")
		case "-race", "-msan", "-asan":
			context.ToolTags = append(context.ToolTags, s.Key[1:])
		case "CGO_ENABLED":
			context.CgoEnabled = s.Value == "1"
		case "GOOS":
			context.GOOS = s.Value
		case "GOARCH":
			context.GOARCH = s.Value
		}
	}
	return context
}

func (p *checked) check() {
	p.errors = nil
	p.info = &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
	config := types.Config{
		Importer: imports{p.fset, map[string]*types.Package{}},
		Sizes:    types.SizesFor("gc", "amd64"),
		Error: func(err error) {
			if e, ok := err.(types.Error); ok { //nolint:errorlint // go/types hands over its own type, unwrapped
				p.errors = append(p.errors, e)
			}
		},
	}
	p.pkg, _ = config.Check(p.files[0].Name.Name, p.fset, p.files, p.info)
}

func (p *checked) function(node ast.Node, typeArgs []types.Type) *Function {
	in := translate.Input{Fset: p.fset, Files: p.files, Pkg: p.pkg, Info: p.info, Func: node, TypeArgs: typeArgs}
	return &Function{Input: in, Signature: p.signature(node), Texts: p.texts}
}

func (p *checked) line(pos token.Pos) int { return p.fset.Position(pos).Line }

func (p *checked) refuse(pos token.Pos, message string) error {
	return &translate.Error{Pos: p.fset.Position(pos), Message: message}
}

func holds(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }
