package bench_test

import (
	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
)

func ExampleTuner() {
	const n = 1 << 16
	twice := gpunb.MustCompile(`
		__global__ void twice(const float *in, float *out, int n) {
			int i = blockIdx.x * blockDim.x + threadIdx.x;
			if (i < n) out[i] = 2 * in[i];
		}`).Kernel("twice")
	in, out := gpunb.Random[float32](n, 1), gpunb.Zeros[float32](n)
	tuned := bench.Tuner[int]{Name: "block", Values: []int{4, 64, 256, 1024, 2048}, Setup: func(block int) bench.Trial {
		return bench.Trial{
			Reset: func() { gpunb.Zeros[float32](n, gpunb.Into(out)) },
			Run:   func() { twice.Launch(gpunb.Threads(n, block), in, out, n) },
			Check: func() error { return gpunb.Compare(out, gpunb.VecAdd(in, in)).Err() },
		}
	}}.Run()
	gpunb.Show(tuned)
	twice.Launch(gpunb.Threads(n, tuned.Best), in, out, n)
}
