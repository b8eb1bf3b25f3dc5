package host

import (
	"slices"
	"unsafe"

	"github.com/gpunb/gpunb/internal/parallel"
)

// worker is the memory of one core. Its slices grow when they are first needed.
type worker[K word, V any] struct {
	digits []uint8          // a column that had to be computed
	tile   pairs[K, V]      // a tile, ordered by one digit
	counts []digitCounts    // for each of its tiles
	next   [digitValues]int // where its next run of each digit goes
}

func resized[T any](xs []T, n int) []T { return slices.Grow(xs[:0], n)[:n] }

// split orders b by its highest digit. It returns the side that then holds b, and where in b each new bucket starts.
//
// Storing each key straight to one of 256 distant places is slow, so as on the GPU a worker sorts a tile in the cache and
// then copies whole runs. The workers take consecutive tiles, which keeps equal keys in order.
func (s *sorter[K, V]) split(team []worker[K, V], b bucket[K, V]) (side pairs[K, V], starts [digitValues + 1]int) {
	from, n := b.pairs(), b.hi-b.lo
	digit := b.digits - 1
	flip := s.order.flipOf(digit)
	tile := func(i, lo, hi int) pairs[K, V] { return from.slice(lo+i*s.tile, min(lo+(i+1)*s.tile, hi)) }

	parallel.Each(n, len(team), func(part, lo, hi int) {
		w := &team[part]
		w.counts = resized(w.counts, (hi-lo+s.tile-1)/s.tile)
		clear(w.next[:])
		for i := range w.counts {
			countDigits[K](&w.counts[i], w.column(tile(i, lo, hi).keys, s.order, digit))
			for value, count := range &w.counts[i] {
				w.next[value] += int(count)
			}
		}
	})

	allAlike := false
	for i := range digitValues {
		end := starts[i]
		for part := range team {
			next := &team[part].next[uint8(i)^flip]
			*next, end = end, end+*next
		}
		starts[i+1], allAlike = end, allAlike || end-starts[i] == n
	}
	if allAlike {
		return b.side, starts
	}

	side = s.target(b)
	to := side.slice(b.lo, b.hi)
	parallel.Each(n, len(team), func(part, lo, hi int) {
		w, tileLen := &team[part], min(s.tile, hi-lo)
		w.tile = pairs[K, V]{resized(w.tile.keys, tileLen), resized(w.tile.values, tileLen)}
		for i := range w.counts {
			unordered, places := tile(i, lo, hi), w.counts[i]
			places.toPlaces(0)
			place(w.tile, unordered, w.column(unordered.keys, s.order, digit), &places)
			w.copyRuns(to, &w.counts[i])
		}
	})
	return side, starts
}

// copyRuns appends each run of the worker's tile to its bucket.
func (w *worker[K, V]) copyRuns(to pairs[K, V], counts *digitCounts) {
	const ahead = 4 // runs, which take about as long to copy as memory takes to answer
	start := 0
	for value, count := range counts {
		if soon := (value + ahead) % digitValues; counts[soon] > 0 {
			prefetchStart(to.keys[w.next[soon]:], int(counts[soon]))
			prefetchStart(to.values[w.next[soon]:], int(counts[soon]))
		}
		next, end := w.next[value], start+int(count)
		copy(to.keys[next:], w.tile.keys[start:end])
		copy(to.values[next:], w.tile.values[start:end])
		w.next[value], start = next+int(count), end
	}
}

var lineNumbers = [...]uint32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}

// prefetchStart asks the cache for the first n elements of xs. It stops at 1 KiB, by when the processor sees the pattern itself.
func prefetchStart[T any](xs []T, n int) {
	const lineBytes = 64
	if size := int(unsafe.Sizeof(xs[0])); size != 0 {
		lines := min(n*size/lineBytes+1, len(lineNumbers))
		prefetch(unsafe.Pointer(unsafe.SliceData(xs)), lineBytes, unsafe.Pointer(&lineNumbers), 4, lines)
	}
}
