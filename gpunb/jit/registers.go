package jit

import (
	"reflect"
	"unsafe"
)

// On amd64 and arm64, Go passes each number in a function's arguments and results in the next free register of its class,
// integer or float. So a function with few enough numbers, and no arrays, can be called as a registerFunc.
type registerFunc func(i0, i1, i2, i3, i4, i5, i6, i7 uint64, f0, f1, f2, f3, f4, f5, f6, f7 float64) (
	j0, j1, j2, j3 uint64, g0, g1, g2, g3 float64)

const argumentRegisters, resultRegisters = 8, 4 // of each class

// A frame holds the registers for one element. Its results replace its arguments.
type frame struct {
	integers [argumentRegisters]uint64
	floats   [argumentRegisters]float64
}

// A slot is where a number lies in an element of a column, and in a frame.
type slot struct {
	column                 int
	offset, size, register uintptr
}

// A layout gives registers to the arguments of a function, or to its result.
type layout struct {
	slots            []slot
	integers, floats uintptr
}

// add reports whether a value of type t goes in registers.
func (l *layout) add(t reflect.Type, column int, offset uintptr) bool {
	float := func(offset, size uintptr) {
		l.slots = append(l.slots, slot{column, offset, size, unsafe.Offsetof(frame{}.floats) + 8*l.floats})
		l.floats++
	}
	switch t.Kind() {
	case reflect.Array:
		return false
	case reflect.Struct:
		for field := range t.Fields() {
			if !l.add(field.Type, column, offset+field.Offset) {
				return false
			}
		}
	case reflect.Complex64, reflect.Complex128:
		float(offset, t.Size()/2)
		float(offset+t.Size()/2, t.Size()/2)
	case reflect.Float32, reflect.Float64:
		float(offset, t.Size())
	default:
		l.slots = append(l.slots, slot{column, offset, t.Size(), 8 * l.integers})
		l.integers++
	}
	return true
}

// registerLoop returns a loop without reflection, or nil if fn's arguments or its result do not go in registers.
// Their types hold no pointers.
func registerLoop(fn reflect.Value) loop {
	if !registersWork() {
		return nil
	}
	return uncheckedRegisterLoop(fn)
}

func uncheckedRegisterLoop(fn reflect.Value) loop {
	var arguments, result layout
	fits := result.add(fn.Type().Out(0), 0, 0)
	for i := range fn.Type().NumIn() {
		fits = fits && arguments.add(fn.Type().In(i), i, 0)
	}
	if !fits || max(arguments.integers, arguments.floats) > argumentRegisters || max(result.integers, result.floats) > resultRegisters {
		return nil
	}
	var call registerFunc
	reflect.NewAt(fn.Type(), unsafe.Pointer(&call)).Elem().Set(fn)

	return func(out column, in []column, lo, hi int, at *int) {
		var frames [64]frame
		register := func(s slot) column {
			return column{unsafe.Add(unsafe.Pointer(&frames), s.register), int(unsafe.Sizeof(frame{}))}
		}
		for ; lo < hi; lo += len(frames) {
			n := min(hi-lo, len(frames))
			for _, s := range arguments.slots {
				move(register(s), in[s.column].from(lo, s.offset), n, s.size)
			}
			for k := range frames[:n] {
				i, f := &frames[k].integers, &frames[k].floats
				*at = lo + k
				i[0], i[1], i[2], i[3], f[0], f[1], f[2], f[3] = call(
					i[0], i[1], i[2], i[3], i[4], i[5], i[6], i[7], f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7])
			}
			for _, s := range result.slots {
				move(out.from(lo, s.offset), register(s), n, s.size)
			}
		}
	}
}

// from returns the column of one field, starting at element i.
func (c column) from(i int, offset uintptr) column {
	return column{unsafe.Add(c.at(i), offset), c.stride}
}

func move(to, from column, n int, size uintptr) {
	switch size {
	case 1:
		moveAs[uint8](to, from, n)
	case 2:
		moveAs[uint16](to, from, n)
	case 4:
		moveAs[uint32](to, from, n)
	default:
		moveAs[uint64](to, from, n)
	}
}

func moveAs[Word any](to, from column, n int) {
	for i := range n {
		*(*Word)(to.at(i)) = *(*Word)(from.at(i))
	}
}
