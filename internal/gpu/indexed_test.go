package gpu

import (
	"testing"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

func TestIndexedCompileAndFit(t *testing.T) {
	compileAndFit(t, func(set Primitives, c *device.Call) {
		ints := arrayOf[uint32](t, manyElements)
		set.Gather(c, primitive.Gather{Out: ints, In: ints, Order: arrayOf[int64](t, manyElements)})
	})
}
