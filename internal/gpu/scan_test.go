package gpu

import (
	"testing"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

func TestScansCompileAndFit(t *testing.T) {
	compileAndFit(t, func(set Primitives, c *device.Call) {
		arrays := everyWidth(t)
		for i, a := range arrays {
			job := primitive.Scan{Out: a, In: a, Operator: primitive.Sum + primitive.Operator(i), Backward: i%2 == 0}
			set.Scan(c, job)
			set.Reduce(c, a, job.Operator)

			segmented, inRows := job, job
			segmented.Heads = arrays[len(arrays)-1-i]
			set.Scan(c, segmented)
			pitch := []int{3, 1<<13 - 1}[i/2] // both divide manyElements - 1
			inRows.Rows = primitive.Rows{Count: manyElements/pitch + 1, Len: 1, Pitch: pitch}
			set.Scan(c, inRows)
		}
	})
}
