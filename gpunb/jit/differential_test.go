package jit_test

import (
	"flag"
	"fmt"
	"maps"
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
	teamCount      = flag.Int("kernels", 20, "how many kernels to generate whose threads work together")
	generatedDir   = flag.String("keep-generated", "", "a folder to leave the generated program in")
)

// generatedModule lies under the project's path, so that it may import internal packages.
const generatedModule = "github.com/gpunb/gpunb/generated"

func TestGeneratedFunctionsMeanTheSameAsKernels(t *testing.T) {
	compareGenerated(t, generate.Batches(*firstSeed, *generatedCount))
}

func compareGenerated(t *testing.T, batches [][]int) {
	p := program{}
	for _, seeds := range batches {
		pkg := fmt.Sprint("from", seeds[0])
		p.add(pkg, generate.Package(pkg, seeds), fmt.Sprintf("{Seeds: %#v, Call: %s.Call, Kernel: %[2]s.Kernel}", seeds, pkg))
	}
	p.run(t, "compare.Main([]compare.Batch", len(slices.Concat(batches...)), "functions")
}

func TestTeamsOfThreadsAgreeWithPlainGo(t *testing.T) {
	p := program{}
	for seed := *firstSeed; seed < *firstSeed+*teamCount; seed++ {
		pkg := fmt.Sprint("team", seed)
		p.add(pkg, generate.Team(pkg, seed), fmt.Sprintf("{Seed: %d, Oracle: %s.Oracle, Kernel: %[2]s.Kernel}", seed, pkg))
	}
	p.run(t, "compare.Teams([]compare.Team", *teamCount, "kernels")
}

// A program is generated packages, and a table of them for its main function.
type program struct {
	files          map[string]string
	imports, table string
}

func (p *program) add(pkg string, files map[string]string, row string) {
	if p.files == nil {
		p.files = map[string]string{}
	}
	for name, text := range files {
		p.files[filepath.Join(pkg, name)] = text
	}
	p.imports += fmt.Sprintf("import \"%s/%s\"\n", generatedModule, pkg)
	p.table += "\t\t" + row + ",\n"
}

// run takes the start of the call that is given the table, and how many of what must agree.
func (p *program) run(t *testing.T, call string, count int, what string) {
	nvrtctest.Require(t)
	dir := *generatedDir
	if dir == "" {
		dir = t.TempDir()
	}
	files := moduleFiles(t)
	maps.Copy(files, p.files)
	files["main.go"] = fmt.Sprintf(`package main

import "github.com/gpunb/gpunb/internal/jit/generate/compare"
%s
func main() {
	%s{
%s	})
}
`, p.imports, call, p.table)
	for name, text := range files {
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
	if err != nil || !strings.HasPrefix(string(out), fmt.Sprintf("%d %s agree", count, what)) {
		t.Fatalf("%v; repeat one with -seed N -%s 1\n%s", err, what, out)
	}
	t.Logf("%s", out)
}

// moduleFiles describes a module that uses this checkout and its dependencies.
func moduleFiles(t *testing.T) map[string]string {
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
	return files
}
