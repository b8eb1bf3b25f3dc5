package host

import (
	"sort"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// A product takes a step for each nonzero and one for the end of each row. A tile is a fixed number of steps, so the
// cores share the work evenly whatever the rows are like, and floats combine in the same order on any number of them.
const sparseTileSteps = 4096

// The parts of a primitive.Matrix.
const (
	sparseColumns   = iota // a uint32 for each nonzero
	sparseValues           // an element for each nonzero
	sparseRowEnds          // a uint16 for each row: how many nonzeros of the tile come before the row's end
	sparseTileStart        // a sparsePlace for each tile, and one for the end
)

// sparsePlace counts the steps that have been taken.
type sparsePlace struct{ rows, nonzeros int }

func sparsePart[T any](m *primitive.Matrix, part int) []T {
	return elements[T](primitive.Array{Memory: m.Parts[part]})
}

// LayOut implements primitive.Set.
func (Primitives) LayOut(c *device.Call, csr primitive.CSR) *primitive.Matrix {
	rows, nonzeros := csr.Rows(), len(csr.Columns)
	tiles := (rows + nonzeros + sparseTileSteps - 1) / sparseTileSteps
	m := primitive.NewMatrix(c, 4*nonzeros, len(csr.Values), 2*rows, (tiles+1)*int(unsafe.Sizeof(sparsePlace{})))
	parallel.Copy(m.Parts[sparseValues].Host, csr.Values)
	columns, rowEnds, starts := sparsePart[uint32](m, sparseColumns), sparsePart[uint16](m, sparseRowEnds), sparsePart[sparsePlace](m, sparseTileStart)
	for tile := range starts {
		steps := min(tile*sparseTileSteps, rows+nonzeros)
		ended := sort.Search(rows, func(row int) bool { return csr.RowStarts[row+1]+row >= steps })
		starts[tile] = sparsePlace{ended, steps - ended}
	}
	parallel.For(tiles, grain/sparseTileSteps, func(first, end int) {
		for tile := first; tile < end; tile++ {
			from, to := starts[tile], starts[tile+1]
			for i := from.nonzeros; i < to.nonzeros; i++ {
				columns[i] = uint32(csr.Columns[i])
			}
			for row := from.rows; row < to.rows; row++ {
				rowEnds[row] = uint16(csr.RowStarts[row+1] - from.nonzeros)
			}
		}
	})
	return m
}

// SpMV implements primitive.Set.
func (Primitives) SpMV(_ *device.Call, job primitive.SpMV) {
	if t := job.Out.Type; t.Class == element.Float {
		bySize(t, nil, nil, spmvAs[float32], spmvAs[float64])(job)
	} else {
		bySize(t, spmvAs[uint8], spmvAs[uint16], spmvAs[uint32], spmvAs[uint64])(job)
	}
}

func spmvAs[T word | float](job primitive.SpMV) {
	m, y, x := job.Matrix, elements[T](job.Out), unsafe.Pointer(unsafe.SliceData(job.X.Host))
	columns, values := sparsePart[uint32](m, sparseColumns), sparsePart[T](m, sparseValues)
	rowEnds, starts := sparsePart[uint16](m, sparseRowEnds), sparsePart[sparsePlace](m, sparseTileStart)
	unfinished := make([]T, len(starts)-1)
	parallel.For(len(unfinished), grain/sparseTileSteps, func(first, end int) {
		for tile := first; tile < end; tile++ {
			from, to := starts[tile], starts[tile+1]
			unfinished[tile] = multiplyTile(y[from.rows:to.rows], rowEnds[from.rows:to.rows],
				columns[from.nonzeros:to.nonzeros], values[from.nonzeros:to.nonzeros], x)
		}
	})
	// The first row that ends in a tile still lacks what the tiles before had of it.
	var carry T
	for tile, sum := range unfinished {
		if row := starts[tile].rows; row < starts[tile+1].rows {
			y[row] += carry
			carry = 0
		}
		carry += sum
	}
}

// multiplyTile writes the rows that end in a tile, and returns the sum of the products after the last of them.
// The matrix was checked when it was made, so its indices are not checked again.
func multiplyTile[T word | float](y []T, rowEnds []uint16, columns []uint32, values []T, x unsafe.Pointer) T {
	const longRow = 32
	size := unsafe.Sizeof(values[0])
	columnsAt, valuesAt := unsafe.Pointer(unsafe.SliceData(columns)), unsafe.Pointer(unsafe.SliceData(values))
	product := func(i uintptr) T {
		column := uintptr(*(*uint32)(unsafe.Add(columnsAt, 4*i)))
		return *(*T)(unsafe.Add(valuesAt, size*i)) * *(*T)(unsafe.Add(x, size*column))
	}
	var i uintptr
	for row := 0; ; row++ {
		end := uintptr(len(columns))
		if row < len(rowEnds) {
			end = uintptr(rowEnds[row])
		}
		var sum T
		// Short rows overlap in the processor. A long one would wait for each of its additions in turn.
		if end-i >= longRow {
			for ; i+4 <= end; i += 4 {
				sum += (product(i) + product(i+1)) + (product(i+2) + product(i+3))
			}
		}
		for ; i < end; i++ {
			sum += product(i)
		}
		if row >= len(y) {
			return sum
		}
		y[row] = sum
	}
}
