package task

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/layout"
	"github.com/gpunb/gpunb/internal/notebook"
)

// gpuCall is the GPU version of a codelet with a task's arguments.
type gpuCall struct {
	args []any
	// It has a kernel, or else a function with the values of its plain arguments.
	kernel   *kernel
	function any
	values   []reflect.Value
}

// kernel is a codelet's kernel, with what it takes to check and launch it.
type kernel struct {
	*gpunb.Kernel
	shape  func(n int) gpunb.Config
	params []compiler.Param
	fromGo *hook.Function
	// turn, unless it is nil, is held from a launch until it has been waited for.
	turn *sync.Mutex
}

func (s *Scheduler) kernelOf(op string, c *Codelet) *kernel {
	compiled, ok := c.GPU.(*gpunb.Kernel)
	if !ok {
		return nil
	}
	k := &kernel{Kernel: compiled, shape: c.Shape}
	if k.params, k.fromGo = hook.Gpunb.ParamsOf(op, compiled); k.fromGo == nil || s.simulated() {
		return k
	}
	// A Go kernel has one record for its failed checks. Two streams at a time could blame the wrong task.
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kernelTurns[compiled] == nil {
		s.kernelTurns[compiled] = new(sync.Mutex)
	}
	k.turn = s.kernelTurns[compiled]
	return k
}

func (s *Scheduler) bindGPU(op string, c *Codelet, args []any) *gpuCall {
	call := &gpuCall{args: append([]any(nil), args...), kernel: s.kernelOf(op, c)}
	if call.kernel == nil {
		call.function, call.values = c.GPU, c.bindGPUFunc(op, args)
		return call
	}
	if c.Shape == nil && !slices.ContainsFunc(args, isAccess) {
		refuse(op, "the task names no handle, so nothing says how many threads the kernel of codelet %s needs; "+
			"name one with Read, Write or ReadWrite, or give the codelet a Shape", c.label())
	}
	spread, _ := call.kernel.spread(call.args, func(h *handle, field int) any { return column{h.copies, field} })
	call.kernel.check(op, c, spread)
	if doubt := call.kernel.doubtOfLength(spread); doubt != "" {
		if _, warned := doubts.LoadOrStore(doubt, true); !warned {
			notebook.Warn(doubt)
		}
	}
	return call
}

func isAccess(arg any) bool {
	_, ok := arg.(Access)
	return ok
}

// spread returns a launch's arguments, with each handle as its columns, and the length of the first handle.
func (k *kernel) spread(args []any, columnOf func(h *handle, field int) any) (spread []any, n int) {
	spread = make([]any, 0, len(k.params))
	afterHandles := 0
	for _, arg := range args {
		a, ok := arg.(Access)
		if !ok {
			spread = append(spread, arg)
			continue
		}
		h := a.access.handle
		if afterHandles == 0 {
			n = h.view.Len()
		}
		for field := range h.copies.layout.Fields {
			spread = append(spread, columnOf(h, field))
		}
		afterHandles = len(spread)
	}
	if k.fromGo == nil && afterHandles > 0 {
		spread = slices.Insert(spread, afterHandles, any(length(n)))
	}
	return spread, n
}

// length is the argument that a kernel in C gets besides its task's.
type length int

// column stands for an array that is yet to exist: a field of some data or, if that is wholeStructs, its structs.
type column struct {
	copies *copies
	field  int
}

const wholeStructs = -1

func (c column) describe() (what string, elem *element.Type) {
	f := layout.Field{Elem: c.copies.layout.Elem}
	if c.field != wholeStructs {
		f = c.copies.layout.Fields[c.field]
	}
	if f.Name == "" {
		return c.copies.label, f.Elem
	}
	return "column " + f.Name + " of " + c.copies.label, f.Elem
}

// launch runs the kernel for n elements, and waits for it.
func (k *kernel) launch(stream *gpunb.Stream, n int, args []any) {
	const block = 256
	var config gpunb.Config
	if k.shape != nil {
		config = k.shape(n)
	} else {
		config = gpunb.Threads(max(n, 1), min(block, k.Resources().MaxThreadsPerBlock)) // its other handles may not be empty
	}
	config.Stream = stream
	if k.turn != nil {
		k.turn.Lock()
		defer k.turn.Unlock()
	}
	if refusal, ok := errors.AsType[*gpunb.Error](gpunb.Try(func() { k.Launch(config, args...) })); ok {
		if k.shape != nil && errors.Is(refusal, gpunb.ErrArgument) {
			refusal.Message += fmt.Sprintf("\nThe codelet's Shape chose this launch, for a length of %d.", n)
		}
		panic(refusal)
	}
	stream.Sync()
}

// run does the work and waits for it. Every handle must have its memory on the GPU.
func (c *gpuCall) run(stream *gpunb.Stream) error {
	if c.kernel != nil {
		args, n := c.kernel.spread(c.args, func(h *handle, field int) any { return h.copies.column(field, h.view.Lo, h.view.Hi) })
		c.kernel.launch(stream, n, args)
		return nil
	}
	c.values[0] = reflect.ValueOf(stream)
	for i, arg := range c.args {
		if a, ok := arg.(Access); ok {
			h := a.access.handle
			c.values[i+1] = h.copies.typedColumns(h.view.Lo, h.view.Hi)
		}
	}
	return callOnStream(stream, c.function, c.values)
}

func callOnStream(stream *gpunb.Stream, f any, args []reflect.Value) error {
	err := callFunc(f, args)
	if err == nil {
		stream.Sync()
	}
	return err
}
