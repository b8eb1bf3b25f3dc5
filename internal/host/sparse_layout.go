package host

import (
	"sort"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// A product takes a step for each nonzero and one for the end of each row. A tile is a fixed number of steps, so the
// cores share the work evenly whatever the rows are like, and floats combine in the same order on any number of them.
//
// The rows that end in a tile are stored by length, so that the processor can predict where each ends, and four of
// one length have their nonzeros interleaved. After them come the tile's nonzeros of a row that ends later.
const sparseTileSteps = 4096

// The parts of a primitive.Matrix.
const (
	sparseColumns    = iota // a uint32 for each nonzero
	sparseValues            // an element for each nonzero
	sparseRows              // a tileRow for each row; those with no nonzeros in their tile come last in it, as zeros
	sparseTileStarts        // a sparsePlace for each tile, and one for the end
)

// sparsePlace counts the steps that have been taken.
type sparsePlace struct{ rows, nonzeros int }

// tileRow is a row's index within the tile where it ends, and how many nonzeros it has there.
type tileRow struct{ index, length uint16 }

// fourAlike reports whether rows starts with four of one length.
func fourAlike(rows []tileRow) bool { return len(rows) >= 4 && rows[3].length == rows[0].length }

func sparsePart[T any](m *primitive.Matrix, part int) []T {
	return elements[T](primitive.Array{Memory: m.Parts[part]})
}

// LayOut implements primitive.Set.
func (Primitives) LayOut(c *device.Call, csr primitive.CSR) *primitive.Matrix {
	rows, nonzeros := csr.Rows(), len(csr.Columns)
	tiles := (rows + nonzeros + sparseTileSteps - 1) / sparseTileSteps
	m := primitive.NewMatrix(c, 4*nonzeros, len(csr.Values), rows*int(unsafe.Sizeof(tileRow{})), (tiles+1)*int(unsafe.Sizeof(sparsePlace{})))
	starts := sparsePart[sparsePlace](m, sparseTileStarts)
	for tile := range starts {
		steps := min(tile*sparseTileSteps, rows+nonzeros)
		ended := sort.Search(rows, func(row int) bool { return csr.RowStarts[row+1]+row >= steps })
		starts[tile] = sparsePlace{ended, steps - ended}
	}
	parallel.For(tiles, grain/sparseTileSteps, func(first, end int) {
		keys := make([]int, min(rows, sparseTileSteps))
		for tile := first; tile < end; tile++ {
			layOutTile(m, csr, starts[tile], starts[tile+1], keys[:0])
		}
	})
	return m
}

// layOutTile sorts in keys, which has room for the tile's rows.
func layOutTile(m *primitive.Matrix, csr primitive.CSR, from, to sparsePlace, keys []int) {
	startOf := func(index int) int { return max(csr.RowStarts[from.rows+index], from.nonzeros) }
	rows := sparsePart[tileRow](m, sparseRows)[from.rows:to.rows]
	for index := range rows {
		if length := startOf(index+1) - startOf(index); length > 0 {
			keys = append(keys, length<<16|index)
		}
	}
	sort.Ints(keys)
	clear(rows)
	for i, key := range keys {
		rows[i] = tileRow{index: uint16(key), length: uint16(key >> 16)}
	}

	columns, values, size := sparsePart[uint32](m, sparseColumns), m.Parts[sparseValues].Host, csr.Type.Size
	move := func(dst, stride, src, count int) {
		for i := src; i < src+count; i, dst = i+1, dst+stride {
			columns[dst] = uint32(csr.Columns[i])
			copy(values[dst*size:][:size], csr.Values[i*size:])
		}
	}
	next := from.nonzeros
	for rows = rows[:len(keys)]; len(rows) > 0; {
		together, length := 1, int(rows[0].length)
		if fourAlike(rows) {
			together = 4
		}
		for i, row := range rows[:together] {
			move(next+i, together, startOf(int(row.index)), length)
		}
		rows, next = rows[together:], next+together*length
	}
	move(next, 1, next, to.nonzeros-next)
}
