package jit_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/jit/generate"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

var (
	firstSeed      = flag.Int("seed", 0, "the seed of the first generated function")
	generatedCount = flag.Int("functions", 200, "how many functions to generate, from consecutive seeds")
	generatedDir   = flag.String("keep-generated", "", "a folder to leave the generated program in")
)

// generatedModule lies under the project's path, so that it may import internal packages.
const generatedModule = "github.com/gpunb/gpunb/generated"

func TestGeneratedFunctionsMeanTheSameAsKernels(t *testing.T) {
	dir := *generatedDir
	if dir == "" {
		dir = t.TempDir()
	}
	compareGenerated(t, dir, generate.Batches(*firstSeed, *generatedCount))
}

func compareGenerated(t *testing.T, dir string, batches [][]int) {
	nvrtctest.Require(t)
	for name, text := range generatedProgram(t, batches) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	// The flag keeps Go's own compiler from fusing multiplications and additions, as it does on arm64.
	run := exec.CommandContext(t.Context(), "go", "run", "-gcflags="+generatedModule+"/...=-d=fmahash=qn", ".")
	run.Dir = dir
	run.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GPUNB_CACHE="+t.TempDir())
	out, err := run.CombinedOutput()
	if err != nil || !strings.HasPrefix(string(out), fmt.Sprint(len(slices.Concat(batches...)), " functions agree")) {
		t.Fatalf("%v; repeat one function with -seed N -functions 1\n%s", err, out)
	}
	t.Logf("%s", out)
}

// generatedProgram returns the files of a module with a package for each batch, which uses this checkout and its dependencies.
func generatedProgram(t *testing.T, batches [][]int) map[string]string {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(text)
	}
	_, requirements, _ := strings.Cut(files["go.mod"], "\n")
	files["go.mod"] = fmt.Sprintf("module %s\n%s\nrequire %s v0.0.0\nreplace %[3]s => %q\n", generatedModule, requirements, "github.com/gpunb/gpunb", root)

	var imports, table strings.Builder
	for _, seeds := range batches {
		pkg := fmt.Sprint("from", seeds[0])
		for name, text := range generate.Package(pkg, seeds) {
			files[filepath.Join(pkg, name)] = text
		}
		fmt.Fprintf(&imports, "import \"%s/%s\"\n", generatedModule, pkg)
		fmt.Fprintf(&table, "\t{Seeds: %#v, Call: %s.Call, Kernel: %[2]s.Kernel},\n", seeds, pkg)
	}
	files["main.go"] = fmt.Sprintf(`package main

import "github.com/gpunb/gpunb/internal/jit/generate/compare"
%s
var batches = []compare.Batch{
%s}

func main() { compare.Main(batches) }
`, &imports, &table)
	return files
}
