package sim

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/sim/code"
	"github.com/gpunb/gpunb/internal/sim/shadow"
)

// area is the array or variable that an address was derived from.
type area struct {
	space code.Space
	// An address's offset is (address - origin) & offsetBits, and those from lo to hi are inside.
	origin, offsetBits, lo, hi uint64
	// Addresses that differ in sameBits belong to other areas.
	sameBits uint64
	// data is the byte at lo. Each lane has its own, stride bytes apart.
	data   unsafe.Pointer
	stride uint64

	region *region
	object *code.Object
}

// locate finds an address's area, which is empty if there is none.
func (w *warp) locate(space code.Space, address uint64, a *area) {
	const low32, spaceBits = 1<<32 - 1, 0xF << 60
	*a = area{space: space, offsetBits: low32}
	if space == code.Generic {
		a.space, a.sameBits = code.SpaceOf(address), spaceBits
	}
	var bytes []byte
	switch a.space {
	case code.Shared:
		index, origin := code.SharedObject(address)
		if index < 0 || index >= len(w.program.Shared) {
			return
		}
		a.object = &w.program.Shared[index]
		start, size := a.object.Start, a.object.Size
		if a.object.Dynamic {
			start, size = w.program.StaticShared, w.SharedBytes
			origin -= uint64(start)
		}
		a.origin, a.lo, bytes = origin, uint64(start), w.shared[start:start+size]
	case code.Local:
		index, frame, origin := code.LocalObject(address)
		if index >= len(w.program.Locals) || code.SpaceOf(address) != code.Local {
			return
		}
		a.object, a.sameBits, a.stride = &w.program.Locals[index], code.LocalObjectBits, uint64(w.stackBytes)
		start := min(frame+a.object.Start, w.stackBytes)
		a.origin, a.lo, bytes = origin, uint64(a.object.Start), w.stack[start:min(start+a.object.Size, w.stackBytes)]
	default:
		r, start := w.memory.find(address)
		if r == nil {
			return
		}
		a.region, a.offsetBits, a.origin, a.lo, bytes = r, ^uint64(0), start-uint64(r.lead()), uint64(r.lead()), r.data
	}
	a.data, a.hi = unsafe.Pointer(unsafe.SliceData(bytes)), a.lo+uint64(len(bytes))
}

func (a *area) offset(address uint64) uint64 { return (address - a.origin) & a.offsetBits }

// admit returns the lanes of mask whose accesses are aligned and inside the area, and sets their offsets.
// Nothing else stands between a kernel and the process's memory.
func (a *area) admit(addresses, offsets *[lanes]uint64, mask uint32, size uint64) (inside uint32) {
	if a.hi-a.lo < size {
		return 0
	}
	origin, offsetBits, lo, last := a.origin, a.offsetBits, a.lo, a.hi-a.lo-size
	first, mustAgree := addresses[firstLane(mask)]&a.sameBits, a.sameBits|(size-1)
	if mask == allLanes {
		lowest, highest, differences := spread(addresses)
		offset := (lowest - origin) & offsetBits
		if offset-lo <= last && highest-lowest <= last-(offset-lo) && (differences|(lowest^first))&mustAgree == 0 {
			addToAll(offsets, addresses, offset-lowest)
			return allLanes
		}
	}
	for rest := mask; rest != 0; rest &= rest - 1 {
		address := addresses[firstLane(rest)]
		if offset := (address - origin) & offsetBits; offset-lo <= last && (address^first)&mustAgree == 0 {
			offsets[firstLane(rest)], inside = offset, inside|rest&-rest
		}
	}
	return inside
}

// spread returns the range of some values, and the bits in which any two differ.
//
//go:noinline
func spread(values *[lanes]uint64) (lowest, highest, differences uint64) {
	first := values[0]
	lowest, highest = first, first
	for lane := 0; lane < lanes; lane += 2 {
		x, y := values[lane], values[lane+1]
		lowest, highest, differences = min(lowest, min(x, y)), max(highest, max(x, y)), differences|(x^first)|(y^first)
	}
	return lowest, highest, differences
}

func addToAll(sums, values *[lanes]uint64, term uint64) {
	for lane := 0; lane < lanes; lane += 4 {
		sums[lane], sums[lane+1], sums[lane+2], sums[lane+3] = values[lane]+term, values[lane+1]+term, values[lane+2]+term, values[lane+3]+term
	}
}

// accessMemory carries out a load, a store or an atomic. A bad load gives 0, and a bad store does nothing.
func (w *warp) accessMemory(p *path, in *code.Instruction) {
	b, access := w.block, &w.access
	addToAll(&b.addresses, (*[lanes]uint64)(w.register(p.frame, in.Src[0])), uint64(in.Offset))
	var global, shared uint32
	var a area
	for rest := p.mask; rest != 0; {
		w.locate(in.Space, b.addresses[firstLane(rest)], &a)
		group := a.admit(&b.addresses, &access.Offsets, rest, uint64(in.Size))
		if group == 0 || in.Op != code.Load && a.region != nil && a.region.constant {
			w.reportBadAccess(p, in, &a, firstLane(rest))
			for _, r := range in.Dst[:in.NDst] {
				w.register(p.frame, r)[firstLane(rest)] = 0
			}
			rest &= rest - 1
			continue
		}
		rest &^= group
		switch {
		case a.space == code.Shared:
			w.accessShared(p, in, &a, group)
			shared |= group
		case a.space == code.Local || a.region.constant:
			w.transfer(p, in, &a, group)
		case a.region.internal:
			w.accessGlobal(p, in, &a, group)
		default:
			w.accessGlobal(p, in, &a, group)
			global |= group
		}
	}
	if w.busy |= global | shared; b.tallies != nil {
		w.countRequests(p, in, global, shared)
	}
}

// describeAccess readies w.access for the history.
func (w *warp) describeAccess(p *path, in *code.Instruction, strong bool) {
	class := shadow.Write
	switch {
	case strong && in.Op == code.Load:
		class = shadow.Poll
	case strong:
		class = shadow.Update
	case in.Op == code.Load:
		class = shadow.Read
	}
	a := &w.access
	a.Site, a.Size = shadow.NewSite(p.frame.placeOf(in), class, in.CompareAndSwap), int(in.Size)
	a.Observes, a.Races, a.Crossed = in.Op == code.Atomic && in.NDst > 0, a.Races[:0], false
}

func (w *warp) accessShared(p *path, in *code.Instruction, a *area, group uint32) {
	access := &w.access
	w.describeAccess(p, in, in.StrongShared)
	access.Mask, access.Changed = group, w.transfer(p, in, a, group)
	if in.Op != code.Store && (in.Op != code.Atomic || in.NDst > 0 || !in.Overwrites) {
		if unwritten := w.withoutPadding(a, w.history.Unwritten(&access.Request)); unwritten != 0 {
			w.reportUnwritten(in, a, unwritten)
		}
	}
	if in.StrongShared {
		w.signal(in, &access.Offsets, group, true)
	}
	if w.history.Add(w.order, access); len(access.Races) > 0 {
		w.reportRaces(in, a)
	}
}

// withoutPadding leaves out the lanes that may be copying a struct's padding: some of the element has been written.
// If its size is not known, padding shares a word of eight bytes with the field before it.
func (w *warp) withoutPadding(a *area, unwritten uint32) uint32 {
	size := uint64(a.object.ElemSize)
	if size == 0 || size == 1 && a.object.Dynamic {
		size = 8
	}
	for rest := unwritten; rest != 0; rest &= rest - 1 {
		offset := w.access.Offsets[firstLane(rest)]
		if start := offset - (offset-a.lo)%size; w.history.Written(int(start), int(min(size, a.hi-start))) {
			unwritten &^= rest & -rest
		}
	}
	return unwritten
}

func (w *warp) accessGlobal(p *path, in *code.Instruction, a *area, group uint32) {
	r, access := a.region, &w.access
	if in.StrongGlobal && !w.program.Commutes {
		w.takeTurn()
		w.listens = w.listens || in.NDst > 0 && !r.internal
	}
	tracks, ok := r.tracks(in.Op != code.Load)
	if !ok {
		r.mustTrack.Store(true)
		w.quit(errUntracked)
	}
	if !tracks {
		w.transfer(p, in, a, group)
		return
	}
	w.describeAccess(p, in, in.StrongGlobal)
	if in.StrongGlobal && !w.program.Commutes {
		w.signal(in, &w.addresses, group, false)
	}
	for rest := group; rest != 0; rest &^= access.Mask {
		// Lanes go in order, so that it is the same lane that wins wherever the pages happen to start.
		index := access.Offsets[firstLane(rest)] / pageBytes
		later := rest
		for later != 0 && access.Offsets[firstLane(later)]/pageBytes == index {
			later &= later - 1
		}
		access.Mask = rest &^ later
		w.accessPage(p, in, a, int(index))
	}
	if access.Crossed && w.parallel {
		w.quit(errOutOfOrder)
	}
	if len(access.Races) > 0 {
		w.reportRaces(in, a)
	}
}

func (w *warp) accessPage(p *path, in *code.Instruction, a *area, index int) {
	page, access := a.region.page(index), &w.access
	page.Lock()
	defer page.Unlock()
	if in.Op != code.Load && page.saved == nil {
		data, _ := a.region.pageData(index)
		page.saved, page.Grown = snapshot(data), page.Grown+len(data)
	}
	page.read, page.atomic = page.read || in.Op == code.Load, page.atomic || in.Op == code.Atomic
	access.Changed = w.transfer(p, in, a, access.Mask)
	w.changedGlobal = w.changedGlobal || access.Changed != 0
	page.Add(w.order, access, uint64(index)*pageBytes)
	grown := page.Grown
	page.Grown = 0
	w.charge(grown)
}

// signal lets a strong access carry the order that fences give.
func (w *warp) signal(in *code.Instruction, addresses *[lanes]uint64, mask uint32, shared bool) {
	bytes := 0
	for ; mask != 0; mask &= mask - 1 {
		if in.Op != code.Store {
			bytes += w.order.Receive(addresses[firstLane(mask)], shared)
		}
		if in.Op != code.Load {
			bytes += w.order.Send(addresses[firstLane(mask)], shared)
		}
	}
	if shared {
		w.signalBytes += bytes
	}
	w.charge(bytes)
}

// bytesAt returns what a lane can read from an address on.
func (w *warp) bytesAt(address uint64, lane int) []byte {
	var a area
	if w.locate(code.Generic, address, &a); w.parallel && a.region != nil && a.region.arrays != nil {
		w.quit(errOutOfOrder) // this read leaves no record, so nothing would tell of another block's write
	}
	if offset := a.offset(address); offset-a.lo < a.hi-a.lo {
		return unsafe.Slice((*byte)(a.at(offset, lane)), a.hi-offset)
	}
	return nil
}

func (a *area) at(offset uint64, lane int) unsafe.Pointer {
	return unsafe.Add(a.data, offset-a.lo+uint64(lane)*a.stride)
}
