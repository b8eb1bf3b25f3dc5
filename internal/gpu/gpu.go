// Package gpu runs the primitives by launching the CUDA C of package kernels.
package gpu

import (
	"fmt"
	"math"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Primitives implements primitive.Set.
type Primitives struct{}

var _ primitive.Set = Primitives{}

// MinArch is the oldest compute capability that has the instructions which the kernels use.
const MinArch = 70

const (
	lanes     = 32
	packBytes = 16
)

func at(m driver.Memory) device.Param { return device.Param{Memory: m} }

func number[T int | uint64](n T) device.Param { return device.Param{Word: uint64(n)} }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// threadEach is a shape with at least one thread for each of n items.
func threadEach(n int) device.Shape {
	const threads = 256
	return device.Blocks(ceilDiv(n, threads), threads)
}

func threadPerPack(a primitive.Array) device.Shape { return threadEach(ceilDiv(a.Size, packBytes)) }

// wrapping returns the C type for arithmetic in which an integer's sign makes no difference.
func wrapping(t *element.Type) string {
	if t.IsInteger() {
		return element.Word(t.Size)
	}
	return t.CName()
}

// Add implements primitive.Set.
func (Primitives) Add(c *device.Call, job primitive.Add) {
	k := c.Own("elementwise.cu", fmt.Sprintf("elementwise<%s, Add<%[1]s>>", wrapping(job.Out.Type)))
	c.Launch(k, threadPerPack(job.Out), at(job.Out.Memory), at(job.A.Memory), at(job.B.Memory), number(job.Out.Len()))
}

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
