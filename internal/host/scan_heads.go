package host

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// heads marks the leftmost element of each segment, by a flag of `size` bytes. The zero value marks none.
// A backward scan restarts at the element left of a head.
type heads struct {
	flags []byte
	size  int
}

// between returns the flags that make a scan restart at elements lo to hi-1.
func (h heads) between(lo, hi int, backward bool) []byte {
	if backward {
		lo, hi = lo+1, hi+1
	}
	return h.flags[lo*h.size : min(hi*h.size, len(h.flags))]
}

// firstRun returns how many of elements lo to hi-1 a scan passes before it first restarts.
func (h heads) firstRun(lo, hi int, backward bool) int {
	flags := h.between(lo, hi, backward)
	if backward {
		if at := lastNonzero(flags); at >= 0 {
			return hi - lo - 1 - at/h.size
		}
	} else if at := firstNonzero(flags); at >= 0 {
		return at / h.size
	}
	return hi - lo
}

// lastRun returns those of elements lo to hi-1 that a scan passes from its last restart on, and whether it has one.
func (h heads) lastRun(lo, hi int, backward bool) (from, to int, restarts bool) {
	flags := h.between(lo, hi, backward)
	if backward {
		if at := firstNonzero(flags); at >= 0 {
			return lo, lo + at/h.size + 1, true
		}
	} else if at := lastNonzero(flags); at >= 0 {
		return lo + at/h.size, hi, true
	}
	return lo, hi, false
}

// attach gives w its flags. They are read as whole words, so those at the very end are copied to where there is room.
func (h heads) attach(w *walk) {
	lo := min(w.first, w.first+(w.n-1)*w.step)
	flags := h.between(lo, lo+w.n, w.step < 0)
	const wordBytes = 8
	if (lo+w.n+1)*h.size+wordBytes > len(h.flags) {
		flags = append(slices.Clip(flags), make([]byte, wordBytes)...)
	}
	w.flags, w.flagMask = unsafe.Pointer(&flags[0]), math.MaxUint64>>(64-8*h.size)
	w.flag, w.flagStep = (w.first-lo)*h.size, w.step*h.size
}

func allZero(b *[32]byte) bool {
	words := binary.LittleEndian
	return words.Uint64(b[:])|words.Uint64(b[8:])|words.Uint64(b[16:])|words.Uint64(b[24:]) == 0
}

func firstNonzero(b []byte) int {
	i := 0
	for i+32 <= len(b) && allZero((*[32]byte)(b[i:])) {
		i += 32
	}
	for ; i+8 <= len(b); i += 8 {
		if word := binary.LittleEndian.Uint64(b[i:]); word != 0 {
			return i + bits.TrailingZeros64(word)/8
		}
	}
	for ; i < len(b); i++ {
		if b[i] != 0 {
			return i
		}
	}
	return -1
}

func lastNonzero(b []byte) int {
	i := len(b)
	for i >= 32 && allZero((*[32]byte)(b[i-32:])) {
		i -= 32
	}
	for ; i >= 8; i -= 8 {
		if word := binary.LittleEndian.Uint64(b[i-8:]); word != 0 {
			return i - 1 - bits.LeadingZeros64(word)/8
		}
	}
	for i--; i >= 0 && b[i] == 0; {
		i--
	}
	return i
}
