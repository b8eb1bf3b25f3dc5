package load

import (
	"embed"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"strings"
)

// declarations has what kernels can use of other packages, so that no Go installation is needed at run time.
// TestDeclarationsAreCurrent holds them to the real packages.
//
//go:embed declarations
var declarations embed.FS

const (
	gpunbPath = "github.com/gpunb/gpunb/gpunb"
	jitPath   = gpunbPath + "/jit"
)

type imports struct {
	fset  *token.FileSet
	known map[string]*types.Package
}

// Import returns an empty package for any path that kernels have no use for.
func (im imports) Import(importPath string) (*types.Package, error) {
	if pkg := im.known[importPath]; pkg != nil {
		return pkg, nil
	}
	pkg := types.NewPackage(importPath, likelyName(importPath))
	switch importPath {
	case "unsafe":
		return types.Unsafe, nil
	case "math", "math/bits", "cmp", gpunbPath, jitPath:
		text, err := declarations.ReadFile("declarations/" + pkg.Name() + ".txt")
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(im.fset, pkg.Name()+".go", text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if pkg, err = (&types.Config{IgnoreFuncBodies: true}).Check(importPath, im.fset, []*ast.File{file}, nil); err != nil {
			return nil, err
		}
	}
	pkg.MarkComplete()
	im.known[importPath] = pkg
	return pkg, nil
}

// likelyName is "rand" for math/rand/v2. A wrong guess only makes a refusal less exact.
func likelyName(importPath string) string {
	dir, name := path.Split(importPath)
	if dir != "" && len(name) > 1 && strings.TrimRight(name, "0123456789") == "v" {
		return path.Base(dir)
	}
	return name
}
