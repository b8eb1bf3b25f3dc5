package sim

import (
	"fmt"
	"slices"

	"github.com/gpunb/gpunb/internal/alu"
	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim/code"
)

// A hang is reported only when it is certain: all that steers a loop has come back to what it was.
// No amount of work counts as one.

// loopWatch looks for that by Brent's method: it keeps the loop's state at each lap whose number is a power of two.
type loopWatch struct {
	loop       *code.Loop
	frame      *frame
	mask, live uint32
	changes    int
	// laps counts from the last change in the above, and polls from the loop's start.
	laps, polls int
	saved       bool
	state       []alu.Lanes
}

// lap comes at the start of each lap of a loop. It reports whether the path should let others run.
func (w *warp) lap(p *path, in *code.Instruction) (stalls bool) {
	loop, depth := in.Loop, p.frame.watches+in.Loop.Depth
	if w.unbooked > bookEvery {
		w.book(p.frame.placeOf(in))
	}
	for len(w.watches) <= depth {
		w.watches = slices.Grow(w.watches, 1)[:len(w.watches)+1]
		w.watches[len(w.watches)-1].loop = nil
	}
	w.watches = w.watches[:depth+1] // inner loops start afresh
	watch := &w.watches[depth]
	if watch.loop != loop || watch.frame != p.frame {
		watch.loop, watch.frame, watch.mask, watch.polls = loop, p.frame, 0, 0
	}
	if watch.mask != p.mask || loop.ReadsLanes && watch.live != w.live || loop.ReadsMemory && watch.changes != w.changes {
		watch.mask, watch.live, watch.changes, watch.laps, watch.saved = p.mask, w.live, w.changes, 0, false
	}

	const shortLoop, pollsInTurn = 16, 64
	watch.laps++
	watch.polls++
	switch {
	case watch.saved && (!loop.ReadsLanes || p.mask == w.live) && w.repeats(watch):
		w.noteStuck(p, in)
		return true
	case watch.laps&(watch.laps-1) == 0 && (loop.Polls || watch.laps >= shortLoop) && !loop.Opaque:
		watch.state, watch.saved = watch.state[:0], true
		for _, r := range loop.State {
			watch.state = append(watch.state, *w.register(p.frame, r))
		}
	}
	return loop.Polls && watch.polls%pollsInTurn == 0
}

func (w *warp) repeats(watch *loopWatch) bool {
	for i, r := range watch.loop.State {
		now := w.register(watch.frame, r)
		for rest := watch.mask; rest != 0; rest &= rest - 1 {
			if now[firstLane(rest)] != watch.state[i][firstLane(rest)] {
				return false
			}
		}
	}
	return true
}

func (w *warp) noteStuck(p *path, in *code.Instruction) {
	if !in.Loop.ReadsMemory {
		w.note(report.Hang, p.frame.placeOf(in), p.mask, "", explainEndlessLoop)
		w.quit(errUnfinished)
	}
	if w.stuck == 0 || w.stuckAt != w.changes {
		w.stuck, w.stuckAt, w.stuckPlace, w.stuckPolls = 0, w.changes, p.frame.placeOf(in), in.Loop.Polls
		w.stuckBarrier, w.stuckExchange = false, false
	}
	w.stuck |= p.mask
	w.stuckBarrier, w.stuckExchange = w.stuckBarrier || in.Loop.HasBarrier, w.stuckExchange || in.Loop.HasExchange
}

func explainEndlessLoop(f *report.Finding, who string) {
	f.Message = who + " never leaves this loop: the values that it tests have come back to what they were"
	f.Cure = "Check that each pass changes the loop's variable, and that the condition can become false. " +
		"If it waits for another thread, read the flag through a volatile pointer."
}

// reportWaitingForever is for a block whose threads all loop on memory that nothing will change, or wait for those that do.
func (b *block) reportWaitingForever(othersCannotStart bool) {
	w := &b.warps[slices.IndexFunc(b.warps, func(w warp) bool { return w.stuck != 0 })]
	w.note(report.Hang, w.stuckPlace, w.stuck, "", func(f *report.Finding, who string) {
		f.Message = who + " waits in this loop for a change in memory that no running thread will make"
		switch {
		case !w.stuckPolls:
			explainEndlessLoop(f, who)
		case othersCannotStart:
			f.Cure = "A GPU holds only so many blocks at a time, and these never let the next one start. " +
				"Wait only for blocks with lower indices, or split the kernel into two launches."
		default:
			f.Cure = "Check that some thread sets the flag or releases the lock, and that it does not wait for this one first."
		}
	})
}

// isStuck reports whether only another block can change the course of this one.
func (b *block) isStuck() bool {
	var waiting, moving uint32
	wakesOthers := false
	for i := range b.warps {
		w := &b.warps[i]
		if w.stuckAt != b.changes {
			w.stuck = 0
		}
		waiting, moving = waiting|w.live&^w.stuck, moving|w.lanesIn(stalled)&^w.stuck
		wakesOthers = wakesOthers || w.stuck != 0 && (w.stuckBarrier || w.stuckExchange && w.live != w.stuck)
	}
	return moving == 0 && (waiting == 0 || !wakesOthers)
}

// reportDeadlock is for a block in which every thread waits, and not all at barriers.
func (b *block) reportDeadlock() {
	for i := range b.warps {
		w := &b.warps[i]
		for _, p := range w.paths {
			if p.state != exchanging {
				continue
			}
			in := &b.program.Code[p.pc]
			missing := w.members(&p, in) & w.live &^ w.waitingFor(in)
			other := slices.IndexFunc(w.paths, func(q path) bool { return q.mask&missing != 0 })
			if other < 0 {
				continue
			}
			w.note(report.Hang, p.frame.placeOf(in), p.mask, "", func(f *report.Finding, who string) {
				q := &w.paths[other]
				them := b.setOther(f, q.frame.placeOf(&b.program.Code[q.pc]), b.index, w.thread(q.mask&missing))
				f.Message = fmt.Sprintf("%s waits here for %s, which its mask names, but that thread waits %s", who, them, otherLine(f))
				f.Cure = cureMask
			})
			b.quit(errUnfinished)
		}
	}
	panic("threads wait for nobody")
}
