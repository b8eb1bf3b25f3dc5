package sim

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/gpunb/gpunb/internal/alu"
	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim/code"
)

// An exchange is a shuffle, a vote, a match or __syncwarp. It waits for the live lanes that its mask names,
// which may come to another instruction of the same kind.

const cureMask = "Every live lane that the mask names must make the call, and no other may. " +
	"Move the call out of the if statement, or make the mask with __ballot_sync before it."

// members returns the lanes that any of p's masks name.
func (w *warp) members(p *path, in *code.Instruction) (members uint32) {
	masks := w.register(p.frame, in.Src[0])
	if in.Src[0] < 0 {
		return uint32(masks[0])
	}
	for rest := p.mask; rest != 0; rest &= rest - 1 {
		members |= uint32(masks[firstLane(rest)])
	}
	return members
}

// exchangeAlone carries out an exchange that needs no lanes but p's, and reports whether this is one.
func (w *warp) exchangeAlone(p *path, in *code.Instruction) bool {
	if w.members(p, in)&w.live&^p.mask != 0 {
		return false
	}
	var sources [4]*alu.Lanes
	for i := range sources {
		sources[i] = w.register(p.frame, in.Src[i])
	}
	w.checkMembers(p, in)
	value, flags := w.exchange(in, p.mask, &sources)
	w.deliver(p, in, value, flags)
	return true
}

// waitingFor returns the lanes that wait at an exchange of the same kind as in.
func (w *warp) waitingFor(in *code.Instruction) (waiting uint32) {
	for _, p := range w.paths {
		if p.state == exchanging && w.program.Code[p.pc].Mode == in.Mode {
			waiting |= p.mask
		}
	}
	return waiting
}

// completeExchange carries out one that several paths wait at, and reports whether there was any.
func (w *warp) completeExchange() bool {
	for _, first := range w.paths {
		if first.state != exchanging {
			continue
		}
		in, group := &w.program.Code[first.pc], first.mask
		for before := uint32(0); before != group; {
			before = group
			for _, p := range w.paths {
				if p.state == exchanging && p.mask&group != 0 {
					group |= p.mask | w.members(&p, &w.program.Code[p.pc])&w.live
				}
			}
		}
		if group&^w.waitingFor(in) != 0 {
			continue
		}
		gathered := new([4]alu.Lanes)
		paths := slices.DeleteFunc(slices.Clone(w.paths), func(p path) bool { return p.mask&group == 0 })
		for _, p := range paths {
			w.checkMembers(&p, &w.program.Code[p.pc])
			for i := range gathered {
				copyLanes(&gathered[i], w.register(p.frame, w.program.Code[p.pc].Src[i]), p.mask)
			}
		}
		value, flags := w.exchange(in, group, &[4]*alu.Lanes{&gathered[0], &gathered[1], &gathered[2], &gathered[3]})
		for _, p := range paths {
			w.deliver(&p, &w.program.Code[p.pc], value, flags)
		}
		w.wake(exchanging, group)
		return true
	}
	return false
}

func (w *warp) deliver(p *path, in *code.Instruction, value *alu.Lanes, flags uint32) {
	if in.NDst > 0 {
		copyLanes(w.register(p.frame, in.Dst[0]), value, p.mask)
	}
	if in.NDst > 1 {
		predicate := w.register(p.frame, in.Dst[1])
		for rest := p.mask; rest != 0; rest &= rest - 1 {
			predicate[firstLane(rest)] = uint64(flags >> firstLane(rest) & 1)
		}
	}
}

// exchange returns each lane's result, and its second result as a bit.
func (w *warp) exchange(in *code.Instruction, active uint32, sources *[4]*alu.Lanes) (result *alu.Lanes, flags uint32) {
	result = &w.scratch[0]
	masks, values := sources[0], sources[1]
	if code.ShuffleUp <= in.Mode && in.Mode <= code.ShuffleIndex {
		flags, strays := shuffle(in.Mode, result, active, values, sources[2], sources[3])
		if strays != 0 && w.tallies != nil {
			w.tallies[in.Place].ReadsAbsentLanes = true
		}
		return result, flags
	}
	for rest := active; rest != 0; {
		team := rest
		if in.Src[0] >= 0 || uint32(masks[firstLane(rest)])&active != active {
			team = whereEqual(masks, rest, masks[firstLane(rest)], allLanes)
		}
		rest &^= team
		used := ^uint64(0) >> (64 - 8*in.Width)
		switch in.Mode {
		case code.Sync:
			w.order.Sync(team, w.live)
		case code.Ballot:
			fill(result, team, uint64(whereTrue(values, team)))
		case code.MatchAny:
			for left := team; left != 0; {
				peers := whereEqual(values, left, values[firstLane(left)], used)
				fill(result, peers, uint64(peers))
				left &^= peers
			}
		case code.MatchAll:
			if fill(result, team, 0); whereEqual(values, team, values[firstLane(team)], used) == team {
				fill(result, team, uint64(team))
				flags |= team
			}
		case code.Reduce:
			total, next := &w.scratch[1], &w.scratch[2]
			total[0] = values[firstLane(team)]
			for left := team & (team - 1); left != 0; left &= left - 1 {
				next[0] = values[firstLane(left)]
				in.Compute(total, total, next, next, 0, 1)
			}
			fill(result, team, total[0])
		default:
			fill(result, team, tellVote(in.Mode, bits.OnesCount32(whereTrue(values, team)), bits.OnesCount32(team)))
		}
	}
	return result, flags
}

// shuffle returns the lanes whose source was within range, and those that read from an absent lane and got 0.
func shuffle(mode code.Collective, result *alu.Lanes, active uint32, values, choices, limits *alu.Lanes) (inRange, strays uint32) {
	for rest := active; rest != 0; rest &= rest - 1 {
		lane := firstLane(rest)
		choice, segment := int(choices[lane]%lanes), int(limits[lane]>>8%lanes)
		limit := lane&segment | int(limits[lane]%lanes)&^segment
		var from int
		switch mode {
		case code.ShuffleUp:
			from = lane - choice
		case code.ShuffleDown:
			from = lane + choice
		case code.ShuffleButterfly:
			from = lane ^ choice
		default:
			from = lane&segment | choice&^segment
		}
		if mode == code.ShuffleUp && from < limit || mode != code.ShuffleUp && from > limit {
			from = lane
		} else {
			inRange |= 1 << lane
		}
		if from &= lanes - 1; active>>from&1 != 0 {
			result[lane] = values[from]
		} else {
			result[lane], strays = 0, strays|1<<lane
		}
	}
	return inRange, strays
}

// bypass is lanes that went around an exchange whose mask names them. They may yet come to another.
type bypass struct {
	bypassers, waiters uint32
	bypassed           uint16
}

// noteBypass comes when lanes leave a join without the missing ones.
func (w *warp) noteBypass(leaving, missing uint32) {
	if w.lanesIn(stalled)&missing != 0 {
		return
	}
	for _, p := range w.paths {
		if in := &w.program.Code[p.pc]; p.state == exchanging && p.mask&missing != 0 && w.members(&p, in)&leaving != 0 && w.bypassers == 0 {
			w.bypass = bypass{w.members(&p, in) & leaving, p.mask, p.frame.placeOf(in)}
		}
	}
}

func (w *warp) checkMembers(p *path, in *code.Instruction) {
	if gone := w.bypassers & w.members(p, in) &^ w.live; gone != 0 {
		w.note(report.DivergentBarrier, w.bypassed, w.waiters&-w.waiters, "", func(f *report.Finding, who string) {
			other := w.setOther(f, 0, w.index, w.thread(gone))
			f.Message, f.Cure = fmt.Sprintf("%s waits here for %s, which its mask names, but that thread goes around this call", who, other), cureMask
		})
		w.bypass = bypass{}
	}
	masks := w.register(p.frame, in.Src[0])
	outsiders := p.mask &^ uint32(masks[0])
	if in.Src[0] >= 0 {
		outsiders = 0
		for rest := p.mask; rest != 0; rest &= rest - 1 {
			outsiders |= rest & -rest &^ uint32(masks[firstLane(rest)])
		}
	}
	if outsiders != 0 {
		w.note(report.DivergentBarrier, p.frame.placeOf(in), outsiders, "", func(f *report.Finding, who string) {
			lane := firstLane(outsiders)
			f.Message, f.Cure = fmt.Sprintf("%s makes this call, but its lane, %d, is not in the mask %#08x", who, lane, uint32(masks[lane])), cureMask
		})
	}
}
