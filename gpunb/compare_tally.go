package gpunb

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gpunb/gpunb/internal/cvalue"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/element"
)

// compareChunkBytes is large enough for a quick copy from a GPU, and small enough to stay in the host's cache.
const compareChunkBytes = 512 << 10

// allowance is the error that a float may have.
type allowance struct{ rel, abs float64 }

func defaultAllowance(floatBytes int) allowance {
	if floatBytes == 4 {
		return allowance{1e-5, 1e-6}
	}
	return allowance{1e-12, 1e-13}
}

// scalarField is one number or bool within an element.
type scalarField struct {
	offset, size int
	class        element.Class
	names        []string // of the struct fields that it lies in
}

// fieldPair is a scalar of got and its counterpart in want.
type fieldPair struct {
	got, want scalarField
	allowed   allowance
}

// errorTally is what a pass over two arrays finds.
type errorTally struct {
	pairs                        []fieldPair
	wrong                        int
	firstWrong                   []int
	largestWrong, largestAllowed errorAt
}

// errorAt is an absolute error and its index. The size is infinite where only one side is finite.
type errorAt struct {
	size  float64
	index int
}

func isComparableElement(t reflect.Type) bool {
	_, err := element.Of(t)
	return err == nil
}

// newTally pairs the scalars of two element types, or reports that they do not correspond.
func newTally(got, want reflect.Type, allowed *allowance) (t *errorTally, ok bool) {
	gotFields, wantFields := scalarFields(got, 0), scalarFields(want, 0)
	if len(gotFields) != len(wantFields) {
		return nil, false
	}
	t = &errorTally{}
	for i, g := range gotFields {
		pair := fieldPair{g, wantFields[i], defaultAllowance(min(g.size, wantFields[i].size))}
		if g.class != pair.want.class && (!g.isInteger() || !pair.want.isInteger()) {
			return nil, false
		}
		if allowed != nil {
			pair.allowed = *allowed
		}
		t.pairs = append(t.pairs, pair)
	}
	return t, true
}

// scalarFields lists the scalars in t. Padding and blank fields, which kernels leave undefined, are not among them.
func scalarFields(t reflect.Type, offset int) []scalarField {
	var fields []scalarField
	switch size := int(t.Size()); t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Name != "_" {
				for _, scalar := range scalarFields(field.Type, offset+int(field.Offset)) {
					scalar.names = append(scalar.names, field.Name)
					fields = append(fields, scalar)
				}
			}
		}
	case reflect.Array:
		for i := range t.Len() {
			fields = append(fields, scalarFields(t.Elem(), offset+i*int(t.Elem().Size()))...)
		}
	case reflect.Complex64, reflect.Complex128:
		fields = []scalarField{{offset, size / 2, element.Float, nil}, {offset + size/2, size / 2, element.Float, nil}}
	default:
		scalar, _ := element.Of(t) // the whole element has been checked
		fields = []scalarField{{offset, size, scalar.Class, nil}}
	}
	return fields
}

// allowances describes the distinct tolerances in use.
func (t *errorTally) allowances() []string {
	var texts []string
	for _, pair := range t.pairs {
		text := fmt.Sprintf("%g + %g × |want|", pair.allowed.abs, pair.allowed.rel)
		if pair.got.class == element.Float && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// scan compares the elements that both arrays have, a chunk at a time.
func (t *errorTally) scan(got, want display.Array) {
	gotSize, wantSize := int(got.Elem.Size()), int(want.Elem.Size())
	n := min(got.Len(), want.Len())
	chunk := min(n, max(compareChunkBytes/max(gotSize, wantSize), 1))
	gotChunk, wantChunk := got.Buffer(chunk), want.Buffer(chunk)
	isWrong := make([]bool, chunk)
	for first := 0; first < n; first += chunk {
		count := min(chunk, n-first)
		g, w := gotChunk.Slice(0, count), wantChunk.Slice(0, count)
		got.Read(g, first)
		want.Read(w, first)
		if got.Elem == want.Elem && bytes.Equal(cvalue.Bytes(g), cvalue.Bytes(w)) {
			continue
		}
		clear(isWrong)
		for _, pair := range t.pairs {
			t.judge(pair, strided{g.UnsafePointer(), gotSize}, strided{w.UnsafePointer(), wantSize}, first, isWrong[:count])
		}
		for i, wrong := range isWrong[:count] {
			if !wrong {
				continue
			}
			if t.wrong++; t.wrong <= display.WrongKept {
				t.firstWrong = append(t.firstWrong, first+i)
			}
		}
	}
}

// strided is a run of elements in host memory.
type strided struct {
	base unsafe.Pointer
	size int
}

func (s strided) at(i int, f scalarField) unsafe.Pointer {
	return unsafe.Add(s.base, i*s.size+f.offset)
}

// judge compares one scalar of each element of a chunk that starts at index first.
func (t *errorTally) judge(pair fieldPair, got, want strided, first int, isWrong []bool) {
	for i := range isWrong {
		g, w := got.at(i, pair.got), want.at(i, pair.want)
		var size, allowed float64
		if pair.got.class == element.Float {
			size, allowed = pair.allowed.measure(pair.got.float(g), pair.want.float(w))
		} else {
			size = pair.got.integer(g).distance(pair.want.integer(w))
		}
		largest := &t.largestAllowed
		if size > allowed {
			isWrong[i], largest = true, &t.largestWrong
		}
		if size > largest.size {
			*largest = errorAt{size, first + i}
		}
	}
}

// measure returns the error of got, and the error that it may have.
func (a allowance) measure(got, want float64) (size, allowed float64) {
	if size = math.Abs(got - want); size <= math.MaxFloat64 {
		return size, a.abs + a.rel*math.Abs(want)
	}
	if got == want || math.IsNaN(got) && math.IsNaN(want) {
		return 0, 0
	}
	return math.Inf(1), 0
}

func (f scalarField) isInteger() bool {
	return f.class == element.Signed || f.class == element.Unsigned
}

func (f scalarField) float(p unsafe.Pointer) float64 {
	if f.size == 4 {
		return float64(*(*float32)(p))
	}
	return *(*float64)(p)
}

// wideInteger holds any int64 and any uint64 exactly.
type wideInteger struct {
	magnitude uint64
	negative  bool
}

func (f scalarField) integer(p unsafe.Pointer) wideInteger {
	var bits uint64
	switch f.size {
	case 1:
		bits = uint64(*(*uint8)(p))
	case 2:
		bits = uint64(*(*uint16)(p))
	case 4:
		bits = uint64(*(*uint32)(p))
	default:
		bits = *(*uint64)(p)
	}
	unused := 64 - 8*f.size
	if signed := int64(bits) << unused >> unused; f.class == element.Signed && signed < 0 {
		return wideInteger{-uint64(signed), true}
	}
	if f.class == element.Bool {
		bits = min(bits, 1) // a kernel may write any nonzero byte for true
	}
	return wideInteger{magnitude: bits}
}

// distance is zero only for equal values, because it subtracts before it rounds.
func (a wideInteger) distance(b wideInteger) float64 {
	if a.negative != b.negative {
		return float64(a.magnitude) + float64(b.magnitude)
	}
	return float64(max(a.magnitude, b.magnitude) - min(a.magnitude, b.magnitude))
}
