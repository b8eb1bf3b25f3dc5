package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

func TestChoiceAndVerdict(t *testing.T) {
	timed := func(low, high float64) Measurement {
		// The wall clock would choose otherwise.
		times := Times{Median: (low + high) / 2e6, Low: low / 1e6, High: high / 1e6}
		return Measurement{On: "T4", Checked: true, Runs: 20, Clock: DeviceClock, DeviceTimes: times, Time: time.Duration(1e6 / low)}
	}
	counted := func(sectors, conflicts int) Measurement {
		counts := &gpunb.Counts{Loads: gpunb.Traffic{Sectors: sectors}, BankConflicts: conflicts}
		return Measurement{On: simulator, Checked: true, Counts: counts, Time: time.Duration(1e6 / sectors)}
	}
	wrong, plainGo := Measurement{Err: gpunb.ErrMismatch}, Measurement{On: "cpu", Time: 1}
	for want, candidates := range map[string][]Measurement{
		"Best: v 1\nIt takes 10 µs on T4, by the device clock. That is 2× as fast as the next, v 2.": {
			timed(39, 41), timed(9, 11), timed(19, 21),
		},
		"Best: v 2, with 1 tie\nIt takes 10 µs on T4, by the device clock. That is not significantly faster than 0.": {
			timed(10, 12), timed(19, 21), timed(9, 11),
		},
		"Best: v 1\nIt is the only value that works. Passed over: 2 values that failed or could not launch. " +
			"Its result is unchecked; give the Trial a Check.": {wrong, plainGo, {Skipped: "too large"}},
		"Best: v 2\nChosen by the simulator's counts, not by time: 8 sectors and 1 bank conflict.": {
			counted(9, 1), counted(8, 2), counted(8, 1),
		},
		"Best: v 1, with 2 ties\nChosen by the simulator's counts, not by time: 8 sectors and 5 bank conflicts. " +
			"Those cannot tell it from 0, 2.": {
			plainGo, counted(8, 5), counted(9, 0), counted(9, 5),
		},
		"No clear best: took v 0\nSimulated time says nothing of a GPU's, and sectors and bank conflicts cannot tell it from 1. " +
			"Tune on a GPU.": {counted(8, 0), counted(8, 0)},
	} {
		for i := range candidates {
			candidates[i].Case = Case{Unsized: true, Settings: Over("v", i).settings}
		}
		if got := choose(&Result{Measurements: candidates}).String(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestTunerOfAKernel(t *testing.T) {
	nvrtctest.Require(t)
	useDevice(t, gpunb.CPU())
	module := gpunb.MustCompile(`template <int STRIDE> __global__ void flip(const int *in, int *out) {
		static_assert(STRIDE < 64, "too wide");
		__shared__ int tile[32 * STRIDE + 1];
		tile[threadIdx.x * STRIDE] = in[threadIdx.x];
		__syncthreads();
		out[threadIdx.x] = tile[(31 - threadIdx.x) * STRIDE] + (STRIDE == 2);
	}`)
	type shape struct{ stride, block int }
	in, out := gpunb.Iota[int32](32), gpunb.Zeros[int32](32)
	want := in.Download()
	slices.Reverse(want)
	tuned := Tuner[shape]{
		Name: "<shape>", Values: []shape{{32, 32}, {33, 2048}, {33, 32}, {64, 32}, {2, 32}, {1, 32}}, Budget: time.Nanosecond,
		Setup: func(s shape) Trial {
			flip := module.Kernel(fmt.Sprintf("flip<%d>", s.stride))
			return Trial{
				Reset: func() { gpunb.Zeros[int32](32, gpunb.Into(out)) },
				Run:   func() { flip.Launch(gpunb.Threads(s.block, s.block), in, out) },
				Check: func() error { return gpunb.Compare(out, want).Err() },
			}
		},
	}.Run()
	if tuned.Best != (shape{33, 32}) || !slices.Equal(tuned.Ties, []shape{{1, 32}}) || !tuned.Simulated {
		t.Errorf("got %+v, tied with %v: %v", tuned.Best, tuned.Ties, tuned)
	}
	got := strings.Join(convertAll(tuned.Result.Measurements, statusOf), " ")
	if want := "simulated skipped simulated skipped failed simulated"; got != want {
		t.Errorf("the candidates are %s, want %s", got, want)
	}
	if html, text := tuned.Display(); strings.Contains(html, "<shape>") || !strings.HasPrefix(text, "Best: <shape> {33 32}") {
		t.Errorf("got\n%s\n%s", html, text)
	}
}

func TestTunerTimesPlainGoAndKeepsAFailedCheck(t *testing.T) {
	tuned := Tuner[string]{Name: "way", Values: []string{"bad check", "fine"}, Budget: time.Nanosecond, Setup: func(way string) Trial {
		return Trial{Run: func() {}, Check: func() error {
			if way == "fine" {
				return nil
			}
			return gpunb.ErrArgument
		}}
	}}.Run()
	if tuned.Best != "fine" || tuned.Simulated || tuned.Result.Err() == nil || tuned.Result.Measurements[1].Runs == 0 {
		t.Errorf("got %v\n%v", tuned, tuned.Result)
	}
}

func TestTunerRefuses(t *testing.T) {
	setup := func(n int) Trial { return Trial{Run: func() { gpunb.Zeros[int32](n) }} }
	for says, tuner := range map[string]Tuner[int]{
		"Name is empty":            {Values: []int{1}, Setup: setup},
		"Values is empty":          {Name: "n", Setup: setup},
		"Setup is nil":             {Name: "n", Values: []int{1}},
		"Budget is -1ns":           {Name: "n", Values: []int{1}, Setup: setup, Budget: -1},
		`two values read "1"`:      {Name: "n", Values: []int{1, 1}, Setup: setup},
		"\nn -2: the length is -2": {Name: "n", Values: []int{-1, -2}, Setup: setup},
	} {
		wantRefusal(t, func() { tuner.Run() }, says, "Tuner.Run")
	}
}
