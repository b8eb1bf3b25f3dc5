package gpunb_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

// The size is the number of nonzeros.
func BenchmarkNativeSpMV(b *testing.B) {
	for _, kind := range []struct {
		name   string
		banded bool
		length func(r *rand.Rand, n int) int
	}{
		{"tridiagonal", true, func(*rand.Rand, int) int { return 3 }},
		{"banded", true, func(*rand.Rand, int) int { return 17 }},
		{"random", false, func(r *rand.Rand, _ int) int { return 8 + r.IntN(17) }},
		{"power-law", false, func(r *rand.Rand, _ int) int { return int(2/(r.Float64()+1e-4)) - 2 }},
		{"mostly-empty", false, func(r *rand.Rand, _ int) int { return r.IntN(4) / 3 * 4 }},
		{"one-row", true, func(_ *rand.Rand, n int) int { return n }},
	} {
		raceLoop(b, kind.name, func(n int) (primitive, loop func()) {
			r := seeded(1)
			m := csrOf[float32](r, n/16, rowsUpTo(n, func() int { return kind.length(r, n) })...)
			if kind.banded {
				for row := range m.rows() {
					for i := m.rowStarts[row]; i < m.rowStarts[row+1]; i++ {
						m.colIndex[i] = (row + i - m.rowStarts[row]) % m.cols
					}
				}
			}
			xs, ys := sparseNumbers[float32](r, m.cols), make([]float32, m.rows())
			matrix, x, into := m.upload(), gpunb.Upload(xs), gpunb.Into(gpunb.Zeros[float32](m.rows()))
			return func() { gpunb.SpMV(matrix, x, into) }, func() { plainSpMV(ys, m.rowStarts, m.colIndex, m.values, xs) }
		})
	}
}
