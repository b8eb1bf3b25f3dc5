package host

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// arrayOf shares the memory of xs, which is not empty.
func arrayOf[T any](t *testing.T, xs []T) primitive.Array {
	t.Helper()
	elem, err := element.Of(reflect.TypeFor[T]())
	if err != nil {
		t.Fatal(err)
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&xs[0])), len(xs)*elem.Size)
	return primitive.Array{Memory: driver.Memory{Size: len(bytes), Host: bytes}, Type: elem}
}
