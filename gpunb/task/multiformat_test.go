package task_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/gpunb/task"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// StarPU's multiformat example: y = x * 1.001^1000 and z = x * 1.002^1000, by repeated multiplication.

type xyz struct{ X, Y, Z float64 }

const exampleRepeats = 1000

func compoundInGo(ps []xyz, repeats int) {
	for i := range ps {
		y, z := ps[i].X, ps[i].X
		for range repeats {
			y, z = y*1.001, z*1.002
		}
		ps[i].Y, ps[i].Z = y, z
	}
}

func compoundAsGoKernel(t jit.Thread, xs, ys, zs []float64, repeats int) {
	if i := t.Global(); i < len(xs) {
		y, z := xs[i], xs[i]
		for range repeats {
			y, z = y*1.001, z*1.002
		}
		ys[i], zs[i] = y, z
	}
}

var compoundInCUDA = sync.OnceValue(func() *gpunb.Kernel {
	return gpunb.MustCompile(`
		__global__ void compound(const double *xs, double *ys, double *zs, int n, int repeats) {
			int i = blockIdx.x * blockDim.x + threadIdx.x;
			if (i >= n) return;
			double y = xs[i], z = xs[i];
			for (int r = 0; r < repeats; r++) y *= 1.001, z *= 1.002;
			ys[i] = y, zs[i] = z;
		}`).Kernel("compound")
})

func compounding() task.Codelet {
	return task.Codelet{Name: "compound", CPU: compoundInGo, GPU: compoundInCUDA()}
}

func countingPoints(n int) []xyz {
	ps := make([]xyz, n)
	for i := range ps {
		ps[i].X = float64(i + 1)
	}
	return ps
}

func wantNoErrors(t testing.TB, ps []xyz, repeats int) {
	t.Helper()
	errors, y, z := 0, math.Pow(1.001, float64(repeats)), math.Pow(1.002, float64(repeats))
	for i, p := range ps {
		x := float64(i + 1)
		if right := p.X == x && math.Abs(p.Y-x*y) <= 1e-5 && math.Abs(p.Z-x*z) <= 1e-5; !right {
			errors++
		}
	}
	if errors != 0 {
		t.Fatalf("%d errors in %d points", errors, len(ps))
	}
}

// gpuOrSimulator returns the first value where kernels run on a GPU, and the second where they are simulated.
func gpuOrSimulator[T any](gpu, simulator T) T {
	if gpunb.Default().IsGPU() {
		return gpu
	}
	return simulator
}

// itinerary lists a scheduler's spans, as in "points to columns on the CPU", and checks their labels.
func itinerary(t *testing.T, s *task.Scheduler) (steps []string) {
	t.Helper()
	device, lane := gpuOrSimulator(gpunb.Default().Name(), "simulator"), gpuOrSimulator("GPU", "simulator")
	for _, span := range s.Spans() {
		side := task.OnCPU
		if span.Device != "cpu" {
			side = task.OnGPU
		}
		wrongDevice := side == task.OnGPU && span.Device != device || span.Simulated != (span.Device == "simulator")
		wrongLane := span.Kind == task.Compute && strings.HasPrefix(span.Lane, lane) != (side == task.OnGPU)
		if wrongDevice || wrongLane || span.Failed || span.End < span.Start {
			t.Errorf("this span is wrong: %+v", span)
		}
		if span.Kind == task.Transfer {
			steps = append(steps, strings.Replace(span.Name, "simulator", "GPU", 1))
		} else {
			steps = append(steps, fmt.Sprint(span.Name, " ", side))
		}
	}
	return steps
}

// placement pins a handle's two conversions.
type placement struct{ toColumns, toStructs task.Side }

var placements = []placement{{task.OnCPU, task.OnCPU}, {task.OnCPU, task.OnGPU}, {task.OnGPU, task.OnCPU}, {task.OnGPU, task.OnGPU}}

func (p placement) wayThere() []string {
	if p.toColumns == task.OnCPU {
		return []string{"points to columns on the CPU", "points to GPU"}
	}
	return []string{"points to GPU", "points to columns on the GPU"}
}

func (p placement) wayBack() []string {
	if p.toStructs == task.OnCPU {
		return []string{"points to CPU", "points to structs on the CPU"}
	}
	return []string{"points to structs on the GPU", "points to CPU"}
}

// runExample runs body on registered points at each size and placement, and checks the points and the steps that it returns.
func runExample(t *testing.T, body func(*task.Scheduler, *task.Handle[xyz], placement) (steps []string)) {
	for _, n := range []int{10, 1024, 1025, gpuOrSimulator(1_000_000, 5000)} {
		for _, p := range placements {
			t.Run(fmt.Sprintf("%d points, to columns %v, to structs %v", n, p.toColumns, p.toStructs), func(t *testing.T) {
				s := task.NewScheduler(task.Config{Fresh: true})
				defer s.Close()
				points := countingPoints(n)
				h := task.Register(s, points, task.Named("points"), task.ConvertOn(p.toColumns, p.toStructs))
				want := body(s, h, p)
				h.Unregister()
				wantNoErrors(t, points, exampleRepeats)
				if got := itinerary(t, s); !slices.Equal(got, want) {
					t.Errorf("the steps were\n%q, want\n%q", got, want)
				}
			})
		}
	}
}

func TestMultiformatOnTheGPU(t *testing.T) {
	nvrtctest.Require(t)
	for language, kernel := range map[string]*gpunb.Kernel{"CUDA C": compoundInCUDA(), "Go": jit.MustCompile(compoundAsGoKernel)} {
		t.Run(language, func(t *testing.T) {
			runExample(t, func(s *task.Scheduler, h *task.Handle[xyz], p placement) []string {
				s.Submit(task.Codelet{Name: "compound", CPU: compoundInGo, GPU: kernel}, task.ReadWrite(h), exampleRepeats, task.OnGPU)
				return slices.Concat(p.wayThere(), []string{"compound on the GPU"}, p.wayBack())
			})
		})
	}
}

// The points are on the GPU to begin with, or a task on the CPU would need no conversion.
func TestMultiformatOnTheCPU(t *testing.T) {
	nvrtctest.Require(t)
	compound := compounding()
	runExample(t, func(s *task.Scheduler, h *task.Handle[xyz], p placement) []string {
		s.Submit(compound, task.ReadWrite(h), 0, task.OnGPU)
		s.Submit(compound, task.ReadWrite(h), exampleRepeats, task.OnCPU)
		return slices.Concat(p.wayThere(), []string{"compound on the GPU"}, p.wayBack(), []string{"compound on the CPU"})
	})
}

func TestMultiformatMillionInPieces(t *testing.T) {
	nvrtctest.Require(t)
	s := task.NewScheduler(task.Config{Fresh: true})
	defer s.Close()
	points, pieces := countingPoints(1_000_000), 4*runtime.GOMAXPROCS(0)
	for _, piece := range task.Register(s, points).Pieces(pieces) {
		s.Submit(compounding(), task.ReadWrite(piece), exampleRepeats, task.OnCPU)
	}
	s.Close()
	wantNoErrors(t, points, exampleRepeats)
	if got := s.Stats(); got != (task.Stats{CPUTasks: pieces}) {
		t.Errorf("want %d tasks on the CPU and nothing moved, got %+v", pieces, got)
	}
}

// With no times to go by, a small task tries the CPU first. So it goes straight to the GPU only if its times are remembered.
func TestRunTimesOutliveTheirScheduler(t *testing.T) {
	t.Setenv("GPUNB_CACHE", t.TempDir())
	lopsided := task.Codelet{Name: "lopsided", CPU: func() { time.Sleep(50 * time.Millisecond) }, GPU: func(*gpunb.Stream) {}}
	gpuTasks := func(config task.Config, sides ...task.Side) int {
		s := task.NewScheduler(config)
		for _, side := range sides {
			s.Submit(lopsided, side)
		}
		s.Close()
		return s.Stats().GPUTasks
	}
	lessons := slices.Repeat([]task.Side{task.OnCPU, task.OnGPU}, 5)

	gpuTasks(task.Config{Fresh: true, CPUWorkers: 5}, lessons...)
	if gpuTasks(task.Config{}, task.Anywhere) != 0 {
		t.Error("a fresh scheduler saved its times")
	}
	gpuTasks(task.Config{CPUWorkers: 5}, lessons...)
	if gpuTasks(task.Config{}, task.Anywhere) != 1 {
		t.Error("the task went to the side that was known to be slow")
	}
	if gpuTasks(task.Config{Fresh: true}, task.Anywhere) != 0 {
		t.Error("a fresh scheduler read the saved times")
	}
}
