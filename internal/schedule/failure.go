package schedule

import (
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/units"
)

// The kinds of failure that are the scheduler's own. Package task documents them for users.
var (
	ErrPanic   = errors.New("the task panicked")
	ErrSkipped = errors.New("the task was skipped")
)

var errGoexit = &fault.Error{Message: "it called runtime.Goexit; return from the function instead", Err: ErrPanic}

// failures is the engine's record of what went wrong.
type failures struct {
	unreported      []*cause // has every cause with unseen failures, and maybe others
	cancelled, loss *cause
}

// cause is what one or more tasks failed of.
type cause struct {
	// text is a clause.
	text string
	err  error

	// seenUpTo is the last task that was submitted when the user last saw this cause. Earlier ones need no report.
	seenUpTo uint64
	unseen   *fault.Error // the first of the failures that do
	count    int          // how many they are
	listed   bool         // in unreported
}

type failure struct {
	err   *fault.Error
	cause *cause
}

func (t *Task) String() string { return fmt.Sprintf("task %d (%s)", t.number, t.Name) }

// brief leaves out the "gpunb: " that would be repeated.
func brief(err error) string { return strings.TrimPrefix(err.Error(), "gpunb: ") }

// returned describes a task's result. It takes the text now, since the user's Error method must not run under the lock.
func returned(err error) error {
	if err == nil {
		return nil
	}
	return &fault.Error{Message: brief(err), Err: err}
}

// panicked describes a recovered value. It must be called by the deferred function, to find the place.
func panicked(value any) error {
	if own, ok := value.(*fault.Error); ok {
		return own
	}
	kind := ErrPanic
	if err, ok := value.(error); ok {
		kind = errors.Join(ErrPanic, err)
	}
	return &fault.Error{Message: fmt.Sprintf("panic: %v%s", value, panicPlace()), Err: kind}
}

// panicPlace returns the place at the start of a line of its own, as GoNB and notebook.WithoutPlaces need it.
func panicPlace() string {
	var stack [32]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(0, stack[:])])
	for more, unwinding := true, false; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if unwinding && !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/runtime") {
			return fmt.Sprintf("\n%s:%d: in %s", frame.File, frame.Line, path.Base(frame.Function))
		}
		unwinding = unwinding || frame.Function == "runtime.gopanic"
	}
	return ""
}

// failureOf is for a task that failed of its own accord.
func failureOf(t *Task, err error, started bool) *failure {
	how := "failed"
	if !started {
		how = "could not get its data"
	}
	why := &cause{text: fmt.Sprintf("%v %s: %s", t, how, brief(err)), err: err}
	return &failure{&fault.Error{Message: why.text, Err: err}, why}
}

// fails is for a task that is cancelled or has lost its GPU.
func (c *cause) fails(t *Task) *failure {
	return &failure{&fault.Error{Message: fmt.Sprintf("%v did not finish: %s", t, c.text), Err: c.err}, c}
}

func cancellation(why error) *cause {
	return &cause{text: fmt.Sprintf("the scheduler was cancelled (%v)", strings.ReplaceAll(why.Error(), "\n", ": ")), err: why}
}

func contextCause(ctx context.Context) error {
	if why := context.Cause(ctx); !errors.Is(why, ctx.Err()) {
		return errors.Join(ctx.Err(), why)
	}
	return context.Cause(ctx)
}

// obstacle returns the failure of a task that must not start, or nil.
func (e *Engine) obstacle(t *Task) *failure {
	if e.cancelled != nil {
		return e.cancelled.fails(t)
	}
	for _, use := range t.Uses {
		if use.Mode&Read == 0 {
			continue
		}
		if why := use.View.spoiled(); why != nil {
			message := fmt.Sprintf("%v was skipped: it reads %s, which is spoiled, since %s", t, use.View.Data.Name, why.text)
			return &failure{&fault.Error{Message: message, Err: errors.Join(ErrSkipped, why.err)}, why}
		}
	}
	if e.loss != nil && t.Allowed == GPU {
		return e.loss.fails(t)
	}
	return nil
}

// lose gives up the GPU and all that was valid only there.
func (e *Engine) lose(err error) {
	if e.loss != nil {
		return
	}
	e.loss = &cause{err: err}
	var names []string
	for _, d := range e.registered() {
		lost := false
		for s := d.whole.first; s != nil; s = d.whole.after(s) {
			if s.valid == GPU {
				s.spoiled, lost = e.loss, true
			}
			s.valid = CPU
		}
		if lost {
			names, d.causes = append(names, d.Name), append(d.causes, e.loss)
		}
	}
	held := "No handle had its only valid copy there."
	if names != nil {
		held = "It had the only valid copy of " + strings.Join(names, ", ") + "."
	}
	e.loss.text = fault.In("", err).Message + "\n" + held
	e.noteUnseen(e.loss, &fault.Error{Message: e.loss.text, Err: err}) // it may well be that no task fails
	e.placeAgain(GPU, Both)
}

func (e *Engine) noteFailure(t *Task) {
	why := t.failure.cause
	e.failed++
	if t.number <= why.seenUpTo {
		return
	}
	e.noteUnseen(why, t.failure.err)
	for _, use := range t.Uses {
		if d := use.View.Data; len(d.causes) == 0 || d.causes[len(d.causes)-1] != why {
			d.causes = appendPruning(d.causes, why, (*cause).isSeen)
		}
	}
}

func (c *cause) isSeen() bool { return c.unseen == nil }

func (e *Engine) noteUnseen(why *cause, err *fault.Error) {
	if why.count++; why.unseen == nil {
		why.unseen = err
	}
	if !why.listed {
		why.listed = true
		e.unreported = appendPruning(e.unreported, why, func(c *cause) bool {
			c.listed = !c.isSeen()
			return !c.listed
		})
	}
}

// noteStranded records that w could not bring d home.
func (e *Engine) noteStranded(d *Data, w *Worker) {
	if w.lost != nil {
		e.lose(w.lost)
		return
	}
	why := &cause{text: brief(w.err), err: w.err}
	d.causes = append(d.causes, why)
	e.noteUnseen(why, &fault.Error{Message: fmt.Sprintf("%s did not come home: %s", d.Name, why.text), Err: why.err})
}

func (e *Engine) see(c *cause) { c.seenUpTo, c.unseen, c.count = e.submitted, nil, 0 }

func (e *Engine) reportAll() error {
	err := e.report(e.unreported)
	for _, c := range e.unreported {
		c.listed = false
	}
	e.unreported = nil
	return err
}

// report returns the unseen failures that have these causes as one error, and counts them as seen.
func (e *Engine) report(causes []*cause) error {
	const mostShown = 5
	var lines []string
	var errs []error
	others := 0
	for _, c := range causes {
		if c.isSeen() {
			continue
		}
		if others, errs = others+c.count, append(errs, c.unseen); len(lines) < mostShown {
			lines, others = append(lines, c.unseen.Message), others-1
		}
		e.see(c)
	}
	if errs == nil {
		return nil
	}
	if others > 0 {
		lines = append(lines, units.Plural(others, "other task")+" failed too.")
	}
	return &fault.Error{Message: strings.Join(lines, "\n"), Err: errors.Join(errs...)}
}
