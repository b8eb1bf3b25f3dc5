package gpunb_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func TestMalformedSparseIsRefused(t *testing.T) {
	for _, c := range []struct {
		rows, cols          int
		rowStarts, colIndex []int
		want                string
		oneBased            bool
	}{
		{-1, 3, nil, []int{0, 1, 2}, "the matrix is -1 × 3", false},
		{2, -3, []int{0, 1, 3}, []int{0, 1, 2}, "the matrix is 2 × -3", false},
		{2, 1 << 31, []int{0, 1, 3}, []int{0, 1, 2}, "2147483648 columns, and the most is 2147483647", false},
		{2, 3, []int{0, 1}, []int{0, 1, 2}, "rowStarts has length 2, but rows is 2; it needs rows+1", false},
		{0, 3, nil, []int{0, 1, 2}, "rowStarts has length 0, but rows is 0", false},
		{math.MaxInt, 3, nil, []int{0, 1, 2}, "rowStarts has length 0", false},
		{2, 3, []int{0, 1, 3}, []int{0, 1}, "colIndex has length 2, but values has length 3", false},
		{2, 3, []int{1, 2, 4}, []int{1, 2, 3}, "row 0 starts at 1", true},
		{2, 3, []int{-2, 1, 3}, []int{0, 1, 2}, "row 0 starts at -2", false},
		{3, 3, []int{0, 2, 1, 3}, []int{0, 1, 2}, "row 1 starts at 2 and ends at 1 (rowStarts[1] and rowStarts[2])", false},
		{3, 3, []int{0, 1, 9, 3}, []int{0, 1, 2}, "row 1 ends at 9 (rowStarts[2]), but values has length 3", false},
		{2, 3, []int{0, 1, 2}, []int{0, 1, 2}, "row 1, the last, ends at 2 (rowStarts[2]), but values has length 3", false},
		{0, 3, []int{0}, []int{0, 1, 2}, "no rows, but values has length 3", false},
		{4, 3, []int{0, 1, 1, 1, 3}, []int{0, -1, 7}, "row 3 has an entry in column -1 (colIndex[1])", false},
		{2, 3, []int{0, 1, 3}, []int{0, 1, 1 << 32}, "row 1 has an entry in column 4294967296", false},
		{2, 3, []int{0, 1, 3}, []int{0, 1, 3}, "row 1 has an entry in column 3", false},
		{2, 3, []int{0, 1, 3}, []int{3, 1, 2}, "row 0 has an entry in column 3", true},
		{1, 0, []int{0, 3}, []int{0, 0, 0}, "column 0 (colIndex[0]), but the matrix is 1 × 0", false},
	} {
		create := func() { gpunb.NewSparse(c.rows, c.cols, c.rowStarts, c.colIndex, []float32{1, 2, 3}) }
		wantRefusal(t, create, "NewSparse", c.want)
		if err := gpunb.Try(create); err != nil && strings.Contains(err.Error(), "count from 1") != c.oneBased {
			t.Errorf("%v: want a hint about counting from 1: %t", err, c.oneBased)
		}
	}
}

func TestSparseNamesTheFirstBadColumnOfMany(t *testing.T) {
	csr := csrOf[int8](seeded(1), 100, slices.Repeat([]int{10}, 100_000)...)
	csr.colIndex[999_999] = 100
	wantRefusal(t, func() { csr.upload() }, "row 99999 ", "colIndex[999999]")
	csr.colIndex[400_005] = 200
	wantRefusal(t, func() { csr.upload() }, "row 40000 ", "column 200")
}

func TestConformanceSpMVRefusals(t *testing.T) {
	m := gpunb.NewSparse(2, 2, []int{0, 1, 2}, []int{1, 0}, []int{2, 3})
	both := upload(1, 2, 3)
	x := both.Slice(0, 2)
	wantRefusal(t, func() { gpunb.SpMV(m, both) }, "x has length 3, but the matrix is 2 × 2")
	wantRefusal(t, func() { gpunb.SpMV(m, x, gpunb.Into(x)) }, "overlaps x")
	wantRefusal(t, func() { gpunb.SpMV(m, x, gpunb.Into(both.Slice(1, 3))) }, "overlaps x")
	wantRefusal(t, func() { gpunb.SpMV(m, x, gpunb.Into(upload(1))) }, "Into has an array of 1 int, but the result is 2 int")
	wantRefusal(t, func() { gpunb.SpMV(m, x, gpunb.Backward) }, "no use for Backward")
	wantRefusal(t, func() { gpunb.NewSparse[int](0, 0, []int{0}, nil, nil, gpunb.Into(x)) }, "no use for Into")
	wantRefusal(t, func() { gpunb.SpMV(m, nil) }, "x is nil")
	if onCPU := gpunb.On(gpunb.CPU()); gpunb.Default() != gpunb.CPU() {
		wantRefusal(t, func() { gpunb.SpMV(m, gpunb.Zeros[int](2, onCPU)) }, "the matrix is on", "x is on cpu")
		wantRefusal(t, func() { gpunb.SpMV(m, x, onCPU) }, "On names cpu", "give NewSparse the same On")
	}
	for _, none := range []*gpunb.Sparse[int]{nil, {}} {
		wantRefusal(t, func() { gpunb.SpMV(none, x) }, "the matrix is nil", "NewSparse")
		wantRefusal(t, func() { none.Shape() }, "the matrix is nil")
		wantText(t, none.String(), "the matrix is nil")
		none.Free()
	}
	m.Free()
	m.Free()
	y := upload(8, 9)
	wantError(t, gpunb.ErrFreed, func() { gpunb.SpMV(m, x, gpunb.Into(y)) }, "the matrix was freed")
	wantError(t, gpunb.ErrFreed, func() { gpunb.Show(m) }, "the matrix was freed")
	wantText(t, m.String(), "the matrix was freed")
	wantArray(t, both, 1, 2, 3)
	wantArray(t, y, 8, 9)
}
