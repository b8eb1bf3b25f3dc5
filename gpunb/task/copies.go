package task

import (
	"reflect"
	"sync"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/layout"
	"github.com/gpunb/gpunb/internal/schedule"
)

// copies is a registered slice and its columns on the GPU. The engine says which of their elements are valid.
type copies struct {
	scheduler              *Scheduler
	label                  string
	layout                 *layout.Layout
	structs                reflect.Value
	addresses              addresses             // of structs
	columnsType, arrayType reflect.Type          // *Columns[T] and *gpunb.Array[T]
	routes                 [schedule.Both]*route // by the side that they lead to

	reserving sync.Mutex
	memory    *gpunb.Array[byte] // nil until a GPU task names the data
}

func (c *copies) Reserve(w *schedule.Worker) {
	c.reserving.Lock()
	defer c.reserving.Unlock()
	if c.memory == nil {
		c.memory = allocate(c.scheduler.stream(w), c.layout.Bytes(c.structs.Len()))
	}
}

// allocate returns memory that no other stream has work on.
func allocate(stream *gpunb.Stream, size int) *gpunb.Array[byte] {
	return hook.Arrays.Make("", []gpunb.Option{gpunb.On(stream)}, nil, size, func(hook.Work) {}).(*gpunb.Array[byte])
}

func (c *copies) Release() {
	c.memory.Free()
	c.scheduler.claims.remove(c)
}

func (c *copies) columns(lo, hi int) *columnSet {
	return &columnSet{layout: c.layout, memory: c.memory, first: lo, n: hi - lo, total: c.structs.Len()}
}

// typedColumns returns a *Columns[T]. Those of all types have one layout.
func (c *copies) typedColumns(lo, hi int) reflect.Value {
	typed := reflect.New(c.columnsType.Elem())
	(*Columns[byte])(typed.UnsafePointer()).set = c.columns(lo, hi)
	return typed
}

// column returns part of a column, as a kernel's argument.
func (c *copies) column(field, lo, hi int) any {
	return hook.Arrays.View("", c.memory, c.layout.Fields[field].Elem, c.columns(lo, hi).offset(field), hi-lo, nil)
}
