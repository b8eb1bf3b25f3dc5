package bugs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/report"
)

// bug is a kernel with marked findings.
type bug struct {
	plan
	file, kernel string
	// twin is the corrected kernel. It is the same kernel if only the launch was wrong.
	twin  string
	marks []*mark
}

// mark is a finding that a kernel must give.
type mark struct {
	text  string
	kind  report.Kind
	array string
	lines []int
}

func (b *bug) kind() report.Kind { return b.marks[0].kind }

func (b *bug) twinLaunch() launch {
	if b.cure != nil {
		return *b.cure
	}
	return b.launch
}

// loadBugs reads the fixtures, and checks that they and the plans name the same kernels.
func loadBugs(t *testing.T) (bugs []*bug) {
	t.Helper()
	files, err := filepath.Glob("testdata/*.cu")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		bugs = append(bugs, readFixture(t, file)...)
	}
	unused := plans()
	for _, b := range bugs {
		b.plan = unused[b.kernel]
		delete(unused, b.kernel)
		if b.want == nil || len(b.marks) == 0 || b.twin == b.kernel && b.cure == nil {
			t.Fatalf("%s needs a plan, a marked finding, and a twin or a cure", b.kernel)
		}
	}
	for kernel := range unused {
		t.Fatalf("%s has a plan but is in no fixture", kernel)
	}
	return bugs
}

var kernelStart = regexp.MustCompile(`^__global__ void (\w+)\(`)

func readFixture(t *testing.T, file string) (bugs []*bug) {
	t.Helper()
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var b *bug
	for i, line := range strings.Split(string(source), "\n") {
		switch start := kernelStart.FindStringSubmatch(line); {
		case start == nil:
		case b != nil && start[1] == b.kernel+"Fixed":
			b.twin = start[1]
		default:
			b = &bug{file: file, kernel: start[1], twin: start[1]}
			bugs = append(bugs, b)
		}
		if _, marks, found := strings.Cut(line, "// want "); found {
			for text := range strings.SplitSeq(marks, "; ") {
				b.addMark(t, text, i+1)
			}
		}
	}
	return bugs
}

func (b *bug) addMark(t *testing.T, text string, line int) {
	t.Helper()
	if i := slices.IndexFunc(b.marks, func(m *mark) bool { return m.text == text }); i >= 0 {
		b.marks[i].lines = append(b.marks[i].lines, line)
		return
	}
	name, array, _ := strings.Cut(text, " ")
	name, _, _ = strings.Cut(name, "#")
	for kind := report.OutOfBounds; kind <= report.FailedAssert; kind++ {
		if kind.String() == strings.ReplaceAll(name, "-", " ") {
			b.marks = append(b.marks, &mark{text: text, kind: kind, array: array, lines: []int{line}})
			return
		}
	}
	t.Fatalf("%s:%d: no kind of finding is named %q", b.file, line, name)
}
