package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/raw"
)

type array = gpunb.Array[uint32]

// round is one size of the race, with the memory that its rows need.
type round struct {
	peer    *peer
	stream  *gpunb.Stream
	n       int
	samples int

	arrays []*array
	words  [][]int32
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

func (r *round) array(n int) *array {
	r.arrays = append(r.arrays, gpunb.Zeros[uint32](n))
	return r.arrays[len(r.arrays)-1]
}

// hostWord returns 8 bytes of pinned memory, where the peer can write a size or a count.
func (r *round) hostWord() *int32 {
	r.words = append(r.words, gpunb.Pinned[int32](2))
	return &r.words[len(r.words)-1][0]
}

func same(got *array, want any) error { return gpunb.Compare(got, want).Err() }

// inputs returns the same data on d for each call: random keys, their positions, and flags of which half are set.
func (r *round) inputs(d *gpunb.Device) (keys, positions, flags *array) {
	on := gpunb.On(d)
	keys, positions, flags = gpunb.Random[uint32](r.n, 1, on), gpunb.Iota[uint32](r.n, on), gpunb.RandomIn[uint32](r.n, 2, 0, 2, on)
	r.arrays = append(r.arrays, keys, positions, flags)
	return keys, positions, flags
}

// rows checks both sides against the cpu device, which shares no code with either.
func (r *round) rows() []row {
	keys, positions, flags := r.inputs(gpunb.Default())
	hostKeys, hostPositions, hostFlags := r.inputs(gpunb.CPU())
	out, values, spare, spareValues := r.array(r.n), r.array(r.n), r.array(r.n), r.array(r.n)
	n, stream, on, into := uintptr(r.n), uintptr(raw.Stream(r.stream)), gpunb.On(r.stream), gpunb.Into(out)

	wipe := func() { gpunb.Random[uint32](r.n, 3, into) }
	writesOut := func(run func(), want *array) side { return side{wipe, run, func() error { return same(out, want) }} }
	sum, scanned := gpunb.VecAdd(hostKeys, hostPositions), gpunb.Scan(hostKeys, gpunb.Add, gpunb.Exclusive)

	split, wantSet := gpunb.Split(hostKeys, hostFlags)
	partitioned := split.Download()
	slices.Reverse(partitioned[wantSet:]) // as CUB leaves the unflagged side
	numSet, peerSet := 0, r.hostWord()
	checkSplit := func(want any, count int) error {
		return cmp.Or(same(out, want), gpunb.Compare([]int{count}, []int{wantSet}).Err())
	}

	sortedKeys, sortedPositions := hostKeys.Clone(), hostPositions.Clone()
	gpunb.SortPairs(sortedKeys, sortedPositions)
	r.arrays = append(r.arrays, sum, scanned, split, sortedKeys, sortedPositions)
	unsort := func() {
		keys.Clone(into)
		positions.Clone(gpunb.Into(values))
	}
	inSpare := r.hostWord()
	keySides, valueSides := []*array{out, spare}, []*array{values, spareValues}

	return []row{
		{"VecAdd", "device copy, by bandwidth", 1.5,
			writesOut(func() { gpunb.VecAdd(keys, positions, into, on) }, sum),
			writesOut(r.peer.bind("copy", address(out), address(keys), n, stream), hostKeys)},
		{"Scan", "CUB ExclusiveSum", 1,
			writesOut(func() { gpunb.Scan(keys, gpunb.Add, gpunb.Exclusive, into, on) }, scanned),
			writesOut(r.bindCUB("exclusiveSum", address(out), address(keys), n, stream), scanned)},
		{"Split", "CUB partition", 1,
			side{wipe, func() { _, numSet = gpunb.Split(keys, flags, into, on) }, func() error { return checkSplit(split, numSet) }},
			side{wipe, r.bindCUB("partition", address(out), address(keys), address(flags), address(r.array(1)), hostAddress(peerSet), n, stream),
				func() error { return checkSplit(partitioned, int(*peerSet)) }}},
		{"Sort", "CUB SortKeys", 1,
			side{unsort, func() { gpunb.Sort(out, on) }, func() error { return same(out, sortedKeys) }},
			side{unsort, r.bindCUB("sort", address(out), address(spare), 0, 0, hostAddress(inSpare), n, stream),
				func() error { return same(keySides[*inSpare], sortedKeys) }}},
		{"SortPairs", "CUB SortPairs", 1,
			side{unsort, func() { gpunb.SortPairs(out, values, on) },
				func() error { return cmp.Or(same(out, sortedKeys), same(values, sortedPositions)) }},
			side{unsort, r.bindCUB("sort", address(out), address(spare), address(values), address(spareValues), hostAddress(inSpare), n, stream),
				func() error {
					return cmp.Or(same(keySides[*inSpare], sortedKeys), same(valueSides[*inSpare], sortedPositions))
				}}},
	}
}

// run prints a line for each row.
func (r *round) run() error {
	for _, row := range r.rows() {
		medians, err := alternate(r.samples, r.timed(row.ours), r.timed(row.theirs))
		if err != nil {
			return fmt.Errorf("%s against %s at n = %d: %w", row.name, row.peerName, r.n, err)
		}
		ours, theirs := microseconds(medians[0]), microseconds(medians[1])
		fmt.Printf("| %s | %s | %s | %.1f | %.1f | %.2f |\n", row.name, row.peerName, sizeName(r.n), ours, theirs, row.work*theirs/ours)
	}
	for _, a := range r.arrays {
		a.Free()
	}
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
