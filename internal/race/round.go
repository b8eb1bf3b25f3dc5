package main

import (
	"fmt"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/raw"
)

// round is one size of the race, with the memory that its rows need.
type round struct {
	peer    peer
	stream  *gpunb.Stream
	n       int
	samples int

	frees []func()
	words [][]int32
}

// side is one contender. Only run is timed, and check follows it.
type side struct {
	reset, run func()
	check      func() error
}

// row is one comparison. work is how many times the peer's bytes gpunb has to move.
type row struct {
	name, peerName string
	work           float64
	ours, theirs   side
}

// owned has a freed with the round's other arrays.
func owned[T any](r *round, a *gpunb.Array[T]) *gpunb.Array[T] {
	r.frees = append(r.frees, a.Free)
	return a
}

func zeros[T any](r *round, n int) *gpunb.Array[T] { return owned(r, gpunb.Zeros[T](n)) }

// twice makes the same data for the race and for the cpu device, which shares no code with either side and checks both.
func twice[T any](r *round, create func(on gpunb.Option) *gpunb.Array[T]) (raced, host *gpunb.Array[T]) {
	return owned(r, create(gpunb.On(gpunb.Default()))), owned(r, create(gpunb.On(gpunb.CPU())))
}

func random[T gpunb.Number](r *round) (raced, host *gpunb.Array[T]) {
	return twice(r, func(on gpunb.Option) *gpunb.Array[T] { return gpunb.Random[T](r.n, 1, on) })
}

func positions(r *round) (raced, host *gpunb.Array[uint32]) {
	return twice(r, func(on gpunb.Option) *gpunb.Array[uint32] { return gpunb.Iota[uint32](r.n, on) })
}

// hostWord returns 8 bytes of pinned memory, where the peer can write a size, a count or a sum.
func (r *round) hostWord() *int32 {
	r.words = append(r.words, gpunb.Pinned[int32](2))
	return &r.words[len(r.words)-1][0]
}

func (r *round) queue() uintptr { return uintptr(raw.Stream(r.stream)) }

func same[T any](got *gpunb.Array[T], want any) error { return gpunb.Compare(got, want).Err() }

// writes is a side that fills out, which is spoiled before each run so that a run that does nothing fails.
func writes[T gpunb.Number](out *gpunb.Array[T], run func(), check func() error) side {
	return side{func() { gpunb.Random[T](out.Len(), 3, gpunb.Into(out)) }, run, check}
}

func (r *round) free() {
	for _, free := range r.frees {
		free()
	}
	r.frees = nil
}

// print times a row and prints its line.
func (r *round) print(row row) error {
	medians, err := alternate(r.samples, r.timed(row.ours), r.timed(row.theirs))
	if err != nil {
		return fmt.Errorf("%s against %s at n = %d: %w", row.name, row.peerName, r.n, err)
	}
	ours, theirs := microseconds(medians[0]), microseconds(medians[1])
	fmt.Printf("| %s | %s | %s | %.1f | %.1f | %.2f |\n", row.name, row.peerName, sizeName(r.n), ours, theirs, row.work*theirs/ours)
	return nil
}

func (r *round) timed(s side) contender {
	on := gpunb.On(r.stream)
	return contender{check: s.check, measure: func() time.Duration {
		s.reset()
		start := gpunb.Record(on)
		s.run()
		return gpunb.Elapsed(start, gpunb.Record(on))
	}}
}
