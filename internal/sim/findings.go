package sim

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/gpunb/gpunb/internal/report"
)

const (
	maxFindings = 100
	// maxFaults ends a launch that has made its point. It may otherwise walk off an array for ever.
	maxFaults = 100_000
)

// findings folds repeats into their first.
type findings struct {
	all    []*report.Finding
	byKey  map[findingKey]*report.Finding
	faults int
}

type findingKey struct {
	kind         report.Kind
	place, other uint16
	array        string
}

// note records a finding that each lane in mask has met. If it is new, explain gives it its text.
func (w *warp) note(kind report.Kind, place uint16, mask uint32, array string, explain func(f *report.Finding, who string)) {
	w.noteAs(findingKey{kind: kind, place: place, array: array}, place, mask, explain)
}

func (w *warp) noteAs(key findingKey, place uint16, mask uint32, explain func(f *report.Finding, who string)) {
	if w.parallel {
		w.quit(errOutOfOrder)
	}
	found := &w.findings
	f := found.byKey[key]
	// A hang that follows a fault is that fault's doing.
	if f == nil && (len(found.all) < maxFindings || found.faults == 0 && IsFatal(key.kind)) && (key.kind != report.Hang || found.faults == 0) {
		thread, at := w.thread(mask), w.program.Places[place]
		f = &report.Finding{
			Kind: key.kind, File: at.File, Line: at.Line, Array: key.array,
			Thread: coordinates(thread, w.Block), Block: coordinates(w.index, w.Grid),
		}
		explain(f, w.threadName(thread)+" of "+w.blockName(w.index))
		if found.byKey == nil {
			found.byKey = map[findingKey]*report.Finding{}
		}
		found.all, found.byKey[key] = append(found.all, f), f
	}
	if f != nil {
		f.Count += bits.OnesCount32(mask)
	}
	if IsFatal(key.kind) {
		if found.faults += bits.OnesCount32(mask); found.faults >= maxFaults {
			w.quit(errUnfinished)
		}
	}
}

// list leaves out a read of unwritten memory that races with the write it was meant to follow.
func (found *findings) list() (list []report.Finding) {
	for _, f := range found.all {
		explained := f.Kind == report.Uninitialized && slices.ContainsFunc(found.all, func(race *report.Finding) bool {
			return race.Kind == report.Race && race.Array == f.Array &&
				(race.File == f.File && race.Line == f.Line || race.OtherFile == f.File && race.OtherLine == f.Line)
		})
		if !explained {
			list = append(list, *f)
		}
	}
	return list
}

// thread returns the position in its block of the first lane in mask.
func (w *warp) thread(mask uint32) int { return w.id*lanes + firstLane(mask) }

func (l *Launch) threadName(thread int) string { return "thread " + positionName(thread, l.Block) }
func (l *Launch) blockName(block int) string   { return "block " + positionName(block, l.Grid) }

// WarpName names a warp by its number in the launch.
func (l *Launch) WarpName(number int) string {
	_, warps := l.Size()
	return fmt.Sprintf("warp %d of %s", number%warps, l.blockName(number/warps))
}

// positionName writes as many coordinates as the shape has.
func positionName(position int, size [3]int) string {
	switch at := coordinates(position, size); {
	case size[2] > 1:
		return fmt.Sprintf("(%d, %d, %d)", at[0], at[1], at[2])
	case size[1] > 1:
		return fmt.Sprintf("(%d, %d)", at[0], at[1])
	}
	return fmt.Sprint(position)
}

// setOther fills in a finding's second thread, and returns its name.
func (b *block) setOther(f *report.Finding, place uint16, block, thread int) string {
	f.OtherFile, f.OtherLine = b.program.Places[place].File, b.program.Places[place].Line
	f.OtherThread, f.OtherBlock = coordinates(thread, b.Block), coordinates(block, b.Grid)
	if block == b.index {
		return b.threadName(thread)
	}
	return b.threadName(thread) + " of " + b.blockName(block)
}

func otherLine(f *report.Finding) string {
	switch {
	case f.OtherFile != f.File:
		return fmt.Sprintf("at %s:%d", f.OtherFile, f.OtherLine)
	case f.OtherLine == f.Line:
		return "on the same line"
	}
	return fmt.Sprintf("on line %d", f.OtherLine)
}
