package bench

import (
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
	"github.com/gpunb/gpunb/internal/simulate"
)

func (s Sweep) runOn(m machine) *Result {
	s.validate()
	r := &race{sweep: s, machine: m}
	r.run()
	return r.result()
}

// fakeMachine has a clock that moves only when it is told to, and a GPU that works through a queue behind the host.
type fakeMachine struct {
	host, gpuFree time.Duration
	// What a reading of the clock and a launch cost the host, and what an event and the start of a kernel cost the GPU.
	clockCost, launchCost, eventCost, kernelCost time.Duration

	taken      reading
	started    time.Duration // of the GPU's clock; below 0 until it starts
	flushes    int
	peaksAsked int
}

// newFakeGPU has about the costs of an H100.
func newFakeGPU() *fakeMachine {
	return &fakeMachine{clockCost: 30, launchCost: 4500, eventCost: 3000, kernelCost: 1500}
}

// now always moves on, as no Run takes no time at all.
func (m *fakeMachine) now() time.Time {
	m.host += max(m.clockCost, 1)
	return time.Time{}.Add(m.host)
}

func (m *fakeMachine) time(f func()) reading {
	m.taken, m.started = reading{on: Device{Name: "cpu"}}, -1
	start := m.host
	f()
	if m.taken.gpu {
		m.host = m.queue(m.eventCost)
		m.taken.Device = m.host - m.started
	}
	if m.taken.Wall = m.host - start; !m.taken.gpu {
		m.taken.Device = m.taken.Wall - m.taken.Compile
	}
	return m.taken
}

// queue returns when the GPU is done with a new piece of work.
func (m *fakeMachine) queue(takes time.Duration) time.Duration {
	m.gpuFree = max(m.gpuFree, m.host) + takes
	return m.gpuFree
}

func (m *fakeMachine) launch(takes time.Duration) {
	if m.started < 0 {
		m.started, m.taken.gpu, m.taken.on.Name = m.queue(0), true, "GPU"
	}
	m.host += m.launchCost
	m.queue(m.kernelCost + takes)
}

// fetch waits for the GPU, as Reduce does for its result.
func (m *fakeMachine) fetch() { m.host, m.taken.stalled = m.queue(0)+m.eventCost, true }

func (m *fakeMachine) work(takes time.Duration)     { m.host += takes }
func (m *fakeMachine) compile(takes time.Duration)  { m.host += takes; m.taken.Compile += takes }
func (m *fakeMachine) transfer(takes time.Duration) { m.host += takes; m.taken.Transfer += takes }

func (m *fakeMachine) hold(_ *gpunb.Device, wait time.Duration) {
	m.host += m.launchCost
	m.queue(wait)
}
func (m *fakeMachine) launchEmpty(*gpunb.Device) { m.launch(0) }
func (m *fakeMachine) flush(*gpunb.Device)       { m.flushes++; m.host += time.Millisecond }
func (m *fakeMachine) peak(*gpunb.Device) Peak {
	m.peaksAsked++
	return Peak{Bandwidth: 1e9, Flops: 4e9}
}

// TestEveryKernelThatMeasures is for compute-sanitizer too.
func TestEveryKernelThatMeasures(t *testing.T) {
	nvrtctest.Require(t)
	d, m := gpunb.Default(), new(thisMachine)
	took := m.time(func() {
		m.hold(d, time.Microsecond)
		m.launchEmpty(d)
		launchMultiplyAdds(d, 2, 3)
	})
	if took.Device <= 0 || took.gpu != d.IsGPU() {
		t.Errorf("got %+v", took)
	}
}

func TestWaitingIsAStallAndQueuingIsNone(t *testing.T) {
	useCPUForSim(t)
	a, m := gpunb.Zeros[float32](64), new(thisMachine)
	add := func() { gpunb.VecAdd(a, a, gpunb.Into(a)) }
	add()
	if m.time(add).stalled || !m.time(func() { add(); gpunb.Sync() }).stalled || !m.time(func() { gpunb.Upload(make([]int, 9)) }).stalled {
		t.Error("a stall was missed, or a plain call taken for one")
	}
}

func TestMeasuringKernelsInTheSimulator(t *testing.T) {
	nvrtctest.Require(t)
	d, m := gpunb.CPU(), new(thisMachine)
	counts := simulate.Count(func() { launchMultiplyAdds(d, 2, 3) })
	// Each thread also adds up its chains.
	if want := multiplyAddFlops(2, 3); counts.Flops < want || counts.Flops > want+16*2*multiplyAddThreads || counts.Stores.Bytes != 0 {
		t.Errorf("the kernel does %+v, but is taken to do %d flops", counts, want)
	}
	short, long := simulate.Count(func() { m.hold(d, 10) }), simulate.Count(func() { m.hold(d, time.Microsecond) })
	if empty := simulate.Count(func() { m.launchEmpty(d) }); empty.Instructions > 1 || long.Instructions <= short.Instructions {
		t.Errorf("an empty kernel ran %d instructions, a short hold %d and a long one %d", empty.Instructions, short.Instructions, long.Instructions)
	}
}

func TestRealPeaksAndFlushes(t *testing.T) {
	useCPUForSim(t)
	a := gpunb.Zeros[float32](1 << 10)
	add := contenderOf("add", Trial{Run: func() { gpunb.VecAdd(a, a, gpunb.Into(a)) }, Work: Work{Bytes: 8 << 10, Flops: 1 << 10}})
	result := Sweep{Sizes: []int{1}, Contenders: []Contender{add}, FlushL2: true, Budget: leastBudget}.Run()
	m, peak := result.Measurements[0], result.Devices[0].Peak
	if m.Err != nil || peak != PeakOf(gpunb.Default()) || !(peak.Flops > 0) || math.IsInf(peak.Bandwidth, 0) || m.BandwidthShare != m.Rates.Bytes/peak.Bandwidth {
		t.Errorf("with peaks of %+v, got %+v", peak, m)
	}
}

func TestGoexitInAStepEndsTheCaller(t *testing.T) {
	var steps []string
	done := make(chan struct{})
	go func() {
		defer close(done)
		Sweep{Sizes: []int{1}, Contenders: []Contender{contenderOf("a", Trial{Run: func() { steps = append(steps, "run"); runtime.Goexit() }})}}.Run()
		steps = append(steps, "returned")
	}()
	if <-done; !slices.Equal(steps, []string{"run"}) {
		t.Errorf("got steps %q", steps)
	}
}
