package compiler

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gpunb/gpunb/internal/nvrtc"
	"github.com/gpunb/gpunb/internal/ptx"
)

// stores returns where the PTX's stores to other than parameters come from, and checks that no file's name is a full path.
func stores(t *testing.T, text string) (places []place) {
	t.Helper()
	m, err := ptx.Parse(text)
	check(t, err)
	for _, name := range m.Files {
		if filepath.IsAbs(name) && !strings.HasPrefix(name, "/given/") {
			t.Errorf("the PTX names %s", name)
		}
	}
	for _, f := range m.Functions {
		for _, in := range f.Body {
			if in.Opcode == "st" && !slices.Contains(in.Modifiers, "param") {
				places = append(places, place{m.Files[in.Position.File], in.Position.Line})
			}
		}
	}
	slices.SortFunc(places, func(a, b place) int { return a.Line - b.Line })
	return places
}

type place struct {
	File string
	Line int
}

func TestLinesNameTheUsersFiles(t *testing.T) {
	isolate(t)
	const header = "__device__ inline void set(int *p) { *p = 1; }\n"
	const source = "#include \"set.h\"\nint main() {}\n__global__ void k(int *p) {\n  set(p);\n  p[9] = 2;\n}\n"
	for _, folder := range []string{"first", "é 2"} { // the second finds the first's PTX in the cache
		dir := filepath.Join(t.TempDir(), folder)
		check(t, os.CopyFS(dir, fstest.MapFS{"src/set.h": {Data: []byte(header)}}))
		t.Chdir(dir)
		for _, unoptimized := range []bool{false, true} {
			p := compile(t, Request{Name: "./src/é.cu", Source: source, Unoptimized: unoptimized})
			wantEqual(t, stores(t, p.LinedPTX), []place{{"src/set.h", 1}, {"./src/é.cu", 5}})
			wantEqual(t, p.Sources, map[string]string{"./src/é.cu": source, "src/set.h": header})
			for _, unwanted := range []string{".loc\t", ".file", ".section", "gpunb_probe"} {
				if strings.Contains(p.PTX+p.Kernels[0].PTX, unwanted) {
					t.Errorf("the PTX that users see has %s", unwanted)
				}
			}
		}
	}
	if p := compile(t, Request{Source: "__global__ void k() {}", Target: nvrtc.Target{Arch: 80}}); p.LinedPTX != "" || p.Sources != nil {
		t.Error("a program for a GPU has lines")
	}
}

func TestLineDirectives(t *testing.T) {
	isolate(t)
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("empty.h", nil, 0o644))
	const store = "__global__ void k(int *p) { *p = 1; }\n"
	for _, c := range []struct {
		before  string
		want    place
		sources []string
	}{
		{"#line 40 \"../x.go\"\n", place{"../x.go", 40}, []string{"k.cu"}},
		{"#line 40 \"/given/k.cu\"\n#include \"empty.h\"\n", place{"/given/k.cu", 41}, []string{"empty.h", "k.cu"}},
		{"#line 40 \"x.go\"\n#line 3 \"k.cu\"\n", place{"k.cu", 3}, []string{"k.cu"}},
		{"#line 40\n", place{"k.cu", 40}, nil},
		{"# 40 \"k.cu\"\n", place{"k.cu", 40}, nil},
	} {
		p := compile(t, Request{Name: "k.cu", Source: c.before + store})
		wantEqual(t, stores(t, p.LinedPTX), []place{c.want})
		wantEqual(t, slices.Sorted(maps.Keys(p.Sources)), c.sources)
	}
}

func TestUnoptimizedKeepsDeadStores(t *testing.T) {
	isolate(t)
	const source = `__device__ int total;
template <int N> __global__ void k(int *p) {
  *p = 1;
  *p = N;
}
namespace { __global__ void hidden(float x) {} }`
	for _, flags := range [][]string{
		nil, {"-G"}, {"-lineinfo"}, {"--use_fast_math"}, {"-G", "--dopt=on"}, {"-dopt", "on", "--generate-line-info"},
		{"-arch=sm_80", "-Xptxas", "-O1", "-maxrregcount=32"},
	} {
		r := Request{Source: source, Flags: flags, Instances: []string{"k<2>"}}
		optimized := compile(t, r)
		r.Unoptimized = true
		p := compile(t, r)
		wantEqual(t, stores(t, p.LinedPTX), []place{{"kernel.cu", 3}, {"kernel.cu", 4}})
		wantEqual(t, signatures(p), signatures(optimized))
		wantEqual(t, p.Variables, optimized.Variables)
		if len(p.Cubin) > 0 {
			t.Errorf("with %q, ptxas ran", flags)
		}
		if !slices.Contains(flags, "-G") {
			wantEqual(t, stores(t, optimized.LinedPTX), []place{{"kernel.cu", 4}})
		}
	}
}

func TestUnoptimizedMacroFunctionsHaveLines(t *testing.T) {
	isolate(t)
	p := compile(t, Request{Unoptimized: true, Source: `__device__ int one() { return 1; }
#define DEFINE(name) __device__ int name() { return one(); }
DEFINE(f)
__global__ void k(int *p) { *p = f(); }`})
	wantEqual(t, stores(t, p.LinedPTX), []place{{"kernel.cu", 4}})
}

func TestInstancePTX(t *testing.T) {
	isolate(t)
	files := fstest.MapFS{
		"fill.cu": {Data: []byte("#include \"set.cuh\"\ntemplate <int N> __global__ void fill(int *p) {\n *p = 0;\n set(p, N); }")},
		"set.cuh": {Data: []byte("__device__ inline void set(int *p, int n) { *p = n; }")},
	}
	for unoptimized, want := range map[bool][]place{false: {{"set.cuh", 1}}, true: {{"set.cuh", 1}, {"fill.cu", 3}}} {
		text, symbol, err := InstancePTX("fill.cu", files, "fill<7>", unoptimized)
		check(t, err)
		wantEqual(t, stores(t, text), want)
		if !strings.Contains(text, ".entry "+symbol+"(") {
			t.Errorf("the PTX has no kernel %s", symbol)
		}
	}
}
