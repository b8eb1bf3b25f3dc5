package compiler

import (
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/diskcache"
)

const (
	sharedName  = "const int N = 4; const int seed = time(0); __global__ void k(int *a, int seed) { a[N] = seed; }"
	unnamedType = `__device__ int before; __constant__ struct { int a; } cfg; __managed__ short after[3];
		namespace a { static __managed__ char after; } namespace { __device__ __managed__ double hidden; }
		__global__ void k() { before = cfg.a + after[0] + a::after++ + hidden++; }`
)

func TestHostNamesThatKernelsReuse(t *testing.T) {
	isolate(t)
	for name, source := range map[string]string{
		"constant": sharedName,
		"typedef":  "typedef std::vector<float> vec;\n__global__ void k(float *vec) { *vec = 1; }",
		"local":    "const std::vector<int> sizes = {1, 2};\n__global__ void k(int *a) { int sizes = 2; *a = sizes; }",
		"member":   "const std::string name = \"x\";\nstruct P { int name; };\n__global__ void k(P *p) { p->name = 1; }",
		"chain":    "struct Clock {\n  std::time_t t;\n};\nconst Clock timer{};\n__global__ void k(int *timer) { *timer = 1; }",
		"rand":     "namespace a { const int n = rand(); __device__ int f(int n) { return n; } }\n__global__ void k() {}",
	} {
		t.Run(name, func(t *testing.T) {
			if p := compile(t, Request{Source: source}); len(p.Kernels) != 1 || len(p.Notices) > 0 {
				t.Errorf("got the kernels %s and the notices %q", signatures(p), p.Notices)
			}
		})
	}
}

func TestVariableThatCannotBeDescribed(t *testing.T) {
	isolate(t)
	program := compile(t, Request{Source: unnamedType})
	got := map[string]int{}
	for _, v := range program.Variables {
		got[v.Name] = v.Size
	}
	wantEqual(t, got, map[string]int{"before": 4, "after": 6, "a::after": 1, "hidden": 8})
	if len(program.Notices) != 1 || !strings.HasSuffix(program.Notices[0], "cannot be set or read: cfg") {
		t.Errorf("got the notices %q", program.Notices)
	}
	wantSymbols(t, program)
}

func TestPassesThatFailOnTheWayAreCached(t *testing.T) {
	dir := isolate(t)
	if _, err := Compile(Request{Source: sharedName + " __device__ int x = oops;"}); err == nil || len(cacheFiles(t, dir)) > 0 {
		t.Errorf("a mistake gave %v, and left %q", err, cacheFiles(t, dir))
	}
	r := Request{Source: sharedName + unnamedType}
	want := compile(t, r)
	wantEqual(t, compile(t, r), want)
	j, err := newJob(r, "")
	check(t, err)
	cache, err := diskcache.Open()
	check(t, err)
	if _, ok := cache.Get(cacheKey(j.library, j.inputWith(nil))); !ok {
		t.Error("the pass that failed is not in the cache")
	}
}
