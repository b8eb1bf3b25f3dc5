//go:build gorgonia && cgo

package gorgonia_test

import (
	"fmt"

	"gorgonia.org/cu"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/gorgonia"
)

func ExamplePtr() {
	a := gpunb.Iota[int32](6)
	defer a.Free()
	gorgonia.Do(func() error { return cu.MemsetD32(gorgonia.Ptr(a.Slice(2, 4)), 9, 2) })
	fmt.Println(a.Download())
	// Output: [0 1 9 9 4 5]
}

func ExampleWrapPtr() {
	gorgonia.Do(func() error {
		p, err := cu.MemAlloc(4 * 4)
		if err != nil {
			return err
		}
		a := gpunb.Iota[int32](4, gpunb.Into(gorgonia.WrapPtr[int32](p, 4)))
		fmt.Println(gpunb.Scan(a, gpunb.Add).Download())
		return cu.MemFree(p)
	})
	// Output: [0 1 3 6]
}
