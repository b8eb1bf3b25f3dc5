package host

import (
	"sync/atomic"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Sort implements primitive.Set with a stable radix sort. It splits the keys by their highest digits until a bucket fits
// in one core's cache, and sorts it there: from its lowest digit up, or with vectors. So most keys leave the cache only twice.
func (Primitives) Sort(c *device.Call, job primitive.Sort) {
	bySize(job.KeysIn.Type, sortKeysOf[uint8], sortKeysOf[uint16], sortKeysOf[uint32], sortKeysOf[uint64])(c, job)
}

func sortKeysOf[K word](c *device.Call, job primitive.Sort) {
	if !job.ValuesOut.Exists() {
		sortPairsOf[K, struct{}](c, job)
		return
	}
	bySize(job.ValuesOut.Type, sortPairsOf[K, uint8], sortPairsOf[K, uint16], sortPairsOf[K, uint32], sortPairsOf[K, uint64])(c, job)
}

func sortPairsOf[K word, V any](c *device.Call, job primitive.Sort) {
	pairBytes := int(unsafe.Sizeof(K(0)) + unsafe.Sizeof(*new(V)))
	s := sorter[K, V]{
		limits:  limits{tile: tileBytes / pairBytes, cached: cachedBytes / max(pairBytes, 4), grain: grain},
		order:   keyOrderOf[K](job),
		vectors: hasAVX512,
		out:     pairsOf[K, V](job.KeysOut, job.ValuesOut),
		spare:   pairsOf[K, V](job.KeysOut.Like(c), job.ValuesOut.Like(c)),
	}
	in := pairsOf[K, V](job.KeysIn, job.ValuesIn)
	if job.ValuesOut.Exists() && !job.ValuesIn.Exists() {
		// A pass may write to either side, so the keys join their positions on one of them.
		Primitives{}.Iota(c, job.ValuesOut)
		if job.KeysOut.Ptr != job.KeysIn.Ptr {
			c.Copy(job.KeysOut.Memory, job.KeysIn.Memory)
		}
		in = s.out
	}
	n := len(in.keys)
	// However many cores there are, their memory stays within 8 MiB and a tenth of the data.
	workers := min(parallel.Parts(n, s.grain), (6<<20+n*pairBytes/16)/workerBytes)
	s.sort(make([]worker[K, V], workers), bucket[K, V]{in, 0, n, s.order.digits()})
}

const (
	// tileBytes fits in a core's L2 cache, beside the input that it is made from.
	tileBytes = 128 << 10
	// cachedBytes is the largest bucket that is not split. Its two copies fit in L2, or on older cores in a share of L3.
	cachedBytes = 768 << 10
	// workerBytes is the most that a worker holds: a tile, and a digit for each key of a bucket.
	workerBytes = tileBytes + cachedBytes/4
	// fewKeys are sorted by insertion sooner than one pass clears and adds up its counts.
	fewKeys = 24
)

// limits are the numbers of keys at which the method changes.
type limits struct{ tile, cached, grain int }

// pairs are keys and their values. Keys alone have values that take no memory.
type pairs[K word, V any] struct {
	keys   []K
	values []V
}

func pairsOf[K word, V any](keys, values primitive.Array) pairs[K, V] {
	if unsafe.Sizeof(*new(V)) == 0 {
		return pairs[K, V]{elements[K](keys), make([]V, keys.Len())}
	}
	return pairs[K, V]{elements[K](keys), elements[V](values)}
}

func (p pairs[K, V]) slice(lo, hi int) pairs[K, V] {
	return pairs[K, V]{p.keys[lo:hi], p.values[lo:hi]}
}

func (p pairs[K, V]) is(other pairs[K, V]) bool { return &p.keys[0] == &other.keys[0] }

func (p pairs[K, V]) copyFrom(from pairs[K, V]) {
	copy(p.keys, from.keys)
	if unsafe.Sizeof(p.values[0]) != 0 {
		copy(p.values, from.values)
	}
}

// bucket is the pairs that belong in places lo to hi-1 of the result. They are in those places of side, which is the input,
// out or spare, and only their lowest digits may differ.
type bucket[K word, V any] struct {
	side           pairs[K, V]
	lo, hi, digits int
}

func (b bucket[K, V]) pairs() pairs[K, V] { return b.side.slice(b.lo, b.hi) }

// sorter is what the cores share in one sort. It writes only to out and spare.
type sorter[K word, V any] struct {
	limits
	order      keyOrder[K]
	out, spare pairs[K, V]
	vectors    bool // AVX-512 may be used
}

// sort leaves b sorted in out. Each worker of the team may take a core.
func (s *sorter[K, V]) sort(team []worker[K, V], b bucket[K, V]) {
	n := b.hi - b.lo
	team = team[:max(1, min(len(team), n/s.grain))]
	cached := n <= s.cached && len(team) == 1
	switch {
	case b.digits == 0 || s.isSorted(len(team), b.pairs().keys):
		s.settle(len(team), b)
	case cached && s.vectors && suitsVectors[K, V](s.order):
		s.sortWithVectors(b)
	case n <= fewKeys:
		s.settle(1, b)
		insertionSort(s.out.slice(b.lo, b.hi), s.order)
	case cached:
		s.sortInCache(&team[0], b)
	default:
		s.sortBySplitting(team, b)
	}
}

// target returns the side that b's next pass writes. If no digit is skipped and there is a choice, the last pass writes out.
func (s *sorter[K, V]) target(b bucket[K, V]) pairs[K, V] {
	if b.side.is(s.spare) || !b.side.is(s.out) && b.digits%2 == 1 {
		return s.out
	}
	return s.spare
}

func (s *sorter[K, V]) sortInCache(w *worker[K, V], b bucket[K, V]) {
	var counts digitCounts
	cold := true
	for digit := range b.digits {
		from := b.pairs()
		column := w.column(from.keys, s.order, digit)
		if countDigits[K](&counts, column); int(counts[*(*uint8)(column.first)]) < len(from.keys) {
			b.side = s.target(b)
			if cold { // Stores in order fetch the target into the cache much sooner than scattered ones do.
				clear(b.pairs().keys)
				clear(b.pairs().values)
				cold = false
			}
			counts.toPlaces(s.order.flipOf(digit))
			place(b.pairs(), from, column, &counts)
		}
		b.digits--
	}
	s.settle(1, b)
}

func (s *sorter[K, V]) sortBySplitting(team []worker[K, V], b bucket[K, V]) {
	side, starts := s.split(team, b)
	// The team shares each bucket that would keep the others waiting for one worker. They take the rest in turns.
	large := max((b.hi-b.lo)/min(4*len(team), 64), 2*s.grain)
	part := func(i int) bucket[K, V] {
		return bucket[K, V]{side, b.lo + starts[i], b.lo + starts[i+1], b.digits - 1}
	}
	var taken atomic.Int32
	parallel.Each(len(team), len(team), func(w, _, _ int) {
		for i := int(taken.Add(1)) - 1; i < digitValues; i = int(taken.Add(1)) - 1 {
			if n := starts[i+1] - starts[i]; 0 < n && n < large {
				s.sortPart(team[w:w+1], part(i))
			}
		}
	})
	for i := range digitValues {
		if starts[i+1]-starts[i] >= large {
			s.sortPart(team, part(i))
		}
	}
}

// sortPart sorts a bucket that came from a split. Most floats can now be sorted as integers, whose digits cost less.
func (s *sorter[K, V]) sortPart(team []worker[K, V], b bucket[K, V]) {
	if s.order.infinity != 0 {
		if order, ok := s.order.asIntegers(b.side.keys[b.lo]); ok {
			integers := *s
			integers.order, b.digits = order, order.digits() // one digit of a rank may span two of the bits
			s = &integers
		}
	}
	s.sort(team, b)
}

// isSorted stops at the first key that is out of order, so it costs little unless it saves much.
func (s *sorter[K, V]) isSorted(cores int, keys []K) bool {
	if cores == 1 {
		return s.order.ascends(keys)
	}
	if !s.order.ascends(keys[:min(len(keys), 64)]) { // not worth waking a core
		return false
	}
	var unsorted atomic.Bool
	parallel.Each(len(keys)-1, cores, func(_, lo, hi int) {
		if !s.order.ascends(keys[lo : hi+1]) {
			unsorted.Store(true)
		}
	})
	return !unsorted.Load()
}

// settle copies b to out, unless it is there.
func (s *sorter[K, V]) settle(cores int, b bucket[K, V]) {
	to, from := s.out.slice(b.lo, b.hi), b.pairs()
	switch {
	case to.is(from):
	case cores == 1:
		to.copyFrom(from)
	default:
		parallel.Each(len(to.keys), cores, func(_, lo, hi int) { to.slice(lo, hi).copyFrom(from.slice(lo, hi)) })
	}
}

func insertionSort[K word, V any](p pairs[K, V], order keyOrder[K]) {
	for i, key := range p.keys {
		value, rank := p.values[i], order.rank(key)
		for ; i > 0 && order.rank(p.keys[i-1]) > rank; i-- {
			p.keys[i], p.values[i] = p.keys[i-1], p.values[i-1]
		}
		p.keys[i], p.values[i] = key, value
	}
}
