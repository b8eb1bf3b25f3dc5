//go:build gorgonia && cgo

package gorgonia

import (
	"maps"
	"sync"

	"gorgonia.org/cu"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/cvalue"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/pool"
	"github.com/gpunb/gpunb/internal/raw"
)

// shared keeps reachable what cu has a handle to, since Go's collector cannot see handles.
var shared = struct {
	sync.Mutex
	buffers map[*pool.Buffer]bool
	sweepAt int
	streams map[cu.Stream]*gpunb.Stream
}{buffers: map[*pool.Buffer]bool{}, streams: map[cu.Stream]*gpunb.Stream{}}

// Ptr returns the address of a's first element. It is valid until [gpunb.Array.Free]: from now on Go's collector
// leaves a's memory alone. Before Free, wait for any work that cu has queued on it in a stream.
func Ptr[T any](a *gpunb.Array[T]) cu.DevicePtr { return pointerTo(a) }

func pointerTo(array any) cu.DevicePtr {
	const op = "gorgonia.Ptr"
	buffer, d := raw.Buffer(op, array)
	cardOf(op, "the array is on", d)
	shared.Lock()
	defer shared.Unlock()
	if len(shared.buffers) >= shared.sweepAt {
		maps.DeleteFunc(shared.buffers, func(b *pool.Buffer, _ bool) bool { return isFreed(b) })
		shared.sweepAt = 2 * len(shared.buffers)
	}
	shared.buffers[buffer] = true
	return cu.DevicePtr(raw.Memory(array).Ptr)
}

func isFreed(b *pool.Buffer) bool {
	if !b.Hold() {
		return true
	}
	b.Release(nil)
	return false
}

// WrapPtr returns an array of the n elements at p, which must lie in one allocation that was made in a [Context].
// The memory stays yours: [gpunb.Array.Free] only ends the array. Call [cu.MemFree] after the array's last use.
func WrapPtr[T any](p cu.DevicePtr, n int) *gpunb.Array[T] {
	a := new(gpunb.Array[T])
	borrow(a, p, n)
	return a
}

func borrow(array any, p cu.DevicePtr, n int) {
	const op = "gorgonia.WrapPtr"
	context := cuda.ContextOfMemory(driver.Ptr(p))
	if context == 0 {
		refuse(op, "there is no device memory at %v; take a pointer from cu.MemAlloc, and free it after its last use", p)
	}
	gpu := gpuWith(op, context, "the memory at "+p.String())
	var size int64
	var base cu.DevicePtr
	check(op, within(as[cu.CUContext](context), func() (err error) {
		size, base, err = p.AddressRange()
		return err
	}))
	raw.BorrowMemory(op, array, gpu, driver.Memory{Ptr: driver.Ptr(base), Size: int(size)}, int(p-base), n)
}

// Function returns k as loaded on the GPU that its module was compiled for. It lasts as long as the process.
//
// [cu.Function.Launch] checks no argument, and copies 8 bytes from each. Function refuses a kernel with a wider parameter,
// and one from package jit that has checks. In one that has none, a slice is two parameters: its address and its length.
func Function(k *gpunb.Kernel) (f cu.Function) {
	const op, widest = "gorgonia.Function", 8
	kernel := raw.Kernel(op, k)
	cardOf(op, "the kernel was compiled for", kernel.Device)
	for i, p := range kernel.Params {
		if p.Type.Size > widest {
			refuse(op, "parameter %d of %s, `%s`, takes %d bytes, and cu passes only %d; take it by pointer, or use Kernel.Launch",
				i+1, k.Name(), cvalue.Declaration(&p.Type, p.Name), p.Type.Size, widest)
		}
	}
	kernel.Device.Do(op, nil, func(c *device.Call) {
		kernel.With(c, func(loaded device.Kernel) {
			if loaded.Status != nil {
				refuse(op, "%s is a Go kernel with checks, whose failures cu would not report; compile it with jit.Unchecked", k.Name())
			}
			f = as[cu.Function](uintptr(loaded.Function))
		})
	})
	return f
}

// Stream returns cu's handle for s, which then lasts as long as the process. Do not destroy it.
func Stream(s *gpunb.Stream) cu.Stream {
	const op = "gorgonia.Stream"
	cardOf(op, "the stream is on", raw.StreamDevice(op, s))
	handle := as[cu.Stream](uintptr(raw.Stream(s)))
	shared.Lock()
	defer shared.Unlock()
	shared.streams[handle] = s
	return handle
}

// WrapStream returns s as a stream of gpunb's, the same one each time. It must have been made in a [Context] with the
// flag [cu.DefaultStream]. Do not destroy it afterwards: gpunb may ask it at any time whether a freed array is still in use.
func WrapStream(s cu.Stream) *gpunb.Stream {
	const op = "gorgonia.WrapStream"
	if s == cu.NoStream {
		refuse(op, "the stream is cu.NoStream, which gpunb uses whenever a call is given no stream; leave out On")
	}
	shared.Lock()
	defer shared.Unlock()
	if known := shared.streams[s]; known != nil {
		return known
	}
	handle := driver.Stream(wordOf(s))
	context := cuda.ContextOfStream(handle)
	gpu := gpuWith(op, context, "the stream")
	var flags cu.StreamFlags
	check(op, within(as[cu.CUContext](context), func() (err error) {
		flags, err = s.Flags()
		return err
	}))
	if flags&cu.NonBlocking != 0 {
		refuse(op, "the stream is cu.NonBlocking, so gpunb's other calls would not wait for it; make it with cu.DefaultStream")
	}
	shared.streams[s] = raw.BorrowStream(gpu, handle).(*gpunb.Stream)
	return shared.streams[s]
}
