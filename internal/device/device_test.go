package device

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gpunb/gpunb/internal/cpu"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/pool"
)

// fakeGPU has the host's memory and a clock that tests move. A kernel's Function is its run time in nanoseconds.
type fakeGPU struct {
	*cpu.Driver
	clock   driver.Event
	syncs   int
	faulted bool
	printed uint64
}

const (
	faultingKernel driver.Function = 13
	printfCounter  driver.Ptr      = 8
)

func newFake(t *testing.T) (*Device, *fakeGPU) {
	t.Cleanup(func() { inUse.devices = nil })
	fake := &fakeGPU{Driver: cpu.New("cpu")}
	fake.Properties().Arch = 75
	return New(fake), fake
}

func (g *fakeGPU) Launch(l *driver.Launch) error {
	g.clock += driver.Event(l.Function)
	g.faulted = g.faulted || l.Function == faultingKernel
	return nil
}

func (g *fakeGPU) Sync(driver.Stream) error {
	if g.syncs++; g.faulted {
		return fault.New(fault.ErrDevice, "a bad address")
	}
	return nil
}

func (g *fakeGPU) Record(driver.Stream) (driver.Event, error) { return g.clock, nil }

func (g *fakeGPU) Download(dst []byte, src driver.Memory, s driver.Stream) error {
	if g.clock += 5000; src.Ptr == printfCounter {
		binary.LittleEndian.PutUint64(dst, g.printed)
		g.printed = 0
		return nil
	}
	return g.Driver.Download(dst, src, s)
}

func launch(d *Device, s *pool.Stream, k Kernel) {
	d.Do("Launch", s, func(c *Call) { c.Launch(k, Blocks(1, 1)) })
}

func download(d *Device, s *pool.Stream) {
	d.Do("Download", s, func(c *Call) { c.Download(make([]byte, 8), c.Scratch(8)) })
}

// failureOf returns the error that f panics with. A panic with anything else goes on, so that it cannot pass for success.
func failureOf(f func()) (err error) {
	defer func() {
		value := recover()
		if err, _ = value.(error); err == nil && value != nil {
			panic(value)
		}
	}()
	f()
	return nil
}

func TestCallsWaitUnlessTimedOrOnAStream(t *testing.T) {
	d, fake := newFake(t)
	k := Kernel{Name: "k", Function: 1}
	if launch(d, &pool.Stream{Handle: 1}, k); fake.syncs != 0 {
		t.Error("a launch on a stream waited")
	}
	if launch(d, nil, k); fake.syncs != 1 {
		t.Error("a plain launch did not wait")
	}
	var inside int
	_ = failureOf(func() {
		Time("Time", func() {
			fake.syncs = 0
			launch(d, nil, k)
			inside = fake.syncs
			panic(errors.New("refused"))
		})
	})
	if inside != 0 || fake.syncs != 1 || timing() {
		t.Errorf("%d waits inside Time, and %d after its panic", inside, fake.syncs)
	}
}

func TestFaultNamesTheKernelsSinceTheLastWait(t *testing.T) {
	d, _ := newFake(t)
	first, second := &pool.Stream{Handle: 1}, &pool.Stream{Handle: 2}
	launch(d, first, Kernel{Name: "waited", Function: 1})
	launch(d, second, Kernel{Name: "innocent", Function: 1})
	download(d, first)
	launch(d, second, Kernel{Name: "guilty", Function: faultingKernel})
	for _, says := range []string{"Sync: one of the kernels", "Sync: the GPU is lost"} {
		err := failureOf(func() { SyncAll("Sync", false) })
		if !errors.Is(err, fault.ErrDevice) || !strings.Contains(err.Error(), says) || !strings.Contains(err.Error(), "(innocent, guilty) faulted: a bad address") {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestCutPrintfGetsANoticeAtAnyWait(t *testing.T) {
	d, fake := newFake(t)
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = writer
	s, k := &pool.Stream{Handle: 1}, Kernel{Name: "k", Function: 1, PrintfCounter: &driver.Memory{Ptr: printfCounter, Size: 8}}
	for _, calls := range []uint64{100_000, 123_456} {
		launch(d, s, k)
		fake.printed = calls
		download(d, s)
	}
	writer.Close()
	if said, _ := io.ReadAll(reader); strings.Count(string(said), "were cut") != 1 || !strings.Contains(string(said), "123,456") {
		t.Errorf("the notices are %q", said)
	}
}

func TestGPUClockStandsStillForCompilingAndCopying(t *testing.T) {
	d, fake := newFake(t)
	times := Time("Time", func() {
		fake.clock += 7000 // before any work
		launch(d, nil, Kernel{Function: 100})
		Compiling(func() {
			fake.clock += 9000
			time.Sleep(time.Millisecond)
		})
		launch(d, nil, Kernel{Function: 20})
		download(d, nil)
		launch(d, nil, Kernel{Function: 3})
	})
	if times.GPU != d || times.Busy != 123 || times.Compile < time.Millisecond || times.Transfer <= 0 {
		t.Errorf("got %+v", times)
	}
}

func TestOverlappingHostWorkIsNotAddedUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const scan, transfer = 5 * time.Millisecond, 20 * time.Millisecond
		t.Cleanup(func() { inUse.devices = nil })
		d := New(cpu.New("cpu"))
		got := Time("Time", func() {
			var workers sync.WaitGroup
			for range 8 {
				workers.Go(func() {
					d.Do("Copy", nil, func(*Call) { aside(copying, d, func() { time.Sleep(transfer) }) })
				})
			}
			d.Do("Scan", nil, func(*Call) { time.Sleep(scan) })
			workers.Wait()
		})
		if want := (Times{Busy: scan, Transfer: transfer, Wall: transfer}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}
