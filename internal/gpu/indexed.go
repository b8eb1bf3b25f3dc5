package gpu

import (
	"fmt"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Gather implements primitive.Set.
func (Primitives) Gather(c *device.Call, job primitive.Gather) {
	word := 8
	for (uint64(job.Out.Type.Size)|uint64(job.Out.Ptr)|uint64(job.In.Ptr))%uint64(word) != 0 {
		word /= 2
	}
	k := c.Own("gather.cu", fmt.Sprintf("gather<%s>", element.Word(word)))
	words := job.Out.Size / word
	c.Launch(k, threadEach(words),
		at(job.Out.Memory), at(job.In.Memory), at(job.Order.Memory), number(words), number(job.Out.Type.Size/word))
}
