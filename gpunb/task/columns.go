package task

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/layout"
)

// Columns is a sequence of T as a struct of arrays, in one device's memory: an array for each field of [LayoutOf].
// Each starts at a multiple of 256 bytes, unless it is part of a [Columns.Slice]. [Column] returns one.
//
// Its memory goes back to the device's pool when it and its views are unreachable, or at once with [Columns.Free].
type Columns[T any] struct {
	set *columnSet
}

// columnSet is Columns without its type parameter, since each notebook cell compiles generic code again.
type columnSet struct {
	layout *layout.Layout
	memory *gpunb.Array[byte]
	// The memory has the columns of total elements, and this view has n of them, from first on.
	first, n, total int
}

// NewColumns returns the columns of n zero values. It takes [gpunb.On].
// It panics with a [*gpunb.Error] if n is negative, the device is full or [LayoutOf] refuses T.
func NewColumns[T any](n int, options ...gpunb.Option) *Columns[T] {
	return &Columns[T]{zeroColumns((*T)(nil), n, options)}
}

func zeroColumns(tag any, n int, options []gpunb.Option) *columnSet {
	const op = "NewColumns"
	l := layoutFor(op, tag)
	if n < 0 {
		refuse(op, "the length is %d; it cannot be negative", n)
	}
	if n > math.MaxInt/4/l.Elem.Size {
		refuse(op, "%d elements of %v are more than any device holds", n, l.Elem)
	}
	memory := hook.Arrays.Make(op, options, nil, l.Bytes(n), func(w hook.Work) { w.Zero(w.Memory[0]) })
	return &columnSet{layout: l, memory: memory.(*gpunb.Array[byte]), n: n, total: n}
}

func (c *Columns[T]) inner() *columnSet {
	if c == nil {
		return nil
	}
	return c.set
}

func (s *columnSet) valid(op string) *columnSet {
	if s == nil {
		refuse(op, "the columns are nil; make them with NewColumns or ToColumns, in the notebook cell that uses them")
	}
	return s
}

// Len returns the number of elements, which is the length of each column.
func (c *Columns[T]) Len() int { return c.inner().valid("Len").n }

// Device returns the device that holds c.
func (c *Columns[T]) Device() *gpunb.Device { return c.inner().valid("Device").memory.Device() }

// Slice returns a view of elements lo to hi-1, which shares c's memory. It panics if they are out of range.
// A GPU converts it fastest if lo is a multiple of 32.
func (c *Columns[T]) Slice(lo, hi int) *Columns[T] { return &Columns[T]{c.inner().slice(lo, hi)} }

func (s *columnSet) slice(lo, hi int) *columnSet {
	if s.valid("Slice"); lo < 0 || hi < lo || hi > s.n {
		refuse("Slice", "[%d:%d] is out of range for length %d", lo, hi, s.n)
	}
	return &columnSet{layout: s.layout, memory: s.memory.Slice(0, s.memory.Len()), first: s.first + lo, n: hi - lo, total: s.total}
}

// Free gives the memory back to the pool, once the work already queued on it is done. That ends all columns and all
// their views, as does Free on any of those. Freeing again, or freeing nil, does nothing.
func (c *Columns[T]) Free() {
	if s := c.inner(); s != nil {
		s.memory.Free()
	}
}

// Column returns one field of all elements, as a view that shares c's memory: Column[float64](c, "Pos.X").
// It panics with a [*gpunb.Error] that lists the fields, unless [LayoutOf] has one of that name and of type F.
func Column[F, T any](c *Columns[T], name string) *gpunb.Array[F] {
	column := new(gpunb.Array[F])
	c.inner().column(name, (*F)(nil), column)
	return column
}

func (s *columnSet) column(name string, tag, result any) {
	const op = "Column"
	l, want := s.valid(op).layout, reflect.TypeOf(tag).Elem()
	i := slices.IndexFunc(l.Fields, func(f layout.Field) bool { return f.Name == name })
	if i < 0 {
		refuse(op, "%v has no column %q; it has %s", l.Elem, name, listFields(l))
	}
	elem := l.Fields[i].Elem
	if element.Go(elem) != want {
		refuse(op, "column %q holds %v, not %v, so use Column[%[2]v]; %[4]v has %[5]s", name, elem, want, l.Elem, listFields(l))
	}
	hook.Arrays.View(op, s.memory, elem, s.offset(i), s.n, result)
}

// offset returns the byte of the memory at which the view's part of a column starts.
func (s *columnSet) offset(field int) int {
	return s.layout.Offset(field, s.total) + s.first*s.layout.Fields[field].Elem.Size
}

func listFields(l *layout.Layout) string {
	const most = 24
	var names []string
	for i, f := range l.Fields {
		if i < most-1 || i == len(l.Fields)-1 {
			names = append(names, strconv.Quote(f.Name)+" "+f.Elem.String())
		} else if i == most-1 {
			names = append(names, "…")
		}
	}
	return strings.Join(names, ", ")
}
