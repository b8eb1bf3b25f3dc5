package compiler

import (
	"errors"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/fault"
)

func TestErrors(t *testing.T) {
	isolate(t)
	const template = "template <int N> __global__ void tile(int *x) {\n  static_assert(N > 0, \"no tiles\");\n}"
	for name, test := range map[string]struct {
		Request
		start string // of the message
		later string // somewhere in it
	}{
		"typo after host code": {
			Request: Request{Source: "#include <stdio.h>\nint main() {\n}\n__global__ void k(int *a) {\n\ta[0] = idx;\n  a[1] = j;\n}"},
			start: `kernel.cu:5: identifier "idx" is undefined
    5 |  a[0] = idx;
      |         ^
kernel.cu:6: identifier "j"`,
		},
		"name with punctuation": {
			Request: Request{Name: "my (2) files/k.cu", Source: "__global__ void k() { int x = 1 }"},
			start:   `my (2) files/k.cu:1: expected a ";"`,
		},
		"host function": {
			Request: Request{Source: "int twice(int x) { return 2 * x; }\n__global__ void k(int *a) { *a = twice(1); }"},
			start:   `kernel.cu:2: identifier "twice" is undefined: twice is host code, so mark it __device__`,
		},
		"host constructor": {
			Request: Request{Source: "struct Sum { int x; Sum() : x(0) {} };\n__global__ void k(int *a) { Sum s; *a = s.x; }"},
			start:   "kernel.cu:2: ", later: "Sum::Sum is host code",
		},
		"host copy constructor": {
			Request: Request{Source: "struct A { int x; A(const A &a) : x(1) {} };\n__global__ void k(A *a) { A b = *a; a->x = b.x; }"},
			start:   "kernel.cu:2: ", later: "A::A is host code",
		},
		"host assignment": {
			Request: Request{Source: "template <class T> struct A { T x; void operator=(A<T> const &) {} };\n__global__ void k(A<int> *a) { a[0] = a[1]; }"},
			start:   "kernel.cu:2: ", later: "A::operator= is host code",
		},
		"host assignment of a number": {
			Request: Request{Source: "struct A { __device__ A(int); void operator=(int) {} };\n__global__ void k(A *a) { *a = 1; }"},
			start:   "kernel.cu:2: ", later: "A::operator= is host code",
		},
		"host destructor": {
			Request: Request{Source: "struct A { int *p; ~A() { *p = 1; } };\n__global__ void k(int *p) { A a{p}; }"},
			start:   "Unresolved extern function 'A::~A()'", later: "A::~A is host code",
		},
		"host constant that is used": {
			Request: Request{Source: "const int seed = time(0);\n__global__ void k(int *a) { *a = seed; }"},
			start:   `kernel.cu:1: identifier "time" is undefined`,
		},
		"host constant that hides another": {
			Request: Request{Source: "const int n = 1;\nnamespace a { const int n = time(0);\n__global__ void k(int *a) { *a = n; } }"},
			start:   `kernel.cu:2: identifier "time" is undefined`,
		},
		"broken specialization": {
			Request: Request{Source: "template <class T> struct A { T x; };\ntemplate <> struct A<int> { oops x; };\n__global__ void k(A<int> a) {}"},
			start:   `kernel.cu:2: identifier "oops" is undefined`,
		},
		"typo beside a shared name": {
			Request: Request{Source: "const int seed = time(0);\n__global__ void k(int *a, int seed) { *a = sed; }"},
			start:   `kernel.cu:2: identifier "sed" is undefined`,
		},
		"bad instance after a good one": {
			Request: Request{Source: template, Instances: []string{"tile<3>", "tile<3, float>"}},
			start:   "cannot make the kernel tile<3, float>: ",
		},
		"unmarked kernel": {
			Request: Request{Source: "\n_global_ void k(int *a) { a[threadIdx.x] = 0; }"},
			start:   "kernel.cu:2: k uses threadIdx but is host code",
		},
		"unclosed brace": {
			Request: Request{Source: "\n__global__ void k(int *a) {\n  if (a) {\n}\nint main() {}"},
			start:   "kernel.cu:2: this { is never closed",
		},
		"extra brace": {
			Request: Request{Source: "__global__ void k(int *a) {\n  }\n  a[0] = 1;\n}"},
			start:   "kernel.cu:3: ",
		},
		"curly quote": {
			Request: Request{Source: "__global__ void k() {\n  printf(\u201chi\u201d);\n}"},
			start:   "kernel.cu:2: a curly quote (U+201C)", later: "\n      |          ^",
		},
		"non-breaking space": {
			Request: Request{Source: "__global__\u00a0void k() {}"},
			start:   "kernel.cu:1: a non-breaking space (U+00A0)",
		},
		"terminal colours": {
			Request: Request{Source: "\x1b[1m__global__ void k() {}"},
			start:   "kernel.cu:1: the character U+001B is not C++",
		},
		"UTF-16": {
			Request: Request{Source: "\xff\xfe_\x00_\x00"},
			start:   "kernel.cu:1: the source holds a zero byte", later: "UTF-8",
		},
		"missing header": {
			Request: Request{Source: "#include <curand_kernel.h>\n__global__ void k(curandState *s) {}"},
			start:   `kernel.cu:2: identifier "curandState" is undefined`, later: "not found were left out: curand_kernel.h",
		},
		"error directive": {
			Request: Request{Source: "\n#error set TILE first"},
			start:   "kernel.cu:2: ", later: "set TILE first",
		},
		"error in a stand-in": {
			Request: Request{Source: "#include <cooperative_groups.h>\n__global__ void k() {\n  cooperative_groups::this_grid().sync();\n}"},
			start:   "kernel.cu:3: ", later: "cannot synchronize a whole grid",
		},
		"too much shared memory": {
			Request: Request{Source: "__global__ void big(int *x) { __shared__ int s[20000]; s[x[0]] = 1; x[1] = s[x[2]]; }"},
			start:   "Entry function 'big(int*)' uses too much shared data",
		},
		"function with no body": {
			Request: Request{Source: "__device__ int f(int);\n__global__ void k(int *x) { *x = f(1); }"},
			start:   "Unresolved extern function 'f(int)'",
		},
		"many errors": {
			Request: Request{Source: "__global__ void k() {\n" + strings.Repeat("1 = 2;\n", 30) + "}"},
			start:   "kernel.cu:2: ", later: "\nand 22 more errors",
		},
		"unknown instance": {
			Request: Request{Source: template, Instances: []string{"tiles<4>"}},
			start:   `cannot make the kernel tiles<4>: identifier "tiles" is undefined`, later: "templates are tile",
		},
		"wrong template arguments": {
			Request: Request{Source: template, Instances: []string{"tile<float>"}},
			start:   "cannot make the kernel tile<float>: ",
		},
		"instance that fails": {
			Request: Request{Source: template, Instances: []string{"tile<0>"}},
			start:   "kernel.cu:2: static assertion failed", later: "no tiles",
		},
		"line break in an instance": {
			Request: Request{Source: template, Instances: []string{"tile<1>\nint x"}},
			start:   `"tile<1>\nint x" holds a line break`,
		},
		"unknown flag":         {Request: Request{Flags: []string{"--go-faster"}}, start: "unrecognized option --go-faster"},
		"flag with no value":   {Request: Request{Flags: []string{"-I"}}, start: "the flag -I needs a value"},
		"virtual architecture": {Request: Request{Flags: []string{"-arch=compute_75"}}, start: "the flags", later: "sm_75"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Compile(test.Request)
			got, ok := errors.AsType[*fault.Error](err)
			if !ok || !errors.Is(err, fault.ErrCompile) {
				t.Fatalf("got %v, want ErrCompile", err)
			}
			if !strings.HasPrefix(got.Message, test.start) || !strings.Contains(got.Message, test.later) ||
				strings.Contains(got.Message, "gpunb_") || strings.Contains(got.Message, nameExpressionFile) {
				t.Errorf("got\n%s\nwant it to start with\n%s\nand to hold %q, and none of our own names", got.Message, test.start, test.later)
			}
		})
	}
}
