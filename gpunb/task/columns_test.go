package task_test

import (
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/gpunb/task"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
	"github.com/gpunb/gpunb/internal/raw"
)

type grain struct {
	Kind uint8
	Pos  struct{ X, Y float64 }
	mass float32
}

func someGrains(n int) []grain {
	grains := make([]grain, n)
	for i := range grains {
		g := &grains[i]
		g.Kind, g.Pos.X, g.Pos.Y, g.mass = uint8(i), float64(i), -float64(i), float32(i)/2
	}
	return grains
}

func wantColumn[F comparable](t *testing.T, c *task.Columns[grain], name string, grains []grain, field func(grain) F) {
	t.Helper()
	if !slices.EqualFunc(task.Column[F](c, name).Download(), grains, func(f F, g grain) bool { return f == field(g) }) {
		t.Errorf("column %s of %d is wrong", name, len(grains))
	}
}

func wantGrains(t *testing.T, c *task.Columns[grain], grains []grain) {
	t.Helper()
	wantColumn(t, c, "Kind", grains, func(g grain) uint8 { return g.Kind })
	wantColumn(t, c, "Pos.Y", grains, func(g grain) float64 { return g.Pos.Y })
	wantColumn(t, c, "mass", grains, func(g grain) float32 { return g.mass })
	if c.Len() != len(grains) || !slices.Equal(c.Structs().Download(), grains) {
		t.Errorf("%d structs come back wrong", len(grains))
	}
}

func TestColumnsRoundTrip(t *testing.T) {
	for _, n := range []int{0, 1, 10, 1024, 1025, 40_001} {
		grains := someGrains(n)
		c := task.ToColumns(gpunb.Upload(grains))
		wantGrains(t, c, grains)
		if address := raw.Memory(task.Column[float32](c, "mass")).Ptr; address%256 != 0 {
			t.Errorf("a column of %d starts at %#x", n, address)
		}
		c.Free()
		wantGrains(t, task.NewColumns[grain](n), make([]grain, n))
	}
}

func TestColumnsKeepEveryBit(t *testing.T) {
	signalling, negativeZero := math.Float32frombits(0x7f800001), math.Float32frombits(1<<31)
	back := task.ToColumns(gpunb.Upload([][2]float32{{signalling, negativeZero}})).Structs()
	if got := gpunb.Reinterpret[uint32](back).Download(); !slices.Equal(got, []uint32{0x7f800001, 1 << 31}) {
		t.Errorf("got %x", got)
	}
}

func TestColumnsOfANumberAreACopy(t *testing.T) {
	a := gpunb.Upload([]float32{1, 2, 3})
	c := task.ToColumns(a)
	a.CopyFrom([]float32{0, 0, 0})
	if got := task.Column[float32](c.Slice(1, 3), "").Download(); !slices.Equal(got, []float32{2, 3}) {
		t.Errorf("got %v", got)
	}
}

func TestColumnsInPiecesOnStreams(t *testing.T) {
	const n = 3000
	grains := someGrains(n)
	structs, back, c := gpunb.Upload(grains), gpunb.Zeros[grain](n), task.NewColumns[grain](n+5).Slice(2, n+2)
	var all sync.WaitGroup
	for _, cut := range [][2]int{{0, 1001}, {1001, 1001}, {1001, 2048}, {2048, n}} {
		all.Go(func() {
			on, piece := gpunb.On(gpunb.NewStream()), c.Slice(cut[0], cut[1])
			piece.CopyFrom(structs.Slice(cut[0], cut[1]), on)
			piece.CopyTo(back.Slice(cut[0], cut[1]), on)
		})
	}
	all.Wait()
	wantGrains(t, c, grains)
	if !slices.Equal(back.Download(), grains) {
		t.Error("the pieces come back wrong")
	}
}

func addColumns(t jit.Thread, x, y []float64) {
	if i := t.Global(); i < len(x) {
		y[i] += x[i]
	}
}

func TestColumnsInAKernel(t *testing.T) {
	nvrtctest.Require(t)
	grains := someGrains(100)
	c := task.ToColumns(gpunb.Upload(grains))
	jit.MustCompile(addColumns).Launch(gpunb.Threads(100, 32), task.Column[float64](c, "Pos.X"), task.Column[float64](c, "Pos.Y"))
	for i := range grains {
		grains[i].Pos.Y = 0
	}
	wantGrains(t, c, grains)
}

func TestColumnsRefusals(t *testing.T) {
	grains := someGrains(4)
	structs := gpunb.Upload(grains)
	c, numbers := task.ToColumns(structs), task.NewColumns[int32](4)
	var none *task.Columns[grain]
	for phrase, call := range map[string]func(){
		`no column "X"; it has "Kind" uint8, "Pos.X" float64`:         func() { task.Column[float64](c, "X") },
		`holds float32, not float64, so use Column[float32]; task_te`: func() { task.Column[float64](c, "mass") },
		`"[22]" uint8, …, "[99]" uint8`:                               func() { task.Column[byte](task.NewColumns[[100]byte](1), "") },
		"has length 3, but the columns have length 4":                 func() { c.CopyFrom(structs.Slice(1, 4)) },
		"CopyTo: the array of structs has length 4":                   func() { c.Slice(0, 1).CopyTo(structs) },
		"cannot work in place":                                        func() { numbers.CopyFrom(task.Column[int32](numbers, "")) },
		"[2:5] is out of range for length 4":                          func() { c.Slice(2, 5) },
		"[-1:1] is out of range":                                      func() { c.Slice(1, 3).Slice(-1, 1) },
		"cannot be negative":                                          func() { task.NewColumns[grain](-1) },
		"more than any device holds":                                  func() { task.NewColumns[grain](math.MaxInt) },
		"no use for Into":                                             func() { c.Structs(gpunb.Into(structs)) },
		"ToColumns: the array is nil":                                 func() { task.ToColumns[grain](nil) },
		"CopyFrom: the array of structs is nil":                       func() { c.CopyFrom(nil) },
		"Structs: the columns are nil":                                func() { none.Structs() },
		"Len: the columns are nil":                                    func() { new(task.Columns[grain]).Len() },
	} {
		wantColumnsError(t, gpunb.ErrArgument, call, phrase)
	}
	if c.Device() != gpunb.CPU() {
		wantColumnsError(t, gpunb.ErrArgument, func() { c.CopyFrom(gpunb.Upload(grains, gpunb.On(gpunb.CPU()))) }, "is on cpu")
	}
	wantColumnsError(t, gpunb.ErrOutOfMemory, func() { task.NewColumns[grain](1 << 50) }, "NewColumns")
	wantGrains(t, c, grains)

	column := task.Column[uint8](c, "Kind")
	c.Slice(0, 1).Free()
	c.Free()
	none.Free()
	for _, call := range []func(){
		func() { c.Structs() }, func() { c.CopyFrom(structs) }, func() { c.Slice(0, 1) }, func() { c.Display() },
		func() { task.Column[uint8](c, "Kind") }, func() { column.Download() },
	} {
		wantColumnsError(t, gpunb.ErrFreed, call)
	}
	if !strings.Contains(c.String(), "freed") || !strings.Contains(none.String(), "nil") {
		t.Errorf("freed columns print as %v, and nil as %v", c, none)
	}
}

func TestColumnsDisplay(t *testing.T) {
	_, text := task.ToColumns(gpunb.Upload(someGrains(1000))).Slice(500, 1000).Display()
	for _, phrase := range []string{"500 task_test.grain in 4 columns", "Pos.Y", "-500", "-999"} {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
	if _, text = task.NewColumns[[20]int8](0).Display(); !strings.Contains(text, "4 more columns") {
		t.Error(text)
	}
}

func TestColumnsInOtherSettings(t *testing.T) {
	if gpunb.Default() != gpunb.CPU() || os.Getenv("GPUNB_TEST_CHILD") != "" {
		t.Skip("the selected device runs our kernels itself")
	}
	run := func(t *testing.T, tests string, env ...string) {
		t.Helper()
		suite := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+tests, "-test.v")
		suite.Env = append(os.Environ(), append(env, "GPUNB_TEST_CHILD=1")...)
		if out, err := suite.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: TestColumnsRoundTrip") {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	t.Run("without NVRTC", func(t *testing.T) { run(t, "^TestColumnsRoundTrip", "GPUNB_NVRTC="+t.TempDir()) })
	t.Run("sim", func(t *testing.T) {
		nvrtctest.Require(t)
		run(t, "^TestColumns", "GPUNB_DEVICE=sim")
	})
}
