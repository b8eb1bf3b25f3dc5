package cusource

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func prepare(t *testing.T, text string, options Options) *Source {
	t.Helper()
	options.Name = "k.cu"
	s, err := Prepare(text, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// code returns the prepared text on one line, without its first #line.
func code(s *Source) string {
	_, text, _ := strings.Cut(s.Text, "\n")
	return strings.Join(strings.Fields(text), " ")
}

// In these sources, what lies between « and » must be left out, and the rest kept.
var divided = map[string]string{
	"function":       `«int main() { k<<<1, 1>>>(); }» __global__ void k() {}`,
	"prototype":      `«void f(int);» __device__ void g(int); «__host__ void h();» __host__ __device__ void i();`,
	"variables":      `«int n = 4; float *p, q[2] = {1, 2}; dim3 block(8, 8);» __device__ int f(int n) { return n; }`,
	"constants":      `const int A = 1; constexpr int B(A); «const int C = 3; const char *s = "";» __device__ int x[B], s;`,
	"types":          `struct A {}; typedef A B; «struct C { FILE *f; }; enum D { d };» enum { e }; __device__ B x[e];`,
	"instance":       `struct A { int x; } «a, *b»; __device__ A c;`,
	"aggregate":      `struct A { int x; }; «struct A a = {1}; struct A b{2};» __device__ A c;`,
	"members":        `struct A { «A(int x) : x{x}, y(0) {} ~A() {} static int n;» A() = default; int x, y; }; __device__ A a;`,
	"nested":         `struct A { struct B { «void f() {}» int x; } b; }; __device__ A a;`,
	"operators":      `«bool operator<(A a, A b) { return 1; } A &A::operator=(A) {}» __device__ A operator+(A, A);`,
	"template":       `«template <class T, int N = (1 > 0)> T f(std::vector<std::pair<T, T>> v) { return v[0]; }»`,
	"callback":       `«std::function<void(int)> f; void (*g)(int) = nullptr; auto h = [](int) { return 1; };»`,
	"device lambda":  `«void f() { run([] __device__(int i) { return i; }); }»`,
	"namespaces":     `namespace a { «void f() {}» } using namespace a; using namespace std; «using namespace cv;»`,
	"linkage":        `extern "C" { «void f() {}» __global__ void k() {} } «extern "C" void g() {}»`,
	"literals":       `«void f() { g("}", '}', R"x(})")x", 1'000); }» /* { */ __device__ int x;`,
	"directives":     "«void f() {»\n#define N 4\n«#pragma omp parallel\n}»\n#pragma pack(1)\n__device__ int x[N];",
	"marker macro":   "#define D __device__\nD int f(); «int g();»",
	"host macro":     "#define F(n) void n() {}\n«F(a) F(b)» __device__ int x;",
	"mixed macro":    "#define F(n) void n(); __device__ void n##d();\nF(a)",
	"stray brace":    "__global__ void k() { } if (x) { y(); } z[0] = 1; }",
	"run-on":         "struct A { int x; } __global__ void k() {}",
	"implied header": "«#include <stdio.h>\n#include \"cuda_runtime.h\"»",
}

func TestHostCodeIsLeftOut(t *testing.T) {
	for name, marked := range divided {
		t.Run(name, func(t *testing.T) {
			var want []string
			for part := range strings.SplitSeq("»"+marked, "«") {
				_, kept, _ := strings.Cut(part, "»")
				want = append(want, strings.Fields(kept)...)
			}
			s := prepare(t, unmarked(marked), Options{})
			if got := code(s); got != strings.Join(want, " ") {
				t.Errorf("kept %q, want %q", got, strings.Join(want, " "))
			}
		})
	}
}

func unmarked(text string) string { return strings.NewReplacer("«", "", "»", "").Replace(text) }

func TestMethodsThatMatterLeaveATrace(t *testing.T) {
	s := prepare(t, `struct A { A() : x(5) {} virtual int f() const { return g(); } int x; }; __device__ A *a;`, Options{})
	if want := `struct A { A() = delete; virtual int f() const; int x; }; __device__ A *a;`; code(s) != want {
		t.Errorf("got %s\nwant %s", code(s), want)
	}
}

func TestOptionsKeepMore(t *testing.T) {
	const text = `struct P {}; int twice(int x) { return 2 * x; } __global__ void k() { twice(1); }`
	if got := code(prepare(t, text, Options{Uses: []string{"f<P>"}, DefaultDevice: true})); got != text {
		t.Errorf("kept only %s", got)
	}
}

func TestKernelsAndVariablesAreListed(t *testing.T) {
	s := prepare(t, `
		namespace a::b {
		__constant__ float mask[3][3] = {{1, 2}}, *rest;
		template <int N> __global__ void __launch_bounds__(N) t(Vec<N, int> v, typename Of<N>::type w) {}
		}
		__device__ float (*op)(float x) = nullptr;
		__device__ struct { int hits; } tally;
		extern __shared__ int scratch[];
		__global__ void declared(int);
		__global__ void none(void) {}
		__global__ void k(const unsigned long *__restrict__ p, Point, unsigned, ns::T q[N], float (*m)[4], int n = N) {}`,
		Options{})
	want := []Kernel{
		{Name: "a::b::t", Params: []string{"v", "w"}, Template: true},
		{Name: "none"},
		{Name: "k", Params: []string{"p", "", "", "q", "m", "n"}},
	}
	if diff := cmp.Diff(want, s.Kernels); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"a::b::mask", "a::b::rest", "op", "tally"}, s.Variables); diff != "" {
		t.Error(diff)
	}
}

func TestConditions(t *testing.T) {
	const prelude = "#define FOUR 4\n#define SUM(a, ...) (a + __VA_ARGS__)\n#define GONE\n#undef GONE\n#define SELF SELF\n"
	for condition, want := range map[string]bool{
		"FOUR == 2 * 2 && 1 + 2 * 3 == 7":                     true,
		"defined FOUR && !defined(GONE)":                      true,
		"SUM(1, SUM(1, 2)) >> 1 != 2":                         false,
		"UNKNOWN || SELF":                                     false,
		"FOUR > 4 ? 1 : 0":                                    false,
		"(0x10UL | 1) % 5 - 2 <= -0 && (~0 & 6 ^ 2) / 2 >= 2": true,
		"1 / 0":                   false,
		"__has_include(<ours.h>)": true,
		"__has_include(<vector>)": false,
	} {
		text := "#if " + condition + "\n#if 1\n__device__ int yes;\n#endif\n#elif 1\n__device__ int no;\n#else\n__device__ int never;\n#endif"
		got := prepare(t, text, Options{Prelude: prelude, StandIns: []string{"ours.h"}}).Variables
		if len(got) != 1 || (got[0] == "yes") != want {
			t.Errorf("#if %s chose %q", condition, got)
		}
	}
}

func TestOwnHeadersAreInlined(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.h":     "#pragma once\n#include \"sub/b.h\"\nvoid host();\n__device__ int a;",
		"sub/b.h": "#include \"../a.h\"\n__device__ int b;",
		"loop.h":  "#include \"loop.h\"\n",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	s := prepare(t, "#include \"a.h\"\n#include \"a.h\"\n#include <thrust/sort.h>\n__device__ int c;", Options{Dir: dir})
	got := [][]string{s.Variables, s.HostCode, s.MissingHeaders}
	if diff := cmp.Diff([][]string{{"b", "a", "c"}, {"host"}, {"thrust/sort.h"}}, got); diff != "" {
		t.Error(diff)
	}
	if _, err := Prepare(`#include "loop.h"`, Options{Dir: dir}); err == nil || !strings.Contains(err.Error(), "#pragma once") {
		t.Errorf("a header that includes itself gave %v", err)
	}
}

func FuzzPrepare(f *testing.F) {
	for _, marked := range divided {
		f.Add(unmarked(marked))
	}
	f.Add("#define A(x) x x x x\n#define B(x) A(A(A(A(x))))\nB(B(B(B(1))))")
	f.Add("#if defined(\n#elif (1 ?\n#else\n#endif\n#endif\n#define F(a, b...) #a ## b\nF(")
	f.Add("struct A { A() {x;} virtual void f() = 0; }; namespace n = m; using namespace n; __device__ A a;")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "include") {
			t.Skip("it could name any file")
		}
		s, err := Prepare(text, Options{Name: "k.cu"})
		if err != nil {
			if e, ok := errors.AsType[*Error](err); !ok || e.Line < 1 || e.Column < 1 {
				t.Fatalf("the error %v has no place", err)
			}
			return
		}
		const added = 3 // a #line before, and two line ends after
		if got, want := strings.Count(s.Text, "\n"), strings.Count(normalize(text), "\n")+added; got != want {
			t.Fatalf("the text has %d lines, want %d:\n%s", got, want, s.Text)
		}
	})
}
