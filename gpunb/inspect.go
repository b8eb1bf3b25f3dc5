package gpunb

import (
	"errors"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/simulate"
)

// Report is what [Kernel.Inspect] learned. [Show] draws it beside the source.
type Report struct {
	// Findings are the kernel's faults, in the order in which they were met. They are the same on every run.
	Findings []Finding
	// Advice is on code that is legal but wasteful or suspect.
	Advice []Advice
	// Lines has the work of each line that ran, and Total that of the launch.
	Lines []LineCounts
	Total Counts

	kernel     string
	shape      Config
	inspection *simulate.Inspection
}

// Finding is a fault in a kernel. Repeats on one line and one array fold into the first, and Count says how many there were.
//
// Kind, File and Line say what and where, Message tells the whole story, and Cure says what usually helps. Thread and Block
// are the first thread that met it, as x, y and z. Array and Index name the element, if there is one. OtherFile, OtherLine,
// OtherThread and OtherBlock are the second access of a race, or a thread that is missing at a barrier.
type Finding = report.Finding

// FindingKind is a family of faults.
type FindingKind = report.Kind

// The kinds of [Finding]. In [Kernel.Launch], Race, Uninitialized and DivergentBarrier are warnings, and the others are errors.
const (
	// OutOfBounds is an access outside the array or variable that its pointer came from.
	OutOfBounds = report.OutOfBounds
	// Misaligned is an access whose address is no multiple of its size.
	Misaligned = report.Misaligned
	// Race is two threads' accesses to one element, one of them a write, that nothing puts in order.
	Race = report.Race
	// Uninitialized is a read of shared memory that no thread has written.
	Uninitialized = report.Uninitialized
	// DivergentBarrier is a __syncthreads, __syncwarp, shuffle or vote that only some of its live threads reach.
	DivergentBarrier = report.DivergentBarrier
	// Hang is a loop or a wait that can never end.
	Hang = report.Hang
	// FailedAssert is an assert whose condition is false, or a trap.
	FailedAssert = report.FailedAssert
)

// Advice is a Message about a File and Line, or about the whole launch if Line is 0.
type Advice = report.Advice

// Counts is the work of a line or a launch.
//
// Instructions, Branches, DivergentBranches and SharedRequests count one for each warp, ActiveLanes and Flops one for each
// thread, and Barriers one for each block. BankConflicts are the extra passes that the shared requests needed.
// Loads, Stores and Atomics are the [Traffic] to global memory.
type Counts = report.Counts

// Traffic is the Requests that warps make of global memory, the 32-byte Sectors that those touch, and the Bytes asked for.
type Traffic = report.Traffic

// LineCounts is a File and Line with its [Counts].
type LineCounts = report.LineCounts

// Inspect takes what [Kernel.Launch] takes, and runs the kernel in the simulator on copies of its arrays and variables,
// on whatever device they are. It changes nothing, and what the kernel prints goes into the report's display.
//
// It checks a build that is not optimized, since optimizing can hide a bug, and counts on the optimized one. A fault in
// the kernel is a finding. Inspect panics only where Launch would refuse its arguments, if the simulator lacks an
// instruction or the launch is too large for it, or on an interrupt.
func (k *Kernel) Inspect(cfg Config, args ...any) *Report { return k.inspect(cfg, args, 0) }

// Witness implements hook.Gpunb. The stream keeps slices off the default device, whose limits may differ.
func (jitHooks) Witness(kernel, config any, args []any, steps int) (any, *simulate.Inspection) {
	cfg := config.(Config)
	cfg.Stream = NewStream(On(CPU()))
	r := kernel.(*Kernel).inspect(cfg, args, steps)
	r.shape.Stream = nil
	return r, r.inspection
}

func (k *Kernel) inspect(cfg Config, args []any, witnessedSteps int) *Report {
	l := launch{op: "Inspect " + k.valid("Inspect").Name()}
	d, _, shape := l.prepare(k, &cfg, args)
	r := &Report{kernel: k.Name(), shape: cfg}

	function := k.simulated(l.op, d)
	d.core.Do(l.op, nil, func(c *device.Call) {
		c.ListArrays, l.onCopies = true, true
		if !l.passAll(c, args) {
			return
		}
		k.module.source.WithVariables(c, func(variables map[string]driver.Memory) {
			var err error
			r.inspection, err = simulate.Prepare(c.Describe(function, shape), variables, c.Download)
			c.Check(err)
		})
	})
	if r.inspection == nil {
		return r
	}
	if witnessedSteps > 0 {
		r.inspection.Witness(witnessedSteps)
	}
	check(l.op, r.inspection.Run())
	r.Findings, r.Advice = r.inspection.Findings, r.inspection.Advice
	for _, line := range r.inspection.Lines {
		r.Lines = append(r.Lines, line.LineCounts)
		report.Add(&r.Total, &line.Counts)
	}
	return r
}

// simulated loads the kernel into the simulator, for arrays on d.
func (k *Kernel) simulated(op string, d *Device) (function driver.Function) {
	if d.IsGPU() {
		d = CPU()
	}
	err := Try(func() {
		d.core.Do(op, nil, func(c *device.Call) {
			k.on(op, d).With(c, func(loaded device.Kernel) { function = loaded.Function })
		})
	})
	if errors.Is(err, ErrCompile) {
		err = fault.New(ErrCompile, "the simulator compiles for compute capability 7.5, where this fails; "+
			"give Compile a flag such as \"-arch=sm_80\"\n%s", fault.In("", err).Message)
	}
	check(op, err)
	return function
}
