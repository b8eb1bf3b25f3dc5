package gpunb_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// wantPhrases checks that both forms of a display hold each phrase.
func wantPhrases(t *testing.T, d gpunb.Displayer, phrases ...string) {
	t.Helper()
	markup, text := d.Display()
	for _, phrase := range phrases {
		if !strings.Contains(markup, phrase) || !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from the HTML or from the text:\n%s\n%s", phrase, text, markup)
		}
	}
}

func TestShowArrays(t *testing.T) {
	type particle struct {
		Mass  float32
		Alive bool
	}
	device, long := gpunb.Default().Name(), gpunb.Iota[int32](100_000)
	wantPhrases(t, long, "99999", "…", "100,000 × int32", device)
	wantPhrases(t, long.Slice(70_001, 70_004), "70001", "70003", "3 × int32")
	wantPhrases(t, long.Reshape(250, 400), "250 × 400 × int32", "values from 0 to 99999", device)
	wantPhrases(t, long.Slice(0, 24).Reshape(2, 3, 4), "[1, :, :]", "23")
	wantPhrases(t, gpunb.Zeros[float64](0), "empty: 0 × float64")
	wantPhrases(t, gpunb.Label("p", gpunb.Upload([]particle{{1.5, true}})), "p.Mass", "1.5", "p.Alive", "true")
	wantPhrases(t, gpunb.Label("outer", gpunb.Label("inner", long)), "outer")
}

func TestShowOtherValues(t *testing.T) {
	wantPhrases(t, gpunb.Label("why", errors.New("disk full")), "why", "Error", "disk full")
	wantPhrases(t, gpunb.Label("pair", struct{ A, B int }{1, 2}), "{A:1 B:2}")
	wantPhrases(t, gpunb.Label("none", []int(nil)), "empty")
	wantPhrases(t, gpunb.Label("cube", [][][]int{{{1, 2}}, {{3, 4}}}), "2 × 1 × 2 × int", "[1, :, :]")
	wantPhrases(t, gpunb.Label("no rows", [][]int{}), "empty")
	wantPhrases(t, gpunb.Label("price", "$1 to $2"), "$1 to $2")
}

func TestShowRefusesWhatIsNotThere(t *testing.T) {
	freed := gpunb.Zeros[int32](4)
	freed.Free()
	for phrase, value := range map[string]any{
		"value 2 is nil":        nil,
		`labelled "err" is nil`: gpunb.Label("err", error(nil)),
		"nil *gpunb.Kernel":     (*gpunb.Kernel)(nil),
		"nil":                   (*gpunb.Array[int32])(nil),
		"Free":                  freed,
	} {
		if err := gpunb.Try(func() { gpunb.Show("first", value) }); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got error %v, want one that says %q", err, phrase)
		}
	}
	if text := fmt.Sprint(freed); !strings.Contains(text, "Free") || strings.Contains(text, "PANIC") {
		t.Errorf("a freed array prints as %q", text)
	}
}

func TestShowTiming(t *testing.T) {
	took := gpunb.Timing{Device: 1500, Compile: 60 * time.Millisecond, Wall: 61 * time.Millisecond, On: gpunb.CPU()}
	if got, want := took.String(), "1.5 µs on cpu (compiling 60 ms, wall clock 61 ms)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	took.Transfer = 2 * time.Millisecond
	wantPhrases(t, took, "1.5 µs", "on cpu", "copying", "2 ms", "compiling", "60 ms")
	wantPhrases(t, gpunb.Timing{}, "0 ns")
}

func TestShowEnvironment(t *testing.T) {
	info := gpunb.Info()
	wantPhrases(t, info, info.Device.String(), info.Go)
	wantPhrases(t, gpunb.Environment{NoGPU: errors.New("no driver here"), NoNVRTC: errors.New("no library here")},
		"No GPU", "no driver here", "No NVRTC", "no library here")
}

func TestShowConfig(t *testing.T) {
	wantPhrases(t, gpunb.Threads(102_400, 256), "400 blocks of 256 threads", "102144–102399")
	wantPhrases(t, gpunb.Threads(0, 256), "0 blocks", "0 threads in all")
	wantPhrases(t, gpunb.Config{Grid: gpunb.Dim{X: 2, Z: 3}, Block: gpunb.Dim{X: 10, Y: 10}, SharedBytes: 2048},
		"2 × 1 × 3 blocks of 10 × 10 threads", "2 KiB", "600 threads in all", "4 of its 32 lanes")
	wantPhrases(t, gpunb.Config{Grid: gpunb.Dim{X: 1<<31 - 1, Y: 65535, Z: 65535}, Block: gpunb.Dim{X: 1024}}, "9.44e+21 threads")
}

func TestShowKernelAndModule(t *testing.T) {
	nvrtctest.Require(t)
	module := gpunb.MustCompile(`
		__global__ void __launch_bounds__(128) mirror(float *x) {
			__shared__ float tile[256];
			tile[threadIdx.x] = x[threadIdx.x];
			__syncthreads();
			x[threadIdx.x] = tile[255 - threadIdx.x];
		}`)
	kernel := module.Kernel("mirror")
	for _, d := range []gpunb.Displayer{kernel, module} {
		wantPhrases(t, d, "mirror", kernel.Resources().Target, "Registers", "1 KiB a block", "128 threads", "occupancy")
		if markup, text := d.Display(); !strings.Contains(markup, "<details>") || !strings.Contains(markup, ".entry") || strings.Contains(text, ".entry") {
			t.Errorf("the PTX of %v should be folded in the HTML, and absent from the text", d)
		}
	}
	wantPhrases(t, gpunb.MustCompile(`template <class T> __global__ void fill(T *x) { *x = 1; }`), "no kernels")
	overloads := gpunb.MustCompile(`__global__ void fill(int *x) {} __global__ void fill(float *x) {}`)
	wantPhrases(t, overloads, "fill", "overloaded", "a name of its own")
	if _, text := overloads.Display(); strings.Contains(text, "template") || overloads.String() != "module with fill (overloaded)" {
		t.Errorf("%v is shown as:\n%s", overloads, text)
	}
}
