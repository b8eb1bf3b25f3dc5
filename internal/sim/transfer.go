package sim

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/alu"
	"github.com/gpunb/gpunb/internal/sim/code"
)

type word interface {
	uint8 | uint16 | uint32 | uint64
}

// transfer moves the data of lanes that an area has admitted. It returns those that changed memory.
func (w *warp) transfer(p *path, in *code.Instruction, a *area, mask uint32) (changed uint32) {
	offsets := &w.access.Offsets
	switch in.Op {
	case code.Load:
		for i, r := range in.Dst[:in.NDst] {
			d := w.register(p.frame, r)
			a.load(d, offsets, mask, in.Width, uint64(i)*uint64(in.Width))
			for rest := mask; in.Signed && rest != 0; rest &= rest - 1 {
				d[firstLane(rest)] = signExtend(d[firstLane(rest)], int(in.Width))
			}
		}
	case code.Store:
		for i, r := range in.Src[1:in.NSrc] {
			changed |= a.store(w.register(p.frame, r), offsets, mask, in.Width, uint64(i)*uint64(in.Width))
		}
	default:
		update := in.Compute
		if a.space == code.Shared && in.InShared != nil {
			update = in.InShared
		}
		old, updated, x, y := &w.scratch[0], &w.scratch[1], w.register(p.frame, in.Src[1]), w.register(p.frame, in.Src[2])
		for rest := mask; rest != 0; rest &= rest - 1 {
			a.load(old, offsets, rest&-rest, in.Width, 0)
			update(updated, old, x, y, firstLane(rest), firstLane(rest)+1)
			changed |= a.store(updated, offsets, rest&-rest, in.Width, 0)
		}
		if in.NDst > 0 {
			copyLanes(w.register(p.frame, in.Dst[0]), old, mask)
		}
	}
	if changed != 0 {
		w.changes++
	}
	return changed
}

func signExtend(value uint64, size int) uint64 {
	unused := 64 - 8*size
	return uint64(int64(value<<unused) >> unused)
}

func (a *area) load(d *alu.Lanes, offsets *[lanes]uint64, mask uint32, width uint8, skip uint64) {
	switch width {
	case 1:
		load[uint8](d, a.data, offsets, mask, skip-a.lo, a.stride)
	case 2:
		load[uint16](d, a.data, offsets, mask, skip-a.lo, a.stride)
	case 4:
		load[uint32](d, a.data, offsets, mask, skip-a.lo, a.stride)
	default:
		load[uint64](d, a.data, offsets, mask, skip-a.lo, a.stride)
	}
}

func (a *area) store(values *alu.Lanes, offsets *[lanes]uint64, mask uint32, width uint8, skip uint64) (changed uint32) {
	switch width {
	case 1:
		return store[uint8](values, a.data, offsets, mask, skip-a.lo, a.stride)
	case 2:
		return store[uint16](values, a.data, offsets, mask, skip-a.lo, a.stride)
	case 4:
		return store[uint32](values, a.data, offsets, mask, skip-a.lo, a.stride)
	}
	return store[uint64](values, a.data, offsets, mask, skip-a.lo, a.stride)
}

func load[W word](d *alu.Lanes, data unsafe.Pointer, offsets *[lanes]uint64, mask uint32, shift, stride uint64) {
	if mask == allLanes && stride == 0 {
		at := func(lane int) uint64 { return uint64(*(*W)(unsafe.Add(data, offsets[lane]+shift))) }
		for lane := 0; lane < lanes; lane += 4 {
			d[lane], d[lane+1], d[lane+2], d[lane+3] = at(lane), at(lane+1), at(lane+2), at(lane+3)
		}
		return
	}
	for ; mask != 0; mask &= mask - 1 {
		lane := firstLane(mask)
		d[lane] = uint64(*(*W)(unsafe.Add(data, offsets[lane]+shift+uint64(lane)*stride)))
	}
}

func store[W word](values *alu.Lanes, data unsafe.Pointer, offsets *[lanes]uint64, mask uint32, shift, stride uint64) (changed uint32) {
	for ; mask != 0; mask &= mask - 1 {
		lane := firstLane(mask)
		if cell := (*W)(unsafe.Add(data, offsets[lane]+shift+uint64(lane)*stride)); *cell != W(values[lane]) {
			*cell, changed = W(values[lane]), changed|mask&-mask
		}
	}
	return changed
}
