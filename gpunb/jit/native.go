package jit

import (
	"fmt"
	"go/token"
	"reflect"
	"runtime"
	"strings"
	"unsafe"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/parallel"
)

// A column is an array in host memory, or one value if its stride is 0.
type column struct {
	start  unsafe.Pointer
	stride int
}

func (c column) at(i int) unsafe.Pointer { return unsafe.Add(c.start, i*c.stride) }

// A loop fills the elements from lo to hi-1. It keeps *at up to date, in case the function panics.
type loop func(out column, in []column, lo, hi int, at *int)

// directLoop returns a loop without reflection, or nil if fn's signature is not a common one.
func directLoop[U, T any](fn any) loop {
	switch fn := fn.(type) {
	case func(T) U:
		return func(out column, in []column, lo, hi int, at *int) {
			for i, a := lo, in[0]; i < hi; i++ {
				*at = i
				*(*U)(out.at(i)) = fn(*(*T)(a.at(i)))
			}
		}
	case func(T, T) U:
		return binaryLoop(fn)
	case func(T, int) U:
		return binaryLoop(fn)
	case func(T, T, T) U:
		return func(out column, in []column, lo, hi int, at *int) {
			for i, a, b, c := lo, in[0], in[1], in[2]; i < hi; i++ {
				*at = i
				*(*U)(out.at(i)) = fn(*(*T)(a.at(i)), *(*T)(b.at(i)), *(*T)(c.at(i)))
			}
		}
	}
	return nil
}

func binaryLoop[U, A, B any](fn func(A, B) U) loop {
	return func(out column, in []column, lo, hi int, at *int) {
		for i, a, b := lo, in[0], in[1]; i < hi; i++ {
			*at = i
			*(*U)(out.at(i)) = fn(*(*A)(a.at(i)), *(*B)(b.at(i)))
		}
	}
}

func (m *mapping) reflectedLoop(out column, in []column, lo, hi int, at *int) {
	args, held := make([]reflect.Value, len(in)), make([][]byte, len(in))
	for p, elem := range m.elems {
		args[p], held[p] = newValue(elem)
	}
	result, resultBytes := newValue(m.Elem)
	for i := lo; i < hi; i++ {
		*at = i
		for p, c := range in {
			copy(held[p], unsafe.Slice((*byte)(c.at(i)), len(held[p])))
		}
		result.Set(m.fn.Call(args)[0])
		copy(unsafe.Slice((*byte)(out.at(i)), len(resultBytes)), resultBytes)
	}
}

// newValue returns a zero value and its memory.
func newValue(elem *element.Type) (reflect.Value, []byte) {
	pointer := reflect.New(element.Go(elem))
	return pointer.Elem(), unsafe.Slice((*byte)(pointer.UnsafePointer()), elem.Size)
}

func (m *mapping) runNatively(n int, out driver.Memory, arrays []driver.Memory) {
	const grain = 1024
	in := make([]column, len(m.values))
	for i, value := range m.values {
		if value != nil {
			in[i] = column{unsafe.Pointer(&value[0]), 0}
		} else {
			in[i], arrays = column{unsafe.Pointer(&arrays[0].Host[0]), m.elems[i].Size}, arrays[1:]
		}
	}
	run := m.direct
	if run == nil {
		run = registerLoop(m.fn)
	}
	if run == nil {
		run = m.reflectedLoop
	}
	failures := make([]error, parallel.Parts(n, grain))
	parallel.Each(n, len(failures), func(part, lo, hi int) {
		var progress struct {
			at int
			_  [120]byte // keeps the cores off each other's cache lines
		}
		defer func() {
			if cause := recover(); cause != nil {
				failures[part] = m.panicked(cause, progress.at)
			}
		}()
		run(column{unsafe.Pointer(&out.Host[0]), m.Elem.Size}, in, lo, hi, &progress.at)
	})
	for _, err := range failures {
		m.check(err)
	}
}

// panicked is called while the stack still has the frames that panicked.
func (m *mapping) panicked(cause any, index int) error {
	message := strings.TrimPrefix(fmt.Sprint(cause), "runtime error: ")
	pos := m.source.Fset.Position(m.source.Func.Pos())
	var stack [32]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(1, stack[:])])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); m.source.Texts[frame.File] != "" {
			pos = token.Position{Filename: frame.File, Line: frame.Line}
			break
		}
	}
	return fault.New(fault.ErrDevice, "%s", m.mapFailure(pos, message+atElement(index)))
}
