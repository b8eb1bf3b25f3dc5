package code

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/gpunb/gpunb/internal/fault"
)

// regSet is a set of registers.
type regSet []uint64

func newRegSet(registers int) regSet { return make(regSet, (registers+63)/64) }

func (s regSet) contains(r Reg) bool { return s[r/64]>>(r%64)&1 != 0 }
func (s regSet) add(r Reg)           { s[r/64] |= 1 << (r % 64) }
func (s regSet) remove(r Reg)        { s[r/64] &^= 1 << (r % 64) }

func (s regSet) all() iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(Reg(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// slice is some registers with all that they are computed from, within a part of the code.
type slice struct {
	has          regSet
	instructions []*Instruction
	writers      map[Reg][]*Instruction
}

func everything(code []Instruction) []int32 {
	all := make([]int32, len(code))
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

func newSlice(code []Instruction, within []int32, registers int) *slice {
	s := &slice{has: newRegSet(registers), writers: map[Reg][]*Instruction{}}
	for _, i := range within {
		for _, r := range code[i].results() {
			s.writers[r] = append(s.writers[r], &code[i])
		}
	}
	return s
}

func (s *slice) add(roots ...Reg) {
	for _, r := range roots {
		if r < 0 || s.has.contains(r) {
			continue
		}
		s.has.add(r)
		for _, in := range s.writers[r] {
			s.instructions = append(s.instructions, in)
			s.add(in.sources()...)
		}
	}
}

// carried returns the registers of a loop's slice that one lap hands to the next.
func (s *slice) carried(liveAtHeader regSet) (carried regs) {
	for r := range s.has.all() {
		if s.writers[r] != nil && liveAtHeader.contains(r) {
			carried = append(carried, r)
		}
	}
	return carried
}

// liveness returns, for each block, the registers whose values at its start may still be read.
func (g *graph) liveness(registers int) []regSet {
	const maxBits = 1 << 32
	if len(g.blocks)*registers > maxBits {
		panic(fault.New(fault.ErrUnavailable, "the kernel has too many branches for the simulator; unroll less of it"))
	}
	live := make([]regSet, len(g.blocks))
	for b := range live {
		live[b] = newRegSet(registers)
	}
	order := postorder(nil, 0, func(b int) []int { return g.blocks[b].next }, make([]bool, len(g.blocks)))
	for changed, now := true, newRegSet(registers); changed; {
		changed = false
		for _, b := range order {
			clear(now)
			for _, next := range g.blocks[b].next {
				for i, word := range live[next] {
					now[i] |= word
				}
			}
			for i := g.blocks[b].end - 1; i >= g.blocks[b].start; i-- {
				for _, r := range g.code[i].results() {
					now.remove(r)
				}
				for _, r := range g.code[i].sources() {
					if r >= 0 {
						now.add(r)
					}
				}
			}
			changed = changed || !slices.Equal(now, live[b])
			copy(live[b], now)
		}
	}
	return live
}

// allocate lets registers whose lives do not overlap share their storage, which keeps a warp within the processor's cache.
// An instruction's results never share with its other sources.
func allocate(g *graph, live []regSet, registers int) (f Function) {
	first, last := slices.Repeat([]int32{int32(len(g.code))}, registers), slices.Repeat([]int32{-1}, registers)
	cover := func(r Reg, at int32) {
		if r >= 0 {
			first[r], last[r] = min(first[r], at), max(last[r], at)
		}
	}
	for b, block := range g.blocks {
		for r := range live[b].all() {
			cover(r, block.start)
			for _, from := range block.previous {
				cover(r, g.blocks[from].end-1)
			}
		}
		for i := block.start; i < block.end; i++ {
			for _, r := range slices.Concat(g.code[i].results(), g.code[i].sources()) {
				cover(r, i)
			}
		}
	}
	starting, ending := make([]regs, len(g.code)+1), make([]regs, len(g.code))
	for r := range Reg(registers) {
		if last[r] >= 0 {
			starting[first[r]], ending[last[r]] = append(starting[first[r]], r), append(ending[last[r]], r)
		}
	}
	storage, free := make(regs, registers), regs{}
	for i := range g.code {
		for _, r := range starting[i] {
			if len(free) == 0 {
				free, f.Registers = append(free, Reg(f.Registers)), f.Registers+1
			}
			storage[r], free = free[len(free)-1], free[:len(free)-1]
		}
		for _, r := range ending[i] {
			free = append(free, storage[r])
		}
	}
	rename := func(list regs) regs {
		for i, r := range list {
			if r >= 0 {
				list[i] = storage[r]
			}
		}
		return list
	}
	for i := range g.code {
		in := &g.code[i]
		rename(in.results())
		if rename(in.sources()); in.Loop != nil {
			rename(in.Loop.State)
		}
	}
	f.Unset = rename(slices.Collect(live[0].all()))
	return f
}
