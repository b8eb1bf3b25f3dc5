package sim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gpunb/gpunb/internal/ptx"
	"github.com/gpunb/gpunb/internal/sim/code"
)

// element is a place in memory as the source would name it.
type element struct {
	array string
	index int
	text  string // such as "tile[2][3]"
	// offset is in bytes from the array's start, and length is the array's, in elements.
	offset, length int
	// argument counts from 1. It is 0 for a variable.
	argument int
	extents  []int
}

// name returns what findings call the array that an offset belongs to.
func (a *area) name(offset uint64) string {
	shape, _, _, _ := a.array(offset)
	return shape.Name
}

// array returns that array, with where it starts among the offsets.
func (a *area) array(offset uint64) (shape ptx.Shape, start uint64, size, argument int) {
	start, size = a.lo, int(a.hi-a.lo)
	switch {
	case a.object != nil:
		return a.object.Shape, start, size, 0
	case a.region == nil:
		return shape, start, size, 0
	case a.region.arrays == nil:
		return a.region.shape, start, size, 0
	}
	startOf := func(array Array) uint64 { return a.lo + array.Address - a.region.address&untagged }
	nearest := slices.MinFunc(a.region.arrays, func(x, y Array) int {
		distance := func(array Array) int64 {
			at := int64(offset - startOf(array))
			return max(-at, at-int64(len(array.Data))+1, 0)
		}
		return cmp.Compare(distance(x), distance(y))
	})
	shape = ptx.Shape{Name: nearest.Name, ElemSize: nearest.ElemSize, Extents: []int{0}}
	if shape.Name == "" {
		shape.Name = fmt.Sprintf("argument%d", nearest.Param+1)
	}
	return shape, startOf(nearest), len(nearest.Data), nearest.Param + 1
}

func (a *area) element(offset uint64, in *code.Instruction) element {
	shape, start, size, argument := a.array(offset)
	e := element{array: shape.Name, offset: int(offset - start), argument: argument}
	if a.region == nil {
		e.offset = int(int32(e.offset))
	}
	// An extern array may be declared as one type and used as another.
	elemSize := cmp.Or(shape.ElemSize, int(in.Width))
	if a.object != nil && a.object.Dynamic && elemSize < int(in.Width) {
		elemSize = int(in.Width)
	}
	if e.index, e.length = e.offset/elemSize, size/elemSize; e.offset%elemSize < 0 {
		e.index--
	}
	subscripts := fmt.Sprintf("[%d]", e.index)
	switch {
	case shape.Name == "":
		e.text = fmt.Sprintf("element %d of a local array", e.index)
		return e
	case e.index == 0 && len(shape.Extents) == 0 && size == elemSize:
		subscripts = ""
	case len(shape.Extents) > 1 && e.index >= 0 && !slices.Contains(shape.Extents, 0):
		rest := e.index
		subscripts, e.extents = "", shape.Extents
		for _, extent := range slices.Backward(shape.Extents[1:]) {
			subscripts, rest = fmt.Sprintf("[%d]", rest%extent)+subscripts, rest/extent
		}
		subscripts = fmt.Sprintf("[%d]", rest) + subscripts
	}
	e.text = shape.Name + subscripts
	return e
}
