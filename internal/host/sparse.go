package host

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// SpMV implements primitive.Set.
func (Primitives) SpMV(_ *device.Call, job primitive.SpMV) {
	if t := job.Out.Type; t.Class == element.Float {
		bySize(t, nil, nil, spmvAs[float32], spmvAs[float64])(job)
	} else {
		bySize(t, spmvAs[uint8], spmvAs[uint16], spmvAs[uint32], spmvAs[uint64])(job)
	}
}

func spmvAs[T word | float](job primitive.SpMV) {
	m, y := job.Matrix, elements[T](job.Out)
	rows, starts := sparsePart[tileRow](m, sparseRows), sparsePart[sparsePlace](m, sparseTileStarts)
	address := func(memory []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(memory)) }
	p := products[T]{address(m.Parts[sparseColumns].Host), address(m.Parts[sparseValues].Host), address(job.X.Host)}
	unfinished := make([]T, len(starts)-1)
	parallel.For(len(unfinished), 2*grain/sparseTileSteps, func(first, end int) {
		for tile := first; tile < end; tile++ {
			from, to := starts[tile], starts[tile+1]
			rest := p.sumRows(y[from.rows:to.rows], rows[from.rows:to.rows], from.nonzeros)
			unfinished[tile] = p.sum(rest, to.nonzeros)
		}
	})
	// The first row that ends in a tile still lacks what the tiles before had of it.
	first := 0
	for tile := range unfinished {
		if row := starts[tile].rows; row < starts[tile+1].rows {
			y[row] += sumByHalves(unfinished[first:tile])
			first = tile
		}
	}
}

// sumByHalves keeps the rounding error of a huge row from growing with its length.
func sumByHalves[T word | float](xs []T) T {
	switch len(xs) {
	case 0:
		return 0
	case 1:
		return xs[0]
	}
	return sumByHalves(xs[:len(xs)/2]) + sumByHalves(xs[len(xs)/2:])
}

// products multiplies nonzeros by their elements of x. The matrix was checked when it was made, so no index is checked here.
type products[T word | float] struct{ columns, values, x unsafe.Pointer }

func (p products[T]) at(i, offset int) T {
	size := int(unsafe.Sizeof(T(0)))
	column := int(*(*uint32)(unsafe.Add(p.columns, 4*i+4*offset)))
	return *(*T)(unsafe.Add(p.values, size*i+size*offset)) * *(*T)(unsafe.Add(p.x, size*column))
}

func (p products[T]) sum(i, end int) (sum T) {
	for ; i+4 <= end; i += 4 {
		sum += (p.at(i, 0) + p.at(i, 1)) + (p.at(i, 2) + p.at(i, 3))
	}
	for ; i < end; i++ {
		sum += p.at(i, 0)
	}
	return sum
}

// sumRows writes the rows that end in a tile, whose nonzeros start at i, and returns where those end.
func (p products[T]) sumRows(y []T, rows []tileRow, i int) int {
	if len(rows) > 0 && rows[len(rows)-1].length == 0 {
		clear(y)
	}
	for len(rows) > 0 && rows[0].length > 0 {
		length := int(rows[0].length)
		if !fourAlike(rows) {
			y[rows[0].index] = p.sum(i, i+length)
			rows, i = rows[1:], i+length
			continue
		}
		var a, b, c, d T
		for end := i + 4*length; i < end; i += 4 {
			a += p.at(i, 0)
			b += p.at(i, 1)
			c += p.at(i, 2)
			d += p.at(i, 3)
		}
		y[rows[0].index], y[rows[1].index], y[rows[2].index], y[rows[3].index] = a, b, c, d
		rows = rows[4:]
	}
	return i
}
