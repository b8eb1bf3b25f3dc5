package notebooks_test

import (
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/notebooktest"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// These cover what follows from each cell being a process of its own.

const imports = "import \"github.com/gpunb/gpunb/gpunb\"\n"

func TestArrayFromAnEarlierCell(t *testing.T) {
	cells := notebooktest.Shared(t).RunCells(t, nil,
		imports+"var a *gpunb.Array[int]\n%%\na = gpunb.Iota[int](4)\ngpunb.Sort(a)",
		"%%\ngpunb.Sort(a)",
	).Cells
	if cells[0].Error != "" || cells[0].Stderr != "" || cells[1].Error == "" {
		t.Errorf("the cells gave %+v", cells)
	}
	wantIn(t, cells[1].Stderr, "Sort: keys is nil", "each cell as a new process", "make the array in this cell")
}

func TestChangingATopLevelArrayWarns(t *testing.T) {
	cells := notebooktest.Shared(t).RunCells(t, nil,
		imports+"var keys = gpunb.Sorted(gpunb.Random[uint8](4, 1), gpunb.Descending)",
		"%%\ngpunb.Sort(keys)\ngpunb.Sort(keys.Slice(0, 2))",
		"%%\ngpunb.Show(keys, gpunb.Sorted(keys))\ngpunb.Sort(keys.Clone())",
	).RequireSuccess(t).Cells
	wantIn(t, cells[1].Stderr, "Sort may change the array of var keys", "Cell [1] Line 2", "makes the array anew")
	if strings.Count(cells[1].Stderr, "may change") != 1 || cells[0].Stderr+cells[2].Stderr != "" {
		t.Errorf("want one warning, in the second cell: %+v", cells)
	}
}

func TestTypoInATopLevelKernel(t *testing.T) {
	nvrtctest.Require(t)
	cells := notebooktest.Shared(t).RunCells(t, nil,
		imports+"var k = gpunb.MustCompile(`\n  __global__ void k(int *x) { *x = oops; }`).Kernel(\"k\")",
		"%%\ngpunb.Show(1)",
		"%rm k",
		"%%\ngpunb.Show(\"mended\")",
	).Cells
	wantIn(t, cells[1].Stderr, `"oops" is undefined`, "var k at", "Cell [1] Line 2", "%rm k")
	wantIn(t, cells[3].Plain, "mended")
}

func TestKernelOutputAndFaultsStayInTheirCell(t *testing.T) {
	if why := gpunb.Info().NoGPU; why != nil {
		t.Skip("this needs a GPU: ", why)
	}
	cells := notebooktest.Shared(t).RunCells(t, nil,
		imports+"const source = `__global__ void k(int *x) { printf(\"found %d\\n\", *x); }`",
		"%%\ngpunb.MustCompile(source).Kernel(\"k\").Launch(gpunb.Threads(1, 1), nil)",
		"%%\ngpunb.MustCompile(source).Kernel(\"k\").Launch(gpunb.Threads(8000, 250), gpunb.Full[int32](1, 7))",
	).Cells
	wantIn(t, cells[1].Stderr, "kernel k faulted")
	if lines := strings.Count(cells[2].Stdout, "found 7\n"); lines != 8000 || cells[1].Error == "" || cells[2].Error != "" {
		t.Errorf("%d lines came; the errors are %q and %q", lines, cells[1].Error, cells[2].Error)
	}
}

// A sweep makes its calls on a goroutine of its own. If each looked through its stack for a top-level declaration,
// that would be timed too. Looking allocates, so it can be counted.
func TestCallsInASweepCostNoMoreInACell(t *testing.T) {
	t.Parallel()
	const cell = imports + `import ("fmt"; "testing")
func allocations() float64 {
	a, xs := gpunb.Zeros[int](1), []int{1}
	return testing.AllocsPerRun(1000, func() { a.CopyFrom(xs) })
}
%%
aside := make(chan float64)
go func() { aside <- allocations() }()
first := <-aside
fmt.Println(first-allocations(), "more allocations")`
	if got := notebooktest.Shared(t).RunCells(t, nil, cell).RequireSuccess(t).Cells[0].Stdout; got != "0 more allocations\n" {
		t.Errorf("a call on another goroutine than main's makes %s", got)
	}
}
