// Package sweep holds the simulator to what an H100 gave for each instruction and library function, over edge values
// and seeded random ones. To renew the records in testdata, run these tests on that card with -record.
package sweep

import (
	"flag"
	"slices"
	"strconv"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

var extraSeeds = flag.Int("extra-seeds", 1, "the number of further sets of inputs on which to compare package alu with the GPU")

// runnableBatches leaves out the forms that the default device's compiler would refuse.
func runnableBatches() []batch {
	forms := slices.Clone(allForms())
	if generation, _ := strconv.ParseFloat(gpunb.Default().Properties().ComputeCapability, 64); generation < 9 {
		forms = slices.DeleteFunc(forms, form.isNew)
	}
	return batches(forms)
}

func kernelsOf(batches []batch, seed int) (kernels []kernel) {
	for _, b := range batches {
		kernels = append(kernels, b.kernel(seed))
	}
	return kernels
}

func evaluate(batches []batch, seed, shared int) (columns []column) {
	for _, b := range batches {
		columns = append(columns, b.evaluate(seed, shared)...)
	}
	return columns
}

func TestInstructionsInKernels(t *testing.T) {
	nvrtctest.Require(t)
	checkOrRecord(t, "instructions", launch(t, kernelsOf(runnableBatches(), 0)))
}

// This needs no compiler, so it also covers the forms of newer cards.
func TestInstructionsAlone(t *testing.T) {
	t.Log(len(allForms()), "forms")
	check(t, "instructions", evaluate(batches(allForms()), 0, noSharing))
}

func TestResultMayOverwriteSource(t *testing.T) {
	for shared := range 4 {
		forms := slices.DeleteFunc(slices.Clone(allForms()), func(f form) bool { return len(f.sources) <= shared })
		check(t, "instructions", evaluate(batches(forms), 0, shared))
	}
}

// A digest does not say which value is wrong. This test does.
func TestInstructionsAgainstTheGPU(t *testing.T) {
	if why := gpunb.Info().NoGPU; why != nil {
		t.Skip("this needs a GPU: ", why)
	}
	batches := runnableBatches()
	for seed := 0; seed <= *extraSeeds && !t.Failed(); seed++ {
		card := launch(t, kernelsOf(batches, seed))
		if t.Failed() {
			return
		}
		for i, c := range evaluate(batches, seed, noSharing) {
			if text := c.differences(card[i].values); text != "" {
				t.Error(text)
			}
		}
	}
}
