// Package history remembers how long work took, by kind and size, within a process and between processes.
package history

import (
	"math"
	"math/bits"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// buckets is enough for every int, at four to each doubling of the size.
	buckets = 256
	// window is how many of a bucket's latest samples count: their median ignores two strays, and follows three that agree.
	window = 5
	// Enough is how many samples of about one size calibrate it.
	Enough = 3
)

// Model holds the run times of one kind of work. Any goroutine may call its methods, and they do not allocate.
type Model struct {
	// Expect reads these without the lock.
	medians          [buckets]atomic.Uint64
	seen, calibrated bucketSet

	mu     sync.Mutex
	recent [buckets]samples
}

// sample is one run. It is small enough to be read atomically.
type sample struct{ size, nanos float32 }

// samples holds a bucket's latest runs, oldest first. The last few, as counted by unsaved, are not yet in the file.
type samples struct {
	runs           [window]sample
	count, unsaved uint8
}

func (s *samples) push(run sample) {
	if s.count == window {
		copy(s.runs[:], s.runs[1:])
		s.count--
	}
	s.runs[s.count] = run
	s.count++
}

// median returns the run of middle duration. Of two it takes the quicker, since accidents only ever slow a run.
func (s *samples) median() sample {
	sorted := s.runs
	for i := 1; i < int(s.count); i++ {
		for j := i; j > 0 && sorted[j].nanos < sorted[j-1].nanos; j-- {
			sorted[j], sorted[j-1] = sorted[j-1], sorted[j]
		}
	}
	return sorted[(s.count-1)/2]
}

// bucketOf is the exponent of a size and the two bits after its leading one.
func bucketOf(size float32) int {
	if size < 1 {
		return 0
	}
	return 1 + int(math.Float32bits(size)-math.Float32bits(1))>>21
}

// Add records that work of this size took so long. Negative values count as 0.
// Once a size is calibrated, Add drops its sample rather than wait for another goroutine's.
func (m *Model) Add(size int, took time.Duration) {
	run := sample{float32(max(size, 0)), float32(max(took, 0))}
	b := bucketOf(run.size)
	if !m.calibrated.has(b) {
		m.mu.Lock()
	} else if !m.mu.TryLock() {
		return
	}
	m.record(b, run)
	m.recent[b].unsaved = min(m.recent[b].unsaved+1, window)
	m.mu.Unlock()
}

// record needs the lock, or a model that is not yet shared.
func (m *Model) record(b int, run sample) {
	recent := &m.recent[b]
	recent.push(run)
	median := recent.median()
	if packed := uint64(math.Float32bits(median.size))<<32 | uint64(math.Float32bits(median.nanos)); packed != m.medians[b].Load() {
		m.medians[b].Store(packed)
	}
	m.seen.add(b)
	if recent.count >= Enough {
		m.calibrated.add(b)
	}
}

func (m *Model) median(b int) sample {
	packed := m.medians[b].Load()
	return sample{math.Float32frombits(uint32(packed >> 32)), math.Float32frombits(uint32(packed))}
}

// none is what a search of a bucketSet returns when it finds nothing.
const none = -1

// bucketSet is a set of buckets that only grows.
type bucketSet [buckets / 64]atomic.Uint64

func (s *bucketSet) has(b int) bool { return s[b/64].Load()>>(b%64)&1 != 0 }

func (s *bucketSet) add(b int) {
	if !s.has(b) {
		s[b/64].Or(1 << (b % 64))
	}
}

// atMost returns the greatest member that is no greater than b.
func (s *bucketSet) atMost(b int) int {
	for ; b >= 0; b -= b%64 + 1 {
		if word := s[b/64].Load() << (63 - b%64); word != 0 {
			return b - bits.LeadingZeros64(word)
		}
	}
	return none
}

// atLeast returns the least member that is no less than b.
func (s *bucketSet) atLeast(b int) int {
	for ; b < buckets; b += 64 - b%64 {
		if word := s[b/64].Load() >> (b % 64); word != 0 {
			return b + bits.TrailingZeros64(word)
		}
	}
	return none
}
