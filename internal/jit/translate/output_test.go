package translate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/jit/load"
	"github.com/gpunb/gpunb/internal/jit/translate"
)

func TestCUDAIsReadable(t *testing.T) {
	src := read(t, "testdata/lesson.go.txt")
	got := translated(t, src, "vecAdd", false).CUDA + "\n" + translated(t, src, "multiply", true).CUDA
	if diff := cmp.Diff(read(t, "testdata/lesson.cu.txt"), got); diff != "" {
		t.Error(diff)
	}
}

func TestLinedPointsAtGo(t *testing.T) {
	src := read(t, "testdata/lesson.go.txt")
	out := translated(t, src, "vecAdd", false)
	if want := "#line 7 \"main.go\"\n    c["; !strings.Contains(out.Lined, want) {
		t.Errorf("want %q in\n%s", want, out.Lined)
	}
	if i := slices.IndexFunc(out.Checks, func(c translate.Check) bool { return c.Array == "b" }); i < 0 || out.Checks[i].Pos.String() != "main.go:7:17" {
		t.Errorf("want a check of b at main.go:7:17 in %v", out.Checks)
	}
	if checks := translated(t, src, "vecAdd", true).Checks; len(checks) > 0 {
		t.Errorf("unchecked code has the checks %v", checks)
	}
}

func TestSameSourceSameBytes(t *testing.T) {
	src := read(t, "meaning_kernels_test.go")
	for _, name := range []string{"values", "control"} {
		if diff := cmp.Diff(translated(t, src, name, false), translated(t, src, name, false)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestConversionPreventsFusing(t *testing.T) {
	out := translated(t, read(t, "testdata/lesson.go.txt"), "rounding", true)
	compiled(t, out)
	// Each product needs one more bit than its type has, and only a fused sum would keep it.
	singles, doubles := []float32{1 + 0x1p-12, 1 + 0x1p-12, 9, -1 - 0x1p-11}, []float64{9, 1 + 0x1p-27, 1 + 0x1p-27, -1 - 0x1p-26}
	gpunb.MustCompile(out.Lined).Kernel(out.Kernel).Launch(gpunb.Threads(1, 1), singles, 4, doubles, 4)
	if singles[2] != 0 || doubles[0] != 0 {
		t.Errorf("got %v and %v, want 0", singles[2], doubles[0])
	}
}

func TestOnlyUnwrittenSlicesAreConst(t *testing.T) {
	const declarations = `package main
		import "github.com/gpunb/gpunb/gpunb/jit"
		type cell struct{ row [2]int }
		func (c cell) get() int { return c.row[0] }
		func (c *cell) set() { c.row[0] = 1 }
		func first(s []cell) cell { if len(s) > 1 { return first(s[:1]) }; return s[0] }
		func fill[T any](s []T) { clear(s) }
		func half(s []cell) []cell { return s[1:] }
		func k(t jit.Thread, a, b []cell) {`
	for body, wantConst := range map[string]bool{
		"b[0] = a[len(a)-1]":                        true,
		"b[a[0].row[1]].row[0] = a[0].get()":        true,
		"for _, c := range a[1:] { c.set() }":       true,
		"s := a[1:]; copy(b, s); b[0] = first(s)":   true,
		"a[0].row[1]++":                             false,
		"a[0].set()":                                false,
		"copy(a[0].row[:], b[0].row[:])":            false,
		"copy(a, b)":                                false,
		"b = a; b[0] = cell{}":                      false,
		"fill(a[1:])":                               false,
		"half(a)[0] = cell{}":                       false,
		"jit.AtomicAdd(t, &a[0].row[0], 1)":         false,
		"for a[0].row[0] = range 2 {}":              false,
		"func(s []cell) { s[0] = cell{} }(a)":       false,
		"s := struct{ s []cell }{a}; s.s[0] = b[0]": false,
	} {
		cuda := translated(t, declarations+body+"}", "k", false).CUDA
		if strings.Contains(cuda, "(const cell *a,") != wantConst {
			t.Errorf("%s: want const to be %v in\n%s", body, wantConst, cuda)
		}
	}
}

func TestMappedFunction(t *testing.T) {
	in, err := load.Source("main.go", "package main\nfunc scale(i int8, _ bool, out float32) float32 { return float32(i) * out }", "scale")
	check(t, err)
	in.Broadcast = []bool{false, true, true}
	out, err := translate.Translate(in)
	check(t, err)
	got := make([]float32, 4)
	compiled(t, out).Kernel(out.Kernel).Launch(gpunb.Threads(4, 4), got, []int8{1, -2, 3}, true, 0.5, 3)
	if want := []float32{0.5, -1, 1.5, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
