package simulate

import (
	"errors"
	"maps"
	"slices"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim"
	"github.com/gpunb/gpunb/internal/sim/code"
	"github.com/gpunb/gpunb/internal/units"
)

// Inspection is a launch on copies of its arrays, with all that was learned from it.
type Inspection struct {
	Findings []report.Finding
	Advice   []report.Advice
	Lines    []sim.Tally
	Sources  map[string]string
	Notes    []string
	Printed  string
	// Finals and Endless are for an inspection that was told to Witness. Endless reports that it ran out of steps.
	Finals  map[int]*sim.Final
	Endless bool

	kernel *kernel
	launch *sim.Launch // each run leaves its copies as they were
}

// Download reads from the device that a launch's arrays are on.
type Download func(dst []byte, src driver.Memory)

// Prepare copies a launch's arrays, and the variables of the module on that device by their names. The launch's
// function is a Runner's.
func Prepare(l *driver.Launch, variables map[string]driver.Memory, download Download) (*Inspection, error) {
	k := kernelOf(l.Function)
	launch := k.describe(l)
	launch.Rehearsal = true
	if err := launch.CheckSize(); err != nil {
		return nil, err
	}
	if err := copyArrays(launch.Arrays, l.Arrays, download); err != nil {
		return nil, err
	}
	for name, memory := range variables {
		launch.Variables[name] = make([]byte, memory.Size)
		download(launch.Variables[name], memory)
	}
	return &Inspection{Sources: maps.Clone(k.code.Sources), kernel: k, launch: launch}, nil
}

// copyArrays gives arrays that overlap one copy.
func copyArrays(copies []sim.Array, arrays []driver.Array, download Download) error {
	const maxBytes = 2 << 30
	var spans []driver.Memory
	total := 0
	for _, a := range slices.SortedFunc(slices.Values(arrays), func(a, b driver.Array) int { return int(a.Ptr - b.Ptr) }) {
		if len(spans) == 0 || a.Ptr >= spans[len(spans)-1].Ptr+driver.Ptr(spans[len(spans)-1].Size) {
			spans = append(spans, driver.Memory{Ptr: a.Ptr})
		}
		span := &spans[len(spans)-1]
		size := max(span.Size, int(a.Ptr-span.Ptr)+a.Size)
		total, span.Size = total+size-span.Size, size
	}
	if total > maxBytes {
		return fault.New(fault.ErrUnavailable, "the arrays take %s, and the simulator copies at most %s; pass a Slice of each",
			units.Bytes(total), units.Bytes(maxBytes))
	}
	for _, span := range spans {
		data := make([]byte, span.Size)
		for i, a := range arrays {
			if offset := int(a.Ptr - span.Ptr); 0 <= offset && offset+a.Size <= span.Size {
				copies[i].Data = data[offset : offset+a.Size]
				download(copies[i].Data, a.Memory)
			}
		}
	}
	return nil
}

// Witness has Run keep what the optimized build wrote, and give up on a build after so many instructions of warps.
func (in *Inspection) Witness(steps int) { in.launch.Witness, in.launch.StepLimit = true, steps }

// Run checks the unoptimized build and counts on the optimized one.
func (in *Inspection) Run() error {
	s := newSession(in.kernel.teller)
	return s.end(in.run(s))
}

func (in *Inspection) run(s *session) error {
	k := in.kernel
	slowest := k.unoptimized
	if slowest == nil {
		slowest = k.optimized
	}
	if err := s.refuseIfLong(slowest, in.launch); err != nil {
		return err
	}
	// A hang may be provable in only one of the builds, so each bounds the other.
	bounded := func(other *sim.Result) sim.Launch {
		const slowdown = 20
		l := *in.launch
		if other != nil && other.Unfinished {
			l.StepLimit = slowdown*other.Steps + rehearsalSteps
		}
		return l
	}
	checked, err := k.rehearse(s, in.launch)
	if err != nil {
		return err
	}
	counting := bounded(checked)
	counting.Count = true
	counted, err := s.run("counting the work of", k.optimized, counting)
	if err != nil && !errors.Is(err, sim.ErrStepLimit) {
		return err
	}
	partial := counted.Unfinished || err != nil
	if checked == nil && k.unoptimized != nil {
		if checked, err = s.run("checking", k.unoptimized, bounded(counted)); err != nil && !errors.Is(err, sim.ErrStepLimit) {
			return err
		}
	}
	in.Finals, in.Endless = counted.Finals, partial && !counted.Unfinished || err != nil
	in.Findings, in.Lines, in.Printed = counted.Findings, counted.Lines, counted.Printed
	if checked != nil {
		in.Findings = combine(checked, counted)
	}
	switch {
	case k.code.Strict: // our own kernels have one build at a time
	case k.unoptimized == nil:
		in.Notes = append(in.Notes, "Only optimized code was checked, which can hide bugs: "+fault.In("", k.noUnoptimized).Message)
	case !k.unoptimized.Module.Unoptimized:
		in.Notes = append(in.Notes, "Only optimized code was checked, which can hide bugs: this NVRTC cannot make a debugging build of the source.")
	}
	switch {
	case partial:
		in.Notes = append(in.Notes, "The launch was stopped before its end, so the counts cover only a part of it.")
	case s.checkFailed:
		in.Notes = append(in.Notes, "The threads that failed ended there, and the counts include their report of it.")
	default:
		in.Advice = advise(in.launch, counted)
	}
	return nil
}

// Warps returns the number of warps in the launch.
func (in *Inspection) Warps() int {
	blocks, warps := in.launch.Size()
	return blocks * warps
}

// WarpName names a warp by its number in the launch.
func (in *Inspection) WarpName(warp int) string { return in.launch.WarpName(warp) }

// Requests runs the launch again as far as a warp's block, and returns the warp's first requests on a line.
func (in *Inspection) Requests(file string, line, warp int) (requests []report.Request, more int, err error) {
	const shown = 4
	launch := *in.launch
	launch.Count, launch.Trace = true, &sim.Trace{Place: code.Place{File: file, Line: line}, Warp: warp, Limit: shown}
	s := newSession(in.kernel.teller)
	result, err := s.run("tracing", in.kernel.optimized, launch)
	return result.Requests, result.MoreRequests, s.end(err)
}
