package gpu

import (
	"testing"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

func TestElementwiseCompileAndFit(t *testing.T) {
	compileAndFit(t, func(set Primitives, c *device.Call) {
		arrays := everyWidth(t)
		for i, a := range arrays {
			for _, operation := range []primitive.Operation{primitive.Operation(i % 3), primitive.Over} {
				set.Arithmetic(c, primitive.Arithmetic{Out: a, A: a, B: a, Operation: operation})
			}
			set.Convert(c, primitive.Convert{Out: arrays[(i+1)%len(arrays)], In: a})
		}
	})
}
