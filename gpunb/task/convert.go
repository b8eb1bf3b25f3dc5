package task

import (
	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/layout"
)

// ToColumns returns the elements of structs as a struct of arrays, on the same device. It takes [gpunb.On].
//
// All conversions make one pass over the data, and keep every bit of every field. On [gpunb.CPU] they are parallel Go.
// Elsewhere they are CUDA, which is compiled when a type first needs it. They panic with a [*gpunb.Error] if an argument is
// nil, freed or on another device, or if [LayoutOf] refuses T.
func ToColumns[T any](structs *gpunb.Array[T], options ...gpunb.Option) *Columns[T] {
	return &Columns[T]{columnsOfStructs((*T)(nil), structs, options)}
}

// CopyFrom sets the columns from structs, which must have c's length and device, and not be a view of c's memory.
// It takes [gpunb.On].
func (c *Columns[T]) CopyFrom(structs *gpunb.Array[T], options ...gpunb.Option) {
	c.inner().copyWith("CopyFrom", layout.ToColumns, structs, options)
}

// CopyTo sets structs from the columns, with zeros for padding and blank fields. It must have c's length and device,
// and not be a view of c's memory. It takes [gpunb.On].
func (c *Columns[T]) CopyTo(structs *gpunb.Array[T], options ...gpunb.Option) {
	c.inner().copyWith("CopyTo", layout.ToStructs, structs, options)
}

// Structs returns the elements as a new array of structs, with zeros for padding and blank fields. It takes [gpunb.On].
func (c *Columns[T]) Structs(options ...gpunb.Option) *gpunb.Array[T] {
	structs := new(gpunb.Array[T])
	c.inner().newStructs(structs, options)
	return structs
}

// structArray is a *gpunb.Array of any element type.
type structArray interface{ Len() int }

const structsName = "the array of structs"

func (s *columnSet) operand(op string, written bool) hook.Operand {
	return hook.Operand{Name: "the struct of arrays", Array: s.valid(op).memory, Written: written}
}

func columnsOfStructs(tag any, structs structArray, options []gpunb.Option) *columnSet {
	const op = "ToColumns"
	l := layoutFor(op, tag)
	hook.Gpunb.ElementsOf(op, structs) // refuses nil in this call's name
	s := &columnSet{layout: l, n: structs.Len(), total: structs.Len()}
	s.memory = hook.Arrays.Make(op, options, []hook.Operand{{Name: structsName, Array: structs}}, l.Bytes(s.n), func(w hook.Work) {
		s.convert(w, layout.ToColumns, w.Memory[0], w.Memory[1])
	}).(*gpunb.Array[byte])
	return s
}

func (s *columnSet) newStructs(result any, options []gpunb.Option) {
	const op = "Structs"
	operands := []hook.Operand{s.operand(op, false)}
	elem := s.layout.Elem
	memory := hook.Arrays.Make(op, options, operands, s.n*elem.Size, func(w hook.Work) {
		s.convert(w, layout.ToStructs, w.Memory[1], w.Memory[0])
	})
	hook.Arrays.View(op, memory, elem, 0, s.n, result)
}

func (s *columnSet) copyWith(op string, direction layout.Direction, structs structArray, options []gpunb.Option) {
	operands := []hook.Operand{
		s.operand(op, direction == layout.ToColumns),
		{Name: structsName, Array: structs, Written: direction == layout.ToStructs},
	}
	hook.Arrays.Run(op, options, operands, func(w hook.Work) {
		if structs.Len() != s.n {
			refuse(op, "%s has length %d, but the columns have length %d; they must be equal (Slice takes part of either)",
				structsName, structs.Len(), s.n)
		}
		if w.Memory[0].Overlaps(w.Memory[1]) {
			refuse(op, "%s is a view of the columns' memory, and this call cannot work in place; Clone it first", structsName)
		}
		s.convert(w, direction, w.Memory[1], w.Memory[0])
	})
}

func (s *columnSet) convert(w hook.Work, direction layout.Direction, structs, columns driver.Memory) {
	job := layout.Job{Direction: direction, Structs: structs, Columns: columns, Before: s.first, After: s.total - s.first - s.n}
	if w.Native {
		s.layout.Native(job)
	} else {
		s.layout.Queue(w.Call, job)
	}
}
