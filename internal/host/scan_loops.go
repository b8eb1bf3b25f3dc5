package host

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Go calls a function that is passed to a loop, but compiles a generic loop anew for each size of array.
// So an operator is given as an array type, whose length is a constant in that loop.
type (
	addOp    = [primitive.Sum]byte
	mulOp    = [primitive.Product]byte
	minOp    = [primitive.Minimum]byte
	maxOp    = [primitive.Maximum]byte
	operator interface{ addOp | mulOp | minOp | maxOp }
)

type walkKind int

const (
	walkTotal        walkKind = iota // combines the elements, and writes nothing
	walkRows                         // scans `count` rows that are `pitch` elements apart, each on from the carry
	walkShortRows                    // the same for rows of a few elements, each from the identity
	walkSegments                     // scans, and restarts at each set flag, of which the first element has one; n is even
	walkByteSegments                 // the same, forward, for flags of one byte; n is a multiple of 8
)

// walk is the work of an inner loop: n elements from index `first` on, in steps of 1 or -1.
// Single values are in the low bytes of a word.
type walk struct {
	kind           walkKind
	out, in        unsafe.Pointer
	first, n, step int
	exclusive      bool
	identity       uint64
	carry          uint64 // what came before the walk
	count, pitch   int

	// The first element's flag is the word at flags + flag, under flagMask.
	flags          unsafe.Pointer
	flag, flagStep int
	flagMask       uint64
}

// A walkFunc does a walk, and returns the carry for the next.
type walkFunc = func(*walk) uint64

func walkerFor(op primitive.Operator, t *element.Type) walkFunc {
	switch isSigned := t.Class == element.Signed; {
	case t.Class == element.Float && t.Size == 4:
		return byOperator(op, walker[float32, addOp], walker[float32, mulOp], walker[float32, minOp], walker[float32, maxOp])
	case t.Class == element.Float:
		return byOperator(op, walker[float64, addOp], walker[float64, mulOp], walker[float64, minOp], walker[float64, maxOp])
	case isSigned && op == primitive.Minimum:
		return bySize(t, walker[int8, minOp], walker[int16, minOp], walker[int32, minOp], walker[int64, minOp])
	case isSigned && op == primitive.Maximum:
		return bySize(t, walker[int8, maxOp], walker[int16, maxOp], walker[int32, maxOp], walker[int64, maxOp])
	default:
		return bySize(t,
			byOperator(op, walker[uint8, addOp], walker[uint8, mulOp], walker[uint8, minOp], walker[uint8, maxOp]),
			byOperator(op, walker[uint16, addOp], walker[uint16, mulOp], walker[uint16, minOp], walker[uint16, maxOp]),
			byOperator(op, walker[uint32, addOp], walker[uint32, mulOp], walker[uint32, minOp], walker[uint32, maxOp]),
			byOperator(op, walker[uint64, addOp], walker[uint64, mulOp], walker[uint64, minOp], walker[uint64, maxOp]))
	}
}

func byOperator(op primitive.Operator, walkers ...walkFunc) walkFunc {
	return walkers[op-primitive.Sum]
}

// walker holds all the inner loops, with closures for helpers, since every instance of a generic function slows each
// notebook cell's link. Its loops are unrolled, and combine neighbours with each other before they combine them with
// the running value, which is what a plain loop spends its time waiting for.
func walker[T number, Op operator](w *walk) (nextCarry uint64) {
	var op Op
	apply := func(a, b T) T {
		switch len(op) {
		case len(addOp{}):
			return a + b
		case len(mulOp{}):
			return a * b
		case len(minOp{}):
			return min(a, b)
		default:
			return max(a, b)
		}
	}
	at := func(data unsafe.Pointer, i int) *T { return (*T)(unsafe.Add(data, i*int(unsafe.Sizeof(T(0))))) }
	eight := func(data unsafe.Pointer, i int) *[8]T { return (*[8]T)(unsafe.Pointer(at(data, i))) }
	identity, carry := *(*T)(unsafe.Pointer(&w.identity)), *(*T)(unsafe.Pointer(&w.carry))
	result := (*T)(unsafe.Pointer(&nextCarry))
	out, in, i := w.out, w.in, w.first

	switch w.kind {
	case walkTotal:
		a, b, c, d := identity, identity, identity, identity
		for end := i + w.n&^7; i < end; i += 8 {
			x := eight(in, i)
			a, b = apply(a, apply(x[0], x[1])), apply(b, apply(x[2], x[3]))
			c, d = apply(c, apply(x[4], x[5])), apply(d, apply(x[6], x[7]))
		}
		for end := w.first + w.n; i < end; i++ {
			d = apply(d, *at(in, i))
		}
		*result = apply(carry, apply(apply(a, b), apply(c, d)))

	case walkRows:
		// A float sum is kept apart from the carry, so that small elements are not lost against a large one.
		apart, before, start := len(op) == len(addOp{}) && T(1)/2 != 0, carry, carry
		if apart {
			start = identity
		}
		whole := func(running T) T {
			if apart {
				return before + running
			}
			return running
		}
		inclusive := func(running T, y, x *[8]T, j, k int) T {
			a, b := x[j], x[k]
			y[j], running = whole(apply(running, a)), apply(running, apply(a, b))
			y[k] = whole(running)
			return running
		}
		exclusive := func(running T, y, x *[8]T, j, k int) T {
			a, b := x[j], x[k]
			y[j], y[k] = whole(running), whole(apply(running, a))
			return apply(running, apply(a, b))
		}
		r := start
		for range w.count {
			r = start
			switch end := i + w.n&^7*w.step; {
			case i == end:
			case w.step > 0 && w.exclusive:
				for ; i != end; i += 8 {
					y, x := eight(out, i), eight(in, i)
					r = exclusive(exclusive(exclusive(exclusive(r, y, x, 0, 1), y, x, 2, 3), y, x, 4, 5), y, x, 6, 7)
				}
			case w.step > 0:
				for ; i != end; i += 8 {
					y, x := eight(out, i), eight(in, i)
					r = inclusive(inclusive(inclusive(inclusive(r, y, x, 0, 1), y, x, 2, 3), y, x, 4, 5), y, x, 6, 7)
				}
			case w.exclusive:
				for ; i != end; i -= 8 {
					y, x := eight(out, i-7), eight(in, i-7)
					r = exclusive(exclusive(exclusive(exclusive(r, y, x, 7, 6), y, x, 5, 4), y, x, 3, 2), y, x, 1, 0)
				}
			default:
				for ; i != end; i -= 8 {
					y, x := eight(out, i-7), eight(in, i-7)
					r = inclusive(inclusive(inclusive(inclusive(r, y, x, 7, 6), y, x, 5, 4), y, x, 3, 2), y, x, 1, 0)
				}
			}
			step := w.step
			if end := i + w.n&7*step; w.exclusive {
				for ; i != end; i += step {
					*at(out, i), r = whole(r), apply(r, *at(in, i))
				}
			} else {
				for ; i != end; i += step {
					r = apply(r, *at(in, i))
					*at(out, i) = whole(r)
				}
			}
			i += w.pitch - w.n*step
		}
		*result = whole(r)

	case walkShortRows:
		step, pitch, length := w.step, w.pitch, w.n*w.step
		if end := i + w.count*pitch; w.exclusive {
			for ; i != end; i += pitch {
				r := apply(identity, *at(in, i))
				*at(out, i) = identity
				for j := i + step; j != i+length; j += step {
					*at(out, j), r = r, apply(r, *at(in, j))
				}
			}
		} else {
			for ; i != end; i += pitch {
				r := apply(identity, *at(in, i))
				*at(out, i) = r
				for j := i + step; j != i+length; j += step {
					r = apply(r, *at(in, j))
					*at(out, j) = r
				}
			}
		}

	case walkByteSegments:
		restart := func(running T, flag byte) T {
			if flag != 0 {
				return identity
			}
			return running
		}
		inclusive := func(running T, y, x *[8]T, flags *[8]byte, j int) T {
			running = apply(restart(running, flags[j]), x[j])
			y[j] = running
			return running
		}
		exclusive := func(running T, y, x *[8]T, flags *[8]byte, j int) T {
			running = restart(running, flags[j])
			y[j], running = running, apply(running, x[j])
			return running
		}
		r, flags, n := identity, w.flags, w.n
		out, in = unsafe.Pointer(at(out, i)), unsafe.Pointer(at(in, i))
		if w.exclusive {
			for i := 0; i < n; i += 8 {
				y, x, f := eight(out, i), eight(in, i), (*[8]byte)(unsafe.Add(flags, i))
				r = exclusive(exclusive(exclusive(exclusive(r, y, x, f, 0), y, x, f, 1), y, x, f, 2), y, x, f, 3)
				r = exclusive(exclusive(exclusive(exclusive(r, y, x, f, 4), y, x, f, 5), y, x, f, 6), y, x, f, 7)
			}
		} else {
			for i := 0; i < n; i += 8 {
				y, x, f := eight(out, i), eight(in, i), (*[8]byte)(unsafe.Add(flags, i))
				r = inclusive(inclusive(inclusive(inclusive(r, y, x, f, 0), y, x, f, 1), y, x, f, 2), y, x, f, 3)
				r = inclusive(inclusive(inclusive(inclusive(r, y, x, f, 4), y, x, f, 5), y, x, f, 6), y, x, f, 7)
			}
		}
		*result = r

	case walkSegments:
		flags, flag, flagStep, mask := w.flags, w.flag, w.flagStep, w.flagMask
		restart := func(running T, flag int) T {
			if *(*uint64)(unsafe.Add(flags, flag))&mask != 0 {
				return identity
			}
			return running
		}
		r, step := identity, w.step
		if end := i + w.n&^1*step; w.exclusive {
			for ; i != end; i, flag = i+step, flag+flagStep {
				r = restart(r, flag)
				*at(out, i), r = r, apply(r, *at(in, i))
				i, flag = i+step, flag+flagStep
				r = restart(r, flag)
				*at(out, i), r = r, apply(r, *at(in, i))
			}
		} else {
			for ; i != end; i, flag = i+step, flag+flagStep {
				r = apply(restart(r, flag), *at(in, i))
				*at(out, i) = r
				i, flag = i+step, flag+flagStep
				r = apply(restart(r, flag), *at(in, i))
				*at(out, i) = r
			}
		}
		*result = r
	}
	return nextCarry
}
