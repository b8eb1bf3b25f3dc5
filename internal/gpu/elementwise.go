package gpu

import (
	"fmt"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	convertThreads = 256
	convertGroups  = 4 // for each thread; a group is a pack of the wider type
)

// Arithmetic implements primitive.Set.
func (Primitives) Arithmetic(c *device.Call, job primitive.Arithmetic) {
	name := [...]string{primitive.Plus: "Add", primitive.Minus: "Sub", primitive.Times: "Mul", primitive.Over: "Div"}[job.Operation]
	t := wrapping(job.Out.Type)
	if job.Operation == primitive.Over {
		t = job.Out.Type.CName()
	}
	k := c.Own("elementwise.cu", fmt.Sprintf("elementwise<%s, %s<%[1]s>>", t, name))
	c.Launch(k, threadPerPack(job.Out), at(job.Out.Memory), at(job.A.Memory), at(job.B.Memory), number(job.Out.Len()))
}

// Convert implements primitive.Set.
func (Primitives) Convert(c *device.Call, job primitive.Convert) {
	to, from := job.Out.Type.CName(), job.In.Type.CName()
	if job.Out.Type.IsInteger() && job.In.Type.IsInteger() {
		to = element.Word(job.Out.Type.Size)
		if job.Out.Size < job.In.Size {
			from = element.Word(job.In.Type.Size)
		}
	}
	k := c.Own("convert.cu", fmt.Sprintf("convert<%s, %s, %d, %d>", to, from, convertThreads, convertGroups))
	tiles := ceilDiv(max(job.Out.Size, job.In.Size), convertThreads*convertGroups*packBytes)
	c.Launch(k, device.Blocks(tiles, convertThreads), at(job.Out.Memory), at(job.In.Memory), number(job.Out.Len()))
}
