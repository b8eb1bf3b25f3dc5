package bugs

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func (m *mark) matches(f gpunb.Finding) bool {
	if f.Kind != m.kind || m.array != "" && f.Array != m.array {
		return false
	}
	if m.kind == gpunb.Race {
		return min(f.Line, f.OtherLine) == m.lines[0] && max(f.Line, f.OtherLine) == m.lines[len(m.lines)-1]
	}
	return slices.Contains(m.lines, f.Line)
}

func TestBugsGiveTheMarkedFindings(t *testing.T) {
	for _, b := range loadBugs(t) {
		t.Run(b.kernel, func(t *testing.T) {
			kernel, args := compile(t, b.file, b.kernel), b.launch.arguments()
			findings := kernel.Inspect(b.launch.shape, args...).Findings
			missing := slices.Clone(b.marks)
			for _, f := range findings {
				i := slices.IndexFunc(missing, func(m *mark) bool { return m.matches(f) })
				if i < 0 || filepath.Base(f.File) != filepath.Base(b.file) {
					t.Errorf("unmarked or repeated finding (array %q, other line %d): %v", f.Array, f.OtherLine, f)
					continue
				}
				missing = slices.Delete(missing, i, i+1)
			}
			for _, m := range missing {
				t.Errorf("%s: no finding of %s on lines %v", b.file, m.text, m.lines)
			}
			for range 2 {
				if again := kernel.Inspect(b.launch.shape, args...).Findings; !reflect.DeepEqual(again, findings) {
					t.Fatalf("the findings changed from\n%#v\nto\n%#v", findings, again)
				}
			}
		})
	}
}

func TestTwinsGiveNoFindings(t *testing.T) {
	for _, b := range loadBugs(t) {
		t.Run(b.kernel, func(t *testing.T) {
			l := b.twinLaunch()
			for _, f := range compile(t, b.file, b.twin).Inspect(l.shape, l.arguments()...).Findings {
				t.Error(f)
			}
		})
	}
}
