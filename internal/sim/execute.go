package sim

import (
	"math/bits"
	"slices"

	"github.com/gpunb/gpunb/internal/alu"
	"github.com/gpunb/gpunb/internal/sim/code"
)

// bookEvery is the number of steps between looks at whether the attempt has stopped: about a tenth of a millisecond.
const bookEvery = 4096

// execute runs a path until it ends or has to wait.
func (w *warp) execute(p *path) {
	b, program := w.block, w.program.Code
	constants, registers := b.constants, w.registers[p.frame.registers:]
	operand := func(r code.Reg) *alu.Lanes {
		if r < 0 {
			return &constants[^r]
		}
		return &registers[r]
	}
	for ; ; p.pc++ {
		in := &program[p.pc]
		b.unbooked++
		if b.tallies != nil && in.Op != code.Label && in.Op != code.Move {
			b.tallies[p.frame.placeOf(in)].addInstruction(in, p.mask)
		}
		switch in.Op {
		case code.Compute:
			d, x, y, z := &registers[in.Dst[0]], operand(in.Src[0]), operand(in.Src[1]), operand(in.Src[2])
			if p.mask == allLanes {
				in.Compute(d, x, y, z, 0, lanes)
			} else if lo, hi := bits.TrailingZeros32(p.mask), bits.Len32(p.mask); bits.OnesCount32(p.mask) == hi-lo {
				in.Compute(d, x, y, z, lo, hi)
			} else {
				in.Compute(&b.scratch[0], x, y, z, lo, hi)
				copyLanes(d, &b.scratch[0], p.mask)
			}
		case code.Move:
			copyLanes(&registers[in.Dst[0]], operand(in.Src[0]), p.mask)
		case code.ReadSpecial:
			w.readSpecial(p, in.Mode, &registers[in.Dst[0]])
		case code.Get:
			copyLanes(&registers[in.Dst[0]], &w.transfers[in.Offset], p.mask)
		case code.Put:
			copyLanes(&w.transfers[in.Offset], operand(in.Src[0]), p.mask)
		case code.Load, code.Store, code.Atomic:
			w.accessMemory(p, in)
		case code.Label:
			if !w.arrive(p) {
				return
			}
			if in.Loop != nil && w.lap(p, in) {
				w.suspend(p, stalled)
				return
			}
		case code.Branch, code.Exit:
			taken := p.mask
			if in.NSrc > 0 {
				taken = w.decide(p, in, operand(in.Src[0]))
			}
			if !w.branch(p, in, taken) {
				return
			}
		case code.Call:
			w.call(p, in)
			return
		case code.Return:
			p.pc, p.frame = p.frame.returnPC-1, p.frame.caller
			registers = w.registers[p.frame.registers:]
		case code.Fence:
			w.order.Fence(in.Near)
		case code.Barrier:
			w.suspend(p, atBarrier)
			return
		case code.Exchange:
			if !w.exchangeAlone(p, in) {
				w.suspend(p, exchanging)
				return
			}
		case code.Sleep:
			const longest = 1_000_000 // nanoseconds
			b.clock += int(min(uint32(operand(in.Src[0])[firstLane(p.mask)]), longest)) / cyclesPerStep
		case code.Print:
			w.print(p, in)
		case code.Fail:
			w.reportFailure(p, in)
			w.live &^= p.mask
			return
		}
	}
}

func (w *warp) suspend(p *path, why state) {
	p.state = why
	w.paths = append(w.paths, *p)
}

// decide returns the lanes that take a conditional branch.
func (w *warp) decide(p *path, in *code.Instruction, predicate *alu.Lanes) (taken uint32) {
	if taken = whereTrue(predicate, p.mask); in.Negated {
		taken ^= p.mask
	}
	if w.tallies != nil {
		w.tallies[p.frame.placeOf(in)].addBranch(taken != 0 && taken != p.mask)
	}
	if in.Skips != nil {
		w.noteSkips(in.Skips[0], p.mask&^taken)
		w.noteSkips(in.Skips[1], taken)
	}
	return taken
}

// branch reports whether p has lanes left.
func (w *warp) branch(p *path, in *code.Instruction, taken uint32) bool {
	switch {
	case in.Op == code.Exit:
		w.live, p.mask = w.live&^taken, p.mask&^taken
	case taken == p.mask:
		p.pc = in.Target - 1
	case taken != 0:
		w.part(p, taken, in.Target, in.Join)
	}
	return p.mask != 0
}

// call starts a path for each function that p's lanes call.
func (w *warp) call(p *path, in *code.Instruction) {
	const maxDepth, maxRegisters = 4096, 1 << 16
	caller, place := p.frame, p.frame.placeOf(in)
	w.book(place)
	back := &join{pc: p.pc + 1, frame: caller, expected: p.mask, outer: p.join}
	targets, functions := *w.register(caller, in.Src[0]), w.program.Functions
	for rest := p.mask; rest != 0; {
		target := targets[firstLane(rest)]
		mask := whereEqual(&targets, rest, target, ^uint64(0))
		rest &^= mask
		i := slices.IndexFunc(functions, func(f code.Function) bool { return f.Address == target })
		if i < 1 {
			w.reportBadCall(place, mask)
			w.live &^= mask
			continue
		}
		f := &frame{
			function: &functions[i], caller: caller, returnPC: back.pc, place: place, depth: caller.depth + 1,
			registers: caller.registers + int(caller.function.Registers), stack: caller.stack + caller.function.StackBytes,
			watches: caller.watches + caller.function.LoopDepth,
		}
		registers, stack := f.registers+int(f.function.Registers), f.stack+f.function.StackBytes
		if f.depth > maxDepth || registers > maxRegisters || stack >= code.MaxStackBytes {
			w.reportStackOverflow(place, mask, int(f.depth))
		}
		w.growRegisters(registers)
		w.growStack(stack)
		for _, r := range f.function.Unset {
			fill(w.register(f, r), mask, 0)
		}
		w.paths = append(w.paths, path{pc: f.function.Entry, mask: mask, frame: f, join: back})
	}
}

// whereEqual returns the lanes of mask whose values agree with value in the given bits.
func whereEqual(values *alu.Lanes, mask uint32, value, bits uint64) (equal uint32) {
	for ; mask != 0; mask &= mask - 1 {
		if (values[firstLane(mask)]^value)&bits == 0 {
			equal |= mask & -mask
		}
	}
	return equal
}

// cyclesPerStep makes a clock of the block's steps, so that a kernel which waits for time to pass ends. It times nothing.
const cyclesPerStep = 32

func (w *warp) readSpecial(p *path, which code.Special, d *alu.Lanes) {
	var value int
	switch axis := which % 3; {
	case which < code.BlockSize:
		copyLanes(d, &w.threadIndex[axis], p.mask)
		return
	case which < code.BlockIndex:
		value = w.Block[axis]
	case which < code.GridSize:
		value = coordinates(w.index, w.Grid)[axis]
	case which < code.LaneIndex:
		value = w.Grid[axis]
	case which == code.WarpIndex:
		value = w.id
	case which == code.DynamicSharedBytes:
		value = w.SharedBytes
	case which == code.TotalSharedBytes:
		value = w.sharedBytes()
	case which == code.Clock:
		value = (w.clock + w.unbooked) * cyclesPerStep
	case which == code.ActiveLanes:
		value = int(p.mask)
	case which == code.Frame:
		value = int(code.FrameBits(p.frame.stack))
	default:
		for rest := p.mask; rest != 0; rest &= rest - 1 {
			own := rest & -rest
			d[firstLane(rest)] = uint64([...]uint32{
				code.LaneIndex: uint32(firstLane(rest)), code.LanesEqual: own,
				code.LanesBelow: own - 1, code.LanesUpTo: own | (own - 1), code.LanesAbove: ^(own | (own - 1)), code.LanesFrom: ^(own - 1),
			}[which])
		}
		return
	}
	fill(d, p.mask, uint64(value))
}
