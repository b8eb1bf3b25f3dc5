package display

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/units"
)

// Array is data to show, wherever it lives. Rendering reads only small parts of it.
type Array struct {
	Name  string // may be empty
	Where string // the device's name
	Elem  reflect.Type
	Shape []int // never empty; the last index runs fastest
	// Read fills dst, a slice of Elem, with the elements from first on. dst is never empty.
	Read func(dst reflect.Value, first int)
}

// FromSlice describes a Go slice or array. Rows of one length, as in a [][]float32, add a dimension, at any depth.
func FromSlice(v reflect.Value) Array {
	a := Array{Where: "Go " + v.Kind().String(), Elem: v.Type().Elem(), Shape: []int{v.Len()}}
	if v.Kind() == reflect.Array {
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		v = addressable.Slice(0, v.Len())
	}
	rows := []reflect.Value{v}
	for len(a.Shape) < deepestNesting && holdsSlices(a.Elem) {
		inner, width, ok := innerRows(rows)
		if !ok {
			break
		}
		rows, a.Elem, a.Shape = inner, a.Elem.Elem(), append(a.Shape, width)
	}
	columns := a.Shape[len(a.Shape)-1]
	a.Read = func(dst reflect.Value, first int) {
		for done := 0; done < dst.Len(); {
			at := first + done
			done += reflect.Copy(dst.Slice(done, dst.Len()), rows[at/columns].Slice(at%columns, columns))
		}
	}
	return a
}

// deepestNesting ends the descent into a type that holds itself.
const deepestNesting = 16

// holdsSlices reports whether t is a slice, or fixed arrays of them.
func holdsSlices(t reflect.Type) bool {
	return t.Kind() == reflect.Slice || t.Kind() == reflect.Array && holdsSlices(t.Elem())
}

// innerRows lists the rows within rows, if they have one length.
func innerRows(rows []reflect.Value) (inner []reflect.Value, width int, ok bool) {
	for _, row := range rows {
		for i := range row.Len() {
			if inner != nil && row.Index(i).Len() != width {
				return nil, 0, false
			}
			inner, width = append(inner, row.Index(i)), row.Index(i).Len()
		}
	}
	return inner, width, true
}

// Len returns the number of elements.
func (a Array) Len() int { return product(a.Shape) }

// IsStrip reports whether a is drawn by Strips. Any other array is drawn by Grids.
func (a Array) IsStrip() bool { return len(a.Shape) == 1 || a.Len() == 0 }

// Describe returns the shape and the type: "3 × 4 × float32".
func (a Array) Describe() string {
	var text string
	for _, extent := range a.Shape {
		text += units.Count(extent) + " × "
	}
	return text + strings.ReplaceAll(a.Elem.String(), "main.", "")
}

// Index writes the position of element i: "7", or "[1, 3]" in two dimensions.
func (a Array) Index(i int) string {
	if len(a.Shape) == 1 {
		return strconv.Itoa(i)
	}
	return "[" + strings.Join(coordinates(a.Shape, i), ", ") + "]"
}

// Element writes element i with all its digits.
func (a Array) Element(i int) string { return exact(a.gather(0, []int{i})[0]) }

// Inline writes the elements as fmt writes a slice, with the middle of a long array elided.
func Inline(a Array) string {
	indices := ends(a.Len(), alwaysWhole)
	var words []string
	for _, v := range a.gather(0, indices) {
		if v.IsValid() {
			words = append(words, exact(v))
		} else {
			words = append(words, "…")
		}
	}
	text := "[" + strings.Join(words, " ") + "]"
	if len(a.Shape) > 1 || slices.Contains(indices, gap) {
		text += " (" + a.Describe() + ")"
	}
	return text
}

// gap stands in a list of indices for those that are left out.
const gap = -1

// ends returns the indices below n, or if there are more than limit, the first and last few around a gap.
func ends(n, limit int) []int {
	if n <= limit {
		return between(0, n)
	}
	tail := limit / 3
	return slices.Concat(between(0, limit-tail-1), []int{gap}, between(n-tail, n))
}

func between(lo, hi int) []int {
	var indices []int
	for i := lo; i < hi; i++ {
		indices = append(indices, i)
	}
	return indices
}

// withGaps sorts indices below n and marks each stretch that they leave out.
func withGaps(indices []int, n int) []int {
	var marked []int
	next := 0
	for _, i := range append(slices.Compact(slices.Sorted(slices.Values(indices))), n) {
		if i == next+1 {
			marked = append(marked, next) // one element takes no more room than a gap
		} else if i > next {
			marked = append(marked, gap)
		}
		marked, next = append(marked, i), i+1
	}
	return marked[:len(marked)-1]
}

// gather returns the element at offset+i for each index i, with one read for each run of neighbours.
// A gap, or an index past the end, gives the zero Value.
func (a Array) gather(offset int, indices []int) []reflect.Value {
	values := make([]reflect.Value, len(indices))
	present := func(at int) bool { return at < len(indices) && indices[at] != gap && offset+indices[at] < a.Len() }
	for at := 0; at < len(indices); at++ {
		if !present(at) {
			continue
		}
		start := at
		for present(at+1) && indices[at+1] == indices[at]+1 {
			at++
		}
		run := a.Buffer(at + 1 - start)
		a.Read(run, offset+indices[start])
		for i := range run.Len() {
			values[start+i] = run.Index(i)
		}
	}
	return values
}

// Buffer returns a slice that Read can fill with n elements.
func (a Array) Buffer(n int) reflect.Value { return reflect.MakeSlice(reflect.SliceOf(a.Elem), n, n) }

func coordinates(shape []int, i int) []string {
	parts := make([]string, len(shape))
	for axis, extent := range slices.Backward(shape) {
		parts[axis], i = strconv.Itoa(i%extent), i/extent
	}
	return parts
}

func product(extents []int) int {
	n := 1
	for _, extent := range extents {
		n *= extent
	}
	return n
}
