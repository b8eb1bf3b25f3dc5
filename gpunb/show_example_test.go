package gpunb_test

import (
	"fmt"
	"html"
	"time"

	"github.com/gpunb/gpunb/gpunb"
)

func ExampleShow() {
	keys := gpunb.Upload([]int32{30, 10, 40, 20}, gpunb.On(gpunb.CPU()))
	gpunb.Show("Before and after", gpunb.Label("keys", keys), gpunb.Label("sorted", gpunb.Sorted(keys)))
	// Output:
	// Before and after
	//          0   1   2   3
	//   keys  30  10  40  20  4 × int32 · cpu
	// sorted  10  20  30  40  4 × int32 · cpu
}

func ExampleShow_matrix() {
	gpunb.Show(gpunb.Iota[float32](6, gpunb.On(gpunb.CPU())).Reshape(2, 3))
	// Output:
	// 2 × 3 × float32 · cpu
	//    0  1  2
	// 0  0  1  2
	// 1  3  4  5
}

func ExampleLabel() {
	gpunb.Show(gpunb.Label("flags set", 3), gpunb.Label("took", 12345*time.Nanosecond))
	// Output:
	// flags set: 3
	// took: 12.3 µs
}

type headline string

func (h headline) Display() (markup, text string) {
	return "<h3>" + html.EscapeString(string(h)) + "</h3>", "== " + string(h) + " =="
}

func ExampleDisplayer() {
	gpunb.Show(headline("Results"))
	// Output: == Results ==
}

func ExampleArray_String() {
	fmt.Println(gpunb.Iota[int32](3))
	fmt.Println(gpunb.Iota[int32](1000))
	// Output:
	// [0 1 2]
	// [0 1 2 3 4 5 6 7 8 9 … 995 996 997 998 999] (1,000 × int32)
}

func ExampleConfig_Display() {
	gpunb.Show(gpunb.Threads(1000, 256))
	// Output:
	// 4 blocks of 256 threads · 1,024 threads in all
	//     block      0        1        2         3
	//   threads  0–255  256–511  512–767  768–1023
}
