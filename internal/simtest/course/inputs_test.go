package course_test

import "github.com/gpunb/gpunb/gpunb"

// generator is a 32-bit PCG. It is spelled out so that no release of Go can change the recorded inputs.
type generator struct{ state uint64 }

func newGenerator(seed string) *generator {
	g := new(generator)
	for _, b := range []byte(seed) {
		g.state += uint64(b)
		g.next()
	}
	return g
}

func (g *generator) next() uint32 {
	g.state = g.state*6364136223846793005 + 1442695040888963407
	word, turn := uint32((g.state>>18^g.state)>>27), g.state>>59
	return word>>turn | word<<(32-turn)
}

func (g *generator) below(limit int) int { return int(g.next() % uint32(limit)) }

func (g *generator) ints(n, limit int) []int32 {
	return table(n, func(int) int32 { return int32(g.below(limit)) })
}

func (g *generator) bytes(n int) []byte { return table(n, func(int) byte { return byte(g.next()) }) }

func (g *generator) floats(n int) []float32 { return uniform[float32](g, n, -1, 1) }

func uniform[F float](g *generator, n int, lo, hi float64) []F {
	return table(n, func(int) F {
		fraction := float64(uint64(g.next())<<21|uint64(g.next()>>11)) / (1 << 53)
		return F(lo + float64((hi-lo)*fraction)) // the conversion stops Go from fusing, as it would on arm64
	})
}

// rowStarts returns the offsets of a CSR matrix with fewer than limit entries in each row, and its count of entries.
func (g *generator) rowStarts(rows, limit int) (starts []int32, entries int) {
	starts = append([]int32{0}, runningSums(g.ints(rows, limit))...)
	return starts, int(starts[rows])
}

func table[T any](n int, element func(i int) T) []T {
	xs := make([]T, n)
	for i := range xs {
		xs[i] = element(i)
	}
	return xs
}

func table2D[T any](w, h int, element func(x, y int) T) []T {
	return table(w*h, func(i int) T { return element(i%w, i/w) })
}

func convert[To, From gpunb.Number](xs []From) []To {
	return table(len(xs), func(i int) To { return To(xs[i]) })
}

func wide[F float](xs []F) []float64 { return convert[float64](xs) }

func total[T gpunb.Number](xs []T) (sum T) {
	for _, x := range xs {
		sum += x
	}
	return sum
}

func sumOf[T gpunb.Number](n int, term func(i int) T) T { return total(table(n, term)) }

func runningSums[T gpunb.Number](xs []T) []T {
	return table(len(xs), func(i int) T { return total(xs[:i+1]) })
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}
