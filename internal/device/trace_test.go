package device

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/internal/cpu"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/pool"
)

// streamingGPU is a fakeGPU whose streams run side by side, by the rules of driver.Stream. Its clock is the host's: queueing
// takes no time, a wait returns 1000 ns late, and a copy takes a nanosecond for each byte.
type streamingGPU struct {
	*fakeGPU
	doneAt map[driver.Stream]driver.Event
	events []driver.Event // their times, by handle
	live   int
}

func newStreaming(t *testing.T) (*Device, *streamingGPU) {
	_, fake := newFake(t)
	g := &streamingGPU{fakeGPU: fake, doneAt: map[driver.Stream]driver.Event{}}
	return New(g), g
}

func (g *streamingGPU) add(s driver.Stream, nanoseconds int) driver.Event {
	start := max(g.clock, g.doneAt[s], g.doneAt[0])
	for _, at := range g.doneAt {
		if s == 0 {
			start = max(start, at)
		}
	}
	g.doneAt[s] = start + driver.Event(nanoseconds)
	return g.doneAt[s]
}

func (g *streamingGPU) Launch(l *driver.Launch) error {
	g.add(l.Stream, int(l.Function))
	g.faulted = g.faulted || l.Function == faultingKernel
	return nil
}

func (g *streamingGPU) Upload(_ driver.Memory, src []byte, s driver.Stream) error {
	g.add(s, len(src))
	return nil
}

func (g *streamingGPU) Download(dst []byte, src driver.Memory, s driver.Stream) error {
	return g.Upload(src, dst, s)
}

func (g *streamingGPU) IsPinned(host []byte) bool { return len(host) >= 100 }

func (g *streamingGPU) Sync(s driver.Stream) error {
	g.clock = g.add(s, 0) + 1000
	return g.fakeGPU.Sync(s)
}

func (g *streamingGPU) Record(s driver.Stream) (driver.Event, error) {
	g.events, g.live = append(g.events, g.add(s, 0)), g.live+1
	return driver.Event(len(g.events) - 1), nil
}

func (g *streamingGPU) DestroyEvent(driver.Event) { g.live-- }

func (g *streamingGPU) Elapsed(start, stop driver.Event) (time.Duration, error) {
	return time.Duration(g.events[stop]) - time.Duration(g.events[start]), nil
}

func checkWork(t *testing.T, work []Work, want ...string) {
	t.Helper()
	var got []string
	for _, w := range work {
		stream := (&Call{stream: w.Stream}).Stream()
		got = append(got, fmt.Sprintf("%s(%d) on %d: %d-%d", w.Name, w.Bytes, stream, w.Start-work[0].Start, w.End-work[0].Start))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTraceLetsStreamsOverlap(t *testing.T) {
	d, fake := newStreaming(t)
	waits := -1
	work := Trace("Trace", func() {
		for _, s := range []*pool.Stream{{Handle: 1}, {Handle: 2}} {
			d.Do("add", s, func(c *Call) {
				c.Upload(driver.Memory{}, make([]byte, 100*s.Handle))
				c.Launch(Kernel{Function: 20}, Blocks(1, 1))
				c.Launch(Kernel{Function: 30}, Blocks(1, 1))
				c.Download(make([]byte, 300), driver.Memory{})
			})
		}
		waits = fake.syncs
	})
	checkWork(t, work,
		"upload(100) on 1: 0-100", "add(0) on 1: 100-150", "download(300) on 1: 150-450",
		"upload(200) on 2: 0-200", "add(0) on 2: 200-250", "download(300) on 2: 250-550")
	if waits != 0 || fake.live != 0 {
		t.Errorf("there were %d waits, and %d events are left", waits, fake.live)
	}
}

func TestTraceLeavesOutTheHostsWaits(t *testing.T) {
	d, _ := newStreaming(t)
	checkWork(t, Trace("Trace", func() {
		launch(d, nil, Kernel{Function: 50})
		d.Do("Sync", nil, (*Call).Wait)
		d.Do("Compact", nil, func(c *Call) {
			c.Fetch(make([]byte, 4), driver.Memory{})
			c.Launch(Kernel{Function: 6}, Blocks(1, 1))
		})
		d.Do("CopyTo", &pool.Stream{Handle: 1}, func(c *Call) { c.Download(make([]byte, 8), driver.Memory{}) })
		launch(d, nil, Kernel{Function: 2, Status: &Status{Memory: driver.Memory{Size: 8}}})
	}), "Launch(0) on 0: 0-50", "Compact(0) on 0: 2050-2054", "Compact(0) on 0: 3054-3060", "download(8) on 1: 4060-4068",
		"Launch(0) on 0: 5068-5070")
}

func TestTraceInsideAnotherAndAroundTime(t *testing.T) {
	d, fake := newStreaming(t)
	var inner []Work
	outer := Trace("Trace", func() {
		launch(d, nil, Kernel{Function: 1})
		inner = Trace("Trace", func() {
			Time("Time", func() { d.Do("CopyTo", nil, func(c *Call) { c.Download(make([]byte, 8), driver.Memory{}) }) })
		})
		launch(d, nil, Kernel{Function: 3})
	})
	checkWork(t, inner, "download(8) on 0: 0-8")
	if len(outer) != 3 || outer[1].End-outer[1].Start != 8 || outer[2].End-outer[2].Start != 3 || fake.live != 0 {
		t.Errorf("got %+v, and %d events are left", outer, fake.live)
	}
}

func TestTraceReportsAFaultAndStops(t *testing.T) {
	for _, s := range []*pool.Stream{nil, {Handle: 1}} {
		d, fake := newStreaming(t)
		err := failureOf(func() { Trace("Trace", func() { launch(d, s, Kernel{Name: "k", Function: faultingKernel}) }) })
		if !errors.Is(err, fault.ErrDevice) || fake.live != 0 || tracers.Load() != 0 || traced.work != nil {
			t.Errorf("got %v, with %d events and %d tracers left", err, fake.live, tracers.Load())
		}
	}
}

func TestTraceOutlivedByACall(t *testing.T) {
	d, fake := newStreaming(t)
	queued, traceOver := make(chan struct{}), make(chan struct{})
	var caller sync.WaitGroup
	work := Trace("Trace", func() {
		caller.Go(func() {
			d.Do("slow", nil, func(c *Call) {
				c.Launch(Kernel{Function: 1}, Blocks(1, 1))
				close(queued)
				<-traceOver
			})
		})
		<-queued
	})
	close(traceOver)
	if caller.Wait(); len(work) != 0 || fake.live != 0 || traced.work != nil {
		t.Errorf("got %+v, and %d events are left", work, fake.live)
	}
}

func TestTraceOnTheHostCoversAllOfAPrimitive(t *testing.T) {
	const pause = 2 * time.Millisecond
	t.Cleanup(func() { inUse.devices = nil })
	d := New(cpu.New("cpu"))
	work := Trace("Trace", func() {
		d.Do("Sort", nil, func(c *Call) {
			time.Sleep(pause)
			c.Zero(c.Scratch(8))
			c.Wait()
			time.Sleep(pause)
		})
	})
	if len(work) != 1 || work[0].End-work[0].Start < 2*pause || work[0].Simulated {
		t.Errorf("got %+v", work)
	}
}
