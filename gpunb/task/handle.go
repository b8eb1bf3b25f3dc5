package task

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/schedule"
	"github.com/gpunb/gpunb/internal/units"
)

// Handle is a registered slice, or a piece of one. On the CPU it is that slice, and on the GPU it is [Columns].
// For each element, each of the two copies is valid or stale. A stale one is brought up to date only when a task reads it.
type Handle[T any] struct {
	handle *handle
}

// handle is a Handle without its type parameter, since each notebook cell compiles generic code again.
type handle struct {
	copies   *copies
	view     *schedule.View
	structs  reflect.Value // its part of the slice
	isPiece  bool
	accesses [schedule.ReadWrite + 1]access // by mode, so that naming a handle allocates nothing
}

type anyHandle interface{ inner() *handle }

// Register hands a slice to the scheduler. Until [Handle.Unregister] or [Scheduler.Close], only tasks may touch its elements.
// Nothing moves yet. The first GPU task on it, or on a piece, takes GPU memory for all of it, until it is unregistered.
// A slice of plain numbers needs no conversion.
//
// It panics with a [*gpunb.Error] if [LayoutOf] refuses T, if the slice overlaps one that is registered with s, or if a
// converter does not fit.
func Register[T any](s *Scheduler, data []T, options ...Option) *Handle[T] {
	return &Handle[T]{s.register(data, (*T)(nil), (*Columns[T])(nil), (*gpunb.Array[T])(nil), options)}
}

func (s *Scheduler) register(data, tag, columnsTag, arrayTag any, options []Option) *handle {
	const op = "Register"
	var r registration
	for _, option := range options {
		if option == nil {
			refuse(op, "an option is nil; it takes Named, ConvertOn and Converters")
		}
		option.apply(&r)
	}
	c := &copies{
		scheduler: s.valid(op), layout: layoutFor(op, tag), structs: reflect.ValueOf(data), addresses: addressesOf(reflect.ValueOf(data)),
		columnsType: reflect.TypeOf(columnsTag), arrayType: reflect.TypeOf(arrayTag),
	}
	s.mu.Lock()
	s.handles++
	name := cmp.Or(r.name, "handle "+strconv.Itoa(s.handles))
	s.mu.Unlock()
	if c.label = name; r.name != "" {
		c.label = "handle " + strconv.Quote(name)
	}
	for to := schedule.CPU; to <= schedule.GPU; to++ {
		c.routes[to] = c.newRoute(op, name, to, r.sides[to], &r.converters[to])
	}

	if owner := s.claims.add(c); owner != nil {
		refuse(op, "the slice overlaps that of %s; Unregister that first, or register all of it once and take Pieces", owner.label)
	}
	view, err := s.engine.Register(c.label, c, c.structs.Len(), c.layout.Elem.Size)
	if err != nil {
		s.claims.remove(c)
	}
	check(op, err)
	return newHandle(c, view, false)
}

func newHandle(c *copies, view *schedule.View, isPiece bool) *handle {
	h := &handle{copies: c, view: view, structs: c.structs.Slice3(view.Lo, view.Hi, view.Hi), isPiece: isPiece}
	for mode := range h.accesses {
		h.accesses[mode] = access{h, schedule.Mode(mode)}
	}
	return h
}

func (h *Handle[T]) inner() *handle {
	if h == nil {
		return nil
	}
	return h.handle
}

func (h *handle) valid(op string) *handle {
	if h == nil {
		refuse(op, "the handle is nil; make one with Register, in the notebook cell that uses it")
	}
	return h
}

// Len returns the number of elements.
func (h *Handle[T]) Len() int { return h.inner().valid("Len").view.Len() }

// String describes the handle in a line: `handle "points" (10 main.Point)`, or `handle "points"[0:5] (5 main.Point)`.
func (h *Handle[T]) String() string { return h.inner().describe() }

func (h *handle) describe() string {
	if h == nil {
		return "<nil>"
	}
	part := ""
	if h.isPiece {
		part = fmt.Sprintf("[%d:%d]", h.view.Lo, h.view.Hi)
	}
	return fmt.Sprintf("%s%s (%s %v)", h.copies.label, part, units.Count(h.view.Len()), h.copies.layout.Elem)
}

// Pieces cuts h into n handles, in order, so that tasks on them can run at the same time. Their lengths differ by one at most,
// the longer ones first, and some are empty if n is more than Len. It panics with a [*gpunb.Error] unless n is from 1 to 2^24.
//
// Nothing moves or waits. Tasks may name h, its pieces, their pieces and those of another cut in any order.
// Scheduling a task takes time for each piece that lies within its handles.
func (h *Handle[T]) Pieces(n int) []*Handle[T] {
	cut := h.inner().cut(n)
	pieces := make([]*Handle[T], len(cut))
	for i, piece := range cut {
		pieces[i] = &Handle[T]{piece}
	}
	return pieces
}

func (h *handle) cut(n int) []*handle {
	const op, most = "Pieces", 1 << 24
	if h.valid(op); n < 1 || n > most {
		refuse(op, "%s cannot be cut into %d pieces; ask for 1 to %s", h.copies.label, n, units.Count(most))
	}
	views, err := h.copies.scheduler.engine.Cut(h.view, n)
	check(op, err)
	pieces := make([]*handle, n)
	for i := range pieces {
		pieces[i] = newHandle(h.copies, &views[i], true)
	}
	return pieces
}

// Unregister waits for the tasks that name h or its pieces, brings the slice up to date and frees the GPU's copy. After that,
// naming h or a piece is an error of kind [gpunb.ErrFreed], and unregistering again does nothing.
//
// Then it panics with a [*gpunb.Error] if some of those tasks failed and nobody has seen that, or if the data could not come
// home. It refuses a piece.
func (h *Handle[T]) Unregister() { h.inner().unregister() }

func (h *handle) unregister() {
	const op = "Unregister"
	if h.valid(op).isPiece {
		refuse(op, "%s is a piece; unregister the handle that Register returned, which ends all its pieces", h.describe())
	}
	check(op, h.copies.scheduler.engine.Unregister(h.view.Data))
}
