package gpu

import (
	"slices"
	"testing"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

func csrWithRows(elem *element.Type, lengths ...int) primitive.CSR {
	starts := []int{0}
	for row, length := range lengths {
		starts = append(starts, starts[row]+length)
	}
	nonzeros := starts[len(lengths)]
	return primitive.CSR{RowStarts: starts, Columns: make([]int, nonzeros), Values: make([]byte, nonzeros*elem.Size), Type: elem}
}

func TestSpMVCompilesAndFits(t *testing.T) {
	compileAndFit(t, func(set Primitives, c *device.Call) {
		for _, a := range everyWidth(t) {
			const tiles, splitRows = manyElements / 2048, 1000
			m := primitive.NewMatrix(c, 4*manyElements, a.Size, 8*tiles, 16*splitRows, 16*splitRows)
			set.SpMV(c, primitive.SpMV{Out: a, X: a, Matrix: m})
		}
	})
}

// Results cannot show this: a row on the wrong list is still summed, only slowly.
func TestOnlyLongSplitRowsGetABlock(t *testing.T) {
	elem := arrayOf[float32](t, 1).Type
	tile := spmvThreads * spmvItems(elem)
	got := newTiling(csrWithRows(elem, tile-1, 0, tile, 33*tile, 33*tile+1, tile-2, 2))
	if want := []splitRow{{3, 2, 32}, {6, 68, 1}}; !slices.Equal(got.shortSplits, want) {
		t.Errorf("the short split rows are %v, want %v", got.shortSplits, want)
	}
	if want := []splitRow{{4, 35, 33}}; !slices.Equal(got.longSplits, want) {
		t.Errorf("the long split rows are %v, want %v", got.longSplits, want)
	}
}
