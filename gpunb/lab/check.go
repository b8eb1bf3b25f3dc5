package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/notebook"
	"github.com/gpunb/gpunb/internal/sim"
	"github.com/gpunb/gpunb/internal/simulate"
	"github.com/gpunb/gpunb/internal/units"
)

// Check judges an answer: a string of CUDA C, a Go function as package jit takes it, or a *gpunb.Kernel. For each size it
// inspects the kernel in the simulator, compares the outputs with the Spec's, and holds the counts to the budget.
// It stops at the first case that fails. Any finding fails, so a race does even when the results are right.
//
// Whatever is wrong with the answer goes into the verdict, be it a syntax error or an endless loop. Check panics only
// if the exercise is faulty, or on an interrupt. The inputs are the same on every call.
func (e Exercise) Check(answer any) *Verdict { return e.CheckSeed(answer, 0) }

// CheckSeed is [Exercise.Check] with other inputs. With the seed from a file of grades, it repeats what grading did.
func (e Exercise) CheckSeed(answer any, seed uint64) *Verdict {
	const op = "Check"
	cases := e.cases(op, seed)
	v := &Verdict{exercise: e.Name}
	err := gpunb.Try(func() {
		kernel := e.compile(answer)
		for _, c := range cases {
			if v.failure = e.try(kernel, c); v.failure != nil {
				v.scope = c.describe()
				return
			}
		}
		v.scope = summary(cases)
	})
	if errors.Is(err, context.Canceled) {
		hook.Gpunb.PanicWith(op, err)
	}
	if err != nil {
		v.failure = refusal(fault.In("", err))
	}
	if errors.Is(err, gpunb.ErrArgument) { // a launch's advice is to change the arguments, which a student cannot
		v.failure.message += "\n\nThe check chooses the arguments, so declare the kernel as one of these:\n" + e.signatures(cases[0])
	}
	return v
}

func summary(cases []*Case) string {
	var sizes []int
	for _, c := range cases {
		sizes = append(sizes, c.N)
	}
	text := fmt.Sprintf("right in %s, of sizes %s to %s, with no findings",
		units.Plural(len(cases), "case"), units.Count(slices.Min(sizes)), units.Count(slices.Max(sizes)))
	if len(cases[0].limits) > 0 {
		text += " and within budget"
	}
	return text
}

func (e Exercise) compile(answer any) *gpunb.Kernel {
	const op = "Check"
	switch answer := answer.(type) {
	case *gpunb.Kernel:
		return answer
	case string:
		module, err := gpunb.Compile(answer)
		hook.Gpunb.PanicWith(op, err)
		if kernels := module.Kernels(); len(kernels) == 1 {
			return kernels[0]
		}
		return module.Kernel(e.Name)
	}
	if reflect.ValueOf(answer).Kind() != reflect.Func {
		refuse(op, "the answer is %T; give a string of CUDA C, a Go function or a *gpunb.Kernel", answer)
	}
	kernel, err := jit.Compile(answer)
	hook.Gpunb.PanicWith(op, err)
	return kernel
}

func refusal(err *gpunb.Error) *failure {
	f := &failure{kind: err.Err, headline: "it cannot be launched", message: notebook.WithoutPlaces(err.Message), verbatim: true}
	switch {
	case errors.Is(err, gpunb.ErrCompile):
		f.headline = "it does not compile"
	case errors.Is(err, gpunb.ErrUnavailable):
		f.headline = "it cannot be checked here"
	}
	return f
}

// try returns nil if the kernel passes the case.
func (e Exercise) try(kernel *gpunb.Kernel, c *Case) *failure {
	// A limit on steps, unlike one on time, ends a loop at the same point on every machine.
	const leastSteps, stepsForElement = 4_000_000, 2000
	var args []any
	steps := leastSteps
	for _, a := range c.args {
		if args = append(args, a.given); a.role != scalar {
			steps += stepsForElement * reflect.ValueOf(a.given).Len()
		}
	}
	inspected, run := hook.Gpunb.Witness(kernel, c.Launch, args, steps)
	report := inspected.(*gpunb.Report)
	if run == nil {
		refuse("Check", "the exercise's launch has no threads")
	}
	f := faults(report, run)
	if f == nil {
		f = e.wrongResults(kernel, c, run)
	}
	if excess := c.overBudget(&report.Total); f == nil && excess != "" {
		f = &failure{kind: gpunb.ErrMismatch, headline: "over budget", message: excess}
	}
	if f != nil {
		f.report, f.printed = report, run.Printed
	}
	return f
}

func faults(report *gpunb.Report, run *simulate.Inspection) *failure {
	if len(report.Findings) > 0 {
		first := report.Findings[0]
		f := &failure{kind: gpunb.ErrDevice, headline: first.Kind.String()}
		f.message = fmt.Sprintf("Line %d: %s. %s", first.Line, first.Message, first.Cure)
		if f.source = sourceLine(run, first.File, first.Line); first.Kind == gpunb.Hang {
			f.kind = context.DeadlineExceeded
		}
		return f
	}
	if run.Endless {
		return &failure{kind: context.DeadlineExceeded, headline: "it does not end",
			message: "The kernel was stopped after millions of instructions. Check that each loop's condition can become false."}
	}
	return nil
}

// wrongResults puts a changed input first, since results that went there are why an output lacks them.
func (e Exercise) wrongResults(kernel *gpunb.Kernel, c *Case, run *simulate.Inspection) (first *failure) {
	_, fromGo := hook.Gpunb.ParamsOf("Check", kernel)
	param := 0
	for _, a := range c.args {
		if a.role != scalar {
			f := a.judge(run, run.Finals[param], cmp.Or(e.Tolerance, 1e-5))
			if f != nil && a.role == input {
				return f
			}
			first = cmp.Or(first, f)
			if fromGo != nil {
				param++ // the slice's length
			}
		}
		param++
	}
	return first
}

// judge takes a nil final for an array that the kernel left alone.
func (a *argument) judge(run *simulate.Inspection, final *sim.Final, tolerance float64) *failure {
	want := a.array("want", "", a.want)
	writer := func(i int) (w sim.Writer, written bool) {
		if final == nil {
			return w, false
		}
		return final.Writer(i * int(want.Elem.Size()))
	}
	var left []byte
	if final != nil {
		left = final.Data
	}
	values, wrong := a.compare(left, tolerance)
	for i := range want.Len() {
		// Junk may happen to be right, and an input may be overwritten with itself.
		if _, written := writer(i); a.role == output && !written || a.role == input && written {
			wrong = append(wrong, i)
		}
	}
	if wrong == nil {
		return nil
	}
	slices.Sort(wrong)
	wrong = slices.Compact(wrong)

	got, first := a.array("got", "", values), wrong[0]
	element := fmt.Sprintf("%s[%d]", a.name, first)
	if len(a.shape) == 2 {
		element += fmt.Sprintf(", in row %d and column %d,", first/a.shape[1], first%a.shape[1])
	}
	w, written := writer(first)
	f := &failure{kind: gpunb.ErrMismatch, source: sourceLine(run, w.File, w.Line)}
	f.headline = fmt.Sprintf("%s of %s wrong in %s", units.Count(len(wrong)), units.Plural(want.Len(), "element"), a.name)
	switch {
	case a.role == input:
		f.headline = "it changes an input"
		f.message = fmt.Sprintf("%s is only to be read, but %s wrote it on line %d.", element, w.Name, w.Line)
	case !written:
		f.message = fmt.Sprintf("%s should be %s, but no thread wrote it.", element, want.Element(first))
	case w.Atomic:
		f.message = fmt.Sprintf("%s should be %s, but atomics left %s there. One was by %s, on line %d.",
			element, want.Element(first), got.Element(first), w.Name, w.Line)
	default:
		f.message = fmt.Sprintf("%s should be %s, but %s wrote %s on line %d.", element, want.Element(first), w.Name, got.Element(first), w.Line)
	}
	if written {
		f.picture = display.Differences(got, want, wrong[:min(len(wrong), display.WrongKept)])
	}
	return f
}
