package bench

import (
	"fmt"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

func checkSpans(t *testing.T, spans []Span, want ...string) {
	t.Helper()
	var got []string
	for i, s := range spans {
		got = append(got, fmt.Sprintf("%s: %v %s %d on %s, simulated %t, failed %t",
			s.Lane, s.Kind, s.Name, s.Bytes, s.Device, s.Simulated, s.Failed))
		if s.End < s.Start || i == 0 && s.Start != 0 || i > 0 && s.Start < spans[i-1].End {
			t.Errorf("span %d is out of order: %+v", i, spans)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTraceOfPrimitivesAndCopies(t *testing.T) {
	onCPU := gpunb.On(gpunb.CPU())
	first, second := gpunb.NewStream(onCPU), gpunb.NewStream(onCPU)
	checkSpans(t, Trace(func() {
		a := gpunb.Upload([]int32{3, 1, 2}, gpunb.On(first))
		second.Wait(gpunb.Record(gpunb.On(first)))
		b := gpunb.Sorted(a, gpunb.On(second))
		gpunb.Sync()
		b.Download()
		_ = gpunb.Try(func() { gpunb.VecDiv(a, gpunb.Zeros[int32](3, gpunb.On(first))) })
	}),
		"stream 1: transfer upload 12 on cpu, simulated false, failed false",
		"stream 2: compute Sorted 0 on cpu, simulated false, failed false",
		"default: transfer download 12 on cpu, simulated false, failed false",
		"stream 1: compute Zeros 0 on cpu, simulated false, failed false",
		"default: compute VecDiv 0 on cpu, simulated false, failed true")
}

func TestTraceOfASimulatedKernel(t *testing.T) {
	nvrtctest.Require(t)
	twice := gpunb.MustCompile(`__global__ void twice(int *x) { x[threadIdx.x] *= 2; }`).Kernel("twice")
	cfg := gpunb.Threads(2, 2)
	cfg.Stream = gpunb.NewStream(gpunb.On(gpunb.CPU()))
	checkSpans(t, Trace(func() { twice.Launch(cfg, []int32{1, 2}) }),
		"stream 1: transfer upload 8 on cpu, simulated false, failed false",
		"stream 1: compute twice 0 on cpu, simulated true, failed false",
		"stream 1: transfer download 8 on cpu, simulated false, failed false")
}

func TestTraceSeesAllGoroutines(t *testing.T) {
	spans := Trace(func() {
		var workers sync.WaitGroup
		for range 8 {
			workers.Go(func() { gpunb.Iota[int32](10, gpunb.On(gpunb.NewStream(gpunb.On(gpunb.CPU())))) })
		}
		workers.Wait()
	})
	lanes := map[string]bool{}
	for _, s := range spans {
		lanes[s.Lane] = true
	}
	if len(spans) != 8 || len(lanes) != 8 {
		t.Errorf("got %+v", spans)
	}
}

func TestTraceAfterMisuse(t *testing.T) {
	for _, f := range []func(){nil, func() { gpunb.Zeros[int32](1); gpunb.Zeros[int32](-1) }} {
		wantRefusal(t, func() { Trace(f) })
	}
	checkSpans(t, Trace(func() {}))
}

func TestTraceOnAGPUKeepsEachStreamInOrder(t *testing.T) {
	if !gpunb.Default().IsGPU() {
		t.Skip("there is no GPU")
	}
	const n = 1 << 20
	host, a, s := gpunb.Pinned[int32](n), gpunb.Zeros[int32](n), gpunb.On(gpunb.NewStream())
	work := func() {
		a.CopyFrom(host, s)
		gpunb.VecAdd(a, a, gpunb.Into(a), s)
		a.CopyTo(host, s)
	}
	work()
	tail := " on " + gpunb.Default().Name() + ", simulated false, failed false"
	checkSpans(t, Trace(work),
		"stream 1: transfer upload 4194304"+tail, "stream 1: compute VecAdd 0"+tail, "stream 1: transfer download 4194304"+tail)
}
