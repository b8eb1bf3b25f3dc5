package notebooks_test

import (
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

const firstSums = "0 0 0 1 1 1 2 1 1 1 2 1"

// labShows leaves out what needs a kernel written in Go, since those are not prebuilt.
var labShows = []shown{
	{"func inputs", 0, 0, []string{"a + b " + firstSums, "3 blocks of 4 threads"}},
	{"const labSource", 1, 0, []string{"4 blocks of 256 threads", "sum " + firstSums, "1,024 elements equal"}},
	{"gpunb.Keep(", 1, 0, []string{"4 blocks of 256 threads", "sum " + firstSums}},
	{"gpunb.KeptArrays", 1, 0, []string{"3 kept arrays", "our kernel " + firstSums, `"spare"`}},
	{"jit.Map", 1, 0, []string{"jit.Map " + firstSums}},
	{"asFloats", 0, 1, []string{"`const float *a`, but it was given an array of int64", "first at index 512: got 0"}},
	{"const guardedSource", 0, 0, []string{"3 findings", "24 times", "writes sum[1000]", "there are 0 findings"}},
	{"tooMany", 0, 0, []string{"102,655 blocks of 256", "only 102,400 of 26,279,680 touch memory", "400 blocks of 256"}},
}

func TestLabOutputs(t *testing.T) {
	cells := lesson(t, "01_vecadd_lab.ipynb").Cells
	where := "in the simulator"
	if d := gpunb.Default(); d.IsGPU() {
		where = "on " + d.Name()
	}
	wantShown(t, cells, append([]shown{
		{"gpunb.Info", 0, 0, []string{gpunb.Default().Name(), "NVRTC"}},
		{"gpunb.Record", 1, 0, []string{"400 blocks of 256 threads", "102,400 elements equal", "Between the events, " + where}},
		{"gpunb.Time", 1, 0, []string{"As in part 3", where, "compiling", "copying", "Again, on arrays"}},
		{"change this line", 0, 1, []string{"8 of 12 elements wrong", "first at index 4: got -1"}},
	}, labShows...))
	wantIn(t, cellWith(t, cells, "kernel.Source").Stdout, "__global__", "addKernel")
}

func TestLabRunsToItsEndWithoutNVRTC(t *testing.T) {
	t.Parallel()
	wantShown(t, withoutNVRTC(t, "01_vecadd_lab.ipynb"), append([]shown{
		{"gpunb.Record", 0, 0, []string{"NVRTC"}},
		{"gpunb.Time", 0, 0, []string{"NVRTC"}},
		{"change this line", 0, 0, []string{"NVRTC"}},
	}, labShows...))
}
