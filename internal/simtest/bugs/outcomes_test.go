package bugs

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/report"
)

// With -v, this also prints what the sanitizer found of each kind.
func TestSanitizerRecordCoversEveryBug(t *testing.T) {
	text, err := os.ReadFile(outcomesFile)
	if err != nil {
		t.Fatal(err)
	}
	rows := map[[2]string][]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[2:] {
		cells := strings.Split(line, ",")
		rows[[2]string(cells)] = cells[2:]
	}
	optimized := slices.IndexFunc(checks, func(c check) bool { return c.build == "-G" })
	var tally [report.FailedAssert + 1]struct{ planted, notRun, found, foundOnlyWithG int }
	for _, b := range loadBugs(t) {
		buggy, twin := rows[[2]string{b.kernel, "buggy"}], rows[[2]string{b.kernel, "twin"}]
		if len(buggy) != len(checks) || len(twin) != len(checks) {
			t.Fatalf("%s is not in %s; record that again", b.kernel, outcomesFile)
		}
		if slices.ContainsFunc(twin, func(outcome string) bool { return outcome != "silent" }) {
			t.Errorf("the sanitizer does not pass the twin of %s: %v", b.kernel, twin)
		}
		counts := &tally[b.kind()]
		counts.planted++
		switch {
		case buggy[0] == notRun:
			counts.notRun++
		case slices.Contains(buggy[:optimized], "reported"):
			counts.found++
		case slices.Contains(buggy, "reported"):
			counts.foundOnlyWithG++
		}
	}
	for kind := report.OutOfBounds; kind <= report.FailedAssert; kind++ {
		t.Logf("%-17v %+v", kind, tally[kind])
	}
}
