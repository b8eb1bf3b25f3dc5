package task_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/task"
)

// wantColumnsError checks that f panics with an error of the given kind that holds each phrase.
func wantColumnsError(t *testing.T, kind error, f func(), phrases ...string) {
	t.Helper()
	err := gpunb.Try(f)
	if !errors.Is(err, kind) || slices.ContainsFunc(phrases, func(p string) bool { return !strings.Contains(err.Error(), p) }) {
		t.Errorf("got error %v, want one of kind %q that says %q", err, kind, phrases)
	}
}

func TestLayoutFields(t *testing.T) {
	type Inner struct{ X int16 }
	type Celsius float32
	type all struct {
		hidden bool
		_      [3]int32
		Inner
		None  [0]float64
		Empty [1 << 40]struct{}
		Grid  [2][1]Inner
		Heat  Celsius
		Wave  complex128
	}
	var v all
	want := []task.Field{
		{"hidden", "bool", int(unsafe.Offsetof(v.hidden)), 1},
		{"Inner.X", "int16", int(unsafe.Offsetof(v.Inner)), 2},
		{"Grid[0][0].X", "int16", int(unsafe.Offsetof(v.Grid)), 2},
		{"Grid[1][0].X", "int16", int(unsafe.Offsetof(v.Grid)) + 2, 2},
		{"Heat", "task_test.Celsius", int(unsafe.Offsetof(v.Heat)), 4},
		{"Wave", "complex128", int(unsafe.Offsetof(v.Wave)), 16},
	}
	got := task.LayoutOf[all]()
	if !slices.Equal(got.Fields, want) || got.Size != int(unsafe.Sizeof(v)) || got.Type != "task_test.all" {
		t.Errorf("got %#v", got)
	}
	got.Fields[0].Name = "changed"
	if name := task.LayoutOf[all]().Fields[0].Name; name != "hidden" {
		t.Errorf("a later layout has the field %q", name)
	}
	if got := task.LayoutOf[float32]().Fields; !slices.Equal(got, []task.Field{{"", "float32", 0, 4}}) {
		t.Errorf("float32 has the fields %v", got)
	}
}

func TestLayoutRefusals(t *testing.T) {
	type named struct {
		Owner struct{ Name string }
	}
	wantColumnsError(t, gpunb.ErrArgument, func() { task.LayoutOf[named]() }, "LayoutOf", "field Owner.Name (string)")
	wantColumnsError(t, gpunb.ErrArgument, func() { task.LayoutOf[any]() }, "pointer")
	wantColumnsError(t, gpunb.ErrArgument, func() { task.LayoutOf[struct{}]() }, "size 0")
	wantColumnsError(t, gpunb.ErrArgument, func() { task.LayoutOf[struct{ _ int }]() }, "no columns")
	wantColumnsError(t, gpunb.ErrArgument, func() { task.LayoutOf[[1025]byte]() }, "1,025 columns", "limit is 1,024")
	wantColumnsError(t, gpunb.ErrArgument, func() { task.NewColumns[struct{ A [1 << 30]byte }](1) }, "NewColumns", "limit")
}

func TestLongLayoutIsElided(t *testing.T) {
	text := task.LayoutOf[[1024]byte]().String()
	if strings.Count(text, "\n") > 40 || !strings.Contains(text, "[1023]") || !strings.Contains(text, "1,024 columns") {
		t.Error(text)
	}
}
