package sim

import (
	"math/bits"
	"slices"

	"github.com/gpunb/gpunb/internal/alu"
	"github.com/gpunb/gpunb/internal/sim/code"
	"github.com/gpunb/gpunb/internal/sim/shadow"
)

const (
	lanes    = 32
	allLanes = 1<<lanes - 1
)

// warp is 32 threads. As on cards since Volta, lanes that have parted wait for each other where their branches
// meet, but go on alone if the others are waiting for something too.
type warp struct {
	*block
	id    int // in the block
	order *shadow.Warp

	present, live uint32
	// expected has the lanes that were live at the last barrier, and busy those that have touched memory.
	expected, busy uint32
	threadIndex    [3]alu.Lanes

	registers  []alu.Lanes
	transfers  []alu.Lanes
	stack      []byte // stackBytes for each lane
	stackBytes int
	kernel     frame

	paths []path
	joins []*join // those that some lanes wait at
	bypass

	watches []loopWatch // by the loop's depth
	// stuck has the lanes that will loop for ever unless memory changes from how it was at stuckAt.
	stuck                                   uint32
	stuckAt                                 int
	stuckPlace                              uint16
	stuckPolls, stuckBarrier, stuckExchange bool
}

// path is lanes that run together.
type path struct {
	pc    int32
	mask  uint32
	frame *frame
	join  *join
	state state
}

type state uint8

const (
	ready      state = iota
	stalled          // pc is a loop's start, where it seems to wait for others
	exchanging       // pc is an Exchange
	atBarrier        // pc is a Barrier
)

// join is where lanes that have parted meet again.
type join struct {
	pc                int32
	frame             *frame
	expected, arrived uint32
	outer             *join
}

// frame is a call of a function. Different lanes may use the same registers and stack for different frames.
type frame struct {
	function       *code.Function
	registers      int // its first
	stack, watches int
	caller         *frame
	returnPC       int32
	place, depth   uint16
}

func (f *frame) placeOf(in *code.Instruction) uint16 {
	if in.Place == 0 {
		return f.place
	}
	return in.Place
}

func firstLane(mask uint32) int { return bits.TrailingZeros32(mask) % lanes }

func fill(d *alu.Lanes, mask uint32, value uint64) {
	if mask == allLanes {
		for i := range d {
			d[i] = value
		}
		return
	}
	for ; mask != 0; mask &= mask - 1 {
		d[firstLane(mask)] = value
	}
}

func copyLanes(d, from *alu.Lanes, mask uint32) {
	if mask == allLanes {
		*d = *from
		return
	}
	for ; mask != 0; mask &= mask - 1 {
		d[firstLane(mask)] = from[firstLane(mask)]
	}
}

// whereTrue returns the lanes in which a predicate holds.
func whereTrue(predicate *alu.Lanes, mask uint32) (set uint32) {
	if mask&(mask-1) == 0 {
		return mask * uint32(predicate[firstLane(mask)]&1)
	}
	for i := lanes - 4; i >= 0; i -= 4 {
		set = set<<4 | uint32(predicate[i]&1|predicate[i+1]&1<<1|predicate[i+2]&1<<2|predicate[i+3]&1<<3)
	}
	return set & mask
}

func (w *warp) setUp(b *block, id int) {
	kernel := &b.program.Functions[0]
	*w = warp{block: b, id: id, kernel: frame{function: kernel}, transfers: make([]alu.Lanes, b.program.Transfers)}
	w.growRegisters(int(kernel.Registers))
	w.growStack(kernel.StackBytes)
	for lane := range min(lanes, b.blockThreads()-id*lanes) {
		w.present |= 1 << lane
		for axis, index := range coordinates(id*lanes+lane, b.Block) {
			w.threadIndex[axis][lane] = uint64(index)
		}
	}
}

// start leaves nothing of the last block that a kernel could read, as that would differ from run to run.
func (w *warp) start() {
	w.order = &w.block.order.Warps[w.id]
	w.live, w.expected, w.busy, w.stuck, w.bypass = w.present, w.present, 0, 0, bypass{}
	w.paths, w.watches = append(w.paths[:0], path{mask: w.present, frame: &w.kernel}), w.watches[:0]
	clear(w.stack)
	clear(w.transfers)
	for _, r := range w.kernel.function.Unset {
		w.registers[r] = alu.Lanes{}
	}
}

func (w *warp) growRegisters(count int) {
	if more := count - len(w.registers); more > 0 {
		w.hold(more * lanes * 8)
		w.registers = append(w.registers, make([]alu.Lanes, more)...)
	}
}

func (w *warp) growStack(bytes int) {
	if bytes <= w.stackBytes {
		return
	}
	bytes = max(bytes, min(2*w.stackBytes, code.MaxStackBytes))
	w.hold(lanes * (bytes - w.stackBytes))
	grown := make([]byte, lanes*bytes)
	for lane := range lanes {
		copy(grown[lane*bytes:], w.stack[lane*w.stackBytes:][:w.stackBytes])
	}
	w.stack, w.stackBytes = grown, bytes
}

// register returns a register of a frame, or a constant.
func (w *warp) register(f *frame, r code.Reg) *alu.Lanes {
	if r < 0 {
		return &w.constants[^r]
	}
	return &w.registers[f.registers+int(r)]
}

// run goes on until every lane has ended, stalled, or waits for other warps.
func (w *warp) run() {
	for {
		i := len(w.paths) - 1
		for i >= 0 && w.paths[i].state != ready {
			i--
		}
		if i >= 0 {
			p := w.paths[i]
			w.paths = slices.Delete(w.paths, i, i+1)
			w.execute(&p)
		} else if !w.releaseJoin(false) && !w.completeExchange() && !w.releaseJoin(true) {
			return
		}
	}
}

func (w *warp) lanesIn(s state) (mask uint32) {
	for i := range w.paths {
		if w.paths[i].state == s {
			mask |= w.paths[i].mask
		}
	}
	return mask
}

// wake readies some of the paths in a state, past their instruction. Those that are at the same place become one.
func (w *warp) wake(from state, mask uint32) {
	woken := w.paths[:0]
	for _, p := range w.paths {
		if p.state == from && p.mask&mask != 0 {
			p.state, p.pc = ready, p.pc+1
			twin := slices.IndexFunc(woken, func(q path) bool { return q.state == ready && q.pc == p.pc && q.frame == p.frame && q.join == p.join })
			if twin >= 0 {
				woken[twin].mask |= p.mask
				continue
			}
		}
		woken = append(woken, p)
	}
	w.paths = woken
}

// part sends some of p's lanes to pc, to meet the others again at the join if that is not -1.
func (w *warp) part(p *path, mask uint32, pc, joinPC int32) {
	if j := p.join; joinPC >= 0 && (j == nil || j.pc != joinPC || j.frame != p.frame) {
		p.join = &join{pc: joinPC, frame: p.frame, expected: p.mask, outer: j}
	}
	p.mask &^= mask
	w.paths = append(w.paths, path{pc: pc, mask: mask, frame: p.frame, join: p.join})
}

// arrive takes p to the joins at its place, and reports whether it goes on: with the others, if it was the last.
func (w *warp) arrive(p *path) bool {
	for j := p.join; j != nil && j.pc == p.pc && j.frame == p.frame; j = p.join {
		if p.mask|j.arrived != j.expected&w.live {
			if j.arrived == 0 {
				w.joins = append(w.joins, j)
			}
			j.arrived |= p.mask
			return false
		}
		if j.arrived != 0 {
			w.joins = slices.DeleteFunc(w.joins, func(other *join) bool { return other == j })
		}
		p.mask, p.join = p.mask|j.arrived, j.outer
	}
	return true
}

// releaseJoin lets lanes leave a join whose other lanes have ended or, if early, are held up by anything but another join.
func (w *warp) releaseJoin(early bool) bool {
	var waiting uint32
	for _, j := range w.joins {
		waiting |= j.arrived
	}
	for i, j := range w.joins {
		missing := j.expected & w.live &^ j.arrived
		if missing != 0 && (!early || missing&waiting != 0) {
			continue
		}
		w.noteBypass(j.arrived, missing)
		w.paths = append(w.paths, path{pc: j.pc, mask: j.arrived, frame: j.frame, join: j.outer})
		w.joins, j.expected, j.arrived = slices.Delete(w.joins, i, i+1), missing, 0
		return true
	}
	return false
}
