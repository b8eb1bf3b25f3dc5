package main

import (
	"cmp"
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
	// reported is set by a run in another process, which times itself.
	reported time.Duration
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
	least          traffic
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

func (r *round) timed(s side) contender {
	on := gpunb.On(r.stream)
	return contender{check: s.check, measure: func() time.Duration {
		s.reset()
		start := gpunb.Record(on)
		s.run()
		return gpunb.Elapsed(start, gpunb.Record(on))
	}}
}

// clocked is timed for a side whose work is partly the host's, and is done when it returns.
func (r *round) clocked(s side) contender {
	return contender{check: s.check, measure: func() time.Duration {
		s.reset()
		r.reported = 0
		start := time.Now()
		s.run()
		return cmp.Or(r.reported, time.Since(start))
	}}
}

// hostSamples bounds the runs of a row with huge host slices, each of which takes many times as long as a sort.
const hostSamples = 5

// measure returns the median times of a row's two sides.
func (r *round) measure(row row) (ours, theirs time.Duration, err error) {
	samples, timed := r.samples, r.timed
	if row.least.up+row.least.down > 0 {
		timed = r.clocked
		if r.n == huge {
			samples = min(samples, hostSamples)
		}
	}
	err = attempt(func() error {
		medians, err := alternate(samples, timed(row.ours), timed(row.theirs))
		if err == nil {
			ours, theirs = medians[0], medians[1]
		}
		return err
	})
	return ours, theirs, err
}
