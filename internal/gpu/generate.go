package gpu

import (
	"fmt"
	"math"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Iota implements primitive.Set.
func (Primitives) Iota(c *device.Call, out primitive.Array) {
	k := c.Own("generate.cu", fmt.Sprintf("iota<%s>", wrapping(out.Type)))
	c.Launch(k, threadPerPack(out), at(out.Memory), number(out.Len()))
}

// Random implements primitive.Set.
func (Primitives) Random(c *device.Call, job primitive.Random) {
	name, bounds := "randomIntegers", []device.Param{number(job.Lo), number(job.Span)}
	if job.Out.Type.Class == element.Float {
		word := func(x float64) device.Param { return number(math.Float64bits(x)) }
		name, bounds = "randomFloats", []device.Param{word(job.Start), word(job.Width), word(job.Scale), word(job.Last)}
	}
	k := c.Own("generate.cu", fmt.Sprintf("%s<%s>", name, wrapping(job.Out.Type)))
	c.Launch(k, threadPerPack(job.Out), append([]device.Param{at(job.Out.Memory), number(job.Out.Len()), number(job.Key)}, bounds...)...)
}

// RandMD5 implements primitive.Set.
func (Primitives) RandMD5(c *device.Call, job primitive.RandMD5) {
	c.Launch(c.Own("rand_md5.cu", "randMD5"), threadPerPack(job.Out),
		at(job.Out.Memory), number(job.Out.Len()), number(uint64(job.Seed)), number(job.GroupLanes()))
}
