package task

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
	"github.com/gpunb/gpunb/internal/schedule"
)

type cell struct {
	Tag  int8
	Mass float64
}

func freshScheduler(t *testing.T) *Scheduler {
	s := NewScheduler(Config{Fresh: true})
	t.Cleanup(s.Close)
	return s
}

func wantPanic(t *testing.T, kind error, f func(), phrases ...string) {
	t.Helper()
	err := gpunb.Try(f)
	if !errors.Is(err, kind) {
		t.Errorf("got %v, want an error of kind %v", err, kind)
		return
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q lacks %q", err, phrase)
		}
	}
}

const cellSource = `
struct Cell { signed char tag; double mass; };
#define EACH int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n)
__global__ void weigh(const signed char *tag, double *mass, int n, double by) { EACH mass[i] += tag[i] * by; }
__global__ void split(const Cell *c, signed char *tag, double *mass, int n) { EACH { tag[i] = c[i].tag; mass[i] = 2 * c[i].mass; } }
__global__ void look(const signed char *tag, double *mass, int n, const double *table) { EACH mass[i] = table[tag[i]]; }`

func weighCells(t jit.Thread, tag []int8, mass []float64, by float64) {
	if i := t.Global(); i < len(mass) {
		mass[i] += float64(tag[i]) * by
	}
}

func joinCells(t jit.Thread, cells []cell, tag []int8, mass []float64) {
	if i := t.Global(); i < len(cells) {
		cells[i] = cell{tag[i], mass[i] / 2}
	}
}

func TestArgumentsOfGoFunctionsAreChecked(t *testing.T) {
	s := freshScheduler(t)
	h := Register(s, make([]cell, 3), Named("cells"))
	foreign, cells := Register(freshScheduler(t), []int{1}), ReadWrite(h)
	for phrase, test := range map[string]struct {
		cpu, gpu any
		args     []any
	}{
		`codelet "c" has no code`:                               {nil, (*gpunb.Kernel)(nil), nil},
		"is a int; it must be a Go function":                    {1, nil, nil},
		"is a string; it must be a *gpunb.Kernel":               {nil, "k", nil},
		"takes 0 arguments, but the task has 1":                 {func() {}, nil, []any{1}},
		"whose result would be lost":                            {func() int { return 0 }, nil, nil},
		"variadic":                                              {func(...int) {}, nil, []any{1}},
		`1 is []float32, but handle "cells" is a []task.cell`:   {func([]float32) {}, nil, []any{cells}},
		"2 is int8, but the int 300 does not fit":               {func([]cell, int8) {}, nil, []any{cells, 300}},
		"1 is uint, but the int -1 does not fit":                {func(uint) {}, nil, []any{-1}},
		"1 is int, but the float64 1.5 does not fit":            {func(int) {}, nil, []any{1.5}},
		"1 is int, but the float64 NaN does not fit":            {func(int) {}, nil, []any{math.NaN()}},
		"1 is float32, but the float64 1e+300 does not fit":     {func(float32) {}, nil, []any{1e300}},
		"1 is float32, but the int 16777217 does not fit":       {func(float32) {}, nil, []any{1<<24 + 1}},
		"1 is string, but it was given int":                     {func(string) {}, nil, []any{65}},
		"1 is int, but it was given <nil>":                      {func(int) {}, nil, []any{nil}},
		"must take a *gpunb.Stream first":                       {nil, weighCells, []any{cells, 1}},
		`2 is *task.Columns[int], but handle "cells" is a *tas`: {nil, func(*gpunb.Stream, *Columns[int]) {}, []any{cells}},
		"bare handle":                     {func([]cell) {}, nil, []any{h}},
		"empty Access":                    {func([]cell) {}, nil, []any{Access{}}},
		"another scheduler's":             {func([]int) {}, nil, []any{Read(foreign)}},
		"no version that runs on the GPU": {func() {}, nil, []any{OnGPU}},
		"both on the CPU and on the GPU":  {func() {}, nil, []any{OnCPU, OnGPU}},
		"there is no side 9":              {func() {}, nil, []any{Side(9)}},
	} {
		wantPanic(t, gpunb.ErrArgument, func() { s.Submit(Codelet{Name: "c", CPU: test.cpu, GPU: test.gpu}, test.args...) }, phrase)
	}
	if stats := s.Stats(); stats != (Stats{}) {
		t.Errorf("refused tasks did something: %+v", stats)
	}
	s.Run(Codelet{CPU: func(n int, x float32, p *int, e error) {
		if n != 1e6 || x != 0.1 || p != nil || !errors.Is(e, os.ErrExist) {
			t.Errorf("got %v, %v, %v and %v", n, x, p, e)
		}
	}}, 1e6, 0.1, OnCPU, nil, os.ErrExist)
}

func TestArgumentsOfKernelsAreChecked(t *testing.T) {
	nvrtctest.Require(t)
	s, module := freshScheduler(t), gpunb.MustCompile(cellSource)
	inC, look, inGo := module.Kernel("weigh"), module.Kernel("look"), jit.MustCompile(weighCells)
	cells := ReadWrite(Register(s, make([]cell, 3)))
	narrow := ReadWrite(Register(s, make([]struct {
		Tag  int8
		Mass float32
	}, 3), Named("narrow")))
	for phrase, test := range map[string]struct {
		kernel *gpunb.Kernel
		args   []any
	}{
		"with 4 parameters, but it would get 3 arguments":                                        {inC, []any{cells}},
		"with 3 parameters, but it would get 2 arguments":                                        {inGo, []any{cells}},
		"`double *mass`, but it would get column Mass of handle \"narrow\", an array of float32": {inC, []any{narrow, 1}},
		"`mass []float64`, but it would get column Mass of handle \"narrow\"":                    {inGo, []any{narrow, 1}},
		"`double by`, but it was given string":                                                   {inC, []any{cells, "2"}},
		"parameter 3 is `by float64`, but":                                                       {inGo, []any{cells, "2"}},
		"`double *mass`, but it would get the length":                                            {inC, []any{Read(Register(s, []int8{1})), 1, 1}},
		"`const double *table`, but it was given []int":                                          {look, []any{cells, []int{1}}},
		"give the codelet a Shape":                                                               {inC, []any{nil, nil, 0, 1}},
	} {
		wantPanic(t, gpunb.ErrArgument, func() { s.Submit(Codelet{GPU: test.kernel}, test.args...) }, phrase, `codelet "`+test.kernel.Name())
	}
}

func TestKernelsAndConvertersOnPieces(t *testing.T) {
	nvrtctest.Require(t)
	module := gpunb.MustCompile(cellSource)
	// These keep each mass doubled on the GPU, which shows that they ran.
	toColumns := Codelet{GPU: module.Kernel("split"), CPU: func(cells []cell, tag []int8, mass []float64) {
		for i, c := range cells {
			tag[i], mass[i] = c.Tag, 2*c.Mass
		}
	}}
	toStructs := Codelet{GPU: jit.MustCompile(joinCells), CPU: func(cells []cell, tag []int8, mass []float64) {
		for i := range cells {
			cells[i] = cell{tag[i], mass[i] / 2}
		}
	}}
	withStream := Codelet{GPU: func(s *gpunb.Stream, cells *gpunb.Array[cell], columns *Columns[cell]) {
		columns.CopyFrom(cells, gpunb.On(s))
	}}
	for name, test := range map[string]struct {
		options []Option
		gain    float64
	}{
		"built in":               {nil, 8},
		"built in, on the CPU":   {[]Option{ConvertOn(OnCPU, OnCPU)}, 8},
		"built in, on the GPU":   {[]Option{ConvertOn(OnGPU, OnGPU)}, 8},
		"own, on the CPU":        {[]Option{Converters(toColumns, toStructs), ConvertOn(OnCPU, OnCPU)}, 4},
		"own, on the GPU":        {[]Option{Converters(toColumns, toStructs), ConvertOn(OnGPU, OnGPU)}, 4},
		"own, that uses gpunb's": {[]Option{Converters(withStream, Codelet{})}, 8},
	} {
		s, cells := freshScheduler(t), make([]cell, 77)
		want := slices.Clone(cells)
		for i := range cells {
			cells[i], want[i] = cell{int8(i), 1}, cell{int8(i), 1 + test.gain*float64(i)}
		}
		h := Register(s, cells, test.options...)
		for _, piece := range h.Pieces(3) {
			s.Submit(Codelet{GPU: module.Kernel("weigh")}, ReadWrite(piece), 2)
		}
		s.Submit(Codelet{CPU: func([]cell) {}}, ReadWrite(h.Pieces(5)[1]))
		s.Submit(Codelet{GPU: jit.MustCompile(weighCells), Shape: func(n int) gpunb.Config { return gpunb.Threads(n, 32) }}, ReadWrite(h), 6)
		s.Submit(Codelet{GPU: module.Kernel("weigh")}, ReadWrite(h.Pieces(100)[99]), 1)
		if h.Unregister(); !slices.Equal(cells, want) {
			t.Errorf("%s: got %v, want %v", name, cells, want)
		}
	}
}

func TestKernelTakesAnArrayAsAPlainArgument(t *testing.T) {
	nvrtctest.Require(t)
	s, cells := freshScheduler(t), []cell{{Tag: 1}, {Tag: 0}}
	s.Submit(Codelet{GPU: gpunb.MustCompile(cellSource).Kernel("look")}, ReadWrite(Register(s, cells)), gpunb.Upload([]float64{5, 7}))
	if s.Close(); !slices.Equal(cells, []cell{{1, 7}, {0, 5}}) {
		t.Errorf("got %v", cells)
	}
}

func TestRegisterRefusals(t *testing.T) {
	s, numbers := freshScheduler(t), make([]int, 10)
	middle := Register(s, numbers[3:6], Named("middle"))
	Register(s, numbers[:3])
	Register(s, numbers[6:8])
	Register(s, numbers[4:4])
	cells := func(options ...Option) func() { return func() { Register(s, make([]cell, 1), options...) } }
	onCPU := Codelet{CPU: func([]cell, []int8, []float64) {}}
	for phrase, f := range map[string]func(){
		`overlaps that of handle "middle"`: func() { Register(s, numbers[5:6]) },
		"overlaps that of handle 3":        func() { Register(s, numbers[7:]) },
		"is a piece":                       middle.Pieces(2)[0].Unregister,
		"cut into 0 pieces":                func() { middle.Pieces(0) },
		"the handle is nil":                func() { Read[int](nil) },
		"the scheduler is nil":             func() { Register(nil, numbers) },
		"an option is nil":                 cells(nil),
		"of which there are 2":             cells(Converters(Codelet{CPU: func([]cell) {}}, Codelet{})),
		"3 is []int, but column Mass":      cells(Converters(Codelet{}, Codelet{CPU: func([]cell, []int8, []int) {}})),
		"has no version for that":          cells(Converters(onCPU, onCPU), ConvertOn(OnGPU, Anywhere)),
		"there is no policy 7":             func() { NewScheduler(Config{Policy: 7}) },
		"Streams is -1":                    func() { NewScheduler(Config{Streams: -1}) },
	} {
		wantPanic(t, gpunb.ErrArgument, f, phrase)
	}
	middle.Unregister()
	wantPanic(t, gpunb.ErrFreed, func() { s.Submit(Codelet{CPU: func([]int) {}}, Read(middle)) }, `"middle" was unregistered`)
	Register(s, numbers[3:6])
	s.Close()
	wantPanic(t, gpunb.ErrArgument, func() { Register(s, numbers) }, "closed")
}

func TestDeferredCloseKeepsThePanicThatIsUnderWay(t *testing.T) {
	failing := Codelet{Name: "failing", CPU: func() { panic("no luck") }}
	wantPanic(t, ErrPanic, func() {
		s := NewScheduler(Config{Fresh: true})
		defer s.Close()
		s.Submit(failing)
	}, "Close", "no luck")
	wantPanic(t, gpunb.ErrArgument, func() {
		s := NewScheduler(Config{Fresh: true})
		defer func() { s.Close() }()
		s.Submit(failing)
		s.Submit(Codelet{})
	}, "has no code")
}

func TestRunTimesReachTheNextScheduler(t *testing.T) {
	t.Setenv("GPUNB_CACHE", t.TempDir())
	c := Codelet{Name: "c", CPU: func() {}}
	calibrated := func(config Config, c Codelet) bool {
		s := NewScheduler(config)
		defer s.Close()
		_, known := s.learned(&c, schedule.CPU).Times[schedule.CPU].Expect(0)
		for range 3 {
			s.Run(c)
		}
		return known
	}
	edited := Codelet{Name: "c", CPU: func() { time.Sleep(0) }}
	got := []bool{
		calibrated(Config{Fresh: true}, c), calibrated(Config{}, c), calibrated(Config{}, c),
		calibrated(Config{Fresh: true}, c), calibrated(Config{}, edited),
	}
	if want := []bool{false, false, true, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSchedulerDisplay(t *testing.T) {
	s := NewScheduler(Config{Device: gpunb.CPU(), CPUWorkers: 1, Streams: 1, Fresh: true})
	h := Register(s, make([]cell, 64), Named("<cells>"))
	s.Run(Codelet{GPU: func(*gpunb.Stream, *Columns[cell]) {}}, ReadWrite(h))
	_ = s.Submit(Codelet{CPU: func() { panic(1) }}).Err()
	s.Close()
	html, text := s.Display()
	for _, phrase := range []string{"earliest finish, 2 tasks run, 1 failed", "1 stream on the simulator", "simulator 1", "caller", "576 B in"} {
		if !strings.Contains(text, phrase) || !strings.Contains(html, phrase) {
			t.Errorf("%q is missing from\n%s", phrase, text)
		}
	}
	for _, span := range s.Spans() {
		onHost := span.Kind == Conversion || span.Lane == "CPU 1"
		if span.Simulated == onHost || (span.Device == "cpu") != onHost {
			t.Errorf("%+v has the wrong device", span)
		}
	}
}

func TestTasksWithoutNVRTC(t *testing.T) {
	const nowhere = "/no/such/folder"
	if os.Getenv("GPUNB_NVRTC") != nowhere {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestTasksWithoutNVRTC$")
		child.Env = append(os.Environ(), "GPUNB_NVRTC="+nowhere, "GPUNB_DEVICE=cpu", "GPUNB_CACHE="+t.TempDir())
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	s, cells := NewScheduler(Config{Policy: Eager, CPUWorkers: 1, Fresh: true}), []cell{{1, 3}}
	h := Register(s, cells, ConvertOn(Anywhere, OnGPU))
	// With the CPU's one worker held, the simulator takes the task, and has to give it back.
	started, tried := make(chan bool), make(chan bool)
	s.Submit(Codelet{CPU: func() { close(started); <-tried }})
	<-started
	s.Submit(Codelet{CPU: func(cells []cell) { cells[0].Mass *= 2 }, GPU: func(*gpunb.Stream, *Columns[cell]) {
		close(tried)
		gpunb.MustCompile(cellSource)
	}}, ReadWrite(h))
	touch := Codelet{GPU: func(*gpunb.Stream, *Columns[cell]) {}}
	s.Run(touch, ReadWrite(h))
	wantPanic(t, gpunb.ErrUnavailable, func() { s.Run(touch, Read(Register(s, []cell{{}}, ConvertOn(OnGPU, OnGPU)))) })
	if s.Close(); cells[0] != (cell{1, 6}) {
		t.Errorf("got %v", cells)
	}
}
