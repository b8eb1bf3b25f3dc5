package task_test

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/task"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
	"github.com/gpunb/gpunb/internal/pool"
)

// deferring is the host's driver made as late as a GPU may be: work on a stream is done only when that is waited for.
// So a missing wait gives a wrong result.
type deferring struct {
	driver.Device
	onDefaultStream atomic.Int64 // calls, each of which would stall all of a GPU's streams

	mu     sync.Mutex
	queues map[driver.Stream][]func() error
}

// deferStreams makes the default device such a one, until the test ends.
func deferStreams(t *testing.T) *deferring {
	if gpunb.Default().IsGPU() {
		t.Skip("a GPU defers its work by itself")
	}
	core, _ := insidesOf(gpunb.NewStream())
	d, ownPool := &deferring{Device: core.Driver, queues: map[driver.Stream][]func() error{}}, core.Pool
	core.Driver, core.Pool = d, pool.New(d)
	t.Cleanup(func() { core.Driver, core.Pool = d.Device, ownPool })
	return d
}

func insidesOf(s *gpunb.Stream) (core *device.Device, handle driver.Stream) {
	hook.Arrays.Run("test", []gpunb.Option{gpunb.On(s)}, nil, func(w hook.Work) { core, handle = w.Device, w.Stream() })
	return core, handle
}

func (d *deferring) queue(s driver.Stream, work func() error) error {
	if s == 0 {
		d.onDefaultStream.Add(1)
		return work()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.queues[s] = append(d.queues[s], work)
	return nil
}

func (d *deferring) Sync(s driver.Stream) (err error) {
	if s == 0 {
		d.onDefaultStream.Add(1)
	}
	d.mu.Lock()
	queued := d.queues[s]
	d.mu.Unlock()
	for _, work := range queued {
		err = errors.Join(err, work())
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.queues, s)
	return err
}

func (d *deferring) busyStreams() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.queues)
}

func (d *deferring) Idle(s driver.Stream) (bool, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.queues[s] == nil, nil
}

// An event is its stream, and happens late: when that is idle.
func (*deferring) Record(s driver.Stream) (driver.Event, error) { return driver.Event(s), nil }
func (d *deferring) Happened(e driver.Event) (bool, error)      { return d.Idle(driver.Stream(e)) }

// IsPinned takes away the wait that follows a copy of pageable memory.
func (*deferring) IsPinned([]byte) bool { return true }

func (d *deferring) Upload(dst driver.Memory, src []byte, s driver.Stream) error {
	return d.queue(s, func() error { return d.Device.Upload(dst, src, s) })
}

func (d *deferring) Download(dst []byte, src driver.Memory, s driver.Stream) error {
	return d.queue(s, func() error { return d.Device.Download(dst, src, s) })
}

func (d *deferring) Copy(dst, src driver.Memory, s driver.Stream) error {
	return d.queue(s, func() error { return d.Device.Copy(dst, src, s) })
}

func (d *deferring) Zero(dst driver.Memory, s driver.Stream) error {
	return d.queue(s, func() error { return d.Device.Zero(dst, s) })
}

func (d *deferring) Launch(l *driver.Launch) error {
	kept := *l
	kept.Args = nil
	if len(l.Args) > 0 {
		words := slices.Clone(unsafe.Slice((*uint64)(l.Args[0]), l.ArgWords))
		for _, arg := range l.Args {
			kept.Args = append(kept.Args, unsafe.Pointer(&words[(uintptr(arg)-uintptr(l.Args[0]))/8]))
		}
	}
	return d.queue(l.Stream, func() error { return d.Device.Launch(&kept) })
}

func (d *deferring) wantClean(t *testing.T) {
	t.Helper()
	if busy, stalls := d.busyStreams(), d.onDefaultStream.Load(); busy != 0 || stalls != 0 {
		t.Errorf("%d streams have work left, and %d calls used the default stream", busy, stalls)
	}
}

func TestGraphsOnStreamsThatDeferTheirWork(t *testing.T) {
	d := deferStreams(t)
	forEachGraph(t, graphPlan{submitters: 2, tasksEach: 50, waited: 10, failing: 3}, func(t *testing.T, _ *graph) { d.wantClean(t) })
}

// Inside Time, even calls without a stream do not wait.
func TestTimeAroundTasksOnDeferringStreams(t *testing.T) {
	nvrtctest.Require(t)
	d := deferStreams(t)
	compound := compounding()
	launching := task.Codelet{GPU: func(s *gpunb.Stream, ps *task.Columns[xyz]) {
		config := gpunb.Threads(ps.Len(), 32)
		config.Stream = s
		column := func(name string) any { return task.Column[float64](ps, name) }
		compoundInCUDA().Launch(config, column("X"), column("Y"), column("Z"), ps.Len(), 3)
	}}
	for _, p := range placements {
		points := countingPoints(100)
		gpunb.Time(func() {
			d.onDefaultStream.Store(0) // Time itself waits for all streams
			s := task.NewScheduler(task.Config{Fresh: true})
			pieces := task.Register(s, points, task.ConvertOn(p.toColumns, p.toStructs)).Pieces(2)
			s.Submit(compound, task.ReadWrite(pieces[0]), 3, task.OnGPU)
			s.Submit(launching, task.ReadWrite(pieces[1]))
			s.Close()
			d.wantClean(t)
			wantNoErrors(t, points, 3)
		})
	}
}

func TestFaultInAConverterLeavesNoWorkForTheNextToMeet(t *testing.T) {
	d := deferStreams(t)
	s := task.NewScheduler(task.Config{Streams: 2, Fresh: true})
	var calls atomic.Int64
	var unfinished atomic.Bool
	bothStarted := make(chan struct{})
	converter := task.Codelet{GPU: func(stream *gpunb.Stream, _ *gpunb.Array[xyz], _ *task.Columns[xyz]) error {
		if calls.Add(1) > 1 {
			if unfinished.Load() {
				t.Error("the second conversion started while work of the first was queued")
			}
			return nil
		}
		unfinished.Store(true)
		_, handle := insidesOf(stream)
		_ = d.queue(handle, func() error {
			time.Sleep(20 * time.Millisecond) // lets the other worker overtake, if it can
			unfinished.Store(false)
			return nil
		})
		<-bothStarted
		return errors.New("it gave up halfway")
	}}
	h := task.Register(s, countingPoints(4), task.Converters(converter, task.Codelet{}))
	look := task.Codelet{GPU: func(*gpunb.Stream, *task.Columns[xyz]) {}}
	first, second := s.Submit(look, task.Read(h)), s.Submit(look, task.Read(h))
	close(bothStarted)
	if one, other := first.Err(), second.Err(); (one == nil) == (other == nil) {
		t.Errorf("want one failure, got %v and %v", one, other)
	}
	s.Close()
	d.wantClean(t)
}
