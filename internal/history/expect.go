package history

import "time"

const (
	// doubling is how many buckets lie between a size and twice that size.
	doubling = 4
	// A line is trusted between two sizes that differ by up to trustedGap times, and up to trustedReach times beyond its end.
	trustedGap   = 16
	trustedReach = 2
	// longest bounds an estimate, so that a caller can add thousands of them.
	longest = 24 * time.Hour
)

// Expect returns how long work of this size is likely to take. With no samples at all it returns 0 and false.
//
// Sizes that were not seen lie on a line, a fixed cost plus a cost for each unit, through the sizes next to them.
// From a single size the time is taken to be proportional.
//
// The answer is calibrated if about this size has run Enough times; if it lies between two such sizes that are within
// 16 times of each other, or whose times are within twice; or if it is within twice the outermost of two such sizes.
func (m *Model) Expect(size int) (d time.Duration, calibrated bool) {
	at := float32(max(size, 0))
	nanos, calibrated := m.estimate(&m.calibrated, at)
	if !calibrated {
		nanos, _ = m.estimate(&m.seen, at)
	}
	return time.Duration(min(nanos, float32(longest))), calibrated
}

// estimate uses only the buckets in known. near says that they are close enough to size to be trusted.
func (m *Model) estimate(known *bucketSet, size float32) (nanos float32, near bool) {
	b := bucketOf(size)
	below, above := b, b
	if near = known.has(b); near {
		switch own := m.median(b); {
		case own.size == size:
			return own.nanos, true
		case own.size < size:
			above++
		default:
			below--
		}
	}
	below, above = known.atMost(below), known.atLeast(above)

	var end, other int
	switch {
	case below == none && above == none:
		return 0, false
	case above == none:
		end, other = below, known.atMost(below-doubling)
	case below == none:
		end, other = above, known.atLeast(above+doubling)
	default:
		low, high := m.median(below), m.median(above)
		if low.size == high.size { // the bucket got its first sample between the two searches
			return low.nanos, true
		}
		alike := max(low.nanos, high.nanos) <= 2*min(low.nanos, high.nanos)
		return max(0, low.nanos+slope(low, high)*(size-low.size)), near || alike || high.size <= trustedGap*low.size
	}

	// Beyond the sizes seen, noise must not make the fixed cost or the slope negative.
	from := m.median(end)
	perUnit := from.nanos / max(from.size, 1)
	if from.size == 0 {
		perUnit = 0
	}
	if other != none {
		perUnit = min(perUnit, max(0, slope(from, m.median(other))))
		near = near || size <= trustedReach*from.size && from.size <= trustedReach*size
	}
	return max(0, from.nanos+perUnit*(size-from.size)), near
}

func slope(a, b sample) float32 { return (b.nanos - a.nanos) / (b.size - a.size) }

// Tried reports whether any sample is within about twice this size, or half of it.
func (m *Model) Tried(size int) bool {
	b := bucketOf(float32(max(size, 0)))
	nearest := m.seen.atLeast(max(b-doubling, 0))
	return nearest != none && nearest <= b+doubling
}
