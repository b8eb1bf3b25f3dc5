package gpu

import (
	"testing"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

func TestElementwiseCompileAndFit(t *testing.T) {
	compileAndFit(t, func(set Primitives, c *device.Call) {
		for _, a := range everyWidth(t) {
			set.Add(c, primitive.Add{Out: a, A: a, B: a})
		}
	})
}
