package bench

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/units"
)

// Tuner finds the best value of a parameter, such as a kernel's block size or a template's argument.
// For several parameters at once, let T be a struct.
type Tuner[T any] struct {
	// Name is the parameter's, such as "block".
	Name string
	// Values are the candidates. They are shown as fmt.Sprint does, and no two may read the same.
	Values []T
	// Setup is like a [Contender]'s. All candidates are set up together, so let them share large arrays, and have Reset
	// clear the output: else a candidate that writes nothing passes its Check with the last one's result.
	Setup func(value T) Trial
	// Budget and FlushL2 are as in [Sweep].
	Budget  time.Duration
	FlushL2 bool
}

// Tuned is what a [Tuner] found. Pass it to gpunb.Show for the verdict and a table.
type Tuned[T any] struct {
	Best T
	// Ties are the other values that Best was not shown to beat.
	Ties []T
	// Simulated reports that Best was chosen by the simulator's counts, and not by time.
	Simulated bool
	// Result has a measurement for each value, on an axis with the parameter's name.
	Result *Result

	verdict string
}

// Run races the values as the contenders of one [Sweep], and picks the one with the least median time. A value that is
// wrong or faults is marked as failed, and one that does not compile or cannot launch as skipped. On a GPU, a fault such
// as a bad address ends the process's use of it, and so fails every value.
//
// The simulator's time says nothing of a GPU's, so there it picks the value that touches the fewest sectors, and of
// those the first with the fewest bank conflicts. A value that equals it in both, or has fewer conflicts, is a tie.
// One with a finding, such as a race, comes after all that have none.
//
// Run panics with a *gpunb.Error if Name, Values or Setup is missing, if a value is repeated, if Budget is negative, or
// if no value works.
func (t Tuner[T]) Run() *Tuned[T] {
	var setup func(int) Trial
	if t.Setup != nil {
		setup = func(i int) Trial { return t.Setup(t.Values[i]) }
	}
	result := raceSettings(Sweep{Budget: t.Budget, FlushL2: t.FlushL2}, Over(t.Name, t.Values...), setup)
	c := choose(result)
	valueOf := func(m Measurement) T { return Value[T](m.Case, t.Name) }
	return &Tuned[T]{
		Best: valueOf(c.best), Ties: convertAll(c.ties, valueOf), Simulated: c.best.Simulated(), Result: result, verdict: c.String(),
	}
}

// String returns the verdict: the best value, what it was chosen by, and any ties.
func (t *Tuned[T]) String() string { return t.verdict }

// Display draws the verdict over the result's table.
func (t *Tuned[T]) Display() (html, text string) { return displayTuned(t.verdict, t.Result) }

func displayTuned(verdict string, r *Result) (html, text string) {
	headline, rest, _ := strings.Cut(verdict, "\n")
	page := display.Stack(display.Caption(headline), display.Note(rest))
	if r != nil {
		html, text = r.Display()
		page = display.Stack(page, display.Block{HTML: html, Text: text})
	}
	return page.HTML, page.Text
}

const tunerOp = "Tuner.Run"

// raceSettings runs the settings as contenders, which take turns where cases would follow one another, and then puts them
// back on their axis.
func raceSettings(sweep Sweep, axis Axis, setup func(i int) Trial) *Result {
	switch {
	case axis.name == "":
		refuseIn(tunerOp, `Name is empty; name the parameter, as in "block"`)
	case len(axis.settings) == 0:
		refuseIn(tunerOp, "Values is empty; give at least one value")
	case setup == nil:
		refuseIn(tunerOp, "Setup is nil; give a function that makes a Trial for a value")
	case sweep.Budget < 0:
		refuseIn(tunerOp, "Budget is %v; give a positive time, or 0 for %v", sweep.Budget, defaultBudget)
	}
	sweep.Title = "Tuning " + axis.name
	// An interrupt may leave a Check running.
	cases, launched := map[string]Case{}, make([]atomic.Bool, len(axis.settings))
	for i, setting := range axis.settings {
		c := Case{Unsized: true, Settings: []Setting{setting}}
		name := c.String()
		if _, repeated := cases[name]; repeated {
			refuseIn(tunerOp, "two values read %q; list each once, or give their type a String method", setting.Value)
		}
		cases[name] = c
		sweep.Contenders = append(sweep.Contenders, Contender{Name: name, Setup: func(Case) Trial {
			trial := setup(i)
			if check := trial.Check; check != nil {
				trial.Check = func() error { launched[i].Store(true); return check() }
			}
			return trial
		}})
	}
	result := sweep.run()
	result.Baseline = ""
	for i := range result.Measurements {
		m := &result.Measurements[i]
		at := slices.IndexFunc(sweep.Contenders, func(c Contender) bool { return c.Name == m.Contender })
		if !launched[at].Load() && cannotLaunch(m.Err) {
			m.Skipped, m.Err = reasonOf(m.Err), nil
		}
		m.Contender, m.Case = "candidate", cases[m.Contender]
	}
	return result
}

func cannotLaunch(err error) bool {
	return errors.Is(err, gpunb.ErrArgument) || errors.Is(err, gpunb.ErrCompile) || errors.Is(err, gpunb.ErrOutOfMemory)
}

func reasonOf(err error) string {
	if refusal, ok := errors.AsType[*gpunb.Error](err); ok {
		return refusal.Message
	}
	return err.Error()
}

// choice is the outcome of tuning. Rivals are the other values that work.
type choice struct {
	best         Measurement
	rivals, ties []Measurement
	clock        Clock
	result       *Result
}

func choose(r *Result) choice {
	usable := slices.DeleteFunc(slices.Clone(r.Measurements), func(m Measurement) bool { return m.Err != nil || m.Skipped != "" })
	if len(usable) == 0 {
		panic(nothingWorks(r))
	}
	c := choice{clock: r.Clock(), result: r}
	order := func(a, b Measurement) int { return cmp.Compare(a.By(c.clock).Median, b.By(c.clock).Median) }
	beaten := func(m Measurement) bool { return c.best.SpeedUp(m).Significant }
	if slices.ContainsFunc(usable, Measurement.Simulated) {
		order = func(a, b Measurement) int {
			return cmp.Or(cmp.Compare(suspicion(a), suspicion(b)), compareCounts(a, b))
		}
		beaten = func(m Measurement) bool {
			return suspicion(m) > suspicion(c.best) ||
				m.Counts != nil && c.best.Counts != nil && order(c.best, m) < 0 && m.Counts.BankConflicts >= c.best.Counts.BankConflicts
		}
	}
	c.best = slices.MinFunc(usable, order)
	c.rivals = slices.DeleteFunc(usable, func(m Measurement) bool { return m.Case.equal(c.best.Case) })
	c.ties = slices.DeleteFunc(slices.Clone(c.rivals), beaten)
	slices.SortStableFunc(c.rivals, order)
	return c
}

// suspicion is 1 if the simulator found something wrong with m, and otherwise 0.
func suspicion(m Measurement) int {
	if m.Simulated() && len(m.Warnings) > 0 {
		return 1
	}
	return 0
}

// compareCounts puts last what has no counts.
func compareCounts(a, b Measurement) int {
	switch {
	case a.Counts == nil && b.Counts == nil:
		return 0
	case a.Counts == nil:
		return 1
	case b.Counts == nil:
		return -1
	}
	return cmp.Or(cmp.Compare(a.Sectors(), b.Sectors()), cmp.Compare(a.Counts.BankConflicts, b.Counts.BankConflicts))
}

func nothingWorks(r *Result) *fault.Error {
	failure := &fault.Error{Op: tunerOp, Err: fault.ErrArgument, Message: "no value works; mend the kernel or give other values"}
	if r.Interrupted {
		failure.Message = "it was interrupted before any value was measured"
	}
	for _, m := range r.Measurements {
		failure.Message += fmt.Sprintf("\n%v: %s", m.Case, remarkOn(m))
	}
	if failed := r.Err(); failed != nil {
		failure.Err = failed
	}
	return failure
}

// String has the best value on its first line, and the reasons on the second.
func (c choice) String() string {
	tied := strings.Join(convertAll(c.ties, func(m Measurement) string { return m.Case.Settings[0].Value }), ", ")
	headline := "Best: " + c.best.Case.String()
	if len(c.ties) > 0 {
		headline += ", with " + units.Plural(len(c.ties), "tie")
	}
	var says []string
	say := func(format string, args ...any) { says = append(says, fmt.Sprintf(format, args...)) }
	switch {
	case len(c.rivals) == 0:
		say("It is the only value that works.")
	case c.best.Simulated() && len(c.ties) == len(c.rivals):
		headline = "No clear best: took " + c.best.Case.String()
		say("Simulated time says nothing of a GPU's, and sectors and bank conflicts cannot tell it from %s. Tune on a GPU.", tied)
	case c.best.Simulated():
		say("Chosen by the simulator's counts, not by time: %s and %s.",
			units.Plural(c.best.Sectors(), "sector"), units.Plural(c.best.Counts.BankConflicts, "bank conflict"))
		if len(c.ties) > 0 {
			say("Those cannot tell it from %s.", tied)
		}
	default:
		say("It takes %s on %s, by the %s clock.", secondsText(c.best.By(c.clock).Median), c.best.On, c.clock)
		if len(c.ties) > 0 {
			say("That is not significantly faster than %s.", tied)
		} else if ratio := c.best.SpeedUp(c.rivals[0]).Ratio; ratio > 0 {
			say("That is %s× as fast as the next, %v.", units.Number(ratio), c.rivals[0].Case)
		}
	}
	if passedOver := len(c.result.Measurements) - 1 - len(c.rivals); passedOver > 0 {
		say("Passed over: %s that failed or could not launch.", units.Plural(passedOver, "value"))
	}
	if suspicion(c.best) > 0 {
		say("The simulator has a warning for %v; see below.", c.best.Case)
	}
	if !c.best.Checked {
		say("Its result is unchecked; give the Trial a Check.")
	}
	if c.result.Interrupted {
		say("Tuning was interrupted.")
	}
	return headline + "\n" + strings.Join(says, " ")
}
