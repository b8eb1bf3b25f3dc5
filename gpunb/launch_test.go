package gpunb_test

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

const launchSource = `
	#include <cuda_fp16.h>
	struct Point { float x, y, z; };
	__global__ void vecAdd(const float *a, const float *b, float *c, int n) {
		int i = blockIdx.x * blockDim.x + threadIdx.x;
		if (i < n) c[i] = a[i] + b[i];
	}
	__global__ void scalars(double *out, bool b, char c, short s, int i, unsigned u, long long l, float f, double d, Point p, float4 v) {
		double all[] = {double(b), double(c), double(s), double(i), double(u), double(l), f, d, p.z, v.w};
		for (int k = 0; k < 10; k++) out[k] = all[k];
	}
	__global__ void pointers(float4 *quads, const __half *halves, void *raw, Point *points, int *absent) {
		quads[0].w = __half2float(halves[0]);
		points[1].y = absent == nullptr;
		*(char *)raw = 9;
	}
	__global__ void count(int *out) { *out = 1; }
	__global__ void __launch_bounds__(128) reverse(int *data, int n) {
		extern __shared__ int staged[];
		for (int i = threadIdx.x; i < n; i += blockDim.x) staged[n - 1 - i] = data[i];
		__syncthreads();
		for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = staged[i];
	}
	__global__ void coordinates(int *out, int w, int h) {
		int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
		if (x < w && y < h) out[y * w + x] = 10 * y + x;
	}`

var one = gpunb.Threads(1, 1)

func kernel(t *testing.T, name string) *gpunb.Kernel {
	t.Helper()
	nvrtctest.Require(t)
	return gpunb.MustCompile(launchSource).Kernel(name)
}

func TestLaunchChecksPointers(t *testing.T) {
	add, count, pointers := kernel(t, "vecAdd"), kernel(t, "count"), kernel(t, "pointers")
	a := gpunb.Zeros[float32](8)
	wantRefusal(t, func() { add.Launch(one, a, a, a) }, "vecAdd(const float *a, const float *b, float *c, int n)", "4 parameters", "3 arguments")
	wantRefusal(t, func() { add.Launch(one, a, upload[int64](1), a, 1) }, "parameter 2", "const float *b", "array of int64", "float32")
	wantRefusal(t, func() { add.Launch(one, a, a, upload(1.0), 1) }, "float *c", "array of float64", "float32")
	wantRefusal(t, func() { add.Launch(one, a, a, []float64{1}, 1) }, "slice of float64", "float32")
	wantRefusal(t, func() { add.Launch(one, a, a, []string{""}, 1) }, "parameter 3", "string")
	wantRefusal(t, func() { add.Launch(one, a, a, 1, 1) }, "pass an array, a slice or nil")
	wantRefusal(t, func() { add.Launch(one, a, a, a, a) }, "int n", "Array")
	wantRefusal(t, func() { count.Launch(one, upload(1)) }, "int *out", "array of int;", "int32")
	wantRefusal(t, func() { count.Launch(one, upload[uint32](1)) }, "uint32", "int32")
	wantRefusal(t, func() { pointers.Launch(one, a.Slice(1, 5), nil, nil, nil, nil) }, "float4 *quads", "byte 4", "multiple of 16")
	wantRefusal(t, func() { pointers.Launch(one, nil, a, nil, nil, nil) }, "uint16")
	wantRefusal(t, func() { pointers.Launch(one, nil, nil, nil, upload([4]float32{}), nil) }, "Point *points", "16 bytes", "12 bytes")
	wantRefusal(t, func() { pointers.Launch(one, upload([4]int32{}), nil, nil, nil, nil) }, "[4]int32", "float32")
	pointers.Launch(gpunb.Threads(0, 1), upload(struct{ X, Y, Z, W float32 }{}), nil, nil, nil, nil)
	xs := make([]float32, 4)
	wantRefusal(t, func() { add.Launch(one, xs[:3], a, xs[1:], 1) }, "partly overlaps", "parameter 1")
	a.Free()
	wantError(t, gpunb.ErrFreed, func() { add.Launch(one, a, a, a, 1) }, "const float *a", "was freed")
}

func TestLaunchChecksScalars(t *testing.T) {
	k := kernel(t, "scalars")
	for _, test := range []struct {
		position int
		value    any
		says     string
	}{
		{1, 1, "given int; pass bool"},
		{2, 256, "from -128 to 255"},
		{3, -32769, "from -32768 to 32767"},
		{4, 1 << 40, "1099511627776 does not fit"},
		{4, 2.5, "whole numbers"},
		{4, math.NaN(), "whole numbers"},
		{4, "7", "given string; pass int32"},
		{4, nil, "given nil"},
		{5, -1, "from 0 to 4294967295"},
		{6, uint64(1 << 63), "from -9223372036854775808 to 9223372036854775807"},
		{7, 1<<24 + 1, "convert it to float32"},
		{7, 1e39, "largest value"},
		{9, [2]float32{}, "12 bytes"},
		{10, [4]int32{}, "pass [4]float32"},
		{10, complex128(0), "pass [4]float32"},
		{9, &point{}, "without pointers"},
	} {
		args := []any{nil, true, 1, 1, 1, 1, 1, 1, 1, point{}, [4]float32{}}
		args[test.position] = test.value
		wantRefusal(t, func() { k.Launch(gpunb.Threads(0, 1), args...) }, fmt.Sprint("parameter ", test.position+1), test.says)
	}
}

func TestLaunchChecksShapes(t *testing.T) {
	count, reverse := kernel(t, "count"), kernel(t, "reverse")
	out := upload[int32](0)
	unit := gpunb.Dim{X: 1}
	for says, cfg := range map[string]gpunb.Config{
		"Grid.X is 0":        {Block: unit},
		"Block.X is 0":       {Grid: unit},
		"Block.X is 2048":    gpunb.Threads(4096, 2048),
		"Block.Y is -1":      {Grid: unit, Block: gpunb.Dim{X: 1, Y: -1}},
		"Grid.Y is 65536":    gpunb.Threads2D(1, 65536, 1, 1),
		"Grid.X is 42949672": gpunb.Threads(1<<32+1, 1),
		"has 2048 threads":   gpunb.Threads2D(64, 64, 64, 32),
		"SharedBytes is -1":  {Grid: unit, Block: unit, SharedBytes: -1},
		"SharedBytes is 999": {Grid: unit, Block: unit, SharedBytes: 999_999},
	} {
		wantRefusal(t, func() { count.Launch(cfg, out) }, says)
	}
	wantRefusal(t, func() { reverse.Launch(gpunb.Threads(256, 256), out, 1) }, "__launch_bounds__", "only 128")
	wantRefusal(t, func() { gpunb.Threads(-1, 32) }, "-1 elements")
	wantRefusal(t, func() { gpunb.Threads(1, 0) }, "blocks of 0")
	count.Launch(gpunb.Threads(0, 32), out)
	count.Launch(gpunb.Threads2D(4, 0, 2, 2), out)
	wantArray(t, out, 0)
}

func TestLaunchPassesArguments(t *testing.T) {
	out := make([]float64, 10)
	kernel(t, "scalars").Launch(one, out, true, 'A', int8(-3), 1e6, uint64(4e9), -1<<40, 3.0, 7, point{Z: 8}, [4]float32{3: 9})
	wantBits(t, "scalars", out, []float64{1, 65, -3, 1e6, 4e9, -1 << 40, 3, 7, 8, 9})

	const halfOne = 0x3c00
	quads, raw, points := gpunb.Zeros[float32](8), upload(0), make([]point, 2)
	kernel(t, "pointers").Launch(one, quads.Slice(4, 8), []uint16{halfOne}, raw, points, nil)
	wantArray(t, quads, 0, 0, 0, 0, 0, 0, 0, 1)
	wantArray(t, raw, 9)
	wantBits(t, "points", points, []point{{}, {Y: 1}})

	xs := []float32{1, 2}
	kernel(t, "vecAdd").Launch(gpunb.Threads(2, 32), xs, xs, xs, len(xs))
	wantBits(t, "one slice three times", xs, []float32{2, 4})
}

func TestLaunchShapes(t *testing.T) {
	grid := gpunb.Zeros[int32](6)
	kernel(t, "coordinates").Launch(gpunb.Threads2D(3, 2, 2, 1), grid, 3, 2)
	wantArray(t, grid, 0, 1, 2, 10, 11, 12)

	all := gpunb.Threads(128, 128)
	all.SharedBytes = gpunb.Default().Properties().MaxSharedBytes
	data := gpunb.Iota[int32](all.SharedBytes / 4)
	kernel(t, "reverse").Launch(all, data, data.Len())
	if got := elementAt(data, 0); int(got) != data.Len()-1 {
		t.Errorf("the first element is %d", got)
	}
}

func TestLaunchFromManyGoroutines(t *testing.T) {
	const n, workers = 1000, 32
	add, xs := kernel(t, "vecAdd"), gpunb.Random[float32](n, 1)
	out, want := gpunb.Zeros[float32](n*workers), sums(xs.Download(), xs.Download())
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			mine := out.Slice(worker*n, (worker+1)*n)
			for range 20 {
				runtime.Gosched()
				add.Launch(gpunb.Threads(n, 128), xs, xs, mine, n)
				runtime.Gosched()
				if err := gpunb.Compare(mine, want).Err(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
}

func TestFaultNamesItsKernel(t *testing.T) {
	needGPU(t)
	inOwnProcess(t, func() {
		a := upload[float32](1)
		kernel(t, "vecAdd").Launch(one, a, a, a, 1)
		count := kernel(t, "count")
		wantError(t, gpunb.ErrDevice, func() { count.Launch(one, nil) }, "Launch count: kernel count faulted", "ILLEGAL_ADDRESS")
		wantError(t, gpunb.ErrDevice, func() { a.Download() }, "Download: the GPU is lost", "kernel count faulted")
		wantError(t, gpunb.ErrDevice, gpunb.Sync, "kernel count faulted")
		gpunb.Time(func() { wantArray(t, gpunb.Iota[int](2, gpunb.On(gpunb.CPU())), 0, 1) })
	})
	wantArray(t, gpunb.Iota[int](2), 0, 1)
}

func TestFaultInTimeListsKernels(t *testing.T) {
	needGPU(t)
	inOwnProcess(t, func() {
		add, count, a := kernel(t, "vecAdd"), kernel(t, "count"), upload[float32](1)
		wantError(t, gpunb.ErrDevice, func() {
			gpunb.Time(func() {
				add.Launch(one, a, a, a, 1)
				count.Launch(one, nil)
			})
		}, "since the last wait (vecAdd, count)")
	})
}

func TestPrintf(t *testing.T) {
	nvrtctest.Require(t)
	for _, threads := range []int{1, 8000, 2_000_000} {
		t.Run(fmt.Sprint(threads), func(t *testing.T) {
			stdout, stderr := inOwnProcess(t, func() {
				hello := gpunb.MustCompile(`#include <stdio.h>
					__global__ void hello(int n) {
						int i = blockIdx.x * blockDim.x + threadIdx.x;
						if (i < n) printf("hello from %d\n", i);
					}`).Kernel("hello")
				hello.Launch(gpunb.Threads(threads, 256), threads)
				hello.Launch(gpunb.Threads(threads, 256), threads)
			})
			lines, warned := strings.Count(stdout, "hello from"), strings.Contains(stderr, "lines were cut")
			if lines != 2*min(threads, 100_000) || warned != (threads > 100_000) {
				t.Errorf("%d lines came, with the notice %q", lines, stderr)
			}
		})
	}
}
