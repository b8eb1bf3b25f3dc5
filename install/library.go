package install

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

const (
	modulePath    = "github.com/gpunb/gpunb"
	lessonsSource = "notebooks"
)

// libraryParts are what an installation keeps of a checkout, which may hold much else.
var libraryParts = []string{
	"go.mod", "go.sum", "LICENSE", "gpunb", "install", "internal", "kernels", "plotting", lessonsSource,
}

// findSource returns the checkout around the working directory, or else the installed library.
func (h *home) findSource() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if holdsLibrary(dir) {
			return dir, nil
		}
	}
	if holdsLibrary(h.path(libraryDir)) {
		return h.path(libraryDir), nil
	}
	return "", errors.New("gpunb is not installed in " + h.dir + "; run \"gpunb install\" inside a checkout of it")
}

func holdsLibrary(dir string) bool {
	data, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	return err == nil && modfile.ModulePath(data) == modulePath
}

// tree holds files by their slash-separated path.
type tree map[string][]byte

// readLibrary reads the files under root that belong in an installation.
func readLibrary(root string) (tree, error) {
	files, source := tree{}, os.DirFS(root)
	err := fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		part, _, _ := strings.Cut(path, "/")
		name := entry.Name()
		wanted := slices.Contains(libraryParts, part) &&
			!strings.HasPrefix(name, ".") && name != "testdata" && !strings.HasSuffix(name, "_test.go")
		switch {
		case entry.IsDir() && !wanted:
			return fs.SkipDir
		case entry.Type().IsRegular() && wanted:
			files[path], err = fs.ReadFile(source, path)
		}
		return err
	})
	return files, err
}

// codeDigest changes with any file but a lesson.
func (t tree) codeDigest() string {
	var parts [][]byte
	for _, path := range slices.Sorted(maps.Keys(t)) {
		if !strings.HasPrefix(path, lessonsSource+"/") {
			parts = append(parts, []byte(path), t[path])
		}
	}
	return digest(parts...)
}

// mirror makes the library in dir equal to t. It touches only what differs, since notebooks may be running.
func (t tree) mirror(dir string) error {
	for path, data := range t {
		if err := writeFile(filepath.Join(dir, path), data, 0o644); err != nil {
			return err
		}
	}
	present, err := readLibrary(dir)
	if err != nil {
		return err
	}
	for path := range present {
		if _, wanted := t[path]; !wanted {
			if err := os.Remove(filepath.Join(dir, path)); err != nil {
				return err
			}
		}
	}
	return nil
}

// cellModule returns the go.mod of a notebook. It repeats the library's requirements,
// so that go finds every package without reading the module graph, which would take the network.
// It leaves out the modules named in without.
func cellModule(libraryMod []byte, libraryPath string, without ...string) ([]byte, error) {
	library, err := modfile.Parse("go.mod", libraryMod, nil)
	if err != nil {
		return nil, err
	}
	if library.Go == nil {
		return nil, errors.New("the library's go.mod has no go line")
	}
	cell := new(modfile.File)
	if err := errors.Join(cell.AddModuleStmt("cell"), cell.AddGoStmt(library.Go.Version)); err != nil {
		return nil, err
	}
	cell.AddNewRequire(modulePath, "v0.0.0", false)
	for _, required := range library.Require {
		if !slices.Contains(without, required.Mod.Path) {
			cell.AddNewRequire(required.Mod.Path, required.Mod.Version, true)
		}
	}
	if err := cell.AddReplace(modulePath, "", libraryPath, ""); err != nil {
		return nil, err
	}
	cell.SortBlocks()
	return cell.Format()
}
