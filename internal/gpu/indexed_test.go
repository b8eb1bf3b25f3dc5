package gpu

import (
	"testing"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

func TestIndexedCompileAndFit(t *testing.T) {
	compileAndFit(t, func(set Primitives, c *device.Call) {
		const n = 1<<32 + 5
		octets, rows, order := arrayOf[uint8](t, n), arrayOf[[2000]float32](t, manyElements), arrayOf[int32](t, manyElements)
		set.Gather(c, primitive.Gather{Out: octets, In: octets, Order: arrayOf[int64](t, n)})
		set.GatherChecking(c, primitive.Gather{Out: rows, In: rows, Order: order})
		set.Scatter(c, primitive.Scatter{Out: rows, In: rows, Order: order})
		set.Scatter(c, primitive.Scatter{Out: octets, In: octets, Order: arrayOf[uint8](t, n)})
	})
}
