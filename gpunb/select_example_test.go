package gpunb_test

import (
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
)

func ExampleCompact() {
	letters, flags := gpunb.Upload([]byte("abcdef")), gpunb.Upload([]int{1, 0, 1, 1, 0, 1})
	fmt.Printf("%s\n", gpunb.Compact(letters, flags).Download())
	fmt.Printf("%s\n", gpunb.Compact(letters, flags, gpunb.Backward).Download())
	// Output:
	// acdf
	// fdca
}

func ExampleHistogram() {
	pixels := gpunb.Upload([]uint8{0, 63, 64, 200, 255})
	fmt.Println(gpunb.Histogram(pixels, 4, 0, 256).Download())

	shares := gpunb.Upload([]float32{0.1, 0.7, 0.75, 1, -3})
	fmt.Println(gpunb.Histogram(shares, 10, 0, 1).Download())
	// Output:
	// [2 1 0 2]
	// [0 1 0 0 0 0 0 2 0 0]
}

func ExampleRandMD5() {
	fmt.Printf("%08x\n", gpunb.RandMD5(39, 9999).Slice(0, 4).Download())
	// Output: [1615c225 3aa0dad3 3fe96b4b 871b2ca8]
}
