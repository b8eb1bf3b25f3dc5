package jit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim"
)

// A thread that fails a check just exits, as a GPU would not survive a trap. The simulator does, and a trap gets its
// place among the findings and has the launch undone. That undoes the status variable too, so the thread prints it first.
const (
	recordMark   = "\x01" + statusVariable
	recordFormat = recordMark + " %d %d %d %d %d %d %d %d %d %d\n"

	printAndTrap = `{
	.reg .b64 %gpunb_format, %gpunb_record;
	.param .b64 gpunb_format;
	.param .b64 gpunb_record;
	.param .b32 gpunb_printed;
	cvta.global.u64 %gpunb_format, gpunb_fault_format;
	cvta.global.u64 %gpunb_record, ` + statusVariable + `;
	st.param.b64 [gpunb_format], %gpunb_format;
	st.param.b64 [gpunb_record], %gpunb_record;
	call.uni (gpunb_printed), vprintf, (gpunb_format, gpunb_record);
	trap;
	}`
	declareVprintf = ".extern .func (.param .b32 func_retval0) vprintf (.param .b64 vprintf_param_0, .param .b64 vprintf_param_1);\n"
	endOfHeader    = ".address_size 64\n"
)

// Adapt implements module.Origin.
func (t *translation) Adapt(code *driver.Code) {
	code.Sources, code.Aliases = t.listing.Sources, t.goNames
	if len(t.checks) == 0 {
		return
	}
	format := []byte(strings.ReplaceAll(recordFormat, "%d", "%lld") + "\x00")
	declarations := fmt.Sprintf(".global .align 1 .b8 gpunb_fault_format[%d] = {%s};\n",
		len(format), strings.ReplaceAll(strings.Trim(fmt.Sprintf("%d", format), "[]"), " ", ", "))
	if !strings.Contains(code.PTX, ") vprintf\n") {
		declarations += declareVprintf
	}
	code.PTX = strings.NewReplacer("\texit;", "\t"+printAndTrap, endOfHeader, endOfHeader+declarations).Replace(code.PTX)
}

// Retell implements simulate.Teller.
func (t *translation) Retell(result *sim.Result) (failed bool) {
	r := takeRecord(result)
	result.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return f.Array == statusVariable })
	for i := range result.Findings {
		inGoTerms(&result.Findings[i])
	}
	first := slices.IndexFunc(result.Findings, func(f report.Finding) bool { return f.Kind == report.FailedAssert })
	if first < 0 || !t.isValid(r) {
		return false
	}
	f := t.finding(r)
	if trap := result.Findings[first]; trap.File == f.File && trap.Line == f.Line {
		f.Count = trap.Count
	}
	// What follows may be the doing of the threads that ended.
	result.Findings = append(result.Findings[:first], f)
	return true
}

// takeRecord removes the records from what was printed, and returns the last, which is sure to be whole.
func takeRecord(result *sim.Result) (r record) {
	var printed strings.Builder
	last := ""
	for line := range strings.Lines(result.Printed) {
		own, rest, found := strings.Cut(line, recordMark)
		if printed.WriteString(own); found {
			last = recordMark + rest
		}
	}
	result.Printed = printed.String()
	if _, err := fmt.Sscanf(last, recordFormat, &r.Check, &r.Values[0], &r.Values[1], &r.Values[2],
		&r.Thread[0], &r.Thread[1], &r.Thread[2], &r.Block[0], &r.Block[1], &r.Block[2]); err != nil {
		return record{}
	}
	return r
}

func inGoTerms(f *report.Finding) {
	words := strings.NewReplacer("__syncthreads()", "t.Sync()", "__syncwarp()", "t.SyncWarp()", "__threadfence()", "t.Fence()",
		"atomicAdd", "jit.AtomicAdd", "if (i < n)", "if i < len(x)", "if (i > 0)", "if i > 0")
	// The C kernel's arguments include the lengths.
	message := regexp.MustCompile(` \(argument \d+\)`).ReplaceAllString(f.Message, "")
	f.Message, f.Cure = words.Replace(message), words.Replace(f.Cure)
}
