// Package bench times rival ways to do one job over a range of sizes, after checking that each does it right.
//
// A [Sweep] names the sizes and the contenders. Its [Result] shows itself as a table, and package plotting
// draws it as a chart.
package bench

import (
	"cmp"
	"runtime"
	"slices"
	"time"

	"github.com/gpunb/gpunb/internal/fault"
)

const (
	defaultBudget = 2 * time.Second
	minSamples    = 3
	maxSamples    = 1000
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
	// Count asks for [Measurement.Counts] beside a GPU's times. Each contender is then set up and run once more with
	// the cpu as the default device, where its kernels are simulated. Without a GPU they are always counted.
	Count bool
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

// Run measures every contender at every size.
//
// At each size it sets up all contenders, runs each once to warm it up, and checks its result. Then the
// contenders take turns, so that a change in the machine's speed touches them alike. A contender that is
// wrong, or that panics, gets a [Measurement.Err] for that size, and the sweep goes on.
//
// Run panics with a *gpunb.Error if there are no sizes or no contenders, if a size or a name is repeated,
// if a size or the budget is negative, or if a contender lacks its name or its Setup.
func (s Sweep) Run() *Result {
	s.validate()
	share := cmp.Or(s.Budget, defaultBudget) / time.Duration(len(s.Sizes)*len(s.Contenders))
	result := &Result{Title: s.Title}
	for _, n := range s.Sizes {
		runners := make([]*runner, len(s.Contenders))
		for i, contender := range s.Contenders {
			runners[i] = prepare(contender, Case{N: n})
		}
		// Set-up leaves garbage, which would otherwise be collected on some contender's time.
		runtime.GC()
		takeTurns(runners, share)
		for _, r := range runners {
			result.Measurements = append(result.Measurements, r.finish())
		}
	}
	return result
}

// takeTurns samples in rounds until each runner has failed or has used its share of the time.
func takeTurns(runners []*runner, share time.Duration) {
	for busy := true; busy; {
		busy = false
		for _, r := range runners {
			if r.wantsSample(share) {
				r.sample()
				busy = true
			}
		}
	}
}

func (s Sweep) validate() {
	switch {
	case len(s.Sizes) == 0:
		refuse("Sizes is empty; give at least one size")
	case len(s.Contenders) == 0:
		refuse("Contenders is empty; give at least one contender")
	case s.Budget < 0:
		refuse("Budget is %v; give a positive time, or 0 for %v", s.Budget, defaultBudget)
	}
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
}

func refuse(format string, args ...any) { refuseIn("Sweep.Run", format, args...) }

func refuseIn(op, format string, args ...any) {
	panic(fault.In(op, fault.New(fault.ErrArgument, format, args...)))
}
