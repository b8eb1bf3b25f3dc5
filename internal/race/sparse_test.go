package main

import (
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

// traits are what tells the kinds of matrix apart.
type traits struct {
	longestRow, farthestFromDiagonal int
	emptyShare, firstEighthShare     float64
}

func traitsOf(t *testing.T, m structure) (found traits) {
	size := len(m.rowStarts) - 1
	for row := range size {
		columns := m.columns[m.rowStarts[row]:m.rowStarts[row+1]]
		found.longestRow = max(found.longestRow, len(columns))
		if len(columns) == 0 {
			found.emptyShare += 1 / float64(size)
		}
		previous := -1
		for _, column := range columns {
			if column <= previous || column >= size {
				t.Fatalf("row %d of %d has column %d after %d", row, size, column, previous)
			}
			previous = column
			found.farthestFromDiagonal = max(found.farthestFromDiagonal, column-row, row-column)
			if column < size/8 {
				found.firstEighthShare += 1 / float64(len(m.columns))
			}
		}
	}
	return found
}

func TestMatrixKinds(t *testing.T) {
	const n = 1 << 22
	near := func(x, want float64) bool { return x > 0.9*want && x < 1.15*want }
	fits := map[string]func(traits) bool{
		"banded": func(m traits) bool { return m.longestRow == 17 && m.farthestFromDiagonal == 8 },
		"random": func(m traits) bool {
			return m.longestRow == 24 && m.farthestFromDiagonal > n/20 && near(m.firstEighthShare, 0.125)
		},
		"power law": func(m traits) bool {
			return m.longestRow > n/100 && near(m.emptyShare, 0.2) && near(m.firstEighthShare, 0.5)
		},
	}
	for _, kind := range matrixKinds {
		m := kind.generate(n, 1)
		if found := traitsOf(t, m); !fits[kind.name](found) || !near(float64(len(m.columns)), n) {
			t.Errorf("the %s matrix has %d nonzeros, and %+v", kind.name, len(m.columns), found)
		}
	}
}

func TestMatricesDependOnTheSeedAlone(t *testing.T) {
	const n = 1 << 18
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, kind := range matrixKinds[1:] {
		runtime.GOMAXPROCS(1)
		first := kind.generate(n, 1)
		runtime.GOMAXPROCS(5)
		if !reflect.DeepEqual(first, kind.generate(n, 1)) {
			t.Errorf("the %s matrix depends on the cores", kind.name)
		}
		if slices.Equal(first.columns, kind.generate(n, 2).columns) {
			t.Errorf("the %s matrix ignores its seed", kind.name)
		}
	}
}

// The checks must pass gpunb's result, and refuse a peer that does nothing after it.
func TestSparseRows(t *testing.T) {
	for _, kind := range matrixKinds {
		r := &round{peer: idlePeer{t, sparsePeer}, stream: gpunb.NewStream(), n: 10_000, samples: 2}
		rows := sparseRows(r, kind)
		if _, err := alternate(r.samples, r.timed(rows[0].ours)); err != nil {
			t.Errorf("%s: %v", rows[0].name, err)
		}
		if attempt(func() error { r.fastest(rows); return nil }) == nil {
			t.Errorf("%s: the peer passes without running", rows[0].name)
		}
		r.free()
	}
}
