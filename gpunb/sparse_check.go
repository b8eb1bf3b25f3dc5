package gpunb

import (
	"slices"
	"sort"
	"sync"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

const countFromZero = "indices count from 0, so if yours count from 1, subtract 1 from each"

// checkCSR refuses a malformed matrix, and outlines any other.
func checkCSR(op string, rows, cols int, csr primitive.CSR) sparseOutline {
	o := sparseOutline{elem: csr.Type, rows: rows, cols: cols, nonzeros: len(csr.Values) / csr.Type.Size}
	switch {
	case rows < 0 || cols < 0:
		refuse(op, "the matrix is %d × %d; neither extent can be negative", rows, cols)
	case cols > primitive.MaxColumns:
		refuse(op, "the matrix has %d columns, and the most is %d; split it by columns and add the products", cols, primitive.MaxColumns)
	case csr.Rows() != rows:
		refuse(op, "rowStarts has length %d, but rows is %d; it needs rows+1 elements: the start of each row, and then len(values)",
			len(csr.RowStarts), rows)
	case len(csr.Columns) != o.nonzeros:
		refuse(op, "colIndex has length %d, but values has length %d; each value needs one column", len(csr.Columns), o.nonzeros)
	}
	o.checkRows(op, csr.RowStarts)
	o.checkColumns(op, csr)
	return o
}

func (o *sparseOutline) checkRows(op string, starts []int) {
	if starts[0] == 1 {
		refuse(op, "row 0 starts at 1, but rowStarts[0] must be 0; %s", countFromZero)
	} else if starts[0] != 0 {
		refuse(op, "row 0 starts at %d, but rowStarts[0] must be 0", starts[0])
	}
	for row, end := range starts[1:] {
		switch start := starts[row]; {
		case end < start:
			refuse(op, "row %d starts at %d and ends at %d (rowStarts[%[1]d] and rowStarts[%[4]d]); rowStarts must never decrease",
				row, start, end, row+1)
		case end > o.nonzeros:
			refuse(op, "row %d ends at %d (rowStarts[%d]), but values has length %d; rowStarts must end with len(values)",
				row, end, row+1, o.nonzeros)
		case end == start:
			o.emptyRows++
		case end-start > o.longest:
			o.longestRow, o.longest = row, end-start
		}
	}
	if end := starts[o.rows]; o.rows == 0 && o.nonzeros > 0 {
		refuse(op, "the matrix has no rows, but values has length %d; it must be empty", o.nonzeros)
	} else if end < o.nonzeros {
		refuse(op, "row %d, the last, ends at %d (rowStarts[%d]), but values has length %d; rowStarts must end with len(values)",
			o.rows-1, end, o.rows, o.nonzeros)
	}
}

// checkColumns also makes the pattern, while it has each column at hand.
func (o *sparseOutline) checkColumns(op string, csr primitive.CSR) {
	const grain = 1 << 17
	rowOf := func(entry int) int { return sort.SearchInts(csr.RowStarts, entry+1) - 1 }
	outside := func(column int) bool { return uint(column) >= uint(o.cols) }
	o.pattern = display.NewPattern(o.rows, o.cols)
	var mu sync.Mutex
	fits := true
	parallel.For(o.nonzeros, grain, func(lo, hi int) {
		part := display.NewPattern(o.rows, o.cols)
		for lo < hi {
			row := rowOf(lo)
			end := min(csr.RowStarts[part.BandEnd(row)], hi, lo+grain)
			if slices.ContainsFunc(csr.Columns[lo:end], outside) {
				break
			}
			part.Mark(row, csr.Columns[lo:end])
			lo = end
		}
		mu.Lock()
		defer mu.Unlock()
		o.pattern.Merge(part)
		fits = fits && lo == hi
	})
	if fits {
		return
	}
	entry := slices.IndexFunc(csr.Columns, outside)
	advice := "a column must be at least 0 and less than cols"
	if slices.Min(csr.Columns) >= 1 && slices.Max(csr.Columns) == o.cols {
		advice = countFromZero
	}
	refuse(op, "row %d has an entry in column %d (colIndex[%d]), but the matrix is %d × %d; %s",
		rowOf(entry), csr.Columns[entry], entry, o.rows, o.cols, advice)
}
