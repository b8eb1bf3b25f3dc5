package gpunb

import (
	"fmt"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Operator combines two elements.
type Operator int

// The operators. Their identities are 0, 1, and the type's highest and lowest value (infinities, for floats).
// Integers wrap around. Min and Max act as Go's built-ins do: a NaN gives NaN, and -0 is below +0.
const (
	Add Operator = Operator(primitive.Sum)
	Mul Operator = Operator(primitive.Product)
	Min Operator = Operator(primitive.Minimum)
	Max Operator = Operator(primitive.Maximum)
)

// String returns the operator's name.
func (op Operator) String() string {
	if op < Add || op > Max {
		return fmt.Sprintf("Operator(%d)", int(op))
	}
	return [...]string{Add: "Add", Mul: "Mul", Min: "Min", Max: "Max"}[op]
}

// Scan returns, for each i, a[0] to a[i] combined by op: with [Add], 3 1 4 1 gives 3 4 8 9.
// It takes [Exclusive], [Backward], [Into], which may be a, and [On].
//
// Floats combine in a fixed order, so one device gives the same bits on every run. That order is a tree that
// starts from the identity. Its sums are more accurate than a plain loop's, and may differ from those of another device
// in the last bits. If a part of the array overflows by itself, the result is Inf or NaN where a loop's may not be,
// and a product likewise becomes 0 if a part underflows.
func Scan[T Number](a *Array[T], op Operator, options ...Option) *Array[T] {
	return wrap[T](scan(a, op, options))
}

// SegmentedScan scans each segment of a by itself: with [Add], 1 2 3 4 5 and heads 1 0 0 1 0 give 1 3 6 4 9.
//
// A set flag in heads marks the leftmost element of a segment, for a [Backward] scan too, and element 0 starts a segment
// whatever its flag. Nothing passes from one segment to another, not even a NaN.
// It takes the options of [Scan], and treats floats likewise. [Into] may be a, but must not overlap heads.
func SegmentedScan[T Number, F Flag](a *Array[T], heads *Array[F], op Operator, options ...Option) *Array[T] {
	return wrap[T](segmentedScan(a, heads, op, options))
}

// Rows places Count rows of Len elements in an array. Row r starts at element r * Pitch. A Pitch of 0 means Len.
type Rows struct{ Count, Len, Pitch int }

// MultiScan scans each row of a by itself: with [Add], 1 2 7 3 4 7 and Rows{Count: 2, Len: 2, Pitch: 3} give 1 3 7 3 7 7.
//
// The array needs at least (Count-1)*Pitch + Len elements. The result has its length and shape, and a copy of all its
// elements that are in no row. Nothing passes from one row to another, not even a NaN.
// It takes the options of [Scan], and treats floats likewise; equal rows of floats may differ in their last bits.
func MultiScan[T Number](a *Array[T], rows Rows, op Operator, options ...Option) *Array[T] {
	return wrap[T](multiScan(a, rows, op, options))
}

func (op Operator) valid(call string) primitive.Operator {
	if op < Add || op > Max {
		refuse(call, "%v is no operator; use Add, Mul, Min or Max", op)
	}
	return primitive.Operator(op)
}

// planScan checks what all scans have in common. The job still lacks its arrays.
func planScan(call string, input operand, op Operator, options []Option) (*plan, *view, primitive.Scan) {
	p := newPlan(call, exclusiveOption|backwardOption|intoOption|onOption, options)
	return p, p.input("a", input),
		primitive.Scan{Operator: op.valid(call), Exclusive: p.has(exclusiveOption), Backward: p.has(backwardOption)}
}

func scan(input operand, op Operator, options []Option) *view {
	p, a, job := planScan("Scan", input, op, options)
	p.output(a.elem, a.length, mayReplaceInput)
	return p.produce(a.elem, []int{a.length}, func(c *device.Call, out *view) {
		job.Out, job.In = out.array(), a.array()
		p.device.primitives.Scan(c, job)
	})
}

func segmentedScan(input, marks operand, op Operator, options []Option) *view {
	p, a, job := planScan("SegmentedScan", input, op, options)
	heads := p.input("heads", marks)
	p.sameLength()
	if p.into != nil && p.into.overlaps(heads) {
		refuse(p.op, "the array of Into overlaps heads, which this call cannot replace; use another array")
	}
	p.output(a.elem, a.length, mayReplaceInput)
	return p.produce(a.elem, []int{a.length}, func(c *device.Call, out *view) {
		job.Out, job.In, job.Heads = out.array(), a.array(), heads.array()
		p.device.primitives.Scan(c, job)
	})
}

func multiScan(input operand, rows Rows, op Operator, options []Option) *view {
	p, a, job := planScan("MultiScan", input, op, options)
	if rows.Pitch == 0 {
		rows.Pitch = rows.Len
	}
	span := rows.span(p.op, a.length) * a.elem.Size
	if rows.Count > 1 {
		job.Rows = primitive.Rows(rows)
	}
	p.output(a.elem, a.length, mayReplaceInput)
	return p.produce(a.elem, a.shape, func(c *device.Call, out *view) {
		to, from := out.memory(), a.memory()
		if span > 0 {
			job.Out = primitive.Array{Memory: to.Slice(0, span), Type: a.elem}
			job.In = primitive.Array{Memory: from.Slice(0, span), Type: a.elem}
			p.device.primitives.Scan(c, job)
		}
		if to.Ptr != from.Ptr {
			c.Copy(to.Slice(span, to.Size-span), from.Slice(span, from.Size-span))
		}
	})
}

// span returns where the last row ends, or 0 if the rows have no elements. It refuses rows that do not fit the length.
func (r Rows) span(op string, length int) int {
	switch {
	case r.Count < 0 || r.Len < 0:
		refuse(op, "Rows has Count %d and Len %d; neither can be negative", r.Count, r.Len)
	case r.Pitch < r.Len:
		refuse(op, "the pitch is %d, below the row length %d; Pitch counts elements from one row's start to the next, and 0 means Len",
			r.Pitch, r.Len)
	case r.Count == 0 || r.Len == 0:
		return 0
	case r.Len > length || r.Count-1 > (length-r.Len)/r.Pitch:
		refuse(op, "%d rows of %d elements at pitch %d do not fit in a, which has length %d; it needs (Count-1)*Pitch + Len elements",
			r.Count, r.Len, r.Pitch, length)
	}
	return (r.Count-1)*r.Pitch + r.Len
}
