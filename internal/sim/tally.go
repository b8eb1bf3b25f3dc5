package sim

import (
	"cmp"
	"math/bits"
	"sort"

	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim/code"
	"github.com/gpunb/gpunb/internal/traffic"
)

// Tally is the work of a line, with what it takes to judge that.
type Tally struct {
	report.LineCounts
	// SpareSectors counts those that a better layout would have saved: of loads, stores and atomics.
	SpareSectors [3]int
	// Passes counts all passes over shared memory.
	Passes int
	// ReadsAbsentLanes reports a shuffle from a lane that took no part.
	ReadsAbsentLanes bool
	// Worst is the first of the line's most wasteful requests.
	Worst Culprit
}

// Culprit is a request that takes Waste sectors or passes more than it might.
type Culprit struct {
	Made        bool
	Warp, Waste int
}

func (c *Culprit) consider(other Culprit) {
	if other.Made && (!c.Made || cmp.Or(other.Waste-c.Waste, c.Warp-other.Warp) > 0) {
		*c = other
	}
}

// Waste returns the sectors and passes that a better layout would have saved. It is 0 for nil.
func (t *Tally) Waste() int {
	if t == nil {
		return 0
	}
	return t.SpareSectors[0] + t.SpareSectors[1] + t.SpareSectors[2] + t.BankConflicts
}

func (t *Tally) addInstruction(in *code.Instruction, mask uint32) {
	active := bits.OnesCount32(mask)
	t.Instructions++
	t.ActiveLanes += active
	t.Flops += active * int(in.Flops)
}

func (t *Tally) addBranch(divergent bool) {
	if t.Branches++; divergent {
		t.DivergentBranches++
	}
}

func (w *warp) countRequests(p *path, in *code.Instruction, global, shared uint32) {
	t, size := &w.tallies[p.frame.placeOf(in)], int(in.Size)
	kind, counts := traffic.Load, &t.Loads
	switch in.Op {
	case code.Store:
		kind, counts = traffic.Store, &t.Stores
	case code.Atomic:
		kind, counts = traffic.Atomic, &t.Atomics
	}
	if global != 0 {
		sectors, least := traffic.Sectors(&w.addresses, global, size)
		counts.Requests++
		counts.Sectors += sectors
		counts.Bytes += size * bits.OnesCount32(global)
		t.SpareSectors[in.Op-code.Load] += sectors - least
		w.noteRequest(p, in, global, report.Request{Cost: sectors, Least: least})
	}
	if shared != 0 {
		passes, least := traffic.Passes(&w.access.Offsets, shared, size, kind)
		t.SharedRequests++
		t.Passes += passes
		t.BankConflicts += passes - least
		w.noteRequest(p, in, shared, report.Request{Shared: true, Cost: passes, Least: least})
	}
}

func (w *warp) noteRequest(p *path, in *code.Instruction, mask uint32, request report.Request) {
	place, number := p.frame.placeOf(in), w.index*len(w.warps)+w.id
	w.tallies[place].Worst.consider(Culprit{Made: true, Warp: number, Waste: request.Cost - request.Least})
	if w.Trace == nil || w.Trace.Warp != number || w.Trace.Place != w.program.Places[place] {
		return
	}
	if len(w.requests) == w.Trace.Limit {
		w.moreRequests++
		return
	}
	request.Verb, request.Size = [...]string{"load", "store", "atomic"}[in.Op-code.Load], int(in.Size)
	for ; mask != 0; mask &= mask - 1 {
		var a area
		address := w.addresses[firstLane(mask)]
		w.locate(in.Space, address, &a)
		e := a.element(a.offset(address), in)
		lane := report.LaneAccess{Lane: firstLane(mask), Array: e.array, Index: e.index, Element: e.text, Offset: int(a.offset(address))}
		if !request.Shared {
			lane.Offset -= a.region.lead() &^ 255
		}
		request.Lanes = append(request.Lanes, lane)
	}
	w.requests = append(w.requests, request)
}

func (a *attempt) addTallies(tallies []Tally) {
	if a.tallies == nil {
		a.tallies = make([]Tally, len(tallies))
	}
	for i := range tallies {
		to, from := &a.tallies[i], &tallies[i]
		report.Add(&to.Counts, &from.Counts)
		for kind, spare := range from.SpareSectors {
			to.SpareSectors[kind] += spare
		}
		to.Passes += from.Passes
		to.ReadsAbsentLanes = to.ReadsAbsentLanes || from.ReadsAbsentLanes
		to.Worst.consider(from.Worst)
	}
}

func (a *attempt) lines() (lines []Tally) {
	for i, t := range a.tallies {
		if t.Instructions > 0 {
			t.File, t.Line = a.program.Places[i].File, a.program.Places[i].Line
			lines = append(lines, t)
		}
	}
	sort.Slice(lines, func(i, j int) bool {
		return cmp.Or(cmp.Compare(lines[i].File, lines[j].File), lines[i].Line-lines[j].Line) < 0
	})
	return lines
}
