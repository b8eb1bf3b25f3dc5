package gpu

import (
	"fmt"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Add implements primitive.Set.
func (Primitives) Add(c *device.Call, job primitive.Add) {
	k := c.Own("elementwise.cu", fmt.Sprintf("elementwise<%s, Add<%[1]s>>", wrapping(job.Out.Type)))
	c.Launch(k, threadPerPack(job.Out), at(job.Out.Memory), at(job.A.Memory), at(job.B.Memory), number(job.Out.Len()))
}
