package load

import (
	"cmp"
	"fmt"
	"go/types"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

type (
	celsius     float32
	pair[T any] struct{ A, B T }
	counter     struct{ n int }
)

func (c counter) plus(x int) int { return c.n + x }

func square(x float64) float64 { return x * x }

func startsInlined(x float64) float64 {
	return square(x) + 1
}

func larger[T cmp.Ordered](a, b T) T { return max(a, b) }
func first[T any](p pair[T]) T       { return p.A }
func same[T any](x T) T              { return x }
func sized[T any](x int) int         { return x }

func largerOf[T cmp.Ordered]() any { return larger[T] }
func literalOf[T any]() any        { return func(x T) T { return x } }
func inlinedMaker() any            { return func(x int) int { return x + 7 } }

var topA, topB = func(x int) int { return x + 5 }, func(x int) int { return x + 6 }

func describe(t *testing.T, fn any) string {
	t.Helper()
	f, err := Func(reflect.ValueOf(fn))
	if err != nil {
		return err.Error()
	}
	from, to := f.Fset.Position(f.Func.Pos()), f.Fset.Position(f.Func.End())
	text := f.Texts[from.Filename][from.Offset:to.Offset]
	for _, arg := range f.TypeArgs {
		text += " with " + types.TypeString(arg, types.RelativeTo(f.Pkg))
	}
	return text
}

func TestFindsTheFunction(t *testing.T) {
	type local struct{ X int8 }
	if false {
		_ = func() {} // the compiler gives it no number
	}
	a, b, c := func(x int) int { return x + 1 }, func(x int8) int8 { return x + 2 }, func(x int) int { return x + 3 }
	nested := func() any {
		return func(x int) int {
			return x + 4
		}
	}
	for i, test := range []struct {
		fn   any
		want string
	}{
		{square, "func square("},
		{startsInlined, "func startsInlined("},
		{likelyTwice, "func likelyTwice("},
		{a, "x + 1"}, {b, "x + 2"}, {c, "x + 3"}, {nested(), "x + 4"}, {topA, "x + 5"}, {topB, "x + 6"}, {inlinedMaker(), "x + 7"},
		{larger[int16], "max(a, b) } with int16"},
		{larger[celsius], "max(a, b) } with celsius"},
		{largerOf[uint8](), "max(a, b) } with uint8"},
		{first[float32], "p.A } with float32"},
		{same[pair[int]], "with pair[int]"},
		{same[[2]local], "with [2]local"},
		{math.Hypot, "return math.Hypot(a, b)"},
		{bits.OnesCount32, "return bits.OnesCount32(a)"},
	} {
		if got := describe(t, test.fn); !strings.HasPrefix(got, "func") || !strings.Contains(got, test.want) {
			t.Errorf("case %d: got %q, want %q", i, got, test.want)
		}
	}
}

// likelyTwice reaches another file of the package.
func likelyTwice(x int) int { return 2 * len(jitPath) * x }

func prints(x int) int { fmt.Println(x); return x }

func TestRefusals(t *testing.T) {
	now := time.Now().Second()
	for i, test := range []struct {
		fn   any
		want string
	}{
		{counter{1}.plus, "counter.plus is a method value"},
		{counter.plus, "counter.plus is a method;"},
		{sized[int], "what T stands for"},
		{same[time.Duration], "T stands for time.Duration"},
		{literalOf[int](), "cannot use the type parameter T"},
		{func(x int) int { return prints(x) + 1 }, "cannot use fmt.Println; print with t.Printf"},
		{func(d time.Duration) int { return int(d) }, "cannot use time.Duration"},
		{func(x int) int { return x + now }, "cannot use the variable now"},
		{missing, "/no/such/folder/a.go:7: a kernel is made from its source, and this file cannot be read"},
	} {
		if got := describe(t, test.fn); !strings.Contains(got, test.want) {
			t.Errorf("case %d: got %q, want %q", i, got, test.want)
		}
	}
}

func TestSiblingsAndChangedSource(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.go":       "package p\nfunc f(x int) int { return x + k }",
		"b.go":       "//go:build never\n\npackage p\nconst k = 1",
		"b_plan9.go": "package p\nconst k = 2",
		"b_test.go":  "package p\nconst k = 3",
		"c.go":       "package other\nconst k = 4",
		"d.go":       "//go:build !never\n\npackage p\nconst k = 5",
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	s := symbol{name: "example.com/p.f", file: filepath.Join(dir, "a.go"), line: 2}
	p, err := packageOf(s.file)
	must(t, err)
	if k := p.pkg.Scope().Lookup("k").(*types.Const).Val().String(); k != "5" || p.errors != nil {
		t.Errorf("k is %s, with errors %v", k, p.errors)
	}
	_, err = p.find(s, reflect.TypeFor[func(int) int]())
	must(t, err)
	moved := s
	moved.line++
	_, otherType := p.find(s, reflect.TypeFor[func(int32) int]())
	_, otherLine := p.find(moved, reflect.TypeFor[func(int) int]())
	for _, err := range []error{otherType, otherLine} {
		if err == nil || !strings.Contains(err.Error(), "no longer has f") {
			t.Errorf("a changed source gave %v", err)
		}
	}
}

func TestSourceMindsOnlyWhatIsReached(t *testing.T) {
	const src = `package p
import ("os"; "github.com/gpunb/gpunb/gpunb/jit")
func good(t jit.Thread, x []int) { x[t.Global()] = 1 }
func bad(t jit.Thread) { helper() }
func helper() { _ = nowhere }
func main() { os.Exit(1) }`
	_, err := Source("p.go", src, "good")
	must(t, err)
	if _, err = Source("p.go", src, "bad"); err == nil || !strings.HasPrefix(err.Error(), "p.go:5:21: undefined: nowhere") {
		t.Errorf("got %v", err)
	}
}
