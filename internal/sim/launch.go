package sim

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim/code"
)

// MaxThreads limits a launch, counting each block's threads in whole warps.
const MaxThreads = 1 << 26

// Launch is one run of a kernel.
type Launch struct {
	Grid, Block [3]int
	SharedBytes int
	// Args has the bytes of each parameter. Those of an array's pointer are not read.
	Args   [][]byte
	Arrays []Array
	// NilParams names the pointers that were given nil.
	NilParams []string
	// Variables replaces the memory of the module's variables, by their keys.
	Variables map[string][]byte

	// Rehearsal undoes all writes at the end. An error or a fatal finding does so too.
	Rehearsal bool
	// Count fills in the Result's Lines and Outputs.
	Count bool
	// Witness fills in the Result's Finals, which even a Rehearsal then leaves behind.
	Witness bool
	// StepLimit, if not 0, ends the run with ErrStepLimit after so many instructions of warps.
	StepLimit int
	// Sample, if not 0, runs that block alone, counted from 1, and ends the run with ErrWaits if it may be waiting for another.
	Sample int
	// Trace, if not nil, fills in the Result's Requests, and ends the run with that warp's block.
	Trace *Trace
	// Progress, if not nil, is called twice a second.
	Progress func(blocksDone, blocks int, at code.Place)
}

// Array is the memory behind a pointer parameter. Arrays whose addresses overlap must share their data in the same way.
type Array struct {
	Param    int
	Name     string
	ElemSize int // 0 if the pointer's type does not say
	Address  uint64
	Data     []byte
}

// Trace asks for the first few requests that one warp makes on one line. Warps are counted through the launch.
type Trace struct {
	code.Place
	Warp, Limit int
}

// Result is what a launch showed.
type Result struct {
	Findings []report.Finding
	// Unfinished reports that a hang, or a flood of bad accesses, ended the launch.
	Unfinished bool
	Printed    string
	// Steps counts the instructions of warps.
	Steps int
	// Lines is in the order of the source.
	Lines []Tally
	// BusyThreads counts the threads that touched global or shared memory.
	BusyThreads int
	Outputs     []Output
	Requests    []report.Request
	// MoreRequests counts those past the Trace's limit.
	MoreRequests int
	// Finals has the arrays that were written and that no other overlaps, by their Param.
	Finals map[int]*Final
}

// Output is an array that the kernel wrote to.
type Output struct {
	Array
	// Written counts its elements that were written, in whole or in part, and FirstGap is the first that was not.
	Written, FirstGap int
	// Read and Atomic report that it was also accessed so.
	Read, Atomic bool
}

// The errors that a Launch can ask for.
var (
	ErrStepLimit = errors.New("the step limit was reached")
	ErrWaits     = errors.New("the block waits for another")
)

// The other reasons to stop an attempt.
var (
	errOutOfOrder = errors.New("the blocks must run in order")
	errUntracked  = errors.New("an array that was read without a record is written")
	errUnfinished = errors.New("there is no point in going on")
	errTraced     = errors.New("the trace is complete")
)

// IsFatal reports whether a finding of this kind would end a kernel on a GPU, or never let it end.
func IsFatal(kind report.Kind) bool {
	return kind != report.Race && kind != report.Uninitialized && kind != report.DivergentBarrier
}

// Fatal reports whether any finding is so.
func (r *Result) Fatal() bool {
	return slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return IsFatal(f.Kind) })
}

// Size returns the launch's blocks, and the warps in each. Neither is right if it has more than MaxThreads.
func (l *Launch) Size() (blocks, warps int) {
	return l.Grid[0] * l.Grid[1] * l.Grid[2], (l.blockThreads() + lanes - 1) / lanes
}

func (l *Launch) blockThreads() int { return l.Block[0] * l.Block[1] * l.Block[2] }

// Run runs the kernel until it ends or ctx does. With an error, the result has only what was printed and found so far.
func (k *Kernel) Run(ctx context.Context, l *Launch) (*Result, error) {
	if err := k.checkLaunch(l); err != nil {
		return &Result{}, err
	}
	memory := newMemory(k, l)
	release, err := memory.claim(ctx)
	if err != nil {
		return &Result{}, fault.New(err, "interrupted while it waited for another launch on the same arrays")
	}
	defer release()
	constants := k.constants(memory)

	blocks, _ := l.Size()
	workers := min(runtime.GOMAXPROCS(0), blocks)
	if l.Sample > 0 || l.Trace != nil {
		workers = 1
	}
	for {
		a := newAttempt(k.program, l, memory, constants, workers)
		err := a.run(ctx)
		switch {
		case errors.Is(err, errOutOfOrder), errors.Is(err, ErrStepLimit) && workers > 1: // later blocks may have used the steps up
			workers = 1
		case errors.Is(err, errUntracked):
			const cheap = 100_000 // steps that may be thrown away once for each array
			if a.steps.Load() > cheap {
				memory.trackAll()
			}
		default:
			return a.conclude(err)
		}
		memory.undo()
	}
}

func (k *Kernel) checkLaunch(l *Launch) error {
	if len(l.Args) != len(k.program.Params) {
		return fault.New(fault.ErrArgument, "the kernel has %d parameters, not %d", len(k.program.Params), len(l.Args))
	}
	for _, a := range l.Arrays {
		if a.Address > untagged {
			return fault.New(fault.ErrUnavailable, "the simulator needs addresses below 2^48, and %s is at %#x", a.Name, a.Address)
		}
	}
	if l.SharedBytes > code.MaxSharedBytes {
		return fault.New(fault.ErrArgument, "the simulator has %d bytes of dynamic shared memory, not %d", code.MaxSharedBytes, l.SharedBytes)
	}
	return l.CheckSize()
}

// CheckSize refuses a launch with more than MaxThreads.
func (l *Launch) CheckSize() error {
	_, warps := l.Size()
	if most := MaxThreads / (warps * lanes); float64(l.Grid[0])*float64(l.Grid[1])*float64(l.Grid[2]) > float64(most) {
		return TooLarge(l, "it has more than 2^26 threads", most)
	}
	return nil
}

func (a *attempt) conclude(err error) (*Result, error) {
	result := &Result{Findings: a.findings.list(), Printed: a.printed.String(), Steps: int(a.steps.Load())}
	switch {
	case errors.Is(err, errUnfinished):
		result.Unfinished, err = true, nil
	case errors.Is(err, errTraced):
		err = nil
	}
	if a.Count {
		result.Lines, result.BusyThreads, result.Outputs = a.lines(), a.busyThreads, a.memory.outputs()
	}
	if a.Witness {
		result.Finals = a.finals()
	}
	result.Requests, result.MoreRequests = a.requests, a.moreRequests
	if err != nil || a.Rehearsal || result.Fatal() {
		a.memory.undo()
	}
	return result, err
}
