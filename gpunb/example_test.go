package gpunb_test

import (
	"errors"
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
)

func ExampleVecAdd() {
	a := gpunb.Upload([]float32{1, 2, 3})
	fmt.Println(gpunb.VecAdd(a, gpunb.Full[float32](3, 0.5)))
	// Output: [1.5 2.5 3.5]
}

func ExampleScan() {
	a := gpunb.Upload([]int{3, 1, 4, 1})
	fmt.Println(gpunb.Scan(a, gpunb.Add))
	fmt.Println(gpunb.Scan(a, gpunb.Add, gpunb.Exclusive))
	fmt.Println(gpunb.Scan(a, gpunb.Max, gpunb.Backward))
	// Output:
	// [3 4 8 9]
	// [0 3 4 8]
	// [4 4 4 1]
}

func ExampleSplit() {
	fmt.Println(gpunb.Split(gpunb.Iota[int](5), gpunb.Upload([]bool{false, true, false, true, false})))
	// Output: [1 3 0 2 4] 2
}

func ExampleSort() {
	keys := gpunb.Upload([]float64{2.5, -1, 7})
	gpunb.Sort(keys)
	fmt.Println(keys)
	// Output: [-1 2.5 7]
}

func ExampleSorted() {
	keys := gpunb.Upload([]int8{1, 3, 2})
	fmt.Println(gpunb.Sorted(keys, gpunb.Descending), keys)
	// Output: [3 2 1] [1 3 2]
}

func ExampleSortPairs() {
	ages, initials := gpunb.Upload([]int{40, 9, 40, 7}), gpunb.Upload([]byte("ABCD"))
	gpunb.SortPairs(ages, initials)
	fmt.Println(ages, string(initials.Download()))
	// Output: [7 9 40 40] DBAC
}

func ExampleArgSort() {
	fmt.Println(gpunb.ArgSort(gpunb.Upload([]int{30, 10, 20})))
	// Output: [1 2 0]
}

func ExampleBits() {
	fmt.Printf("%03b\n", gpunb.Sorted(gpunb.Upload([]uint32{6, 1, 4, 5}), gpunb.Bits(0, 2)).Download())
	// Output: [100 001 101 110]
}

func ExampleInto() {
	a := gpunb.Full(4, 1)
	for range 2 {
		gpunb.Scan(a, gpunb.Add, gpunb.Into(a))
	}
	fmt.Println(a)
	// Output: [1 3 6 10]
}

func ExampleIota() {
	fmt.Println(gpunb.Iota[float32](5))
	// Output: [0 1 2 3 4]
}

func ExampleRandom() {
	short, long := gpunb.Random[uint8](3, 42), gpunb.Random[uint8](6, 42)
	fmt.Println(short, long)
	// Output: [178 87 244] [178 87 244 124 17 173]
}

func ExampleRandomIn() {
	dice := gpunb.RandomIn(8, 42, 1, 7)
	fmt.Println(dice)
	// Output: [5 3 6 3 1 5 1 2]
}

func ExampleArray_Slice() {
	a := gpunb.Upload([]int{9, 3, 2, 1, 0})
	gpunb.Sort(a.Slice(1, 4))
	fmt.Println(a)
	// Output: [9 1 2 3 0]
}

func ExampleReinterpret() {
	fmt.Printf("%x\n", gpunb.Reinterpret[uint32](gpunb.Upload([]float32{1, -2})).Download())
	// Output: [3f800000 c0000000]
}

func ExampleNewStream() {
	host := gpunb.Pinned[int32](3)
	copy(host, []int32{3, 1, 2})
	s := gpunb.NewStream()
	keys := gpunb.Upload(host, gpunb.On(s))
	gpunb.Sort(keys, gpunb.On(s))
	keys.CopyTo(host, gpunb.On(s))
	s.Sync()
	fmt.Println(host)
	// Output: [1 2 3]
}

func ExampleTry() {
	err := gpunb.Try(func() { gpunb.Iota[int](3).Slice(2, 5) })
	fmt.Println(errors.Is(err, gpunb.ErrArgument), err)
	// Output: true gpunb: Slice: [2:5] is out of range for length 3
}

func ExampleKernel_Launch() {
	scale := gpunb.MustCompile(`
		__global__ void scale(float *x, float factor, int n) {
			int i = blockIdx.x * blockDim.x + threadIdx.x;
			if (i < n) x[i] *= factor;
		}`).Kernel("scale")
	x := gpunb.Iota[float32](1000)
	took := gpunb.Time(func() { scale.Launch(gpunb.Threads(x.Len(), 256), x, 2.5, x.Len()) })
	gpunb.Show(x, took)
}
