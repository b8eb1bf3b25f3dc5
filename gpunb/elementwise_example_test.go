package gpunb_test

import (
	"fmt"
	"math"

	"github.com/gpunb/gpunb/gpunb"
)

func ExampleVecSub() {
	// Two views of one array give the steps between neighbours.
	a := gpunb.Upload([]int{1, 4, 9, 16})
	fmt.Println(gpunb.VecSub(a.Slice(1, 4), a.Slice(0, 3)).Download())
	// Output: [3 5 7]
}

func ExampleVecMul() {
	a := gpunb.Upload([]float32{1.5, -2, 3})
	gpunb.VecMul(a, a, gpunb.Into(a))
	fmt.Println(a.Download())
	// Output: [2.25 4 9]
}

func ExampleVecDiv() {
	a := gpunb.Upload([]int{7, -7, 9})
	fmt.Println(gpunb.VecDiv(a, gpunb.Upload([]int{2, 2, 3})).Download())
	fmt.Println(gpunb.Try(func() { gpunb.VecDiv(a, gpunb.Upload([]int{2, 0, 3})) }))
	// Output:
	// [3 -3 3]
	// gpunb: VecDiv: b[1] is 0, and int cannot be divided by 0; replace such divisors, or Convert both arrays to floats
}

func ExampleConvert() {
	fmt.Printf("%d\n", gpunb.Convert[uint8](gpunb.Upload([]float64{2.9, -1, 300, math.NaN()})).Download())
	fmt.Printf("%d\n", gpunb.Convert[uint8](gpunb.Upload([]int{2, -1, 300})).Download())
	// Output:
	// [2 0 255 0]
	// [2 255 44]
}

func ExampleGather() {
	letters := gpunb.Upload([]byte("abcd"))
	fmt.Printf("%s\n", gpunb.Gather(letters, gpunb.Upload([]int{3, 0, 0})).Download())
	fmt.Println(gpunb.Try(func() { gpunb.Gather(letters, gpunb.Upload([]int{3, -1})) }))
	// Output:
	// daa
	// gpunb: Gather: index[1] is -1, but a has length 4; every index must be at least 0 and below that length
}

func ExampleScatter() {
	letters := gpunb.Upload([]byte("abcd"))
	gpunb.Scatter(letters, gpunb.Upload([]int{3, 0, 3}), gpunb.Upload([]byte("xyz")))
	fmt.Printf("%s\n", letters.Download())
	// Output: ybcz
}
