package lab

import (
	"strings"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/simulate"
)

// Verdict is the outcome of a check. Pass it to [gpunb.Show], or ask for its [Verdict.Err].
type Verdict struct {
	exercise string
	// scope is the case that failed, or a summary of all that passed.
	scope   string
	failure *failure
}

type failure struct {
	kind              error
	headline, message string
	// verbatim marks a compiler's message, whose columns line up.
	verbatim bool
	// source is the line that the message cites, and printed is the kernel's output.
	source, printed string
	picture         display.Block
	report          *gpunb.Report
}

func sourceLine(run *simulate.Inspection, file string, line int) string {
	if lines := strings.Split(run.Sources[file], "\n"); 0 < line && line <= len(lines) {
		return strings.TrimSpace(lines[line-1])
	}
	return ""
}

// Err returns nil if the answer passed. Otherwise it returns a *gpunb.Error that says why not, of one of these kinds:
//
//   - [gpunb.ErrMismatch]: a wrong result, or a budget overrun
//   - [gpunb.ErrDevice]: a finding, such as a race
//   - [context.DeadlineExceeded]: a kernel that does not end
//   - [gpunb.ErrCompile], [gpunb.ErrArgument]: an answer that does not compile, or has other parameters
//   - [gpunb.ErrUnavailable]: a machine without NVRTC, or a kernel that the simulator cannot run
func (v *Verdict) Err() error {
	if v.failure == nil {
		return nil
	}
	message := strings.TrimSpace(v.failure.message + "\n    " + v.failure.source)
	return fault.In("Check "+v.exercise, fault.New(v.failure.kind, "%s. %s", v.subtitle(), message))
}

func (v *Verdict) subtitle() string {
	switch {
	case v.failure == nil:
		return v.scope
	case v.scope == "":
		return v.failure.headline
	}
	return v.failure.headline + ", with " + v.scope
}

// String returns the text of [Verdict.Display].
func (v *Verdict) String() string { return v.card().Text }

// Display draws the verdict. For a failure that is the first fault, or the first wrong element and the thread that wrote it,
// then what the kernel printed in that case, and the whole report of Inspect, folded.
func (v *Verdict) Display() (html, text string) {
	b := v.card()
	if f := v.failure; f != nil && f.report != nil {
		whole, _ := f.report.Display()
		b = display.Stack(b, display.Block{HTML: display.Folded("What Inspect saw", display.Block{HTML: whole}).HTML})
	}
	return b.HTML, strings.TrimSuffix(b.Text, "\n")
}

func (v *Verdict) card() display.Block {
	const mostPrinted = 2000 // characters
	f := v.failure
	if f == nil {
		return display.Card(display.Good, "✓ "+v.exercise+" passes", v.subtitle())
	}
	body := []display.Block{display.Paragraph(f.message)}
	if f.verbatim {
		body[0] = display.Code(f.message)
	}
	if f.source != "" {
		body = append(body, display.Code(f.source))
	}
	body = append(body, f.picture)
	if f.printed != "" {
		body = append(body, display.Note("It printed:"), display.Code(display.Clip(strings.TrimSuffix(f.printed, "\n"), mostPrinted)))
	}
	return display.Card(display.Bad, "✗ "+v.exercise+" fails", v.subtitle(), body...)
}
