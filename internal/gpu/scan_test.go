package gpu

import (
	"testing"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

func TestScansCompileAndFit(t *testing.T) {
	compileAndFit(t, func(set Primitives, c *device.Call) {
		for i, a := range everyWidth(t) {
			set.Scan(c, primitive.Scan{Out: a, In: a, Operator: primitive.Sum + primitive.Operator(i), Backward: i%2 == 0})
		}
	})
}
