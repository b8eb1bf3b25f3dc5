// Package bench times rival ways to do one job over sizes and other axes, after checking that each does it right.
//
// A [Sweep] names the cases and the contenders. Its [Result] shows itself as a table, and package plotting
// draws it as a chart.
package bench

import (
	"maps"
	"slices"
	"time"

	"github.com/gpunb/gpunb/internal/fault"
)

const (
	defaultBudget    = 2 * time.Second
	defaultPrecision = 0.01
)

// Sweep is a race between contenders in each of several cases: every size, with every value of every axis.
type Sweep struct {
	// Title heads the table and the chart. It may be empty.
	Title string
	// Sizes are the values of [Case.N]. There may be none if there are Axes.
	Sizes []int
	// Contenders need different names. The first is the baseline for speed-ups, unless Baseline names another.
	Contenders []Contender
	// Budget is about the longest that the whole sweep spends taking samples; 0 means 2 seconds. It is shared
	// equally, what one case leaves passes to the rest, and a contender gets at least 3 samples however long they take.
	Budget time.Duration
	// Axes are what else varies, such as a block size. Make each with [Over].
	Axes []Axis
	// Baseline names the contender that speed-ups are measured against.
	Baseline string
	// Precision ends the sampling of a case once each median's interval is within this share of it; 0 means 0.01.
	Precision float64
	// FlushL2 empties the device's cache before each sample, outside the timing.
	FlushL2 bool
	// RankBy chooses the clock. If it is empty, that is [DeviceClock] when every contender runs on a GPU and copies
	// nothing to or from the host, and otherwise [WallClock].
	RankBy Clock
	// Label tells this run from others once it is saved, as in "before unrolling". It may be empty.
	Label string
}

// Contender is one way to do the job.
type Contender struct {
	Name string
	// Setup makes the inputs for one case, and returns what to do with them. It is not timed.
	Setup func(c Case) Trial
}

// Trial is a contender that is ready to run one case.
type Trial struct {
	// Reset, if not nil, runs before every Run and is not timed. Use it to restore what Run changes.
	Reset func()
	// Run is the work that is timed.
	Run func()
	// Check, if not nil, is called after the first Run. If it returns an error, the trial is not timed.
	Check func() error
	// Work is what one Run does, for the rates. Any part of it may be 0.
	Work Work
	// Skip, if not empty, leaves the contender out of this case, and says why. That is no failure, and needs no Run.
	Skip string
}

// Run measures every contender in every case.
//
// In each case it sets up all contenders, runs each once and checks its result. Then they warm up and take turns, so that
// a change in the machine's speed touches them alike. A contender that is wrong, or that panics, gets a [Measurement.Err]
// for that case, and the sweep goes on. One whose kernels ran in the simulator is counted, and not run again.
//
// A long sweep shows its progress. An interrupt makes Run return what it has, within 2 seconds: if a step outlasts those,
// it is left running, and its case is lost. So the steps are called on another goroutine than Run's, one at a time.
// In a notebook, the cell's later sweeps then return at once.
//
// Run panics with a *gpunb.Error if there are no cases or no contenders, if a size, a name or an axis's value is
// repeated, if a number is negative, if a name or a Setup is missing, or if Baseline or RankBy names nothing.
func (s Sweep) Run() *Result {
	s.validate()
	return s.run()
}

func (s Sweep) run() *Result {
	date, versions := time.Now().UTC().Truncate(time.Second), currentVersions()
	r := &race{sweep: s, machine: new(thisMachine)}
	r.watch(interruptGrace)
	result := r.result()
	result.Date, result.Versions = date, versions
	return result
}

func (s Sweep) validate() {
	switch {
	case len(s.Sizes) == 0 && len(s.Axes) == 0:
		refuse("Sizes is empty; give at least one size, or an axis")
	case len(s.Contenders) == 0:
		refuse("Contenders is empty; give at least one contender")
	case s.Budget < 0:
		refuse("Budget is %v; give a positive time, or 0 for %v", s.Budget, defaultBudget)
	case !(s.Precision >= 0 && s.Precision < 1):
		refuse("Precision is %v; give a share below 1, such as 0.05 for 5%%, or 0 for %v", s.Precision, defaultPrecision)
	case s.RankBy != "" && s.RankBy != WallClock && s.RankBy != DeviceClock:
		refuse("RankBy is %q; give WallClock or DeviceClock, or leave it out", s.RankBy)
	}
	s.validateAxes()
	for i, n := range s.Sizes {
		if n < 0 {
			refuse("size %d is negative", n)
		}
		if slices.Contains(s.Sizes[:i], n) {
			refuse("size %d is listed twice", n)
		}
	}
	named := map[string]bool{}
	for i, c := range s.Contenders {
		switch {
		case c.Name == "":
			refuse("Contenders[%d] has no Name", i)
		case named[c.Name]:
			refuse("two contenders are named %q; give each its own name", c.Name)
		case c.Setup == nil:
			refuse("contender %q has no Setup", c.Name)
		}
		named[c.Name] = true
	}
	if s.Baseline != "" && !named[s.Baseline] {
		refuse("Baseline is %q, but the contenders are %q", s.Baseline, slices.Sorted(maps.Keys(named)))
	}
}

func (s Sweep) validateAxes() {
	for i, axis := range s.Axes {
		switch {
		case axis.name == "":
			refuse("Axes[%d] has no name; make it with Over", i)
		case len(axis.settings) == 0:
			refuse("axis %q has no values", axis.name)
		case axis.name == "size" && len(s.Sizes) > 0:
			refuse(`an axis is named "size", as Sizes are; give it another name`)
		case slices.ContainsFunc(s.Axes[:i], func(other Axis) bool { return other.name == axis.name }):
			refuse("two axes are named %q; give each its own name", axis.name)
		}
		seen := map[string]bool{}
		for _, setting := range axis.settings {
			if seen[setting.Value] {
				refuse("two values of axis %q read %q; drop one, or give their type a String method", axis.name, setting.Value)
			}
			seen[setting.Value] = true
		}
	}
}

func refuse(format string, args ...any) { refuseIn("Sweep.Run", format, args...) }

func refuseIn(op, format string, args ...any) {
	panic(fault.In(op, fault.New(fault.ErrArgument, format, args...)))
}
