package gpunb_test

import (
	"errors"
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
)

func ExampleCompare() {
	got := gpunb.Upload([]int32{1, 3, 0, 10})
	gpunb.Show(gpunb.Compare(got, []int32{1, 3, 6, 10}))
	// Output:
	// ✗ Mismatch · 1 of 4 elements wrong
	//         0  1   2   3
	//    got  1  3  *0  10
	//   want  1  3   6  10
	//   first at index 2: got 0, want 6
	//   largest error 6 at index 2: got 0, want 6
}

func ExampleComparison_Err() {
	got := gpunb.Iota[int](3)
	fmt.Println(gpunb.Compare(got, []int{0, 1, 2}).Err())
	fmt.Println(errors.Is(gpunb.Compare(got, []int{0, 1}).Err(), gpunb.ErrMismatch))
	// Output:
	// <nil>
	// true
}

func ExampleTolerance() {
	got, want := gpunb.Upload([]float32{100.5}), []float64{100}
	fmt.Println(gpunb.Compare(got, want, gpunb.Tolerance(0.01, 0)))
	// Output:
	// match: 1 element within tolerance; largest error 0.5 at index 0: got 100.5, want 100; tolerance 0 + 0.01 × |want|
}
