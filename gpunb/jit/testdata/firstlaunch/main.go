// Firstlaunch prints the seconds that the GPU takes to start, and then those of the first launch of a kernel in Go.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
)

func vecAdd(t jit.Thread, a, b, c []float32) {
	if i := t.Global(); i < len(c) {
		c[i] = a[i] + b[i]
	}
}

func main() {
	const n = 102_400
	a, b, c := make([]float32, n), make([]float32, n), make([]float32, n)
	for i := range n {
		a[i], b[i] = rand.Float32(), rand.Float32()
	}

	start := time.Now()
	gpunb.Upload(a[:1]) // a copy needs the context, but no compiler
	ready := time.Now()
	jit.MustCompile(vecAdd).Launch(gpunb.Threads(n, 256), a, b, c)
	took := time.Since(ready)

	for i := range n {
		if c[i] != a[i]+b[i] {
			log.Fatalf("element %d is %v, not %v", i, c[i], a[i]+b[i])
		}
	}
	fmt.Println(ready.Sub(start).Seconds(), took.Seconds())
}
