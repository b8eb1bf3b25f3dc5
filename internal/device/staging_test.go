package device

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/gpunb/gpunb/internal/cpu"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/pool"
)

// lateGPU does its work as late as a GPU may: only when it is waited for, and only as far as it must.
// So a missing wait, or a buffer that is used again too soon, gives a wrong result.
type lateGPU struct {
	*cpu.Driver
	// fail may make a call fail, by its name. It runs under mu.
	fail func(call string) error

	mu       sync.Mutex
	queues   map[driver.Stream][]func()
	fences   map[driver.Event]*lateFence
	pinned   [][]byte
	calls    map[string]int
	pageable int // copies of memory that is not pinned
}

type lateFence struct {
	stream   driver.Stream
	happened bool
}

const testChunk = 1000

// newLate returns a device that stages copies of 3 chunks or more, with 4 workers from the start.
func newLate(t *testing.T) (*Device, *lateGPU) {
	cores := runtime.GOMAXPROCS(4)
	t.Cleanup(func() {
		inUse.devices = nil
		runtime.GOMAXPROCS(cores)
	})
	g := &lateGPU{Driver: cpu.New("cpu"), fail: func(string) error { return nil },
		queues: map[driver.Stream][]func(){}, fences: map[driver.Event]*lateFence{}, calls: map[string]int{}}
	g.Properties().Arch = 75
	d := New(g)
	d.stager.Staging, d.stager.copied = Staging{Threshold: 3 * testChunk, Chunk: testChunk, Workers: 4, Payback: 1}, 1<<20
	return d, g
}

func (g *lateGPU) call(name string, body func()) error {
	runtime.Gosched() // mixes the workers' calls
	g.mu.Lock()
	defer g.mu.Unlock()
	g.calls[name]++
	if err := g.fail(name); err != nil {
		return err
	}
	body()
	return nil
}

func (g *lateGPU) step(s driver.Stream) {
	g.queues[s][0]()
	if g.queues[s] = g.queues[s][1:]; len(g.queues[s]) == 0 {
		delete(g.queues, s)
	}
}

func (g *lateGPU) drain(s driver.Stream) {
	for other := range g.queues {
		for (s == 0 || s == other) && g.queues[other] != nil {
			g.step(other)
		}
	}
}

func (g *lateGPU) isPinned(host []byte) bool {
	for _, pages := range g.pinned {
		offset := uintptr(unsafe.Pointer(&host[0])) - uintptr(unsafe.Pointer(&pages[0]))
		if offset < uintptr(len(pages)) && int(offset)+len(host) <= len(pages) {
			return true
		}
	}
	return false
}

func (g *lateGPU) copy(host, dst, src []byte, s driver.Stream) error {
	return g.call("copy", func() {
		g.queues[s] = append(g.queues[s], func() { copy(dst, src) })
		if !g.isPinned(host) {
			g.pageable++
		}
	})
}

func (g *lateGPU) Upload(dst driver.Memory, src []byte, s driver.Stream) error {
	return g.copy(src, dst.Host, src, s)
}

func (g *lateGPU) Download(dst []byte, src driver.Memory, s driver.Stream) error {
	return g.copy(dst, dst, src.Host, s)
}

func (g *lateGPU) Zero(dst driver.Memory, s driver.Stream) error {
	return g.call("Zero", func() { g.queues[s] = append(g.queues[s], func() { clear(dst.Host) }) })
}

func (g *lateGPU) Sync(s driver.Stream) error { return g.call("Sync", func() { g.drain(s) }) }

func (g *lateGPU) Fence(s driver.Stream) (e driver.Event, err error) {
	err = g.call("Fence", func() {
		f := &lateFence{stream: s}
		e = driver.Event(g.calls["Fence"])
		g.fences[e], g.queues[s] = f, append(g.queues[s], func() { f.happened = true })
	})
	return e, err
}

func (g *lateGPU) Await(e driver.Event) error {
	return g.call("Await", func() {
		for f := g.fences[e]; !f.happened; {
			g.step(f.stream)
		}
	})
}

func (g *lateGPU) DestroyEvent(e driver.Event) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.fences, e)
}

func (g *lateGPU) Pin(host []byte) error {
	return g.call("Pin", func() { g.pinned = append(g.pinned, host) })
}

func (g *lateGPU) IsPinned(host []byte) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.isPinned(host)
}

func (g *lateGPU) wantClean(t *testing.T) {
	t.Helper()
	if len(g.queues) > 0 || len(g.fences) > 0 {
		t.Errorf("%d streams have work left, and %d events were not destroyed", len(g.queues), len(g.fences))
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(rand.Int()), byte(rand.Int())}).Read(data)
	return data
}

// roundTrip copies up and down, each behind other work on the stream, and checks that no neighbouring byte changes.
func roundTrip(t *testing.T, d *Device, s *pool.Stream, size int) {
	t.Helper()
	whole := driver.Memory{Size: size + 2, Host: noise(size + 2)}
	memory, want, got := whole.Slice(1, size), append(append([]byte{0}, noise(size)...), 0), make([]byte, size+2)
	d.Do("CopyFrom", s, func(c *Call) {
		c.Zero(whole)
		src := bytes.Clone(want[1 : size+1])
		c.Upload(memory, src)
		clear(src)
	})
	if !bytes.Equal(whole.Host, want) {
		t.Errorf("an upload of %d bytes is wrong", size)
	}
	clear(want[size/2 : size+1])
	d.Do("CopyTo", s, func(c *Call) {
		c.Zero(whole.Slice(size/2, size+1-size/2))
		c.Download(got[1:size+1], memory)
	})
	if !bytes.Equal(got, want) {
		t.Errorf("a download of %d bytes is wrong", size)
	}
}

func TestStagedCopiesAtEveryBoundary(t *testing.T) {
	d, g := newLate(t)
	for _, s := range []*pool.Stream{nil, {Handle: 1}} {
		for chunks := 1; chunks < 20; chunks++ {
			for size := chunks*testChunk - 1; size <= chunks*testChunk+1; size++ {
				g.pageable = 0
				roundTrip(t, d, s, size)
				if staged := g.pageable == 0; staged != (size >= d.stager.Threshold) {
					t.Errorf("%d bytes: staged is %t", size, staged)
				}
				g.wantClean(t)
			}
		}
	}
}

func TestStagedCopiesFromManyGoroutines(t *testing.T) {
	d, g := newLate(t)
	d.stager.copied = 0
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			var s *pool.Stream
			if caller > 1 {
				s = &pool.Stream{Handle: driver.Stream(caller / 2)}
			}
			for round := range 30 {
				roundTrip(t, d, s, 3*testChunk+round*777)
			}
		})
	}
	callers.Wait()
	if g.wantClean(t); g.calls["Fence"] == 0 {
		t.Error("no copy was staged")
	}
}

func TestBuffersArePinnedAsTheyAreEarned(t *testing.T) {
	d, g := newLate(t)
	d.stager.copied, d.stager.Payback, d.stager.Workers = 0, 5, 8
	for _, step := range []struct{ chunks, workers, pins int }{{2, 0, 0}, {9, 0, 0}, {1, 0, 0}, {5, 2, 1}, {3, 3, 2}, {100, 4, 3}, {100, 4, 3}} {
		roundTrip(t, d, nil, step.chunks*testChunk)
		if workers := len(d.stager.buffers); workers != step.workers || g.calls["Pin"] != step.pins {
			t.Fatalf("after %+v there are %d workers, from %d calls", step, workers, g.calls["Pin"])
		}
	}
}

func TestCopiesArePlainWhenPinningFails(t *testing.T) {
	d, g := newLate(t)
	g.fail = func(call string) error {
		if call == "Pin" {
			return fault.ErrOutOfMemory
		}
		return nil
	}
	roundTrip(t, d, nil, 10*testChunk)
	if g.pageable != 2 || g.calls["Pin"] != 1 {
		t.Errorf("%d plain copies, and %d tries to pin", g.pageable, g.calls["Pin"])
	}
}

func TestCopyOfAPinnedSliceStaysInTheBackground(t *testing.T) {
	d, g := newLate(t)
	host := noise(10 * testChunk)
	_ = g.Pin(host)
	d.Do("CopyFrom", &pool.Stream{Handle: 1}, func(c *Call) { c.Upload(c.Scratch(len(host)), host) })
	if len(g.queues[1]) != 1 || g.calls["Pin"] != 1 {
		t.Errorf("the calls are %v", g.calls)
	}
}

func TestFailureInAStagedCopyLeavesNothingBehind(t *testing.T) {
	const chunks = 12
	for _, failing := range []string{"copy", "Fence", "Await"} {
		for nth := range 2 * chunks {
			d, g := newLate(t)
			g.fail = func(call string) error {
				if call == failing && g.calls[call] == nth+1 {
					return fault.New(fault.ErrUnavailable, "refused")
				}
				return nil
			}
			if err := failureOf(func() { roundTrip(t, d, nil, chunks*testChunk) }); !errors.Is(err, fault.ErrUnavailable) {
				t.Errorf("%s number %d fails, and the copy gives %v", failing, nth, err)
			}
			g.wantClean(t)
			if roundTrip(t, d, nil, chunks*testChunk); g.pageable > 0 {
				t.Error("the buffers are lost")
			}
		}
	}
}

func TestFaultDuringAStagedCopyLosesTheDevice(t *testing.T) {
	d, g := newLate(t)
	g.fail = func(string) error {
		if g.calls["Await"] > 2 {
			return fault.New(fault.ErrDevice, "a bad address")
		}
		return nil
	}
	for _, says := range []string{"faulted: a bad address", "the GPU is lost"} {
		if err := failureOf(func() { roundTrip(t, d, nil, 20*testChunk) }); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("the error is %v, and should say %q", err, says)
		}
	}
}

func TestStagedCopyIsOneTransfer(t *testing.T) {
	const size = 10 * testChunk
	for _, s := range []*pool.Stream{nil, {Handle: 1}} {
		d, g := newLate(t)
		upload := func() {
			d.Do("CopyFrom", s, func(c *Call) { c.Upload(driver.Memory{Size: size, Host: noise(size)}, noise(size)) })
		}
		if work := Trace("Trace", upload); len(work) != 1 || work[0].Name != "upload" || work[0].Bytes != size || work[0].Stream != s {
			t.Errorf("the trace is %+v", work)
		}
		// As with a plain copy, one on a stream is the device's time.
		if times := Time("Time", upload); (times.Transfer > 0) != (s == nil) || (times.Busy > 0) != (s != nil) || g.pageable > 0 {
			t.Errorf("on stream %v the times are %+v, with %d plain copies", s, times, g.pageable)
		}
	}
}
