package jit_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
)

const racedSource = `
	__global__ void vecAdd(const float *a, const float *b, float *c, int n) {
		int i = blockIdx.x * blockDim.x + threadIdx.x;
		if (i < n) c[i] = a[i] + b[i];
	}
	__global__ void product(const float *a, const float *b, float *c, int n) {
		__shared__ float tileA[16][16], tileB[16][16];
		int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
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

const racedTile = 16

func racedVecAdd(t jit.Thread, a, b, c []float32, n int) {
	if i := t.Global(); i < n {
		c[i] = a[i] + b[i]
	}
}

func racedProduct(t jit.Thread, a, b, c []float32, n int) {
	tileA, tileB := jit.Shared[[racedTile]float32](t, racedTile), jit.Shared[[racedTile]float32](t, racedTile)
	x, y := t.ThreadIdx().X, t.ThreadIdx().Y
	col, row := t.Global2D()
	var sum float32
	for start := 0; start < n; start += racedTile {
		tileA[y][x] = a[row*n+start+x]
		tileB[y][x] = b[(start+y)*n+col]
		t.Sync()
		for k := range racedTile {
			sum += tileA[y][k] * tileB[k][x]
		}
		t.Sync()
	}
	c[row*n+col] = sum
}

func BenchmarkVecAddAgainstC(b *testing.B) {
	skipWithoutGPU(b)
	const n = 1 << 26
	x, y := gpunb.Random[float32](n, 1), gpunb.Random[float32](n, 2)
	want := x.Download()
	for i, v := range y.Download() {
		want[i] += v
	}
	raceAgainstC(b, "vecAdd", racedVecAdd, gpunb.Threads(n, 256), x, y, n, want)
}

func BenchmarkProductAgainstC(b *testing.B) {
	skipWithoutGPU(b)
	const n = 2048
	// Small whole numbers have exact sums, fused or not.
	whole := func(seed uint64) *gpunb.Array[float32] {
		xs := gpunb.RandomIn[float32](n*n, seed, -9, 9).Download()
		for i, x := range xs {
			xs[i] = float32(int(x))
		}
		return gpunb.Upload(xs)
	}
	x, y := whole(1), whole(2)
	right, want := y.Download(), make([]float32, n*n)
	for i, left := range x.Download() {
		row := want[i/n*n:][:n]
		for col, v := range right[i%n*n:][:n] {
			row[col] += left * v
		}
	}
	raceAgainstC(b, "product", racedProduct, gpunb.Threads2D(n, n, racedTile, racedTile), x, y, n, want)
}

// raceAgainstC times the kernel in C and the one in Go, without and with checks, in turns.
func raceAgainstC(b *testing.B, name string, inGo func(jit.Thread, []float32, []float32, []float32, int),
	cfg gpunb.Config, x, y *gpunb.Array[float32], n int, want []float32,
) {
	const launches = 10
	kernels := []*gpunb.Kernel{gpunb.MustCompile(racedSource).Kernel(name), jit.MustCompile(inGo, jit.Unchecked), jit.MustCompile(inGo)}
	out := gpunb.Zeros[float32](len(want))
	for _, k := range kernels {
		gpunb.Full[float32](out.Len(), -0.5, gpunb.Into(out))
		k.Launch(cfg, x, y, out, n)
		if !slices.Equal(out.Download(), want) {
			b.Fatalf("%v: %v", k, gpunb.Compare(out, want, gpunb.Tolerance(0, 0)))
		}
	}
	seconds := make([][]float64, len(kernels))
	for b.Loop() {
		for i, k := range kernels {
			took := gpunb.Time(func() {
				for range launches {
					k.Launch(cfg, x, y, out, n)
				}
			})
			seconds[i] = append(seconds[i], took.Device.Seconds()/launches)
		}
	}
	inC := medianOf(seconds[0])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1e6*inC, "us-C")
	b.ReportMetric(inC/medianOf(seconds[1]), "unchecked-speed/C")
	b.ReportMetric(inC/medianOf(seconds[2]), "checked-speed/C")
}

// BenchmarkFirstLaunchAgainstNumba needs a python3 that has Numba. Each side translates, compiles and launches the lab's
// kernel on host arrays, in a new process with empty caches.
func BenchmarkFirstLaunchAgainstNumba(b *testing.B) {
	const find = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('numba'))"
	if err := exec.CommandContext(b.Context(), "python3", "-c", find).Run(); err != nil {
		b.Skipf("this needs a python3 that has numba: %v", err)
	}
	skipWithoutGPU(b)
	program := filepath.Join(b.TempDir(), "firstlaunch")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", program, "./testdata/firstlaunch").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	sides := []struct {
		name               string
		command            []string
		contexts, launches []float64
	}{{name: "go", command: []string{program}}, {name: "numba", command: []string{"python3", "testdata/numba_first_launch.py"}}}
	for _, side := range sides {
		timeFirstLaunch(b, side.command) // reads its libraries from the disk
	}
	for b.Loop() {
		for i, side := range sides {
			context, launch := timeFirstLaunch(b, side.command)
			sides[i].contexts = append(sides[i].contexts, context)
			sides[i].launches = append(sides[i].launches, launch)
		}
	}
	b.ReportMetric(0, "ns/op")
	for _, side := range sides {
		b.ReportMetric(1e3*medianOf(side.contexts), "ms-context-"+side.name)
		b.ReportMetric(1e3*medianOf(side.launches), "ms-launch-"+side.name)
	}
	b.ReportMetric(medianOf(sides[0].launches)/medianOf(sides[1].launches), "go/numba")
}

func timeFirstLaunch(b *testing.B, command []string) (context, launch float64) {
	child := exec.CommandContext(b.Context(), command[0], command[1:]...)
	// NVIDIA's compilers have a cache of their own.
	child.Env = append(os.Environ(), "GPUNB_CACHE="+b.TempDir(), "CUDA_CACHE_PATH="+b.TempDir())
	var complaints strings.Builder
	child.Stderr = &complaints
	out, err := child.Output()
	if err == nil {
		_, err = fmt.Sscan(string(out), &context, &launch)
	}
	if err != nil {
		b.Fatalf("%v: %v\n%s%s", command, err, out, &complaints)
	}
	return context, launch
}

func skipWithoutGPU(b *testing.B) {
	if !gpunb.Default().IsGPU() {
		b.Skip("this needs a GPU")
	}
}

func medianOf(xs []float64) float64 { return slices.Sorted(slices.Values(xs))[len(xs)/2] }
