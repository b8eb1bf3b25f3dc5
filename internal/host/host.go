// Package host runs the primitives in parallel Go, on memory in this process.
package host

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Primitives implements primitive.Set.
type Primitives struct{}

var _ primitive.Set = Primitives{}

// grain is the fewest elements that are worth waking another core for.
const grain = 1 << 15

type (
	word interface {
		uint8 | uint16 | uint32 | uint64
	}
	float  interface{ float32 | float64 }
	number interface {
		word | float | int8 | int16 | int32 | int64
	}
)

func elements[T any](a primitive.Array) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(a.Host))), a.Size/max(1, int(unsafe.Sizeof(zero))))
}

// bySize picks one of a generic function's instances, by the size of its element.
func bySize[F any](t *element.Type, one, two, four, eight F) F {
	switch t.Size {
	case 1:
		return one
	case 2:
		return two
	case 4:
		return four
	default:
		return eight
	}
}
