package gpunb_test

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
)

func TestConformanceStreamPipeline(t *testing.T) {
	n := sized(1<<20, 1<<16)
	in, out := gpunb.Pinned[uint32](n), gpunb.Pinned[uint32](n)
	copy(in, anyBits[uint32](seeded(1), n))
	first, second := gpunb.NewStream(), gpunb.NewStream()
	start := gpunb.Record(gpunb.On(first))
	a := gpunb.Upload(in, gpunb.On(first))
	gpunb.Sort(a, gpunb.On(first))
	sorted := gpunb.Record(gpunb.On(first))
	second.Wait(sorted)
	a.CopyTo(out, gpunb.On(second))
	second.Sync()
	wantBits(t, "the pipeline", out, slices.Sorted(slices.Values(in)))
	if took := gpunb.Elapsed(start, sorted); took <= 0 || gpunb.Elapsed(sorted, start) >= 0 {
		t.Errorf("%v passed between the events", took)
	}
}

func TestConformanceGoroutines(t *testing.T) {
	n := sized(20_000, 3100)
	xs := anyBits[uint32](seeded(1), n)
	shared, want := gpunb.Upload(xs), plainScan(slices.Sorted(slices.Values(sums(xs, xs))), gpunb.Add, false, false)
	var workers sync.WaitGroup
	for worker := range 32 {
		workers.Go(func() {
			for round := range sized(10, 3) {
				on := gpunb.On(gpunb.Default())
				if worker%2 == 0 {
					on = gpunb.On(gpunb.NewStream())
				}
				work := func() {
					doubled := gpunb.VecAdd(shared, shared, on)
					runtime.Gosched()
					gpunb.Sort(doubled, on)
					result := gpunb.Scan(doubled, gpunb.Add, on)
					doubled.Free()
					runtime.Gosched()
					if !slices.Equal(result.Download(on), want) {
						t.Errorf("goroutine %d got a wrong result", worker)
					}
				}
				if round == worker%10 {
					gpunb.Time(work)
					runtime.GC()
				} else {
					work()
				}
			}
		})
	}
	workers.Wait()
}

// spinKernel waits by the GPU's own clock, then copies one value.
const spinKernel = `
	__global__ void spin(long long nanoseconds, int *dst, const int *src) {
		unsigned long long start, now;
		asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
		do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); while (now - start < nanoseconds);
		if (dst) *dst = *src;
	}`

func TestFreedBlockWaitsForItsStream(t *testing.T) {
	needGPU(t)
	spin := gpunb.MustCompile(spinKernel).Kernel("spin")
	slow, other := gpunb.Threads(1, 1), gpunb.NewStream()
	slow.Stream = gpunb.NewStream()
	src, dst := upload[int32](7), upload[int32](0)
	spin.Launch(slow, 100*time.Millisecond, dst, src)
	src.Free()
	gpunb.Zeros[int32](1, gpunb.On(other)) // would take src's block, if that were free
	wantArray(t, dst, 7)
}

func TestPinnedSliceOutlivesItsCopy(t *testing.T) {
	needGPU(t)
	const n = 1 << 20
	slow := gpunb.Threads(1, 1)
	slow.Stream = gpunb.NewStream()
	a, host := gpunb.Zeros[int32](n), gpunb.Pinned[int32](n)
	host[n-1] = 7
	gpunb.MustCompile(spinKernel).Kernel("spin").Launch(slow, 100*time.Millisecond, nil, nil)
	a.CopyFrom(host, gpunb.On(slow.Stream))
	for range 4 {
		runtime.GC()
		runtime.KeepAlive(slices.Repeat([]int32{-1}, n))
	}
	if got := elementAt(a, n-1); got != 7 {
		t.Errorf("the copy brought %d", got)
	}
}

// The bounds below hold on an idle GPU of any speed: they compare parts of one measurement.
func TestTimeSetsCompilingAndCopyingApart(t *testing.T) {
	needGPU(t)
	t.Setenv("GPUNB_CACHE", t.TempDir())
	const spinFor = 20 * time.Millisecond
	big := make([]int32, 1<<25)
	took := gpunb.Time(func() {
		gpunb.Zeros[int32](1) // starts the device's clock before the compiler runs
		gpunb.MustCompile(spinKernel+"// unseen").Kernel("spin").Launch(gpunb.Threads(1, 1), spinFor, big, big)
	})
	t.Logf("%#v", took)
	// The GPU's timer ticks coarsely, and the compiler and the copies each take longer than the slack.
	slack := min(took.Compile, took.Transfer) / 2
	if took.On != gpunb.Default() || took.Device < spinFor-time.Millisecond || took.Device > spinFor+slack {
		t.Errorf("got %v", took)
	}
	if took.Device+took.Compile+took.Transfer > took.Wall+time.Millisecond {
		t.Errorf("the parts exceed the whole: %v", took)
	}
}

func TestTimeNamesTheDeviceThatWorked(t *testing.T) {
	a := gpunb.Random[uint32](1<<16, 1)
	var inner gpunb.Timing
	outer := gpunb.Time(func() {
		inner = gpunb.Time(func() { gpunb.Sort(a) })
		a.Download()
	})
	if inner.On != gpunb.Default() || inner.Device <= 0 || inner.Transfer != 0 {
		t.Errorf("a sort: %v", inner)
	}
	if outer.On != gpunb.Default() || outer.Transfer <= 0 || outer.Wall < inner.Wall {
		t.Errorf("a sort and a copy: %v", outer)
	}
	if plain := gpunb.Time(func() { time.Sleep(time.Millisecond) }); plain.On != gpunb.CPU() || plain.Device < time.Millisecond {
		t.Errorf("plain Go: %v", plain)
	}
	wantRefusal(t, func() { gpunb.Time(func() { a.Slice(2, 1) }) }, "Slice")
	if !slices.IsSortedFunc(a.Download(), cmp.Compare) {
		t.Error("the timed sort did not happen")
	}
}

func TestStreamAndEventRefusals(t *testing.T) {
	wantRefusal(t, func() { gpunb.NewStream().Wait(nil) }, "the event is nil")
	wantRefusal(t, func() { new(gpunb.Stream).Sync() }, "the stream is nil")
	wantRefusal(t, func() { gpunb.Elapsed(gpunb.Record(), nil) }, "the event is nil")
	wantRefusal(t, func() { gpunb.Pinned[string](1) }, "pointer")
	wantError(t, gpunb.ErrOutOfMemory, func() { gpunb.Pinned[byte](1 << 50) }, "host's")
}
