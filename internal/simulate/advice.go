package simulate

import (
	"fmt"

	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim"
	"github.com/gpunb/gpunb/internal/units"
)

const (
	lanes       = 32
	sectorBytes = 32
	// A line that has less than this part of the launch's work is not worth a remark.
	minorPart = 20
)

// advise remarks on what is legal but wasteful or suspect.
func advise(l *sim.Launch, r *sim.Result) (advice []report.Advice) {
	var total report.Counts
	passes := 0
	for i := range r.Lines {
		report.Add(&total, &r.Lines[i].Counts)
		passes += r.Lines[i].Passes
	}
	add := func(t *sim.Tally, format string, args ...any) {
		advice = append(advice, report.Advice{File: t.File, Line: t.Line, Message: fmt.Sprintf(format, args...)})
	}
	whole := new(sim.Tally)

	blocks, warps := l.Size()
	blockThreads := l.Block[0] * l.Block[1] * l.Block[2]
	switch threads := blocks * blockThreads; {
	case r.BusyThreads == 0:
		add(whole, "No thread touches global or shared memory.")
	case blocks > 1 && 2*r.BusyThreads < threads && threads-r.BusyThreads >= blockThreads:
		add(whole, "Most threads are idle: only %s of %s touch memory. %s of this size would hold that many; gpunb.Threads works the number out.",
			units.Count(r.BusyThreads), units.Count(threads), units.Plural((r.BusyThreads+blockThreads-1)/blockThreads, "block"))
	case blocks > 1 && 2*blockThreads <= warps*lanes:
		add(whole, "Most lanes are idle: a block has %s, and a warp has room for %d. Use blocks of 128 or 256 threads.",
			units.Plural(blockThreads, "thread"), lanes)
	case blockThreads >= lanes && 2*total.ActiveLanes < lanes*total.Instructions && r.BusyThreads >= lanes:
		add(whole, "Most lanes are idle: an instruction has %.1f of %d active on average. Let neighbouring threads take the same branches.",
			float64(total.ActiveLanes)/float64(total.Instructions), lanes)
	}
	for _, out := range r.Outputs {
		// Work in place often leaves gaps on purpose, but seldom the whole end.
		if length := len(out.Data) / out.ElemSize; out.Written < length && !out.Atomic && (!out.Read || out.FirstGap == out.Written) {
			add(whole, "%s is only partly written: %s of its %s, and not %s[%d]. If all were meant to be, check the grid's size and the guard.",
				out.Name, units.Count(out.Written), units.Plural(length, "element"), out.Name, out.FirstGap)
		}
	}

	allSectors := report.Global(&total).Sectors
	for i := range r.Lines {
		t := &r.Lines[i]
		for kind, traffic := range []report.Traffic{t.Loads, t.Stores} {
			if spare := t.SpareSectors[kind]; 2*spare >= traffic.Sectors && spare >= 2*traffic.Requests && spare*minorPart > allSectors {
				add(t, "The %s are scattered: a request touches %.1f sectors of %d bytes, where %.1f would hold its data. "+
					"Let neighbouring threads use neighbouring elements, or reorder the data in shared memory.",
					[...]string{"loads", "stores"}[kind], float64(traffic.Sectors)/float64(traffic.Requests), sectorBytes,
					float64(traffic.Sectors-spare)/float64(traffic.Requests))
			}
		}
		if t.DivergentBranches >= 3*blocks*warps && 4*t.DivergentBranches >= t.Branches {
			add(t, "A warp's lanes part at %.0f%% of the branches here, and the two sides then take turns. "+
				"Give the work to neighbouring threads, so that whole warps go one way.", 100*float64(t.DivergentBranches)/float64(t.Branches))
		}
		if t.ReadsAbsentLanes {
			add(t, "A shuffle reads from a lane that has returned or takes no part, and CUDA does not say what that gives. "+
				"If the value is used, keep the spare lanes running, with a neutral value.")
		}
		if 2*t.BankConflicts >= t.SharedRequests && t.BankConflicts*minorPart > passes {
			add(t, "Bank conflicts make a request to shared memory take %.1f passes. "+
				"Let neighbouring threads use neighbouring words. In a 2-D tile, pad each row by one, as in tile[32][33].",
				float64(t.Passes)/float64(t.SharedRequests))
		}
	}
	return advice
}
