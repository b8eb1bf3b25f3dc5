package main

import (
	"errors"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/task"
)

type point struct{ X, Y, Z float64 }

// convertRows has as many points as fit in the bytes of n uint32, which are what the copy moves.
func convertRows(r *round) []row {
	const wordsInPoint = 6
	n := r.n / wordsInPoint
	source, hostWords := random[uint32](r)
	out := zeros[uint32](r, r.n)
	asPoints := func(a *gpunb.Array[uint32]) *gpunb.Array[point] {
		return gpunb.Reinterpret[point](a.Slice(0, n*wordsInPoint))
	}
	in, result := asPoints(source), asPoints(out)

	columns, ready, want := task.NewColumns[point](n), task.ToColumns(in), task.ToColumns(asPoints(hostWords))
	r.frees = append(r.frees, columns.Free, ready.Free, want.Free)
	// Random bits may be NaNs, so they are compared as integers.
	bitsOf := func(c *task.Columns[point], name string) *gpunb.Array[uint64] {
		return gpunb.Reinterpret[uint64](task.Column[float64](c, name))
	}
	on := gpunb.On(r.stream)
	toColumns := side{
		reset: func() {
			for _, name := range []string{"X", "Y", "Z"} {
				gpunb.Zeros[uint64](n, gpunb.Into(bitsOf(columns, name)))
			}
		},
		run: func() { columns.CopyFrom(in, on) },
		check: func() (err error) {
			for _, name := range []string{"X", "Y", "Z"} {
				err = errors.Join(err, same(bitsOf(columns, name), bitsOf(want, name)))
			}
			return err
		},
	}
	toStructs := writes(out, func() { ready.CopyTo(result, on) }, func() error {
		return same(out.Slice(0, n*wordsInPoint), hostWords.Slice(0, n*wordsInPoint))
	})
	work := float64(n*wordsInPoint) / float64(r.n)
	least := words(2 * n * wordsInPoint)
	return []row{
		{"Points to columns, n/6 of them", againstCopy, work, least, toColumns, copying(r, out, source)},
		{"Columns to points, n/6 of them", againstCopy, work, least, toStructs, copying(r, out, source)},
	}
}
