package notebooks_test

import (
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

const firstSums = "0 0 0 1 1 1 2 1 1 1 2 1"

var labShows = []shown{
	{"func inputs", 0, 0, []string{"a + b " + firstSums, "3 blocks of 4 threads"}},
	{"const labSource", 1, 0, []string{"4 blocks of 256 threads", "sum " + firstSums, "1,024 elements equal"}},
	{"gpunb.Keep(", 1, 0, []string{"4 blocks of 256 threads", "sum " + firstSums}},
	{"gpunb.KeptArrays", 1, 0, []string{"3 kept arrays", "our kernel " + firstSums, `"spare"`}},
	{"gpunb.Record", 1, 0, []string{"400 blocks of 256 threads", "102,400 elements equal"}},
	{"jit.Map", 1, 0, []string{"jit.Map " + firstSums}},
	{"asFloats", 0, 1, []string{"`const float *a`, but it was given an array of int64", "first at index 512: got 0"}},
	{"const guardedSource", 0, 0, []string{"3 findings", "24 times", "writes sum[1000]", "there are 0 findings"}},
	{"tooMany", 0, 0, []string{"102,655 blocks of 256", "only 102,400 of 26,279,680 touch memory", "400 blocks of 256"}},
	{"gpunb.Time", 1, 0, []string{"As in part 3", "compiling", "copying", "Again, on arrays"}},
	{"change this line", 0, 1, []string{"8 of 12 elements wrong", "first at index 4: got -1"}},
}

func TestLabOutputs(t *testing.T) {
	cells := lesson(t, "01_vecadd_lab.ipynb").Cells
	wantShown(t, cells, labShows)
	wantIn(t, cells[0].Plain, gpunb.Default().Name(), "NVRTC")
	wantIn(t, cellWith(t, cells, ".Source()").Stdout, "__global__ void addKernel", "go::index")

	if d := gpunb.Default(); d.IsGPU() {
		wantIn(t, cellWith(t, cells, "gpunb.Record").Plain, "Between the events, on "+d.Name())
		wantIn(t, cellWith(t, cells, "gpunb.Time").Plain, d.Name(), "The plain Go loop")
	} else {
		wantIn(t, cellWith(t, cells, "gpunb.Record").Plain, "Between the events, in the simulator")
		wantIn(t, cellWith(t, cells, "gpunb.Time").Plain, "not a GPU's time")
	}
}

func TestLabNeedsNoNVRTC(t *testing.T) {
	t.Parallel()
	cells := withoutNVRTC(t, "01_vecadd_lab.ipynb")
	wantIn(t, cells[0].Plain, "No NVRTC")
	wantShown(t, cells, labShows)
}
