package gpunb_test

import (
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
)

func ExampleSegmentedScan() {
	a := gpunb.Upload([]int{1, 2, 3, 4, 5})
	heads := gpunb.Upload([]bool{true, false, false, true, false})
	fmt.Println(gpunb.SegmentedScan(a, heads, gpunb.Add).Download())
	fmt.Println(gpunb.SegmentedScan(a, heads, gpunb.Add, gpunb.Backward).Download())
	// Output:
	// [1 3 6 4 9]
	// [6 5 3 9 5]
}

func ExampleMultiScan() {
	matrix := gpunb.Upload([]int{
		1, 2, 3, 70,
		4, 5, 6, 80,
	})
	fmt.Println(gpunb.MultiScan(matrix, gpunb.Rows{Count: 2, Len: 4}, gpunb.Add).Download())
	fmt.Println(gpunb.MultiScan(matrix, gpunb.Rows{Count: 2, Len: 3, Pitch: 4}, gpunb.Add).Download())
	// Output:
	// [1 3 6 76 4 9 15 95]
	// [1 3 6 70 4 9 15 80]
}

func ExampleReduce() {
	a := gpunb.Upload([]float32{3, 1, 4, 1.5})
	fmt.Println(gpunb.Reduce(a, gpunb.Add), gpunb.Reduce(a, gpunb.Max), gpunb.Reduce(a.Slice(0, 0), gpunb.Min))
	// Output: 9.5 4 +Inf
}
