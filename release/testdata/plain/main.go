// Plain uses gpunb outside any notebook.
package main

import (
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
)

func main() {
	keys := gpunb.Upload([]int32{5, -7, 3, 0})
	gpunb.Sort(keys)
	gpunb.Show(gpunb.Label("sorted", keys), gpunb.Label("sums", gpunb.Scan(keys, gpunb.Add)))

	module, err := gpunb.Compile(`__global__ void triple(int *x) { x[threadIdx.x] *= 3; }`)
	if err != nil {
		fmt.Println(err)
		return
	}
	module.Kernel("triple").Launch(gpunb.Threads(4, 4), keys)
	gpunb.Show(gpunb.Label("tripled", keys))
}
