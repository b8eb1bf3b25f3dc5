package gpunb_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

func TestCompileErrorShowsTheLine(t *testing.T) {
	nvrtctest.Require(t)
	const typo = "#include <stdio.h>\n__global__ void k(float *x) {\n  x[threadIdx.x] = blockDimm.x;\n}"
	m, err := gpunb.Compile(typo)
	if m != nil || !errors.Is(err, gpunb.ErrCompile) {
		t.Fatalf("got %v, %v", m, err)
	}
	wantText(t, err.Error(), "kernel.cu:3: ", "x[threadIdx.x] = blockDimm.x;")
	wantError(t, gpunb.ErrCompile, func() { gpunb.MustCompile(typo) }, "MustCompile", "blockDimm")
	wantRefusal(t, func() { m.Kernel("k") }, "the module is nil")
}

func TestCompileFile(t *testing.T) {
	nvrtctest.Require(t)
	dir := t.TempDir()
	for name, text := range map[string]string{"real.h": "typedef REAL real;", "k.cu": "#include \"real.h\"\n__global__ void k(real *x) {}"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	m, err := gpunb.CompileFile(filepath.Join(dir, "k.cu"), "-DREAL=double")
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, m.Kernel("k").Signature(), "k(double *x)")
	if _, err := gpunb.CompileFile(filepath.Join(dir, "absent.cu")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestWholeProgramCompilesWithANotice(t *testing.T) {
	nvrtctest.Require(t)
	stdout, stderr := inOwnProcess(t, func() {
		m := gpunb.MustCompile(`
			#include <stdio.h>
			#include <cuda_runtime.h>
			__global__ void twice(float *x) { x[threadIdx.x] *= 2; }
			int main() {
				float *x;
				cudaMalloc(&x, 4 * sizeof(float));
				twice<<<1, 4>>>(x);
				return 0;
			}`)
		gpunb.Show(m.Kernels()[0].Signature())
	})
	wantText(t, stdout, "twice(float *x)")
	wantText(t, stderr, "host code", "main")
}

const variableSource = `
	__constant__ float weights[3];
	__device__ int calls = 100;
	__device__ float half(float x) { return x / 2; }
	__device__ float (*chosen)(float) = half;
	template <class T, int Scale> __global__ void weigh(T *out) {
		out[threadIdx.x] = chosen(Scale * weights[threadIdx.x]);
		atomicAdd(&calls, 1);
	}
	__global__ void tick() { calls++; }
	__global__ void twin(int *) {}
	__global__ void twin(float *) {}`

func TestKernelNames(t *testing.T) {
	nvrtctest.Require(t)
	m := gpunb.MustCompile(variableSource)
	wantText(t, m.Kernel("weigh<double, 2>").Signature(), "weigh<double, 2>(double *out)")
	wantRefusal(t, func() { m.Kernel("tock") }, `"tock"`, "tick", "weigh<...>")
	wantRefusal(t, func() { m.Kernel("wiegh<int, 1>") }, "no __global__ function", "weigh<...>")
	wantRefusal(t, func() { m.Kernel("weigh") }, "is a template")
	wantRefusal(t, func() { m.Kernel("twin") }, "2 kernels are named twin")
	wantError(t, gpunb.ErrCompile, func() { m.Kernel("weigh<1>") }, "weigh")
	if kernels := m.Kernels(); len(kernels) != 1 || kernels[0].Name() != "tick" {
		t.Errorf("the kernels are %v", kernels)
	}
}

func TestVariableRefusals(t *testing.T) {
	nvrtctest.Require(t)
	m := gpunb.MustCompile(variableSource)
	wantRefusal(t, func() { m.Set("heights", 1) }, `"heights"`, "weights", "calls")
	wantRefusal(t, func() { m.Set("weights", []float64{1}) }, "float weights[3]", "[]float64", "float32")
	wantRefusal(t, func() { m.Set("weights", make([]float32, 4)) }, "16 bytes", "its 12")
	wantRefusal(t, func() { m.Set("weights", 1.0) }, "pass a slice of float32")
	wantRefusal(t, func() { m.Set("calls", 1<<40) }, "int calls", "does not fit")
	wantRefusal(t, func() { m.Set("chosen", 0) }, "a pointer cannot be set")
	wantRefusal(t, func() { m.Get("calls", 0) }, "pointer")
	wantRefusal(t, func() { m.Get("calls", new(int)) }, "*int", "int32")
}

func TestVariablesAreSharedByTemplateInstances(t *testing.T) {
	nvrtctest.Require(t)
	m := gpunb.MustCompile(variableSource)
	tick := m.Kernel("tick")
	tick.Launch(one)
	m.Set("weights", []float32{2, 4, 6})

	floats, ints, three := make([]float32, 3), make([]int32, 3), gpunb.Threads(3, 3)
	first := m.Kernel("weigh<float, 1>")
	first.Launch(three, floats)
	wantBits(t, "the first instance", floats, []float32{1, 2, 3})
	m.Kernel("weigh<int, 10>").Launch(three, ints)
	wantBits(t, "the second instance", ints, []int32{10, 20, 30})
	m.Set("weights", [3]float32{8, 8, 8})
	first.Launch(three, floats)
	wantBits(t, "the first instance again", floats, []float32{4, 4, 4})
	tick.Launch(one)

	var calls int32
	if m.Get("calls", &calls); calls != 111 {
		t.Errorf("calls is %d, want 111", calls)
	}
	m.Set("calls", 5)
	m.Get("calls", &calls)
	m.Get("weights", floats[:2])
	wantBits(t, "the variables", append(floats, float32(calls)), []float32{8, 8, 4, 5})
}

// Each thread keeps 96 values alive, which takes so many registers that a full block does not fit.
const hungrySource = `
	__global__ void hungry(float *x, int rounds) {
		__shared__ float tile[2048];
		float v[96];
		#pragma unroll
		for (int i = 0; i < 96; i++) v[i] = x[i];
		for (int r = 0; r < rounds; r++) {
			#pragma unroll
			for (int i = 0; i < 96; i++) v[i] = v[i] * v[(i + 1) % 96] + tile[r];
			tile[threadIdx.x] = v[0];
			__syncthreads();
		}
		#pragma unroll
		for (int i = 0; i < 96; i++) x[i] = v[i];
	}`

func TestKernelResources(t *testing.T) {
	nvrtctest.Require(t)
	hungry := gpunb.MustCompile(hungrySource).Kernel("hungry")
	r := hungry.Resources()
	if r.Registers < 96 || r.SharedBytes != 8192 || r.MaxThreadsPerBlock > 640 || r.MaxThreadsPerBlock < 256 {
		t.Fatalf("got %+v", r)
	}
	wantText(t, hungry.PTX(), ".entry", "hungry", "fma")
	largest := gpunb.Threads(1, r.MaxThreadsPerBlock)
	limits := gpunb.Default().Properties()
	if got, want := hungry.Occupancy(largest), float64(r.MaxThreadsPerBlock)/float64(limits.MaxThreadsPerProcessor); got != want {
		t.Errorf("the largest block has occupancy %v, want %v", got, want)
	}
	wantRefusal(t, func() { hungry.Launch(gpunb.Threads(1, r.MaxThreadsPerBlock+1), nil, 0) }, "registers")
	if gpunb.Default().IsGPU() {
		hungry.Launch(largest, gpunb.Zeros[float32](96), 0)
	}

	light, cfg := kernel(t, "vecAdd"), gpunb.Threads(1, 256)
	if got := light.Occupancy(cfg); got != 1 {
		t.Errorf("vecAdd has occupancy %v", got)
	}
	cfg.SharedBytes = limits.MaxSharedBytes
	if got, want := light.Occupancy(cfg), 256/float64(limits.MaxThreadsPerProcessor); got != want {
		t.Errorf("with all shared memory the occupancy is %v, want %v", got, want)
	}
}

// NVRTC's own header has template parameters of such names.
func TestMacrosMayHaveAnyCapitalForAName(t *testing.T) {
	nvrtctest.Require(t)
	flags := []string{"-DT=int", "-Dn=100"}
	for name := 'A'; name <= 'Z'; name++ {
		if name != 'T' {
			flags = append(flags, fmt.Sprintf("-D%c=%d", name, name-'A'))
		}
	}
	out := gpunb.Zeros[int32](1)
	gpunb.MustCompile(`
		#include <cooperative_groups/reduce.h>
		#include <cuda_bf16.h>
		#include <cuda_fp16.h>
		#include <limits>
		#include <type_traits>
		__global__ void k(T *out) { *out = n + N + Z; }`, flags...).Kernel("k").Launch(gpunb.Threads(1, 1), out)
	wantArray(t, out, 100+13+25)

	_, err := gpunb.Compile("\n__global__ void k(int *out) { *out = M + N; }", "-DM=1", "-DN=2", "-UN")
	wantText(t, fmt.Sprint(err), `kernel.cu:2: identifier "N" is undefined`)
}
