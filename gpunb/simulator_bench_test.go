package gpunb_test

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

const labThreads = 102_400

// labVecAdd returns the lab's kernel with its arguments for n threads, on cpu.
func labVecAdd(b *testing.B, n int) (*gpunb.Kernel, gpunb.Config, []any) {
	onCPU := gpunb.On(gpunb.CPU())
	k, cfg := gpunb.MustCompile(launchSource).Kernel("vecAdd"), gpunb.Threads(n, 256)
	x, y, z := gpunb.Random[float32](n, 1, onCPU), gpunb.Random[float32](n, 2, onCPU), gpunb.Zeros[float32](n, onCPU)
	k.Launch(cfg, x, y, z, n)
	wantArray(b, z, sums(x.Download(), y.Download())...)
	return k, cfg, []any{x, y, z, n}
}

// BenchmarkSimulatorAgainstNumba needs a python3 that has Numba. Neither side's time includes compiling.
func BenchmarkSimulatorAgainstNumba(b *testing.B) {
	skipWithoutPython(b, "numba")
	peer := exec.CommandContext(b.Context(), "python3", "testdata/numba_vecadd.py", fmt.Sprint(labThreads))
	var complaints strings.Builder
	peer.Stderr = &complaints
	out, err := peer.Output()
	if err != nil {
		b.Fatalf("%v\n%s", err, &complaints)
	}
	theirs, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	if err != nil {
		b.Fatal(err)
	}
	k, cfg, args := labVecAdd(b, labThreads)
	for b.Loop() {
		k.Launch(cfg, args...)
	}
	b.ReportMetric(theirs, "s-numba")
	b.ReportMetric(theirs/b.Elapsed().Seconds()*float64(b.N), "times-as-fast")
}

func BenchmarkSimulatorGrowth(b *testing.B) {
	for _, n := range []int{labThreads, 10 * labThreads, 100 * labThreads} {
		k, cfg, args := labVecAdd(b, n)
		b.Run(fmt.Sprint("Launch/", n), func(b *testing.B) {
			for b.ReportAllocs(); b.Loop(); {
				k.Launch(cfg, args...)
			}
		})
		b.Run(fmt.Sprint("Inspect/", n), func(b *testing.B) {
			for b.ReportAllocs(); b.Loop(); {
				k.Inspect(cfg, args...)
			}
		})
	}
}

const productSource = `
	__global__ void naive(const float *a, const float *b, float *c, int n) {
		int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
		float sum = 0;
		for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
		c[row * n + col] = sum;
	}
	__global__ void tiled(const float *a, const float *b, float *c, int n) {
		__shared__ float tileA[16][16], tileB[16][16];
		int y = threadIdx.y, x = threadIdx.x, row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
		float sum = 0;
		for (int start = 0; start < n; start += 16) {
			tileA[y][x] = a[row * n + start + x];
			tileB[y][x] = b[(start + y) * n + col];
			__syncthreads();
			for (int k = 0; k < 16; k++) sum += tileA[y][k] * tileB[k][x];
			__syncthreads();
		}
		c[row * n + col] = sum;
	}`

func BenchmarkSimulatorProduct(b *testing.B) {
	const n = 256
	onCPU := gpunb.On(gpunb.CPU())
	x, y, z := gpunb.Random[float32](n*n, 1, onCPU), gpunb.Random[float32](n*n, 2, onCPU), gpunb.Zeros[float32](n*n, onCPU)
	for _, k := range gpunb.MustCompile(productSource).Kernels() {
		cfg := gpunb.Threads2D(n, n, 16, 16)
		work := float64(k.Inspect(cfg, x, y, z, n).Total.ActiveLanes)
		b.Run(k.Name()+"/Launch", func(b *testing.B) {
			for b.Loop() {
				k.Launch(cfg, x, y, z, n)
			}
			b.ReportMetric(work*float64(b.N)/b.Elapsed().Seconds()/1e6, "M-thread-instructions/s")
		})
		b.Run(k.Name()+"/Inspect", func(b *testing.B) {
			for b.Loop() {
				k.Inspect(cfg, x, y, z, n)
			}
		})
	}
}
