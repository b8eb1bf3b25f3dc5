package primitive

import (
	"math"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/pool"
)

// SparseMatrices multiply by matrices that are mostly zeros.
type SparseMatrices interface {
	// LayOut copies a matrix to the device, in the form that SpMV reads fastest there. It waits for the copy.
	LayOut(c *device.Call, csr CSR) *Matrix
	SpMV(c *device.Call, job SpMV)
}

// MaxColumns is the width of the widest matrix. A column takes 31 bits, and their highest value stands for none.
const MaxColumns = math.MaxInt32

// CSR is a matrix in the caller's memory. Row r has entries RowStarts[r] to RowStarts[r+1]-1 of Columns and Values.
// It may have no rows or no entries.
type CSR struct {
	RowStarts, Columns []int
	Values             []byte
	Type               *element.Type
}

// Rows returns the number of rows.
func (m CSR) Rows() int { return len(m.RowStarts) - 1 }

// Matrix is a matrix on a device. Only the Set that laid it out knows what its parts hold, and nothing changes them.
type Matrix struct {
	Buffer *pool.Buffer
	Parts  []driver.Memory
}

// NewMatrix allocates a matrix with parts of the given sizes in bytes. Each starts on a cache line.
func NewMatrix(c *device.Call, sizes ...int) *Matrix {
	const line = 128
	starts := make([]int, len(sizes)+1)
	for i, size := range sizes {
		starts[i+1] = starts[i] + (size+line-1)/line*line
	}
	m := &Matrix{Buffer: c.Alloc(starts[len(sizes)])}
	for i, size := range sizes {
		m.Parts = append(m.Parts, m.Buffer.Memory.Slice(starts[i], size))
	}
	return m
}

// SpMV sets Out to Matrix times X. X may be empty.
type SpMV struct {
	Out, X Array
	Matrix *Matrix
}
