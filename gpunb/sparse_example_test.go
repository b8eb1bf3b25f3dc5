package gpunb_test

import (
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
)

func ExampleNewSparse() {
	// 5 0 1 0
	// 0 0 0 0
	// 0 7 0 0
	rowStarts, colIndex, values := []int{0, 2, 2, 3}, []int{0, 2, 1}, []float32{5, 1, 7}
	gpunb.Show(gpunb.NewSparse(3, 4, rowStarts, colIndex, values, gpunb.On(gpunb.CPU())))

	fmt.Println(gpunb.Try(func() { gpunb.NewSparse(3, 4, rowStarts, []int{0, 2, 9}, values) }))
	// Output:
	// 3 × 4 sparse float32 · on cpu
	//   Nonzeros     3 (1 a row, 25% of the matrix)
	//   Longest row  row 0, with 2
	//   Empty rows   1
	//      0  1  2  3
	//   0  ●  ·  ●  ·
	//   1  ·  ·  ·  ·
	//   2  ·  ●  ·  ·
	// gpunb: NewSparse: row 2 has an entry in column 9 (colIndex[2]), but the matrix is 3 × 4; a column must be at least 0 and less than cols
}

func ExampleSpMV() {
	// 5 0 1
	// 0 0 0
	// 0 7 0
	m := gpunb.NewSparse(3, 3, []int{0, 2, 2, 3}, []int{0, 2, 1}, []float32{5, 1, 7})
	x := gpunb.Upload([]float32{1, 10, 100})
	y := gpunb.SpMV(m, x)
	fmt.Println(y)

	// To multiply again and again, let two arrays take turns.
	fmt.Println(gpunb.SpMV(m, y, gpunb.Into(x)))
	// Output:
	// [105 0 70]
	// [595 0 0]
}
