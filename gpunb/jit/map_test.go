package jit_test

import (
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// onEachPath runs a test natively, and as a kernel on the default device if that is not the cpu.
func onEachPath(t *testing.T, test func(t *testing.T, on gpunb.Option)) {
	t.Run("native", func(t *testing.T) { test(t, gpunb.On(gpunb.CPU())) })
	if gpunb.Default() != gpunb.CPU() {
		t.Run("kernel", func(t *testing.T) {
			nvrtctest.Require(t)
			test(t, gpunb.On(gpunb.Default()))
		})
	}
}

func TestMap(t *testing.T) {
	onEachPath(t, func(t *testing.T, on gpunb.Option) {
		a, b := gpunb.Upload([]float64{1, 4, 9, 16}, on).Reshape(2, 2), gpunb.Upload([]float64{1, 2, 3, 4}, on)
		roots := jit.Map(math.Sqrt, a)
		wantElements(t, roots.Download(), 1, 2, 3, 4)
		wantElements(t, roots.Shape(), 2, 2)
		pixels := jit.MapTo[uint8](func(x float32) uint8 { return uint8(x) }, gpunb.Upload([]float32{1.5, 300}, on))
		wantElements(t, pixels.Download(), 1, 44)

		minus := func(x, y float64) float64 { return x - y }
		wantElements(t, jit.Map(minus, a, b).Download(), 0, 2, 6, 12)
		wantElements(t, jit.Map(minus, a, 1, jit.Unchecked).Download(), 0, 3, 8, 15)
		wantElements(t, jit.Map(func(x, k, y float64) float64 { return x*k + y }, a, 2, b).Download(), 3, 10, 21, 36)
		wantElements(t, jit.MapTo[bool](func(x float64, n int) bool { return int(x) > n }, a, 4).Download(), false, false, true, true)
		made := jit.MapTo[offset](func(x float64, o offset, k int8) offset { return offset{o.On, o.By + metres(x) + metres(k)} },
			a.Slice(1, 3), offset{true, 0.5}, gpunb.Iota[int8](2, on))
		wantElements(t, made.Download(), offset{true, 4.5}, offset{true, 10.5})

		if got := jit.Map(minus, a, b, gpunb.Into(b)); got != b {
			t.Error("Into gave another array")
		}
		wantElements(t, b.Download(), 0, 2, 6, 12)
		wantElements(t, jit.Map(minus, a.Slice(0, 0), 1).Download())

		const n = 5001
		for i, odd := range jit.Map(func(x int) int { return 2*x + 1 }, gpunb.Iota[int](n, on)).Download() {
			if odd != 2*i+1 {
				t.Fatalf("element %d is %d", i, odd)
			}
		}
	})
}

type mixed struct {
	Small int8
	Turn  complex64
	Inner struct {
		Half uint16
		Real float64
	}
	On   bool
	Wide int
}

// Of the functions that follow, the first fills all the registers that Map uses, and each other needs one more or the stack.
func blend(a, b mixed, x, y float32) mixed {
	a.Small, a.Turn, a.On, a.Wide = a.Small-b.Small, a.Turn*b.Turn+complex(x, y), a.On != b.On, a.Wide*b.Wide
	a.Inner.Half, a.Inner.Real = a.Inner.Half+3*b.Inner.Half, a.Inner.Real-b.Inner.Real
	return a
}
func nineIntegers(a, b mixed, k int32) mixed       { return blend(a, b, float32(k), 0) }
func nineFloats(a, b mixed, x, y, z float32) mixed { return blend(a, b, x+y, z) }
func withArray(a, b mixed, xy [2]float32) mixed    { return blend(a, b, xy[0], xy[1]) }

type fiveIntegers struct {
	M mixed
	N int32
}

func widened(a mixed) fiveIntegers { return fiveIntegers{a, -int32(a.Small)} }

func TestMapCallsAnySignatureNatively(t *testing.T) {
	in := make([]mixed, 2500)
	for i := range in {
		in[i] = mixed{Small: int8(i), Turn: complex(float32(i), -2), On: i%3 == 0, Wide: -i << 33}
		in[i].Inner.Half, in[i].Inner.Real = uint16(-i), float64(i)/4
	}
	a, b := gpunb.Upload(in, gpunb.On(gpunb.CPU())), in[201]
	for name, c := range map[string]struct {
		got  *gpunb.Array[mixed]
		x, y float32
	}{
		"blend":        {jit.Map(blend, a, b, 1, 2), 1, 2},
		"nineIntegers": {jit.Map(nineIntegers, a, b, -7), -7, 0},
		"nineFloats":   {jit.Map(nineFloats, a, b, 1, 2, 5), 3, 5},
		"withArray":    {jit.Map(withArray, a, b, [2]float32{4, 6}), 4, 6},
	} {
		for i, got := range c.got.Download() {
			if want := blend(in[i], b, c.x, c.y); got != want {
				t.Fatalf("%s: element %d is %v, want %v", name, i, got, want)
			}
		}
	}
	wantElements(t, jit.MapTo[fiveIntegers](widened, a.Slice(200, 202)).Download(), widened(in[200]), widened(in[201]))
	wantFailure(t, gpunb.ErrDevice, func() { jit.MapTo[int8](func(m mixed, k uint16) int8 { return int8(k / (m.Inner.Half + 70)) }, a, 1) },
		"integer divide by zero, at element 70")
}

func lookUp(x int) int {
	table := [3]int{10, 20, 30}
	return table[x] // looks up
}

func TestMapFailsAlikeEverywhere(t *testing.T) {
	_, place := marked(t, "looks up")
	onEachPath(t, func(t *testing.T, on gpunb.Option) {
		xs := make([]int, 5000)
		xs[4321] = 3
		a := gpunb.Upload(xs, on)
		wantFailure(t, gpunb.ErrDevice, func() { jit.Map(lookUp, a) }, "jit.Map", place+" index out of range [3] with length 3, at element 4321")
		wantFailure(t, gpunb.ErrDevice, func() { jit.Map(func(x int, y int8) int { return 1 / (x - int(y)) }, a, 3) }, "integer divide by zero, at element 4321")
		wantElements(t, jit.Map(lookUp, a.Slice(0, 1)).Download(), 10)
	})
}

func TestMapRefusals(t *testing.T) {
	onEachPath(t, func(t *testing.T, on gpunb.Option) {
		a, add := gpunb.Iota[int](6, on), func(x, y int) int { return x + y }
		wantFailure(t, gpunb.ErrCompile, func() { jit.Map(func(x int) int { return map[int]int{}[x] }, a) }, "map_test.go:", "cannot use maps")
		for want, call := range map[string]func(){
			"takes a Thread":                       func() { jit.Map(shift, a) },
			"must have one result":                 func() { jit.Map(func(int) {}, a) },
			"2 parameters, but it was given 1":     func() { jit.Map(add, a) },
			"use jit.MapTo[bool]":                  func() { jit.Map(func(x int) bool { return x > 0 }, a) },
			"(`y int`) was given an array of int8": func() { jit.Map(add, a, gpunb.Iota[int8](6, on)) },
			"gpunb.Upload":                         func() { jit.Map(add, a, []int{1}) },
			"`y int`, but 1.5 does not fit":        func() { jit.Map(add, a, 1.5) },
			"has length 5":                         func() { jit.Map(add, a, a.Slice(0, 5)) },
			"has shape [3 2]":                      func() { jit.Map(add, a.Reshape(2, 3), a.Reshape(3, 2)) },
			"partly overlaps":                      func() { jit.Map(add, a.Slice(0, 5), 1, gpunb.Into(a.Slice(1, 6))) },
			"no use for Descending":                func() { jit.Map(add, a, 1, gpunb.Descending) },
			"put options last":                     func() { jit.Map(add, a, jit.Unfused, 1) },
			"the array is nil":                     func() { jit.Map[int](add, nil, 1) },
		} {
			wantFailure(t, gpunb.ErrArgument, call, "jit.Map", want)
		}
	})
}

func TestMapInOtherEnvironments(t *testing.T) {
	t.Run("sim", func(t *testing.T) {
		nvrtctest.Require(t)
		rerun(t, "^TestMap(FailsAlikeEverywhere|Refusals)?$", "GPUNB_DEVICE=sim")
	})
	t.Run("no NVRTC", func(t *testing.T) { rerun(t, "^TestMap$", "GPUNB_DEVICE=cpu", "GPUNB_NVRTC="+t.TempDir()) })
}

// rerun runs tests, TestMap among them, in a process with other settings.
func rerun(t *testing.T, tests string, env ...string) {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+tests, "-test.v")
	child.Env = append(os.Environ(), env...)
	if printed, err := child.CombinedOutput(); err != nil || !strings.Contains(string(printed), "--- PASS: TestMap ") {
		t.Errorf("%v\n%s", err, printed)
	}
}

func TestFilesThatWereNotBuiltAreLeftOut(t *testing.T) {
	nvrtctest.Require(t)
	printed, err := exec.CommandContext(t.Context(), "go", "run", "testdata/listed/one.go").CombinedOutput()
	if err != nil || string(printed) != "[0]" {
		t.Errorf("got %q, with the error %v", printed, err)
	}
}

func BenchmarkMap(b *testing.B) {
	a := gpunb.Random[float32](1<<20, 1)
	for name, call := range map[string]func(){
		"direct":    func() { jit.Map(func(x, k float32) float32 { return x * k }, a, 1, gpunb.Into(a)) },
		"registers": func() { jit.Map(func(x float32, k int8) float32 { return x * float32(k) }, a, 1, gpunb.Into(a)) },
		"reflected": func() {
			jit.Map(func(x float32, k [2]float32) float32 { return x * k[0] }, a, [2]float32{1}, gpunb.Into(a))
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call()
			}
		})
	}
}
