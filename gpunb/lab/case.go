package lab

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/display"
)

// Case is one launch of an answer, which an exercise's Spec describes.
type Case struct {
	// N is the size to try.
	N int
	// Rand is the only source of chance that a Spec should use, so that a seed repeats a check.
	Rand *rand.Rand
	// Launch is the shape that the answer is launched with. Its Stream is not used.
	Launch gpunb.Config

	pictured bool
	args     []argument
	limits   []limit
}

// Number is what an exercise's arguments are made of.
type Number interface {
	int8 | int16 | int32 | int64 | int | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

type role uint8

const (
	scalar role = iota
	input
	output
	updated
)

type argument struct {
	name string
	role role
	// given is what the kernel gets, and want is what it must leave there. Both are slices, but for a scalar.
	given, want any
	shape       []int
	// compare takes the bytes that the kernel left, or nil if it wrote none, and returns them as a slice.
	compare func(left []byte, tolerance float64) (got any, wrong []int)
}

// In declares the kernel's next argument: an array that it must not write to. The shape is a length, or rows and columns.
// The elements are small random numbers, which the Spec may change. Floats among them are multiples of 1/4, so that sums
// of up to some thousands of their products are exact in any order.
func In[T Number](c *Case, name string, shape ...int) []T {
	values := make([]T, length("lab.In", name, shape))
	var zero T
	signed, float := zero-1 < 0, (zero+1)/2 != 0
	for i, rank := range c.Rand.Perm(len(values)) {
		switch {
		case c.pictured: // different numbers can be followed by eye
			values[i] = T(1 + rank%99)
		case float:
			values[i] = T(c.Rand.IntN(129)-64) / 4
		case signed:
			values[i] = T(c.Rand.IntN(129) - 64)
		default:
			values[i] = T(c.Rand.IntN(129))
		}
	}
	declare(c, name, input, values, values, shape)
	return values
}

// Out declares an array whose every element the kernel must write. It returns zeros, which the Spec replaces with the right
// answer. The kernel finds junk there. The shape is a length, or rows and columns.
func Out[T Number](c *Case, name string, shape ...int) []T {
	const junk = 123
	n := length("lab.Out", name, shape)
	want := make([]T, n)
	declare(c, name, output, slices.Repeat([]T{junk}, n), want, shape)
	return want
}

// InOut declares an array that starts with the given elements, and that the kernel may read and write: a sum to add to, say.
// It returns a copy, which the Spec turns into the right answer.
func InOut[T Number](c *Case, name string, start []T) []T {
	want := append([]T{}, start...)
	declare(c, name, updated, append([]T{}, start...), want, []int{len(start)})
	return want
}

// Scalar declares an argument that is one number, and returns it. A Go int is an int in CUDA C too.
func Scalar[T Number](c *Case, name string, value T) T {
	c.args = append(c.args, argument{name: name, given: value})
	return value
}

func length(op, name string, shape []int) int {
	if len(shape) == 0 || slices.Min(shape) < 0 {
		refuse(op, "%s has the shape %v; give a length, or rows and columns, of 0 or more", name, shape)
	}
	n := 1
	for _, extent := range shape {
		n *= extent
	}
	return n
}

func declare[T Number](c *Case, name string, r role, given, want []T, shape []int) {
	compare := func(left []byte, tolerance float64) (any, []int) {
		got := slices.Clone(given)
		copy(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(got))), len(got)*int(unsafe.Sizeof(T(0)))), left)
		var wrong []int
		for i := range got {
			if !agree(got[i], want[i], tolerance) {
				wrong = append(wrong, i)
			}
		}
		return got, wrong
	}
	c.args = append(c.args, argument{name, r, given, want, shape, compare})
}

func agree[T Number](got, want T, tolerance float64) bool {
	g, w := float64(got), float64(want)
	if float := T(1)/2 != 0; !float || got == want || math.IsInf(w, 0) {
		return got == want
	}
	return math.Abs(g-w) <= tolerance*(1+math.Abs(w)) || math.IsNaN(g) && math.IsNaN(w)
}

var cTypes = map[reflect.Kind]string{
	reflect.Int8: "signed char", reflect.Int16: "short", reflect.Int32: "int", reflect.Int64: "long long", reflect.Int: "long long",
	reflect.Uint8: "unsigned char", reflect.Uint16: "unsigned short", reflect.Uint32: "unsigned", reflect.Uint64: "unsigned long long",
	reflect.Float32: "float", reflect.Float64: "double",
}

func (a *argument) inC() string {
	switch t := reflect.TypeOf(a.given); {
	case t.Kind() == reflect.Int:
		return "int " + a.name
	case a.role == scalar:
		return cTypes[t.Kind()] + " " + a.name
	case a.role == input:
		return "const " + cTypes[t.Elem().Kind()] + " *" + a.name
	default:
		return cTypes[t.Elem().Kind()] + " *" + a.name
	}
}

func (a *argument) array(name, where string, values any) display.Array {
	drawn := display.FromSlice(reflect.ValueOf(values))
	drawn.Name, drawn.Where, drawn.Shape = name, where, a.shape
	return drawn
}

// describe gives the scalars and the launch.
func (c *Case) describe() string {
	var parts []string
	for _, a := range c.args {
		if a.role == scalar {
			parts = append(parts, fmt.Sprintf("%s = %v", a.name, a.given))
		}
	}
	if parts == nil {
		parts = []string{fmt.Sprintf("size %d", c.N)}
	}
	return strings.Join(parts, ", ") + ", in " + c.Launch.String()
}

// draw puts what is given above what is wanted.
func (c *Case) draw() display.Block {
	var given, wanted []display.Array
	for _, a := range c.args {
		if a.role == input || a.role == updated {
			given = append(given, a.array(a.name, "given", a.given))
		}
		if a.role == output || a.role == updated {
			wanted = append(wanted, a.array(a.name, "wanted", a.want))
		}
	}
	all := slices.Concat(given, wanted)
	if !slices.ContainsFunc(all, func(a display.Array) bool { return !a.IsStrip() }) {
		return display.Strips(all...)
	}
	var blocks []display.Block
	for _, a := range all {
		if a.IsStrip() {
			blocks = append(blocks, display.Strips(a))
		} else {
			blocks = append(blocks, display.Grids(a))
		}
	}
	return display.Beside(blocks...)
}
