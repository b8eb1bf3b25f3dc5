package primitive

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
)

// Sorts order keys.
type Sorts interface {
	Sort(c *device.Call, job Sort)
}

// Sort orders keys stably and moves values with them. The outputs may be the inputs, both or neither.
type Sort struct {
	KeysOut, KeysIn Array
	// With ValuesOut but no ValuesIn, the values are the keys' positions, as 64-bit integers.
	ValuesOut, ValuesIn Array
	Descending          bool
	// Only bits LowBit to HighBit-1 of a key count.
	LowBit, HighBit int
}

// DigitBits is how much of a key one pass of a sort orders.
const DigitBits = 8

// Flip returns the mask that turns a key's bits, or a float's rank, into an integer that sorts upward.
func (s Sort) Flip() uint64 {
	width := 8 * s.KeysIn.Type.Size
	var flip uint64
	if s.KeysIn.Type.Class == element.Signed {
		flip = 1 << (width - 1)
	}
	if s.Descending {
		flip ^= 1<<width - 1
	}
	return flip
}
