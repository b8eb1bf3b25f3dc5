package gpunb

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/notebook"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Sparse is a matrix in a device's memory that stores only some of its elements; the others are zero.
// It never changes, so any number of goroutines and streams may use it at once.
//
// Its memory goes back to the device's pool when it is unreachable, or at once with [Sparse.Free].
type Sparse[T Number] struct {
	matrix *sparseMatrix
}

// sparseMatrix is a Sparse without its type parameter.
type sparseMatrix struct {
	laidOut *primitive.Matrix
	memory  *view // empty, but holding it holds all of laidOut
	sparseOutline
}

// sparseOutline is what is known of a matrix without asking its device.
type sparseOutline struct {
	elem                 *element.Type
	rows, cols, nonzeros int
	longestRow           int // the first row with the most nonzeros
	longest, emptyRows   int
	pattern              *display.Pattern
}

// NewSparse copies a matrix in compressed sparse row (CSR) form to a device. Row r has the entries from rowStarts[r]
// to rowStarts[r+1]-1 of values, and colIndex has the column of each. All indices count from 0:
//
//	5 0 1    rowStarts  0 2 2 3
//	0 0 0    colIndex   0 2 1
//	0 7 0    values     5 1 7
//
// A row's columns may be in any order, and entries in the same place add up. There may be no rows, columns or
// entries, and there may be at most 2^31 - 1 columns. A malformed matrix is refused, with the row at fault.
//
// NewSparse takes [On], and the slices may be changed as soon as it returns. It rearranges the matrix for [SpMV],
// which takes far longer than one product, so make a matrix once and use it many times.
func NewSparse[T Number](rows, cols int, rowStarts, colIndex []int, values []T, options ...Option) *Sparse[T] {
	return &Sparse[T]{newSparse((*T)(nil), rows, cols, rowStarts, colIndex, bytesOf(values), options)}
}

func newSparse(t typeTag, rows, cols int, rowStarts, colIndex []int, values []byte, options []Option) *sparseMatrix {
	p := newPlan("NewSparse", onOption, options)
	csr := primitive.CSR{RowStarts: rowStarts, Columns: colIndex, Values: values, Type: elementOf(p.op, t)}
	m := &sparseMatrix{sparseOutline: checkCSR(p.op, rows, cols, csr)}
	p.run(func(c *device.Call) {
		m.laidOut = p.device.primitives.LayOut(c, csr)
		m.memory = &view{storage: &storage{buffer: m.laidOut.Buffer, device: p.device}, elem: m.elem}
	})
	return m
}

func (m *Sparse[T]) inner() *sparseMatrix {
	if m == nil {
		return nil
	}
	return m.matrix
}

func (m *sparseMatrix) valid(op string) *sparseMatrix {
	switch {
	case m != nil:
	case notebook.Active():
		refuse(op, "the matrix is nil. GoNB runs each cell as a new process, so what an earlier cell assigned to a variable "+
			"is gone; call NewSparse in this cell")
	default:
		refuse(op, "the matrix is nil; make one with NewSparse")
	}
	return m
}

func (m *sparseMatrix) notFreed(op string) *sparseMatrix {
	buffer := m.valid(op).laidOut.Buffer
	if !buffer.Hold() {
		check(op, fault.New(ErrFreed, "the matrix was freed; call Free after its last use"))
	}
	buffer.Release(nil)
	return m
}

// Shape returns the numbers of rows and of columns.
func (m *Sparse[T]) Shape() []int { return m.inner().valid("Shape").shape() }

func (m *sparseMatrix) shape() []int { return []int{m.rows, m.cols} }

// NonZeros returns how many values [NewSparse] was given. That includes any that are zero or share a place.
func (m *Sparse[T]) NonZeros() int { return m.inner().valid("NonZeros").nonzeros }

// Device returns the device that holds m.
func (m *Sparse[T]) Device() *Device { return m.inner().valid("Device").memory.device() }

// Free gives the memory back to the pool, once the work already queued on it is done.
// Freeing again, or freeing nil, does nothing.
func (m *Sparse[T]) Free() { m.inner().free() }

func (m *sparseMatrix) free() {
	if m != nil {
		m.laidOut.Buffer.Free()
	}
}

// SpMV returns the product of the matrix m and the vector x, which has an element for each column of m:
//
//	5 0 1       1       105
//	0 0 0  ×   10  =      0
//	0 7 0     100        70
//
// It takes [Into], whose old contents play no part and which must not overlap x, and [On]. The work is shared out by
// nonzeros, so one huge row, or millions of empty ones, take no longer than as many nonzeros in even rows.
//
// Integers wrap around. A NaN or an infinity in x reaches only the rows that have an entry in its column. Floats
// combine in a fixed order, so one device gives the same bits on every run; another may differ in the last bits.
func SpMV[T Number](m *Sparse[T], x *Array[T], options ...Option) *Array[T] {
	return wrap[T](spmv(m.inner(), x, options))
}

func spmv(m *sparseMatrix, vector operand, options []Option) *view {
	p := newPlan("SpMV", intoOption|onOption, options)
	if d := m.notFreed(p.op).memory.device(); p.device != nil && p.device != d {
		refuse(p.op, "On names %v, but the matrix is on %v; give NewSparse the same On", p.device, d)
	}
	p.add("the matrix", m.memory)
	x := p.input("x", vector)
	if x.length != m.cols {
		refuse(p.op, "x has length %d, but the matrix is %d × %d; x needs an element for each column", x.length, m.rows, m.cols)
	}
	p.output(m.elem, m.rows, apartFromInputs)
	return p.produce(m.elem, []int{m.rows}, func(c *device.Call, out *view) {
		p.device.primitives.SpMV(c, primitive.SpMV{Out: out.array(), X: x.array(), Matrix: m.laidOut})
	})
}
