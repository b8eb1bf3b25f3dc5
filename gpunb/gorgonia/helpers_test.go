//go:build gorgonia && cgo

package gorgonia

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"gorgonia.org/cu"

	"github.com/gpunb/gpunb/gpunb"
)

func TestMain(m *testing.M) {
	countCalls()
	if why := gpunb.Info().NoGPU; why != nil {
		fmt.Fprintln(os.Stderr, "these tests need a GPU:", why)
		os.Exit(1)
	}
	m.Run()
}

const source = `
	__device__ int bias = 5;
	__global__ void addBias(int *p, int n) {
		int i = blockIdx.x * blockDim.x + threadIdx.x;
		if (i < n) p[i] += bias;
	}
	struct Wide { int x[5]; };
	__global__ void spread(int *p, Wide w, int last) { p[threadIdx.x] = threadIdx.x < 5 ? w.x[threadIdx.x] : last; }
	__global__ void spin(long long cycles) { for (long long start = clock64(); clock64() - start < cycles;) {} }
	__global__ void nothing() {}`

func kernel(name string) *gpunb.Kernel { return gpunb.MustCompile(source).Kernel(name) }

// allocate returns memory of cu's that lasts for the test.
func allocate(t *testing.T, size int64) (p cu.DevicePtr) {
	Do(func() (err error) {
		p, err = cu.MemAlloc(size)
		return err
	})
	t.Cleanup(func() { Do(func() error { return cu.MemFree(p) }) })
	return p
}

func wantArray(t *testing.T, got *gpunb.Array[int32], want ...int32) {
	t.Helper()
	if xs := got.Download(); !slices.Equal(xs, want) {
		t.Errorf("got %v, want %v", xs, want)
	}
}

func wantError(t *testing.T, kind error, phrase string, f func()) {
	t.Helper()
	if err := gpunb.Try(f); !errors.Is(err, kind) || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got error %v, want one of kind %q that says %q", err, kind, phrase)
	}
}
