package code

import "slices"

// Special is a register that the hardware provides.
type Special = uint8

// The special registers. The first four have a y and a z after them.
const (
	ThreadIndex Special = iota * 3
	BlockSize
	BlockIndex
	GridSize
	LaneIndex Special = iota + 8
	WarpIndex
	LanesEqual
	LanesBelow
	LanesUpTo
	LanesAbove
	LanesFrom
	DynamicSharedBytes
	TotalSharedBytes
	Clock
	ActiveLanes
	Frame // FrameBits of the running function
)

var specialNames = [...]string{
	"%tid.x", "%tid.y", "%tid.z", "%ntid.x", "%ntid.y", "%ntid.z",
	"%ctaid.x", "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z",
	"%laneid", "%warpid", "%lanemask_eq", "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge",
	"%dynamic_smem_size", "%total_smem_size", "%clock",
}

func (t *translator) special(name string) Reg {
	switch name {
	case "WARP_SZ", "%nwarpid":
		return t.constant(32)
	case "%smid":
		return Zero
	case "%nsmid":
		return t.constant(1)
	case "%clock64", "%globaltimer", "%globaltimer_lo":
		name = "%clock"
	}
	which := slices.Index(specialNames[:], name)
	if which < 0 {
		t.refuse("the register " + name)
	}
	return t.readSpecial(Special(which))
}

func (t *translator) readSpecial(which Special) Reg {
	value := t.newReg()
	t.emit(Instruction{Op: ReadSpecial, Mode: which}, regs{value})
	return value
}
