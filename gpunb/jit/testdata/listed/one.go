// This is built alone, so max is Go's own.
package main

import (
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
)

func main() {
	x := []int{-3}
	jit.MustCompile(func(t jit.Thread, x []int) { x[0] = max(x[0], 0) }).Launch(gpunb.Threads(1, 1), x)
	fmt.Print(x)
}
