// Package gpu runs the primitives by launching the CUDA C of package kernels.
package gpu

import (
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

	// reservedShared is what the driver keeps of each block's shared memory.
	reservedShared = 1 << 10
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
