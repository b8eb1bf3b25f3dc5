package sim

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim/code"
)

// skipCounts is how often each thread has gone around a barrier since the block last passed any.
type skipCounts struct {
	barrier  int32
	byThread []uint32
}

func (w *warp) noteSkips(barriers []int32, mask uint32) {
	b := w.block
	for i := 0; mask != 0 && i < len(barriers); i++ {
		at := slices.IndexFunc(b.skips, func(s skipCounts) bool { return s.barrier == barriers[i] })
		if at < 0 {
			at, b.skips = len(b.skips), slices.Grow(b.skips, 1)[:len(b.skips)+1]
			b.skips[at] = skipCounts{barriers[i], append(b.skips[at].byThread[:0], make([]uint32, len(b.warps)*lanes)...)}
		}
		for rest := mask; rest != 0; rest &= rest - 1 {
			b.skips[at].byThread[w.thread(rest)]++
		}
	}
}

// passBarrier comes when every live thread is at a barrier. As on a GPU, they go on even if it is not the same one.
func (b *block) passBarrier() {
	var first *warp
	arrived, agreeing := 0, 0
	for i := range b.warps {
		w := &b.warps[i]
		for _, p := range w.paths {
			if first == nil {
				first = w
			}
			if arrived += bits.OnesCount32(p.mask); b.program.Code[p.pc].NSrc > 0 {
				agreeing += bits.OnesCount32(whereTrue(w.register(p.frame, b.program.Code[p.pc].Src[0]), p.mask))
			}
		}
	}
	b.checkBarrier(first)
	if p := &first.paths[0]; b.tallies != nil {
		b.tallies[p.frame.placeOf(&b.program.Code[p.pc])].Barriers++
	}
	for i := range b.warps {
		w := &b.warps[i]
		for _, p := range w.paths {
			if in := &b.program.Code[p.pc]; in.NDst > 0 {
				fill(w.register(p.frame, in.Dst[0]), p.mask, tellVote(in.Mode, agreeing, arrived))
			}
		}
		w.expected = w.live
	}
	b.skips = b.skips[:0]
	b.order.Barrier()
	b.wake(atBarrier)
}

// tellVote returns the outcome of a vote.
func tellVote(mode code.Collective, yes, voters int) uint64 {
	switch {
	case mode == code.Count:
		return uint64(yes)
	case yes == voters, mode == code.Any && yes > 0, mode == code.Uniform && yes == 0:
		return 1
	}
	return 0
}

const cureBarrier = "Every thread of a block must reach the same __syncthreads(), equally often. " +
	"Move it out of the if statement, or give all threads the same number of passes through the loop."

// checkBarrier looks for threads that are not where the first path of the given warp is. One that has returned is not missed.
func (b *block) checkBarrier(first *warp) {
	at := first.paths[0]
	place := at.frame.placeOf(&b.program.Code[at.pc])
	for i := range b.warps {
		w := &b.warps[i]
		for _, p := range w.paths {
			if p.pc != at.pc {
				first.note(report.DivergentBarrier, place, at.mask&-at.mask, "", func(f *report.Finding, who string) {
					other := b.setOther(f, p.frame.placeOf(&b.program.Code[p.pc]), b.index, w.thread(p.mask))
					f.Message, f.Cure = fmt.Sprintf("%s waits at this barrier, while %s waits at another, %s", who, other, otherLine(f)), cureBarrier
				})
				return
			}
		}
	}
	skipped := slices.IndexFunc(b.skips, func(s skipCounts) bool { return s.barrier == at.pc })
	if skipped < 0 {
		return
	}
	counts, waiter, skipper := b.skips[skipped].byThread, first.thread(at.mask), first.thread(at.mask)
	for thread, count := range counts {
		w, lane := &b.warps[thread/lanes], thread%lanes
		if w.live>>lane&1 != 0 && count < counts[waiter] {
			waiter = thread
		}
		if w.expected>>lane&1 != 0 && count > counts[skipper] {
			skipper = thread
		}
	}
	if counts[skipper] > counts[waiter] {
		b.warps[waiter/lanes].note(report.DivergentBarrier, place, 1<<(waiter%lanes), "", func(f *report.Finding, who string) {
			f.Message, f.Cure = fmt.Sprintf("%s waits at this barrier, but %s goes around it", who, b.setOther(f, 0, b.index, skipper)), cureBarrier
		})
	}
}
