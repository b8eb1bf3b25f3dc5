package jit_test

import (
	"fmt"
	"math"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
)

func ExampleMap() {
	x, y := gpunb.Upload([]float64{3, 5, 8}), gpunb.Upload([]float64{4, 12, 15})
	fmt.Println(jit.Map(func(x, y, scale float64) float64 { return scale * math.Sqrt(x*x+y*y) }, x, y, 10).Download())
	// Output: [50 130 170]
}

func ExampleMapTo() {
	even := jit.MapTo[bool](func(x int) bool { return x%2 == 0 }, gpunb.Iota[int](4))
	fmt.Println(even.Download())
	// Output: [true false true false]
}

func ExampleMustCompile() {
	sum := jit.MustCompile(func(t jit.Thread, xs, total []int) {
		x := 0
		if i := t.Global(); i < len(xs) {
			x = xs[i]
		}
		for delta := 16; delta > 0; delta /= 2 {
			x += jit.ShuffleDown(t, x, delta)
		}
		if t.Lane() == 0 {
			jit.AtomicAdd(t, &total[0], x)
		}
	})
	total := []int{0}
	sum.Launch(gpunb.Threads(100, 64), gpunb.Iota[int](100), total)
	gpunb.Show(total, sum)
}
