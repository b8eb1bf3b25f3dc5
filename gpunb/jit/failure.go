package jit

import (
	"encoding/binary"
	"fmt"
	"go/token"
	"strings"

	"github.com/gpunb/gpunb/internal/report"
)

const statusVariable = "gpunb_fault"

// record is what the first thread to fail a check leaves in the status variable.
type record struct {
	Check         int64 // counted from 1
	Values        [3]int64
	Thread, Block [3]int64
}

// StatusVariable implements module.Origin.
func (t *translation) StatusVariable() string {
	if len(t.checks) == 0 {
		return ""
	}
	return statusVariable
}

// Explain implements module.Origin.
func (t *translation) Explain(status []byte) string {
	var r record
	if _, err := binary.Decode(status, binary.LittleEndian, &r); err != nil || !t.isValid(r) {
		return "kernel " + t.Name + " failed a check, but its record was overwritten"
	}
	return t.Summary(t.finding(r))
}

func (t *translation) isValid(r record) bool { return 0 < r.Check && r.Check <= int64(len(t.checks)) }

func (t *translation) finding(r record) report.Finding {
	check := t.checks[r.Check-1]
	f := report.Finding{Kind: report.FailedAssert, Message: check.Text(r.Values), Count: 1}
	f.File, f.Line = t.listing.Place(check.Pos)
	for axis := range 3 {
		f.Thread[axis], f.Block[axis] = int(r.Thread[axis]), int(r.Block[axis])
	}
	f.Cure = "Go would panic here too. Test for that case first, or check the launch's arguments."
	if check.Array != "" {
		f.Kind, f.Array, f.Index = report.OutOfBounds, check.Array, int(r.Values[0])
		f.Cure = fmt.Sprintf("Test the index against len(%s) first, since a launch usually has threads to spare, or check how it is worked out.", check.Array)
		if strings.HasPrefix(f.Message, "slice bounds") {
			f.Cure = "The bounds must be in order, and within the capacity."
		} else if f.Index < 0 {
			f.Cure = "Guard the threads at the edge, as in: if i > 0."
		}
	}
	switch {
	case t.mapped:
		f.Message += atElement(f.Block[0]*mapBlock + f.Thread[0])
	case f.Array != "":
		f.Message += " for " + f.Array + ", in " + threadName(f.Thread, f.Block)
	default:
		f.Message += ", in " + threadName(f.Thread, f.Block)
	}
	return f
}

func atElement(index int) string { return fmt.Sprintf(", at element %d", index) }

func threadName(thread, block [3]int) string {
	switch {
	case thread[2]|block[2] != 0:
		return fmt.Sprintf("thread (%d, %d, %d) of block (%d, %d, %d)", thread[0], thread[1], thread[2], block[0], block[1], block[2])
	case thread[1]|block[1] != 0:
		return fmt.Sprintf("thread (%d, %d) of block (%d, %d)", thread[0], thread[1], block[0], block[1])
	}
	return fmt.Sprintf("thread %d of block %d", thread[0], block[0])
}

// Summary implements simulate.Teller.
func (t *translation) Summary(f report.Finding) string {
	positions := []token.Position{t.listing.Position(f.File, f.Line)}
	if t.mapped {
		return t.mapFailure(positions[0], f.Message)
	}
	if other := t.listing.Position(f.OtherFile, f.OtherLine); f.OtherLine > 0 && other != positions[0] {
		const below = "on the last line below"
		f.Message = strings.NewReplacer(fmt.Sprintf("on line %d", f.OtherLine), below, fmt.Sprintf("at %s:%d", f.OtherFile, f.OtherLine), below).Replace(f.Message)
		positions = append(positions, other)
	}
	return placed(t.source, fmt.Sprintf("%v in %s: %s. %s", f.Kind, t.Name, f.Message, f.Cure), positions...)
}

func (t *translation) mapFailure(pos token.Position, message string) string {
	return placed(t.source, message+". Have the function handle that case.", pos)
}
