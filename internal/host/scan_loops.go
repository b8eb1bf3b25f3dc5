package host

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Go calls a function that is passed to a loop, but compiles a generic loop anew for each size of array.
// So an operator is given as an array type, whose length is a constant in that loop.
type (
	sum      = [primitive.Sum]byte
	product  = [primitive.Product]byte
	minimum  = [primitive.Minimum]byte
	maximum  = [primitive.Maximum]byte
	operator interface {
		sum | product | minimum | maximum
	}
)

// scanLoops are the loops for one type and operator. Single values go to and from them in the low bytes of a word.
type scanLoops interface {
	total(in unsafe.Pointer, n int, identity uint64) uint64
	rows(w *walk)
	segments(w *walk)
}

// walk is the work of a loop: n elements from index `first` on, in steps of 1 or -1.
type walk struct {
	out, in        unsafe.Pointer
	first, n, step int
	exclusive      bool
	identity       uint64

	// For rows: the walk is made count times, pitch elements apart, and each time goes on from `before`.
	count, pitch int
	before       uint64

	// For segments: one starts at the first element, and at each whose flag is set. The flag for element i is the word
	// at flags + (i - flagged) * flagSize, under flagMask.
	flags             unsafe.Pointer
	flagged, flagSize int
	flagMask          uint64
}

func loopsFor(op primitive.Operator, t *element.Type) scanLoops {
	switch op {
	case primitive.Sum:
		return wrappingLoops[sum](t)
	case primitive.Product:
		return wrappingLoops[product](t)
	case primitive.Minimum:
		return orderingLoops[minimum](t)
	default:
		return orderingLoops[maximum](t)
	}
}

func wrappingLoops[Op operator](t *element.Type) scanLoops {
	if t.Class == element.Float {
		return bySize[scanLoops](t, nil, nil, loops[float32, Op]{}, loops[float64, Op]{})
	}
	return bySize[scanLoops](t, loops[uint8, Op]{}, loops[uint16, Op]{}, loops[uint32, Op]{}, loops[uint64, Op]{})
}

func orderingLoops[Op operator](t *element.Type) scanLoops {
	if t.Class == element.Signed {
		return bySize[scanLoops](t, loops[int8, Op]{}, loops[int16, Op]{}, loops[int32, Op]{}, loops[int64, Op]{})
	}
	return wrappingLoops[Op](t)
}

// loops combine neighbours with each other before they combine them with the running value,
// since a plain loop spends its time waiting for that value.
type loops[T number, Op operator] struct{}

func (loops[T, Op]) apply(a, b T) T {
	var op Op
	switch primitive.Operator(len(op)) {
	case primitive.Sum:
		return a + b
	case primitive.Product:
		return a * b
	case primitive.Minimum:
		return min(a, b)
	default:
		return max(a, b)
	}
}

func (loops[T, Op]) at(data unsafe.Pointer, i int) *T {
	return (*T)(unsafe.Add(data, i*int(unsafe.Sizeof(T(0)))))
}

func (l loops[T, Op]) total(in unsafe.Pointer, n int, identity uint64) uint64 {
	total := (*T)(unsafe.Pointer(&identity))
	a, b, c, d := *total, *total, *total, *total
	i := 0
	for ; i+8 <= n; i += 8 {
		x := (*[8]T)(unsafe.Pointer(l.at(in, i)))
		a, b = l.apply(a, l.apply(x[0], x[1])), l.apply(b, l.apply(x[2], x[3]))
		c, d = l.apply(c, l.apply(x[4], x[5])), l.apply(d, l.apply(x[6], x[7]))
	}
	for ; i < n; i++ {
		d = l.apply(d, *l.at(in, i))
	}
	*total = l.apply(l.apply(a, b), l.apply(c, d))
	return identity
}

func (l loops[T, Op]) rows(w *walk) {
	out, in, step, exclusive := w.out, w.in, w.step, w.exclusive
	for row := range w.count {
		running := *(*T)(unsafe.Pointer(&w.before))
		i := w.first + row*w.pitch
		for end := i + w.n&^3*step; i != end; i += step {
			i0 := i
			i1 := i0 + step
			i2 := i1 + step
			i = i2 + step
			a, c := *l.at(in, i0), *l.at(in, i2)
			ab := l.apply(a, *l.at(in, i1))
			abcd := l.apply(ab, l.apply(c, *l.at(in, i)))
			a, ab = l.apply(running, a), l.apply(running, ab)
			c, abcd = l.apply(ab, c), l.apply(running, abcd)
			if exclusive {
				*l.at(out, i0), *l.at(out, i1), *l.at(out, i2), *l.at(out, i) = running, a, ab, c
			} else {
				*l.at(out, i0), *l.at(out, i1), *l.at(out, i2), *l.at(out, i) = a, ab, c, abcd
			}
			running = abcd
		}
		for end := i + w.n&3*step; i != end; i += step {
			next := l.apply(running, *l.at(in, i))
			if !exclusive {
				running = next
			}
			*l.at(out, i), running = running, next
		}
	}
}

func (l loops[T, Op]) segments(w *walk) {
	out, in, step := w.out, w.in, w.step
	identity := *(*T)(unsafe.Pointer(&w.identity))
	running := identity
	flags, flag, flagStep, mask := w.flags, (w.first-w.flagged)*w.flagSize, step*w.flagSize, w.flagMask
	for i, end := w.first, w.first+w.n*step; i != end; i += step {
		if *(*uint64)(unsafe.Add(flags, flag))&mask != 0 {
			running = identity
		}
		flag += flagStep
		next := l.apply(running, *l.at(in, i))
		if !w.exclusive {
			running = next
		}
		*l.at(out, i), running = running, next
	}
}
