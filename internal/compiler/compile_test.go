package compiler

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gpunb/gpunb/internal/nvrtc"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// isolate makes sure of an NVRTC, and returns a new cache folder that the test will use.
func isolate(t *testing.T) string {
	t.Helper()
	nvrtctest.Require(t)
	dir := filepath.Join(t.TempDir(), "cache")
	t.Setenv("GPUNB_CACHE", dir)
	return dir
}

func compile(t *testing.T, r Request) *Program {
	t.Helper()
	program, err := Compile(r)
	check(t, err)
	return program
}

func signatures(p *Program) string {
	var all []string
	for _, k := range p.Kernels {
		var names []string
		for _, param := range k.Params {
			names = append(names, param.Name)
		}
		all = append(all, fmt.Sprintf("%s(%s)", k.Name, strings.Join(names, ", ")))
	}
	return strings.Join(all, ", ")
}

// wantSymbols checks that the driver would find all that the program names.
func wantSymbols(t *testing.T, p *Program) {
	t.Helper()
	names := []string{p.PrintfCounter}
	for _, k := range p.Kernels {
		names = append(names, k.Symbol)
	}
	for _, v := range p.Variables {
		names = append(names, v.Symbol)
	}
	for _, name := range names {
		if name != "" && !bytes.Contains(p.Cubin, []byte("\x00"+name+"\x00")) {
			t.Errorf("the cubin has no %s", name)
		}
	}
}

// Each file of testdata states its kernels and its notices in its first lines.
func TestTextbookSources(t *testing.T) {
	isolate(t)
	paths, err := filepath.Glob("testdata/*.cu")
	if err != nil || len(paths) == 0 {
		t.Fatal("no sources in testdata", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			check(t, err)
			program := compile(t, Request{Name: path, Source: string(text)})
			got := "// kernels: " + signatures(program) + "\n"
			for _, notice := range program.Notices {
				got += "// notice: " + notice + "\n"
			}
			if rest, ok := strings.CutPrefix(string(text), got); !ok || strings.HasPrefix(rest, "// notice") {
				t.Errorf("the file does not start with\n%s", got)
			}
			wantSymbols(t, program)
		})
	}
}

func TestParameterTypes(t *testing.T) {
	isolate(t)
	number := func(text string, class Class, size int) *Type {
		return &Type{Text: text, Class: class, Size: size, Align: size, Const: strings.HasPrefix(text, "const")}
	}
	pointer := func(text string, to *Type) *Type {
		return &Type{Text: text, Class: Pointer, Size: 8, Align: 8, Elem: to}
	}
	vector := func(text string, size, align int, of *Type) *Type {
		return &Type{Text: text, Class: Vector, Size: size, Align: align, Const: of.Const, Elem: of}
	}
	float, half := number("float", Float, 4), number("__half", Half, 2)
	params := []struct {
		declaration string
		want        *Type
	}{
		{"bool %s", number("bool", Bool, 1)},
		{"char %s", number("char", Char, 1)},
		{"int8_t %s", number("signed char", Signed, 1)},
		{"const size_t %s", number("unsigned long", Unsigned, 8)},
		{"double %s", number("double", Float, 8)},
		{"Mode %s", number("Mode", Unsigned, 2)},
		{"half %s", half},
		{"__nv_bfloat16 %s", number("__nv_bfloat16", Half, 2)},
		{"half2 %s", vector("__half2", 4, 4, half)},
		{"uchar3 %s", vector("uchar3", 3, 1, number("unsigned char", Unsigned, 1))},
		{"dim3 %s", vector("dim3", 12, 4, number("unsigned int", Unsigned, 4))},
		{"float8 %s", &Type{Text: "float8", Class: Struct, Size: 32, Align: 4}},
		{"Box<double> %s", &Type{Text: "Box<double>", Class: Struct, Size: 16, Align: 8}},
		{"const float *__restrict__ %s", pointer("const float *", number("const float", Float, 4))},
		{"const int4 %s[]", pointer("const int4 *", vector("const int4", 16, 16, number("const int", Signed, 4)))},
		{"float %s[][4][16]", pointer("float (*)[4][16]", float)},
		{"float **%s", pointer("float **", pointer("float *", float))},
		{"volatile int *%s", pointer("volatile int *", number("volatile int", Signed, 4))},
		{"const void *%s", pointer("const void *", &Type{Text: "const void", Const: true})},
		{"Opaque *%s", pointer("Opaque *", &Type{Text: "Opaque"})},
		{"float (*%s)(int)", pointer("float (*)(int)", &Type{Text: "float (int)"})},
	}
	var declarations []string
	var want []Param
	for i, param := range params {
		name := fmt.Sprint("p", i)
		declarations, want = append(declarations, fmt.Sprintf(param.declaration, name)), append(want, Param{name, *param.want})
	}
	source := `#include <cuda_fp16.h>
		#include <cuda_bf16.h>
		enum class Mode : unsigned short { fast };
		struct Opaque;
		struct float8 { float lanes[8]; };
		template <class T> struct Box { T value; char tag; };
		__global__ void k(` + strings.Join(declarations, ", ") + ") {}\n"
	// An overload makes the types come from the mangled symbol, in a second pass.
	for _, overload := range []string{"", "__global__ void k() {}"} {
		kernels := compile(t, Request{Source: source + overload}).Kernels
		if diff := cmp.Diff(want, kernels[0].Params); diff != "" {
			t.Errorf("with %q after it:\n%s", overload, diff)
		}
	}
}

func TestInstances(t *testing.T) {
	isolate(t)
	program := compile(t, Request{
		Source: `struct Point { float x, y; };
			template <int Tile, class T = float> __global__ void __launch_bounds__(Tile * 2) copy(T *out) {
				__shared__ T tile[Tile];
				tile[threadIdx.x] = out[0];
				__syncthreads();
				out[threadIdx.x] = tile[Tile - 1 - threadIdx.x];
			}
			template <class T> __global__ void unused(T) {}
			__global__ void plain() {}`,
		Instances: []string{"copy<128>", "copy< 8,Point >", "copy<128>"},
	})
	var got []string
	for _, k := range program.Kernels[1:] {
		got = append(got, fmt.Sprint(k.Params[0].Type.Text, k.SharedBytes, k.MaxThreads))
	}
	got = append(got, signatures(program), strings.Join(program.Templates, " "))
	want := []string{"float *512 256", "Point *64 16", "plain(), copy<128>(out), copy< 8,Point >(out)", "copy unused"}
	wantEqual(t, got, want)
	wantSymbols(t, program)
}

func TestVariables(t *testing.T) {
	isolate(t)
	want := []Variable{
		{Name: "mask", Type: Type{Text: "float", Class: Float, Size: 4, Align: 4}, Size: 60},
		{Name: "stats::hits", Type: Type{Text: "long long", Class: Signed, Size: 8, Align: 8}, Size: 8},
		{Name: "limit", Type: Type{Text: "const short", Class: Signed, Size: 2, Align: 2, Const: true}, Size: 2},
	}
	// CUDA has a norm too, so with that name the first pass fails and the variables are found in the PTX.
	for _, kernel := range []string{"count", "norm"} {
		program := compile(t, Request{Source: `__constant__ float mask[3][5];
			namespace stats { static __device__ long long hits; }
			__device__ const short limit = 9;
			__global__ void ` + kernel + `() { static int calls; stats::hits += mask[calls++][limit % 5]; }`})
		if diff := cmp.Diff(want, program.Variables, cmpopts.IgnoreFields(Variable{}, "Symbol")); diff != "" {
			t.Errorf("%s:\n%s", kernel, diff)
		}
		wantSymbols(t, program)
	}
}

func TestResourcesAndPTX(t *testing.T) {
	isolate(t)
	const source = `#include <limits>
		__global__ void light(int *x) { asm("{\n.reg .u32 t;\nmov.u32 t, 7;\n}\n"); *x = 1; }
		__global__ void heavy(int *x) {
			__shared__ int tile[100];
			int table[500];
			for (int i = 0; i < x[0]; i++) table[i] = x[i];
			tile[threadIdx.x] = table[x[64]];
			__syncthreads();
			*x = tile[x[65]];
		}`
	for _, target := range []nvrtc.Target{{}, {Arch: 90}} {
		program := compile(t, Request{Source: source, Target: target})
		light, heavy := program.Kernels[0], program.Kernels[1]
		if light.SharedBytes != 0 || light.LocalBytes != 0 || heavy.SharedBytes != 400 || heavy.LocalBytes != 2000 ||
			light.Registers < 2 || heavy.Registers <= light.Registers {
			light.PTX, heavy.PTX = "", ""
			t.Fatalf("sm_%d: got %+v and %+v", target.SM(), light, heavy)
		}
		if !strings.HasPrefix(light.PTX, ".visible .entry _Z5lightPi(") || !strings.Contains(light.PTX, "ret;") ||
			strings.Contains(light.PTX, "heavy") {
			t.Errorf("light's PTX is\n%s", light.PTX)
		}
		if !strings.Contains(program.PTX, fmt.Sprint(".target sm_", target.SM())) || strings.Contains(program.PTX, "\n.global") ||
			program.PrintfCounter != "" {
			t.Errorf("want PTX for sm_%d with no variables, got\n%s", target.SM(), program.PTX)
		}
	}
}

func TestPrintfIsCountedAndChecked(t *testing.T) {
	isolate(t)
	program := compile(t, Request{Source: "__global__ void k(int *n) {\n*n = std::printf(\"a\") + ::printf(\"b\");\nprintf(\"%d\", 0.5); }"})
	ptx := program.Kernels[0].PTX
	if program.PrintfCounter == "" || strings.Count(ptx, ".add.u64") != 3 || !strings.Contains(ptx, program.PrintfCounter) {
		t.Errorf("want 3 additions to the counter %q in\n%s", program.PrintfCounter, ptx)
	}
	if !strings.Contains(ptx, strconv.Itoa(PrintfLimit)) && !strings.Contains(ptx, strconv.Itoa(PrintfLimit-1)) {
		t.Errorf("want a comparison with the limit in\n%s", ptx)
	}
	if len(program.Notices) != 1 || !strings.HasPrefix(program.Notices[0], "kernel.cu:3: warning: argument is incompatible") {
		t.Errorf("got the notices %q, want one on the format", program.Notices)
	}
	wantSymbols(t, program)
}

func TestFlags(t *testing.T) {
	isolate(t)
	program := compile(t, Request{
		Source: `float half_of(float x) { return x / SCALE; }
			#if FAST && __cplusplus > 201703 && __CUDA_ARCH__ == 800
			__global__ void fast(float *x) { *x = half_of(*x); }
			#endif`,
		Flags: []string{"-DFAST", "-D", "SCALE=x", "-O3", "--use_fast_math", "-std=c++20", "-arch=sm_80", "-default-device"},
	})
	if signatures(program) != "fast(x)" || !strings.Contains(program.PTX, "div.approx") || len(program.Notices) > 0 {
		t.Errorf("got %s, the notices %q and\n%s", signatures(program), program.Notices, program.PTX)
	}
}

func TestOldStandardIsRaised(t *testing.T) {
	isolate(t)
	program := compile(t, Request{Source: "__global__ void k(int *x) { register int y = *x; *x = y; }", Flags: []string{"-std=c++11"}})
	if got := signatures(program); got != "k(x)" {
		t.Errorf("got the kernels %s", got)
	}
}

func TestPreludeAgreesWithNVIDIAsIntegers(t *testing.T) {
	isolate(t)
	dir := t.TempDir()
	check(t, os.MkdirAll(filepath.Join(dir, "cuda", "std"), 0o700))
	check(t, os.WriteFile(filepath.Join(dir, "cuda", "std", "cstdint"), []byte("using int64_t = long long;"), 0o600))
	program := compile(t, Request{Source: "#include <cuda/std/cstdint>\n__global__ void k(intptr_t) {}", Flags: []string{"-I" + dir}})
	if got := program.Kernels[0].Params[0].Type.Text; got != "long long" {
		t.Errorf("intptr_t is %s", got)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	isolate(t)
	const source = "#define ONE \\\n 1\n// caf\u00e9 \u201cquoted\u201d\n__global__ void k(int *x) { *x = ONE; }\nint main() {}"
	want := compile(t, Request{Source: source})
	for name, variant := range map[string]string{
		"CRLF":          strings.ReplaceAll(source, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(source, "\n", "\r"),
		"BOM":           "\uFEFF" + source,
		"Latin-1":       strings.ReplaceAll(source, "\u00e9", "\xe9"),
		"DOS end":       source + "\n\x1a",
		"final comment": source + " // \\",
	} {
		if diff := cmp.Diff(want, compile(t, Request{Source: variant}), cmpopts.IgnoreFields(Program{}, "Sources")); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
