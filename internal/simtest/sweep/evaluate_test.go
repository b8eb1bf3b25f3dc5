package sweep

import (
	"slices"
	"strconv"

	"github.com/gpunb/gpunb/internal/alu"
)

const noSharing = -1

// evaluate runs the form's steps without a kernel, and returns a column for each result. The first result shares
// its register with the source at index shared, if there is one.
func (f form) evaluate(in [][]uint64, shared int) [][]uint64 {
	registers := make([]alu.Lanes, len(f.lowered.Literals)-int(alu.Temp1))
	firstSource := alu.Slot(len(f.results))
	if slices.Contains(f.results, carry) {
		firstSource--
	}
	at := func(s alu.Slot) *alu.Lanes {
		if s == 0 && shared >= 0 && shared < len(f.sources) && f.sources[shared] != carry {
			s = firstSource + alu.Slot(shared)
		}
		return &registers[s-alu.Temp1]
	}
	operand := func(t scalar, s alu.Slot) *alu.Lanes {
		if t == carry {
			return at(alu.Carry)
		}
		return at(s)
	}
	if f.immediate != "" {
		x, _ := strconv.ParseUint(f.immediate, 10, 64)
		copy(registers[len(registers)-1][:], slices.Repeat([]uint64{x}, len(alu.Lanes{})))
	}
	out := make([][]uint64, len(f.results))
	for first := 0; first < len(in[0]); first += len(alu.Lanes{}) {
		for i, t := range f.sources {
			copy(operand(t, firstSource+alu.Slot(i))[:], in[i][first:])
		}
		// Each range must leave the other's lanes alone.
		cut := first / 32 % 33
		for _, lanes := range [][2]int{{0, cut}, {cut, 32}} {
			for _, s := range f.lowered.Steps {
				s.Op(at(s.D), at(s.A), at(s.B), at(s.C), lanes[0], lanes[1])
			}
		}
		for i, t := range f.results {
			mask := f.register(t).mask()
			if t == carry {
				mask = 1
			}
			for _, x := range operand(t, alu.Slot(i)) {
				out[i] = append(out[i], x&mask)
			}
		}
	}
	return out
}
