package simulate

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/notebook"
	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim"
	"github.com/gpunb/gpunb/internal/units"
)

// rehearsalSteps bounds the unoptimized run that comes before a launch, at about a thirtieth of a second.
const rehearsalSteps = 300_000

// launch runs the optimized build. If the launch is small, it has Inspect's findings too.
func (k *kernel) launch(l *sim.Launch) error {
	s := newSession(k.teller)
	result, err := k.run(s, l)
	err = s.end(err)
	_, _ = os.Stdout.WriteString(result.Printed) // as on a GPU, nobody hears of a closed output
	if err != nil {
		return err
	}
	var failures []string
	for _, f := range result.Findings {
		switch {
		case sim.IsFatal(f.Kind) || k.code.Strict:
			failures = append(failures, k.summary(f))
		case k.isNews(f):
			notebook.Warn("warning: " + k.summary(f))
		}
	}
	if failures != nil {
		return fault.New(fault.ErrDevice, "%s", strings.Join(failures, "\n"))
	}
	return nil
}

func (k *kernel) run(s *session, l *sim.Launch) (*sim.Result, error) {
	if err := s.refuseIfLong(k.optimized, l); err != nil {
		return &sim.Result{}, err
	}
	rehearsal, err := k.rehearse(s, l)
	if err != nil || rehearsal != nil && rehearsal.Fatal() {
		return rehearsal, err
	}
	launch := *l
	launch.Count = counting()
	result, err := s.run("simulating", k.optimized, launch)
	if rehearsal != nil {
		result.Findings = combine(rehearsal, result)
	}
	if launch.Count {
		k.addToCounters(result)
	}
	return result, err
}

// rehearse runs the unoptimized build and undoes that. It returns nil if there is none, or it takes too long.
func (k *kernel) rehearse(s *session, l *sim.Launch) (*sim.Result, error) {
	const shortestWarp = 16 // steps
	shape := [2][3]int{l.Grid, l.Block}
	k.mu.Lock()
	tooLong := k.tooLong[shape]
	k.mu.Unlock()
	if blocks, warps := l.Size(); k.unoptimized == nil || tooLong || blocks*warps*shortestWarp > rehearsalSteps {
		return nil, nil
	}
	rehearsal := *l
	rehearsal.Rehearsal, rehearsal.StepLimit = true, rehearsalSteps
	result, err := s.run("checking", k.unoptimized, rehearsal)
	if !errors.Is(err, sim.ErrStepLimit) {
		return result, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.tooLong[shape] = true
	return nil, nil
}

// combine returns the findings of the unoptimized build, and the faults that only optimizing brings out: it makes one
// wide access of a vector's parts, and takes a flag's load out of the loop that waits for it.
func combine(unoptimized, optimized *sim.Result) []report.Finding {
	findings := slices.Clone(unoptimized.Findings)
	for _, f := range optimized.Findings {
		known := slices.ContainsFunc(findings, func(g report.Finding) bool { return g.Kind == f.Kind && g.File == f.File && g.Line == f.Line })
		if !known && (f.Kind == report.Misaligned || sim.IsFatal(f.Kind) && !unoptimized.Fatal()) {
			findings = append(findings, f)
		}
	}
	return findings
}

// warning is a finding without what differs from launch to launch.
type warning struct {
	kind            report.Kind
	file, array     string
	line, otherLine int
}

func warningOf(f report.Finding) warning {
	return warning{f.Kind, f.File, f.Array, max(f.Line, f.OtherLine), min(f.Line, f.OtherLine)}
}

// isNews keeps a loop of launches from printing one warning over and over.
func (k *kernel) isNews(f report.Finding) bool {
	key := warningOf(f)
	k.mu.Lock()
	defer k.mu.Unlock()
	isNews := !k.warned[key]
	k.warned[key] = true
	return isNews
}

// summary is a finding on one line.
func (k *kernel) summary(f report.Finding) string {
	if k.teller != nil {
		return k.teller.Summary(f)
	}
	repeats := ""
	if f.Count > 1 {
		repeats = fmt.Sprintf(" (%s in all)", units.Plural(f.Count, "time"))
	}
	return fmt.Sprintf("%s:%d: %v: %s%s. %s", f.File, f.Line, f.Kind, f.Message, repeats, f.Cure)
}
