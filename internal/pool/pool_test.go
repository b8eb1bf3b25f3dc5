package pool

import (
	"errors"
	"runtime"
	"testing"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
)

// ledger is a device that only keeps accounts.
type ledger struct {
	capacity, used int
	next           driver.Ptr
	busy           map[driver.Stream]bool
	// Events up to passed have happened.
	recorded, passed driver.Event
	liveEvents       int
}

func (l *ledger) Alloc(size int) (driver.Memory, error) {
	if l.used+size > l.capacity {
		return driver.Memory{}, fault.New(fault.ErrOutOfMemory, "full")
	}
	l.used += size
	l.next++
	return driver.Memory{Ptr: l.next << 40, Size: size}, nil
}

func (l *ledger) Free(m driver.Memory) error {
	l.used -= m.Size
	return nil
}

func (l *ledger) Idle(s driver.Stream) (bool, error) { return !l.busy[s], nil }

func (l *ledger) Record(driver.Stream) (driver.Event, error) {
	l.recorded++
	l.liveEvents++
	return l.recorded, nil
}

func (l *ledger) Happened(e driver.Event) (bool, error) { return e <= l.passed, nil }

func (l *ledger) DestroyEvent(driver.Event) { l.liveEvents-- }

func TestPipelineOnBusyStreamsReusesBlocks(t *testing.T) {
	device := &ledger{capacity: 1 << 30, busy: map[driver.Stream]bool{1: true, 2: true}}
	p, first, second := New(device), &Stream{Handle: 1}, &Stream{Handle: 2}
	for range 500 {
		b := get(t, p, 1000, first)
		for _, s := range []*Stream{first, second} {
			b.Hold()
			b.Release(s)
		}
		b.Free()
		device.passed = max(device.recorded, 2) - 2 // the device is two rounds behind
	}
	if got := p.Usage().Allocations; got < 3 || got > 8 || device.liveEvents > got {
		t.Errorf("%d allocations and %d live events", got, device.liveEvents)
	}
}

func get(t *testing.T, p *Pool, size int, s *Stream) *Buffer {
	t.Helper()
	if b := p.Reuse(size, s); b != nil {
		return b
	}
	b, err := p.Alloc(size, s)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestRoundingWastesAtMostAnEighth(t *testing.T) {
	p := New(nil)
	for size := 1; size < 1<<40; size += size/7 + 1 {
		if got := p.round(size); got < size || got-size >= max(512, min(size/8, 4<<20)) || p.round(got) != got {
			t.Errorf("%d rounds to %d", size, got)
		}
	}
}

func TestBlockPassesToAnotherStreamOnlyWhenIdle(t *testing.T) {
	device := &ledger{capacity: 1 << 30, busy: map[driver.Stream]bool{1: true}}
	p, first, second := New(device), &Stream{Handle: 1}, &Stream{Handle: 2}
	b := get(t, p, 1000, first)
	b.Hold()
	b.Release(first)
	b.Free()
	if p.Reuse(1000, second) != nil || p.Reuse(1000, nil) != nil {
		t.Fatal("a block left its busy stream")
	}
	again := p.Reuse(1000, first)
	if again == nil {
		t.Fatal("a block was kept from its own stream")
	}
	again.Free()
	if p.Reuse(1000, second) != nil {
		t.Fatal("reuse forgot that the stream is busy")
	}
	device.busy[1] = false
	if got := p.Reuse(1000, second); got == nil || got.Memory.Ptr != b.Memory.Ptr {
		t.Error("an idle stream kept its block")
	}
}

func TestFreeWaitsForHolders(t *testing.T) {
	p := New(&ledger{capacity: 1 << 30})
	b := get(t, p, 512, nil)
	b.Hold()
	b.Free()
	if b.Hold() || p.Reuse(512, nil) != nil {
		t.Fatal("a freed buffer was held again, or lent while held")
	}
	b.Release(nil)
	b.Free()
	if got := p.Usage(); got != (Usage{Cached: 512, Allocations: 1}) {
		t.Errorf("usage is %+v", got)
	}
}

func TestFullDeviceIsCollectedBeforeFailing(t *testing.T) {
	const mib = 1 << 20
	p := New(&ledger{capacity: 10 * mib})
	kept := get(t, p, 2*mib, nil)
	get(t, p, 3*mib, nil).Free()
	get(t, p, 4*mib, nil) // dropped, and too small to start a collection
	fills := get(t, p, 8*mib, nil)
	if _, err := p.Alloc(mib, nil); !errors.Is(err, fault.ErrOutOfMemory) {
		t.Errorf("a full device gives %v", err)
	}
	runtime.KeepAlive([]*Buffer{kept, fills})
}

func TestEverNewSizesDoNotPileUp(t *testing.T) {
	device := &ledger{capacity: 1 << 50}
	p := New(device)
	for size := 1 << 20; size < 1<<33; size += size / 8 {
		get(t, p, size, nil).Free()
		if device.used > 4*size+2*slack {
			t.Fatalf("%d bytes are held for an array of %d", device.used, size)
		}
	}
}
