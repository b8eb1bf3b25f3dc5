package course_test

import (
	"slices"

	"github.com/gpunb/gpunb/gpunb"
)

var sortCases = []testCase{
	{"bitonicShared", exact, sortOfParts(128, 128)},
	{"bitonicWarp", exact, sortOfParts(96, 32)},
	{"oddEvenSort", exact, sortOfParts(51, 51)},
	{"rankSort", exact, sortOfParts(70, 70)},
	{"radixSortBlock", exact, sortOfParts(160, 160)},
	{"bitonicStep", exact, func(c *trial) {
		data := c.ints(256, 1000)
		want := sorted(data)
		for run := 2; run <= 256; run *= 2 {
			for bit := run / 2; bit > 0; bit /= 2 {
				c.launch(gpunb.Threads(256, 96), data, 256, run, bit)
			}
		}
		equal(c, data, want)
	}},
	{"mergeRuns", exact, mergeSort},
	{"mergeByRank", exact, mergeSort},
}

func sorted(xs []int32) []int32 { return slices.Sorted(slices.Values(xs)) }

func sortOfParts(block, partSize int) func(*trial) {
	return func(c *trial) {
		data := c.ints(301, 1000)
		want := slices.Clone(data)
		for part := range slices.Chunk(want, partSize) {
			slices.Sort(part)
		}
		c.launch(withShared(gpunb.Threads(301, block), 4), data, 301)
		equal(c, data, want)
	}
}

func mergeSort(c *trial) {
	from, to := c.ints(333, 500), make([]int32, 333)
	want := sorted(from)
	for width := 1; width < 333; width *= 2 {
		c.launch(gpunb.Threads(333, 64), from, to, 333, width)
		from, to = to, from
	}
	equal(c, from, want)
}
