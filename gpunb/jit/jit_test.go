package jit_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// These tests run on the device that GPUNB_DEVICE selects.

func mustCompile(t *testing.T, fn any, options ...jit.Option) *gpunb.Kernel {
	t.Helper()
	nvrtctest.Require(t)
	k, err := jit.Compile(fn, options...)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

// wantFailure checks that f panics with an error of the given kind, whose first line holds each phrase.
func wantFailure(t *testing.T, kind error, f func(), phrases ...string) {
	t.Helper()
	err := gpunb.Try(f)
	if !errors.Is(err, kind) {
		t.Errorf("got error %v, want one of kind %q that says %q", err, kind, phrases)
		return
	}
	firstLine, _, _ := strings.Cut(err.Error(), "\n")
	wantPhrases(t, firstLine, phrases...)
}

func wantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

func wantElements[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// marked returns the line of the caller's file that ends with the given comment, as a number and as path:number.
func marked(t *testing.T, comment string) (line int, place string) {
	t.Helper()
	_, path, _, _ := runtime.Caller(1)
	text, err := os.ReadFile(path)
	before, _, found := strings.Cut(string(text), "// "+comment+"\n")
	if !found {
		t.Fatal("no line is marked ", comment, err)
	}
	line = 1 + strings.Count(before, "\n")
	return line, fmt.Sprintf("%s:%d:", path, line)
}

type (
	metres float32
	offset struct {
		On bool
		By metres
	}
)

func shift(t jit.Thread, xs []metres, o offset, times uint8, out []int) {
	if i := t.Global(); i < len(xs) && o.On {
		xs[i] += o.By * metres(times)
	}
	if t.Global() == 0 && len(out) > 0 {
		out[0] = len(xs)
	}
}

func TestLaunchTakesTheGoArguments(t *testing.T) {
	k, cfg := mustCompile(t, shift), gpunb.Threads(4, 32)
	xs, length := gpunb.Upload([]metres{1, 2, 3, 4}), []int{0}
	k.Launch(cfg, xs.Slice(1, 3), offset{true, 0.5}, 4, length)
	wantElements(t, xs.Download(), 1, 4, 5, 4)
	wantElements(t, length, 2)
	k.Launch(cfg, nil, offset{}, 0, length)
	wantElements(t, length, 0)

	freed := xs.Clone()
	freed.Free()
	wantFailure(t, gpunb.ErrFreed, func() { k.Launch(cfg, freed, offset{}, 1, nil) }, "(`xs []metres`)")
	for want, args := range map[string][]any{
		"`shift(xs []metres, o offset, times uint8, out []int)`, with 4 parameters, but it was given 1": {xs},
		"parameter 1 is `xs []metres`, but it was given an array of float32":                            {gpunb.Zeros[float32](1), offset{}, 1, nil},
		"parameter 2 is `o offset`, but it was given int64":                                             {xs, int64(1), 1, nil},
		"parameter 3 is `times uint8`, but 256 does not fit":                                            {xs, offset{}, 256, nil},
		"parameter 3 is `times uint8`, but it was given <nil>":                                          {xs, offset{}, nil, nil},
		"parameter 4 is `out []int`, but it was given []int64":                                          {xs, offset{}, 1, []int64{1}},
	} {
		wantFailure(t, gpunb.ErrArgument, func() { k.Launch(cfg, args...) }, "Launch shift", want)
	}
}

func fillWith[T gpunb.Number](t jit.Thread, xs []T, v T) {
	if i := t.Global(); i < len(xs) {
		xs[i] = v + v
	}
}

func TestInstancesAndLiterals(t *testing.T) {
	small, large, cfg := []int8{0}, []float64{0}, gpunb.Threads(1, 1)
	mustCompile(t, fillWith[int8]).Launch(cfg, small, 100)
	mustCompile(t, fillWith[float64]).Launch(cfg, large, 100)
	wantElements(t, small, -56)
	wantElements(t, large, 200)
	for i, fn := range []any{func(_ jit.Thread, x []int8) { x[0] = 0 }, func(_ jit.Thread, x []int8) { x[0] = 1 }} {
		mustCompile(t, fn).Launch(cfg, small)
		wantElements(t, small, int8(i))
	}
}

func TestUnfusedRoundsTheProduct(t *testing.T) {
	const x = 1 + 1.0/(1<<13)
	xs := []float32{x, -float32(x * x)}
	mustCompile(t, func(_ jit.Thread, x []float32) { x[0] = x[0]*x[0] + x[1] }, jit.Unfused).Launch(gpunb.Threads(1, 1), xs)
	wantElements(t, xs[:1], 0)
}

func TestKernelShowsItsCUDA(t *testing.T) {
	k := mustCompile(t, shift)
	html, text := k.Display()
	wantPhrases(t, k.Source(), "__global__ void shift(")
	wantPhrases(t, text, "shift(xs []metres,", "__global__ void shift(")
	_, path, _, _ := runtime.Caller(0)
	if strings.Contains(html+k.PTX(), filepath.Dir(path)) || strings.Contains(k.Source(), "#line") {
		t.Errorf("the display has a path:\n%s", text)
	}
	const source = "__global__ void k() {}"
	if got := gpunb.MustCompile(source).Kernel("k").Source(); got != source {
		t.Errorf("a CUDA kernel's source is %q", got)
	}
}

func TestCompileRefusals(t *testing.T) {
	by := 2
	captures := func(_ jit.Thread, x []int) {
		x[0] *= by // captured
	}
	_, place := marked(t, "captured")
	wantFailure(t, gpunb.ErrCompile, func() { jit.MustCompile(captures) }, "jit.MustCompile", place, "by is captured")
	wantFailure(t, gpunb.ErrCompile, func() { jit.MustCompile(func([]int) {}) }, "Thread")
	wantFailure(t, gpunb.ErrCompile, func() { jit.MustCompile(func(jit.Thread, *gpunb.Array[int]) {}) }, "gpunb.Array", "takes a slice")
	wantFailure(t, gpunb.ErrArgument, func() { jit.MustCompile("__global__") }, "gpunb.Compile")
	wantFailure(t, gpunb.ErrArgument, func() { jit.MustCompile(nil) }, "pass a function")
	wantFailure(t, gpunb.ErrArgument, func() { jit.MustCompile((func())(nil)) }, "is nil")
	wantFailure(t, gpunb.ErrArgument, func() { jit.MustCompile(shift, 64) }, "no option 64")
}

func unguarded(t jit.Thread, xs []int, by int) {
	i := t.Global()
	x := xs[i] // indexes
	xs[i] = quotient(x, by)
}

func quotient(x, by int) int {
	return x / by // divides
}

func TestFailedChecksLeaveTheDeviceWorking(t *testing.T) {
	k, xs, stream := mustCompile(t, unguarded), gpunb.Full(63, 8), gpunb.NewStream()
	_, indexes := marked(t, "indexes")
	_, divides := marked(t, "divides")
	tooMany, onStream := gpunb.Threads(64, 32), gpunb.Threads(64, 32)
	onStream.Stream = stream
	for _, fail := range []func(){
		func() { k.Launch(tooMany, xs, 1) },
		func() { gpunb.Time(func() { k.Launch(tooMany, xs, 1) }) },
		func() { k.Launch(onStream, xs, 1); stream.Sync() },
		func() { k.Launch(onStream, xs, 1); gpunb.Sync() },
	} {
		wantFailure(t, gpunb.ErrDevice, fail, indexes, "unguarded", "index out of range [63] with length 63 for xs", "thread 31 of block 1")
		k.Launch(gpunb.Threads(32, 32), xs, 1)
	}
	wantFailure(t, gpunb.ErrDevice, func() { k.Launch(gpunb.Threads(1, 1), xs, 0) }, divides, "integer divide by zero, in thread 0 of block 0")
	k.Launch(gpunb.Threads(1, 1), xs, 2)
	wantElements(t, xs.Slice(0, 2).Download(), 4, 8)
}

func TestSimulatorUndoesAFailedLaunch(t *testing.T) {
	xs := gpunb.Full(63, 8, gpunb.On(gpunb.CPU()))
	k := mustCompile(t, unguarded)
	wantFailure(t, gpunb.ErrDevice, func() { k.Launch(gpunb.Threads(64, 32), xs, 2) }, "[63]")
	wantElements(t, xs.Download(), slices.Repeat([]int{8}, 63)...)
}

func TestGoroutinesGetTheirOwnFailures(t *testing.T) {
	k := mustCompile(t, unguarded)
	var running sync.WaitGroup
	for length := range 8 {
		running.Go(func() {
			xs := gpunb.Zeros[int](length + 1)
			for range 10 {
				k.Launch(gpunb.Threads(length+1, 1), xs, 1)
				wantFailure(t, gpunb.ErrDevice, func() { k.Launch(gpunb.Threads(length+2, 1), xs, 1) }, fmt.Sprint("with length ", length+1))
			}
		})
	}
	running.Wait()
}

func reverse(t jit.Thread, xs []int32, wait bool) {
	tile, i := jit.Shared[int32](t, 64), t.ThreadIdx().X //nolint:staticcheck // it takes the stubs' panics at their word
	t.Printf("%d.", i)
	tile[i] = xs[i] // stores
	if wait {
		t.Sync()
	}
	xs[i] = tile[63-i] // loads
}

func TestInspectPointsAtGoLines(t *testing.T) {
	k, cfg := mustCompile(t, reverse), gpunb.Threads(64, 64)
	stores, _ := marked(t, "stores")
	loads, _ := marked(t, "loads")
	only := func(r *gpunb.Report) gpunb.Finding {
		t.Helper()
		if html, _ := r.Display(); len(r.Findings) != 1 || strings.Contains(html, "gpunb_fault") {
			t.Fatalf("want one finding, got:\n%v", r)
		}
		return r.Findings[0]
	}

	clean := k.Inspect(cfg, make([]int32, 64), true)
	if len(clean.Findings) != 0 || clean.Total.Loads.Bytes != 256 || slices.ContainsFunc(clean.Lines, func(l gpunb.LineCounts) bool { return l.File != "jit_test.go" }) {
		t.Errorf("got %v", clean)
	}
	wantPhrases(t, clean.String(), "xs[i] = tile[63-i]", "0.1.2.")
	wantPhrases(t, fmt.Sprint(clean.Accesses(stores, 1)), "tile[i] = xs[i]")

	race := only(k.Inspect(cfg, make([]int32, 64), false))
	if race.Kind != gpunb.Race || min(race.Line, race.OtherLine) != stores || max(race.Line, race.OtherLine) != loads {
		t.Errorf("got %+v", race)
	}
	wantPhrases(t, race.Cure, "t.Sync()")

	// The threads that end here leave elements of tile unwritten, and are missed at the barrier.
	f := only(k.Inspect(cfg, make([]int32, 60), true))
	if f.Kind != gpunb.OutOfBounds || f.File != "jit_test.go" || f.Line != stores || f.Array != "xs" || f.Index != 60 || f.Thread[0] != 60 || f.Count != 4 {
		t.Errorf("got %+v", f)
	}

	divides, _ := marked(t, "divides")
	if f := only(mustCompile(t, unguarded).Inspect(cfg, make([]int, 64), 0)); f.Kind != gpunb.FailedAssert || f.Line != divides {
		t.Errorf("got %+v", f)
	}
	indexes, _ := marked(t, "indexes")
	unchecked := mustCompile(t, unguarded, jit.Unchecked).Inspect(cfg, make([]int, 63), 1)
	if f := unchecked.Findings; len(f) == 0 || f[0].Line != indexes || !strings.Contains(f[0].Message, "reads xs[63], but xs has 63") {
		t.Errorf("got %v", unchecked)
	}
}

func TestInspectUsesGoNames(t *testing.T) {
	k := mustCompile(t, func(t jit.Thread, local bool, i int) {
		class := jit.Shared[int32](t, 4)
		var größe [4]int32
		if local {
			größe[i]++
		} else {
			class[i] = größe[i%4]
		}
	}, jit.Unchecked)
	for local, name := range map[bool]string{false: "class", true: "größe"} {
		r := k.Inspect(gpunb.Threads(1, 1), local, 4)
		if len(r.Findings) == 0 || r.Findings[0].Array != name || !strings.Contains(r.String(), name+"[") || strings.Contains(r.String(), "class_") {
			t.Errorf("want a finding about %s, got:\n%v", name, r)
		}
	}
}
