package docs_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A library imports packages from their source. That needs no C compiler or CUDA header, even for gorgonia.org/cu.
type library struct {
	positions *token.FileSet
	packages  map[string]*listedPackage
	paths     map[string]string // by name, of the packages that a page need not import
}

type listedPackage struct {
	ImportPath, Name, Dir string
	GoFiles, CgoFiles     []string
	typed                 *types.Package
}

var listLibrary = sync.OnceValues(func() (*library, error) {
	list := exec.Command("go", "list", "-deps", "-tags=gorgonia", "-json=ImportPath,Name,Dir,GoFiles,CgoFiles",
		"std", "./gpunb/...", "./plotting/...")
	list.Dir, list.Env, list.Stderr = root, append(os.Environ(), "CGO_ENABLED=1"), os.Stderr
	listing, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	l := &library{token.NewFileSet(), map[string]*listedPackage{}, map[string]string{}}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		p := new(listedPackage)
		if err := decoder.Decode(p); err != nil {
			return nil, err
		}
		l.packages[p.ImportPath] = p
		public := !strings.Contains(p.ImportPath, "internal") && !strings.HasPrefix(p.ImportPath, "vendor/")
		if other := l.paths[p.Name]; public && (other == "" || len(p.ImportPath) < len(other)) {
			l.paths[p.Name] = p.ImportPath
		}
	}
	l.packages["unsafe"].typed = types.Unsafe
	return l, nil
})

func requireLibrary(t *testing.T) *library {
	t.Helper()
	l, err := listLibrary()
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func (l *library) Import(path string) (*types.Package, error) {
	p := l.packages[path]
	if p == nil {
		return nil, fmt.Errorf("gpunb does not use %s", path)
	}
	if p.typed != nil {
		return p.typed, nil
	}
	var files []*ast.File
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		file, err := parser.ParseFile(l.positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	// Errors in a package are for its own build to find. Here they come of C's types, which stay unknown.
	config := types.Config{Importer: l, IgnoreFuncBodies: true, FakeImportC: true, Error: func(error) {}}
	p.typed, _ = config.Check(path, l.positions, files, nil)
	return p.typed, nil
}
