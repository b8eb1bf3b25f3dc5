package gpunb_test

import (
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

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

func BenchmarkSimulatedProduct(b *testing.B) {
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
