package lab_test

import (
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/gpunb/lab"
)

var clamp = lab.Exercise{Name: "clamp", Task: "Lower each element to at most top.", Spec: func(c *lab.Case) {
	out, a := lab.Out[float32](c, "out", c.N), lab.In[float32](c, "a", c.N)
	top := lab.Scalar(c, "top", float32(5))
	c.Launch = gpunb.Threads(lab.Scalar(c, "n", c.N), 8)
	c.Limit(lab.Loads, c.N)
	for i := range a {
		out[i] = min(a[i], top)
	}
}}

func ExampleExercise() {
	gpunb.Show(clamp)
	// Output:
	// clamp · Lower each element to at most top.
	//   __global__ void clamp(float *out, const float *a, float top, int n)
	//   func clamp(t jit.Thread, out []float32, a []float32, top float32, n int)
	//        0  1  2  3  4   5  6  7  8  9
	//     a  5  6  9  2  1  10  8  4  7  3  10 × float32 · given
	//   out  5  5  5  2  1   5  5  4  5  3  10 × float32 · wanted
	//   A small case: top = 5, n = 10, in 2 blocks of 8 threads. Its budget: 10 loads.
}

func ExampleExercise_Check() {
	gpunb.Show(clamp.Check(`
		__global__ void clamp(float *out, const float *a, float top, int n) {
			int i = blockIdx.x * blockDim.x + threadIdx.x;
			if (i < n) out[i] = fmaxf(a[i], top);
		}`))
	gpunb.Show(clamp.Check(func(t jit.Thread, out, a []float32, top float32, n int) {
		if i := t.Global(); i < n {
			out[i] = min(a[i], top)
		}
	}))
}

func ExampleVerdict_Err() {
	fmt.Println(clamp.CheckSeed(`__global__ void clamp(float *out, const float *a, float top, int n) {}`, 42).Err())
}
