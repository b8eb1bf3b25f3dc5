package gpunb_test

import (
	"fmt"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func BenchmarkNativeSelections(b *testing.B) {
	for _, chance := range []float64{0.5, 0.02, 0.98} {
		raceSelections[uint32, uint32](b, chance)
		raceSelections[float64, uint8](b, chance)
	}
	raceSelections[uint32, uint32](b, 0)
	raceSelections[uint32, uint32](b, 1)
	raceSelections[point, uint8](b, 0.5)
	raceSelections[point, uint8](b, 0.98)
}

func raceSelections[T any, F uint8 | uint32](b *testing.B, chance float64) {
	name := fmt.Sprintf("/%T,%T,%v", *new(T), F(0), chance)
	prepare := func(n int) (xs, out []T, marks []F, into gpunb.Option) {
		marks, _ = randomFlags[F](seeded(1), n, chance)
		return anyBits[T](seeded(2), n), make([]T, n), marks, gpunb.Into(gpunb.Zeros[T](n))
	}
	raceLoop(b, "Compact"+name, func(n int) (primitive, loop func()) {
		xs, out, marks, into := prepare(n)
		a, flags := gpunb.Upload(xs), gpunb.Upload(marks)
		return func() { gpunb.Compact(a, flags, into) }, func() {
			kept := out[:0]
			for i, flag := range marks {
				if flag != 0 {
					kept = append(kept, xs[i])
				}
			}
		}
	})
	raceLoop(b, "Split"+name, func(n int) (primitive, loop func()) {
		xs, out, marks, into := prepare(n)
		a, flags := gpunb.Upload(xs), gpunb.Upload(marks)
		return func() { gpunb.Split(a, flags, into) }, func() {
			parts := out[:0]
			for _, set := range []bool{true, false} {
				for i, flag := range marks {
					if (flag != 0) == set {
						parts = append(parts, xs[i])
					}
				}
			}
		}
	})
}
