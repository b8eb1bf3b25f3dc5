package host

import (
	"math"
	"unsafe"

	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// A digit is a byte, so that most can be loaded from their keys with no arithmetic.
const (
	digitBits   = 8
	digitValues = 1 << digitBits
)

// keyOrder turns keys into integers that sort upward.
type keyOrder[K word] struct {
	infinity        K // the bits of +Inf, or 0 for integer keys
	flip, mask      K // mask has the bits that count, and flip those of them that sort downward
	lowBit, highBit uint8
}

func keyOrderOf[K word](job primitive.Sort) keyOrder[K] {
	o := keyOrder[K]{mask: K(1)<<job.HighBit - K(1)<<job.LowBit, lowBit: uint8(job.LowBit), highBit: uint8(job.HighBit)}
	o.flip = K(job.Flip()) & o.mask
	if t := job.KeysIn.Type; t.Class == element.Float {
		o.infinity = K(bySize(t, 0, 0, uint64(math.Float32bits(float32(math.Inf(1)))), math.Float64bits(math.Inf(1))))
	}
	return o
}

// floatRank counts up or down from the middle of K's range, which gives -0 and +0 one value. Every NaN is 0.
func floatRank[K word](key, infinity K) K {
	magnitude, negative, middle := key<<1>>1, -(key >> (8*unsafe.Sizeof(key) - 1)), ^(^K(0) >> 1)
	if key = middle + (magnitude ^ negative - negative); magnitude > infinity {
		key = 0
	}
	return key
}

func (o keyOrder[K]) rank(key K) K {
	if o.infinity != 0 {
		key = floatRank(key, o.infinity)
	}
	return key&o.mask ^ o.flip
}

// asIntegers returns an order of plain bits for the floats whose rank has the same highest digit as key's. They have one
// sign, so there is such an order unless NaNs or zeros may be among them.
func (o keyOrder[K]) asIntegers(key K) (integers keyOrder[K], ok bool) {
	const zeros = digitValues / 2
	top := o.shiftOf(o.digits() - 1)
	digit := uint8(floatRank(key, o.infinity) >> top)
	if o.infinity = 0; digit < zeros {
		o.flip = ^o.flip
	}
	return o, digit != 0 && digit != zeros
}

func (o keyOrder[K]) ascends(keys []K) bool {
	var last K
	for _, key := range keys {
		rank := o.rank(key)
		if rank < last {
			return false
		}
		last = rank
	}
	return true
}

func (o keyOrder[K]) digits() int { return (int(o.highBit-o.lowBit) + digitBits - 1) / digitBits }

func (o keyOrder[K]) shiftOf(digit int) uint { return (uint(o.lowBit) + uint(digit)*digitBits) % 64 }

// flipOf returns the bits of a digit that sort downward. Columns leave them unflipped: it is enough to reorder the counts.
func (o keyOrder[K]) flipOf(digit int) uint8 { return uint8(o.flip >> o.shiftOf(digit)) }

// column returns one digit of each of one or more keys. It is valid until the worker's next column.
func (w *worker[K, V]) column(keys []K, o keyOrder[K], digit int) column {
	shift := o.shiftOf(digit)
	mask := uint8(o.mask >> shift)
	if o.infinity == 0 && shift%8 == 0 && mask == math.MaxUint8 {
		// Like the GPUs that it shares arrays with, the host stores a word's lowest byte first.
		return column{first: unsafe.Add(unsafe.Pointer(&keys[0]), shift/8), n: len(keys)}
	}
	w.digits = resized(w.digits, len(keys))
	if o.infinity == 0 {
		cutDigits(w.digits, keys, shift, mask)
	} else {
		cutFloatDigits(w.digits, keys, shift, o.infinity)
	}
	return column{first: unsafe.Pointer(&w.digits[0]), n: len(keys), packed: true}
}

func cutDigits[K word](digits []uint8, keys []K, shift uint, mask uint8) {
	digits = digits[:len(keys)]
	for i, key := range keys {
		digits[i] = uint8(uint64(key)>>(shift%64)) & mask
	}
}

func cutFloatDigits[K word](digits []uint8, keys []K, shift uint, infinity K) {
	digits = digits[:len(keys)]
	for i, key := range keys {
		digits[i] = uint8(uint64(floatRank(key, infinity)) >> (shift % 64))
	}
}
