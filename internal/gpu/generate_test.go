package gpu

import (
	"testing"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

func TestGeneratorsCompileAndFit(t *testing.T) {
	compileAndFit(t, func(set Primitives, c *device.Call) {
		for _, a := range everyWidth(t) {
			set.Iota(c, a)
			set.Random(c, primitive.Random{Out: a})
		}
		set.RandMD5(c, primitive.RandMD5{Out: arrayOf[uint32](t, manyElements)})
	})
}
