package main

import (
	"math"
	"math/rand/v2"

	"github.com/gpunb/gpunb/internal/parallel"
)

// matrixKind describes square matrices, whose rows have their columns in order and none twice.
type matrixKind struct {
	name    string
	meanRow int // about how many nonzeros a row has
	length  func(row, size int, r *rand.PCG) int
	fill    func(columns []int, row, size int, r *rand.PCG)
}

const halfBand = 8

var matrixKinds = []matrixKind{
	{
		name: "banded", meanRow: 2*halfBand + 1,
		length: func(row, size int, _ *rand.PCG) int { return min(row+halfBand+1, size) - max(row-halfBand, 0) },
		fill: func(columns []int, row, _ int, _ *rand.PCG) {
			for i := range columns {
				columns[i] = max(row-halfBand, 0) + i
			}
		},
	},
	{
		name: "random", meanRow: 16,
		length: func(_, _ int, r *rand.PCG) int { return 8 + int(17*fraction(r)) },
		fill:   func(columns []int, _, size int, r *rand.PCG) { spread(columns, size, 1, r) },
	},
	{
		// As in a web graph, the share of rows longer than k falls as k^-1.25, a fifth of the rows are empty,
		// and an eighth of the columns have half of the nonzeros.
		name: "power law", meanRow: 16,
		length: func(row, size int, _ *rand.PCG) int {
			// A prime scatters the ranks. Drawing them would let the longest row, and so the total, vary widely.
			const prime = 2654435761
			rank := (row+size/2)*prime%size + 1
			return int(4.4 * (math.Pow(float64(size)/float64(rank), 0.8) - 1))
		},
		fill: func(columns []int, _, size int, r *rand.PCG) { spread(columns, size, 3, r) },
	},
}

func fraction(r *rand.PCG) float64 { return float64(r.Uint64()>>11) / (1 << 53) }

// spread draws rising columns below size, one from each of as many equally likely ranges.
// A power of 1 spreads them evenly, and a higher one favours the low columns.
func spread(columns []int, size, power int, r *rand.PCG) {
	spare, step := size-len(columns), 1/float64(len(columns))
	for i := range columns {
		u, place := (float64(i)+fraction(r))*step, float64(spare+1)
		for range power {
			place *= u
		}
		columns[i] = i + min(int(place), spare)
	}
}

// structure is where a matrix's nonzeros are, in CSR form.
type structure struct{ rowStarts, columns []int }

// generate returns a matrix with about n nonzeros. It depends on the seed, and not on the number of cores.
func (kind matrixKind) generate(n int, seed uint64) structure {
	size := n / kind.meanRow
	eachRow := func(stage uint64, visit func(row int, r *rand.PCG)) {
		const batch = 1024
		parallel.For((size+batch-1)/batch, 1, func(first, end int) {
			for row := first * batch; row < min(end*batch, size); {
				r := rand.NewPCG(seed, 2*uint64(row)+stage)
				for last := min(row+batch, size); row < last; row++ {
					visit(row, r)
				}
			}
		})
	}
	starts := make([]int, size+1)
	eachRow(0, func(row int, r *rand.PCG) { starts[row+1] = min(kind.length(row, size, r), size) })
	for row := range size {
		starts[row+1] += starts[row]
	}
	columns := make([]int, starts[size])
	eachRow(1, func(row int, r *rand.PCG) { kind.fill(columns[starts[row]:starts[row+1]], row, size, r) })
	return structure{starts, columns}
}
