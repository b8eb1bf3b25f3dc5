package jit_test

import (
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/notebooktest"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

func TestMain(m *testing.M) { notebooktest.Main(m) }

func TestFunctionsFromEarlierCells(t *testing.T) {
	nvrtctest.Require(t)
	const inspect = "gpunb.Show(jit.MustCompile(double).Inspect(gpunb.Threads(4, 4), []int{1, 2, 3}))\n"
	const countCached = "entries, _ := filepath.Glob(os.Getenv(\"GPUNB_CACHE\") + \"/*\")\nfmt.Print(len(entries))"
	cells := notebooktest.Shared(t).RunCells(t, []string{"GPUNB_CACHE=" + t.TempDir()},
		`import ("fmt"; "os"; "path/filepath"; "github.com/gpunb/gpunb/gpunb"; "github.com/gpunb/gpunb/gpunb/jit")
func double(t jit.Thread, xs []int) {
	i := t.Global()
	xs[i] = twice(xs[i])
}
func twice(x int) int { return 2 * x }`,
		"%%\n"+inspect+countCached,
		"func before() {\n\tfmt.Println()\n}\n%%\n"+inspect+countCached,
		"%%\nfmt.Print(jit.Map(twice, gpunb.Iota[int](3)))\njit.MustCompile(double).Launch(gpunb.Threads(4, 4), []int{1, 2, 3})",
		"%%\na := gpunb.Iota[int](3)\nn := a.Len()\njit.Map(func(x int) int {\n\treturn x + n\n}, a)",
		"%%\ngpunb.Use(gpunb.CPU()); jit.MustCompile(func(t jit.Thread, xs []int) {\n\tx := xs[t.Global()]\n\txs[1-t.Global()] = x + 1\n}).Launch(gpunb.Threads(2, 2), []int{1, 2})",
		"%%\n_, err := jit.Compile(func(t jit.Thread) {\n\tdefer twice(1)\n})\ngpunb.Show(err)",
		"var k = jit.MustCompile(func(t jit.Thread) {\n\tgo twice(1)\n})",
	).Cells
	wantPhrases(t, cells[1].Plain, "out of bounds · line 3", "xs[i] = twice(xs[i])")
	if cells[2].Plain != cells[1].Plain || strings.Contains(cells[1].HTML, "main.go") {
		t.Errorf("the report depends on the program around the function:\n%s\n%s", cells[1].Plain, cells[2].Plain)
	}
	if cells[1].Stdout == "0" || cells[2].Stdout != cells[1].Stdout {
		t.Errorf("the cache had %s entries, and then %s", cells[1].Stdout, cells[2].Stdout)
	}
	wantPhrases(t, cells[3].Stdout, "[0 2 4]")
	wantPhrases(t, cells[3].Stderr, "Cell [1] Line 4", "index out of range [3] with length 3")
	wantPhrases(t, cells[4].Stderr, "Cell [5] Line 5", "cannot use the variable n")
	wantPhrases(t, cells[5].Stderr, "warning: race", "Cell [6] Line 3", "Cell [6] Line 4")
	wantPhrases(t, cells[6].Plain, "cannot defer", " defer twice(1)")
	if strings.Contains(cells[6].HTML+cells[6].Plain, "main.go") {
		t.Errorf("a shown error names GoNB's file:\n%s", cells[6].Plain)
	}
	wantPhrases(t, cells[7].Stderr, "Cell [8] Line 2", "%rm k")
}
