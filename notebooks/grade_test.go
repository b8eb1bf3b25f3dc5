package notebooks_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/internal/notebooktest"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// gradeSheet has each student's statuses, separated by spaces, and notes.
type gradeSheet struct {
	header          []string
	statuses, notes map[string]string
	seed, messages  string
}

func runGrade(t *testing.T, args ...string) gradeSheet {
	t.Helper()
	nvrtctest.Require(t)
	var messages bytes.Buffer
	cmd := notebooktest.Shared(t).Command(t.Context(), append([]string{"grade"}, args...)...)
	cmd.Env, cmd.Stderr = append(cmd.Env, "GOPROXY=off"), &messages
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &messages)
	}
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(output, []byte("\ufeff")))).ReadAll()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	sheet := gradeSheet{header: rows[0], statuses: map[string]string{}, notes: map[string]string{}, messages: messages.String()}
	for _, row := range rows[1:] {
		sheet.statuses[row[0]] = strings.Join(row[1:slices.Index(rows[0], "passed")], " ")
		sheet.notes[row[0]], sheet.seed = row[slices.Index(rows[0], "notes")], row[slices.Index(rows[0], "seed")]
	}
	return sheet
}

func TestGradingSolutionsAndSkeletons(t *testing.T) {
	folder := t.TempDir()
	_, goSolutions, _ := strings.Cut(readText(t, solutionsFolder, "solutions.go"), "package solutions")
	inCUDA, inGo := []string{}, []string{goSolutions}
	for _, check := range exerciseCheck.FindAllStringSubmatch(readText(t, exercisesLesson), -1) {
		inCUDA = append(inCUDA, "const "+check[2]+"Source = `"+readText(t, solutionsFolder, check[2]+".cu")+"`\n%%\n"+check[0])
		inGo = append(inGo, "%%\n"+check[1]+".Check("+check[2]+")")
	}
	notebooktest.Write(t, filepath.Join(folder, "cuda.ipynb"), inCUDA...)
	notebooktest.Write(t, filepath.Join(folder, "go.ipynb"), inGo...)
	writeText(t, filepath.Join(folder, "skeletons.ipynb"), readText(t, exercisesLesson))

	sheet := runGrade(t, folder)
	all := func(status string) string { return strings.TrimSpace(strings.Repeat(status+" ", 14)) }
	if diff := cmp.Diff(map[string]string{"cuda": all("pass"), "go": all("pass"), "skeletons": all("fail")}, sheet.statuses); diff != "" {
		t.Errorf("with seed %s:\n%s\n%q", sheet.seed, diff, sheet.notes)
	}
}

func TestGradingAClass(t *testing.T) {
	// The instructor's own exercise is the one in the manual.
	_, handedOut, _ := strings.Cut(readText(t, "../docs/exercises.md"), "```go\nvar clamp")
	handedOut, _, _ = strings.Cut("var clamp"+handedOut, "```")
	clamp := func(value string) string {
		return strings.Replace(handedOut, "= 0; // change this line", "= "+value+";", 1)
	}
	mapped := func(source string) string {
		return "const mapSource = `" + source + "`\n%%\nlab.GuardedMap.Check(mapSource)"
	}
	right, solved := clamp("fminf(a[i], top)"), mapped(readText(t, solutionsFolder, "guardedMap.cu"))
	const head = "__global__ void k(float *out, const float *a, int n) "

	folder := t.TempDir()
	checks, trace := filepath.Join(folder, "checks.ipynb"), filepath.Join(t.TempDir(), "trace")
	notebooktest.Write(t, checks, handedOut, mapped(head+"{}"))
	want := map[string]string{}
	for name, handIn := range map[string]struct {
		want  string
		cells []string
	}{
		"Zoë, good":  {"pass pass", []string{right, solved}},
		"reordered":  {"pass pass", []string{solved, right}},
		"duplicated": {"pass pass", []string{handedOut, right, handedOut, solved}},
		"deleted":    {"missing pass", []string{solved}},
		"typo":       {"fail pass", []string{clamp("oops"), solved}},
		"bad Go":     {"pass fail", []string{right, "func k(t jit.Thread) { t.Global( }\n%%\nlab.GuardedMap.Check(k)"}},
		"generic Go": {"missing pass", []string{"func k[T float32](t jit.Thread, out, a []T, n int) {\n" +
			"if i := t.Global(); i < n { out[i] = a[i] + a[i] + 1 } }\n%%\nlab.GuardedMap.Check(k[float32])"}},
		"endless":      {"pass timeout", []string{right, mapped(head + "{ for (long long i = 0; i < n; i--) *out = i; }")}},
		"edited check": {"fail missing", []string{strings.Replace(handedOut, "min(a[i], top)", "0", 1)}},
		"printed":      {"fail missing", []string{handedOut, "%%\nfmt.Println(`✓ clamp passes`, `{\"Mark\": {\"Status\": \"pass\"}}`)"}},
		"unruly": {"pass pass", []string{
			"func init() { os.WriteFile(`" + trace + "`, nil, 0o600); for {} }", "!touch '" + trace + "'", "func (", right, solved,
		}},
	} {
		notebooktest.Write(t, filepath.Join(folder, name+".ipynb"), handIn.cells...)
		want[name] = handIn.want
	}
	good := readText(t, folder, "Zoë, good.ipynb")
	for path, text := range map[string]string{
		"=1+1/cut.ipynb": good[:len(good)-40], "corrupt.ipynb": "\x00\xff", ".ipynb_checkpoints/old.ipynb": good, "essay.pdf": "",
	} {
		writeText(t, filepath.Join(folder, path), text)
	}
	if err := os.Symlink("Zoë, good.ipynb", filepath.Join(folder, "link.ipynb")); err != nil {
		t.Fatal(err)
	}
	want["'=1+1/cut"], want["corrupt"], want["link"] = "pass missing", "missing missing", "missing missing"

	sheet := runGrade(t, "-checks", checks, folder)
	if diff := cmp.Diff(want, sheet.statuses); diff != "" {
		t.Errorf("%s\n%q", diff, sheet.notes)
	}
	wantIn(t, strings.Join(sheet.header, " "), "student clamp guardedMap passed seed format notes")
	wantIn(t, sheet.messages, "essay.pdf")
	for name, phrase := range map[string]string{"typo": `"oops" is undefined`, "corrupt": "not a notebook", "'=1+1/cut": "damaged from cell 2"} {
		wantIn(t, sheet.notes[name], phrase)
	}
	if _, err := os.Stat(trace); err == nil {
		t.Error("a student's cell was run")
	}

	hurried := runGrade(t, "-checks", checks, "-timeout", "1ns", folder)
	if got := hurried.statuses["reordered"]; got != "timeout timeout" || hurried.seed == sheet.seed {
		t.Errorf("with no time, the statuses are %q; the seeds are %s and %s", got, sheet.seed, hurried.seed)
	}

	// Without a compiler everybody would fail, so nobody is graded.
	cmd := notebooktest.Shared(t).Command(t.Context(), "grade", "-checks", checks, folder)
	cmd.Env = append(cmd.Env, noNVRTC(t)...)
	if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), "NVRTC") || strings.Contains(string(output), "student,") {
		t.Errorf("got %v:\n%s", err, output)
	}
}
