package task

import (
	"errors"
	"reflect"
	"sync"
	"time"
	"unsafe"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/cvalue"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/layout"
	"github.com/gpunb/gpunb/internal/schedule"
)

// move is one stretch of elements on its way to the other side. Each of its steps waits for its own work.
type move struct {
	*copies
	route  *route
	worker *schedule.Worker
	stream *gpunb.Stream
	lo, hi int
}

func (c *copies) Move(w *schedule.Worker, to schedule.Side, lo, hi int) {
	m := move{c, c.routes[to], w, c.scheduler.stream(w), lo, hi}
	// A step that fails may leave work queued, which must end before another worker tries the same move.
	arrived := false
	defer func() {
		if !arrived {
			_ = gpunb.Try(m.stream.Sync)
		}
	}()
	m.run()
	arrived = true
}

func (m *move) run() {
	side, _ := m.route.choose(m.hi-m.lo, m.structs.Len())
	switch side {
	case noConversion:
		host, offset := m.host(), m.lo*m.layout.Elem.Size
		m.transfer(func(work hook.Work) { m.copy(work, host, work.Memory[0].Slice(offset, len(host))) }, m.memory, len(host), 1)
	case schedule.CPU:
		m.throughCPU()
	default:
		err := gpunb.Try(m.throughGPU)
		unavailable := errors.Is(err, gpunb.ErrUnavailable)
		if !m.route.mayFallBack || !unavailable && !errors.Is(err, gpunb.ErrOutOfMemory) {
			check("", err)
			return
		}
		if unavailable {
			m.route.noCompiler.Store(true)
		}
		m.stream.Sync()
		m.throughCPU()
	}
}

func (m *move) host() []byte { return cvalue.Bytes(m.structs.Slice(m.lo, m.hi)) }

// inOrder runs the two steps of a move, given the one on the CPU's end first.
func (m *move) inOrder(nearCPU, nearGPU func()) {
	if m.route.to == schedule.CPU {
		nearCPU, nearGPU = nearGPU, nearCPU
	}
	nearCPU()
	nearGPU()
}

// throughCPU converts in the host's memory, and transfers columns.
func (m *move) throughCPU() {
	l, n := m.layout, m.hi-m.lo
	buffer := takeBuffer(l.Bytes(n))
	staged := cvalue.Bytes(reflect.ValueOf(*buffer))[:l.Bytes(n)]
	m.inOrder(func() {
		m.convert(schedule.CPU, func() { m.convertOnCPU(staged) })
	}, func() {
		m.transfer(func(work hook.Work) {
			if n == m.structs.Len() {
				m.copy(work, staged, work.Memory[0])
				return
			}
			columns := m.columns(m.lo, m.hi)
			for i, f := range l.Fields {
				size := n * f.Elem.Size
				m.copy(work, staged[l.Offset(i, n):][:size], work.Memory[0].Slice(columns.offset(i), size))
			}
		}, m.memory, n*l.Packed, m.route.columnCopies(n, m.structs.Len()))
	})
	buffers.Put(buffer)
}

// buffers holds *[]uint64, whose memory is aligned for any column.
var buffers sync.Pool

func takeBuffer(size int) *[]uint64 {
	words := (size + 7) / 8
	if buffer, ok := buffers.Get().(*[]uint64); ok && len(*buffer) >= words {
		return buffer
	}
	return new(make([]uint64, words))
}

// throughGPU transfers structs, and converts in the device's memory.
func (m *move) throughGPU() {
	host := m.host()
	staged := allocate(m.stream, len(host))
	defer staged.Free()
	m.inOrder(func() {
		m.transfer(func(work hook.Work) { m.copy(work, host, work.Memory[0]) }, staged, len(host), 1)
	}, func() {
		m.convert(schedule.GPU, func() { m.convertOnGPU(staged) })
	})
}

func (m *move) copy(work hook.Work, host []byte, device driver.Memory) {
	if m.route.to == schedule.GPU {
		work.Upload(device, host)
	} else {
		work.Download(host, device)
	}
}

// onDevice runs body on the worker's stream with the arrays held, and waits.
func (m *move) onDevice(body func(hook.Work), arrays ...*gpunb.Array[byte]) {
	operands := make([]hook.Operand, len(arrays))
	for i, a := range arrays {
		operands[i] = hook.Operand{Name: "the GPU's copy of " + m.label, Array: a}
	}
	hook.Arrays.Run("", []gpunb.Option{gpunb.On(m.stream)}, operands, func(work hook.Work) {
		body(work)
		work.Wait()
	})
}

// transfer runs body, which copies the bytes in so many parts. Each has a fixed cost, so the time that it learns is that of one.
func (m *move) transfer(body func(hook.Work), array *gpunb.Array[byte], bytes, parts int) {
	r := m.route
	if took, ok := m.step(Transfer, r.transferName, schedule.GPU, bytes, func() { m.onDevice(body, array) }); ok {
		r.transferTimes.Add(bytes/parts, took/time.Duration(parts))
	}
}

func (m *move) convert(side schedule.Side, body func()) {
	r, bytes := m.route, (m.hi-m.lo)*m.layout.Elem.Size
	if took, ok := m.step(Conversion, r.conversionName, side, bytes, body); ok {
		r.conversionTimes[side].Add(bytes, took)
	}
}

// step runs body and records it. It returns its time, or false if that is not to be learned from.
func (m *move) step(kind Kind, name string, side schedule.Side, bytes int, body func()) (took time.Duration, ok bool) {
	timing, failed := m.worker.Start(side), true
	defer func() {
		m.worker.Stop(&timing)
		m.worker.Log(kind, name, timing, bytes, failed)
		took, ok = timing.Sample()
	}()
	body()
	failed = false
	return
}

// convertOnCPU converts between the slice and staged, which has the columns of just the elements that move.
func (m *move) convertOnCPU(staged []byte) {
	l, r, n := m.layout, m.route, m.hi-m.lo
	if r.own == nil {
		l.Native(layout.Job{Direction: r.direction(), Structs: layout.Host(m.host()), Columns: layout.Host(staged)})
		return
	}
	args := []reflect.Value{m.structs.Slice3(m.lo, m.hi, m.hi)}
	for i, f := range l.Fields {
		args = append(args, reflect.SliceAt(element.Go(f.Elem), unsafe.Pointer(&staged[l.Offset(i, n)]), n))
	}
	raise(callFunc(r.own.CPU, args))
}

// convertOnGPU converts between the columns and staged, which has the structs that move.
func (m *move) convertOnGPU(staged *gpunb.Array[byte]) {
	r, n := m.route, m.hi-m.lo
	if r.own == nil {
		m.onDevice(func(work hook.Work) {
			m.layout.Queue(work.Call, layout.Job{
				Direction: r.direction(), Structs: work.Memory[0], Columns: work.Memory[1], Before: m.lo, After: m.structs.Len() - m.hi,
			})
		}, staged, m.memory)
		return
	}
	structs := hook.Arrays.View("", staged, m.layout.Elem, 0, n, reflect.New(m.arrayType.Elem()).Interface())
	if r.kernel != nil {
		r.kernel.launch(m.stream, n, m.converterArgs(r.kernel, structs, n, func(field int) any { return m.column(field, m.lo, m.hi) }))
		return
	}
	args := []reflect.Value{reflect.ValueOf(m.stream), reflect.ValueOf(structs), m.typedColumns(m.lo, m.hi)}
	raise(callOnStream(m.stream, r.own.GPU, args))
}

// raise ends a move with the error that the user's converter returned, if it did.
func raise(err error) {
	if err != nil {
		panic(&gpunb.Error{Message: "a converter failed: " + err.Error(), Err: err})
	}
}
