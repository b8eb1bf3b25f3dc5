// Package course_test runs kernels of the kind that courses teach on the default device, and holds their outputs to
// plain Go and to what an H100 gave. After changing a kernel or a case, run the test with -record on that card.
package course_test

import (
	"flag"
	"path/filepath"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

var record = flag.Bool("record", false, "write the GPU's outputs to testdata, instead of comparing with them")

// chapters has the cases for each source in testdata.
var chapters = map[string][]testCase{
	"maps": mapCases, "reductions": reductionCases, "scans": scanCases, "matrices": matrixCases,
	"histograms": histogramCases, "stencils": stencilCases, "sorts": sortCases, "images": imageCases,
	"science": scienceCases, "learning": learningCases, "synchronization": synchronizationCases, "language": languageCases,
}

type testCase struct {
	name  string // the main kernel, which also seeds the inputs
	bound bound
	run   func(*trial)
}

// bound lets a float differ from the card's by within × (1 + its size). Other outputs never may.
type bound struct {
	within float64
	reason string
}

var exact bound

// trial is one run of a case, on one build of its source.
type trial struct {
	*testing.T
	*generator
	testCase
	module   *gpunb.Module
	launched map[string]bool
	outputs  []output
}

// launchKernel is the only way by which a case runs anything.
func (c *trial) launchKernel(name string, cfg gpunb.Config, args ...any) {
	c.Helper()
	c.launched[name] = true
	err := gpunb.Try(func() {
		k := c.module.Kernel(name)
		for _, finding := range k.Inspect(cfg, args...).Findings {
			c.Errorf("a correct kernel has a finding: %v", finding)
		}
		k.Launch(cfg, args...)
	})
	if err != nil {
		c.Fatal(err)
	}
}

func (c *trial) launch(cfg gpunb.Config, args ...any) {
	c.Helper()
	c.launchKernel(c.name, cfg, args...)
}

func TestCourseKernels(t *testing.T) {
	nvrtctest.Require(t)
	if *record && !gpunb.Default().IsGPU() {
		t.Fatal("-record needs a GPU")
	}
	for chapter, cases := range chapters {
		t.Run(chapter, func(t *testing.T) {
			t.Parallel()
			card := openRecording(t, chapter)
			// An optimised build fuses multiply-adds, and a debug build does not.
			t.Run("optimised", func(t *testing.T) { runBuild(t, chapter, cases, card.Optimised) })
			t.Run("debug", func(t *testing.T) { runBuild(t, chapter, cases, card.Debug, "-G") })
			if *record {
				card.save(t, chapter)
			}
		})
	}
}

func runBuild(t *testing.T, chapter string, cases []testCase, card results, flags ...string) {
	module, err := gpunb.CompileFile(filepath.Join("testdata", chapter+".cu"), flags...)
	if err != nil {
		t.Fatal(err)
	}
	launched, finished := map[string]bool{}, 0
	for _, tc := range cases {
		t.Run(tc.name, func(t *testing.T) {
			c := &trial{T: t, generator: newGenerator(tc.name), testCase: tc, module: module, launched: launched}
			tc.run(c)
			finished++
			switch {
			case len(c.outputs) == 0:
				t.Error("the case checks no output")
			case !*record:
				c.compareWithCard(card[tc.name])
			case !t.Failed():
				card[tc.name] = table(len(c.outputs), func(i int) []byte { return c.outputs[i].bytes })
			}
		})
	}
	if finished < len(cases) {
		return
	}
	for _, k := range module.Kernels() {
		if !launched[k.Name()] {
			t.Errorf("no case launches %s", k.Name())
		}
	}
}

// withShared adds dynamic shared memory of bytesEach for each thread.
func withShared(cfg gpunb.Config, bytesEach int) gpunb.Config {
	cfg.SharedBytes = cfg.Block.X * bytesEach
	return cfg
}

func blocks(count, threads int) gpunb.Config { return gpunb.Threads(count*threads, threads) }

// tiles covers w × h with squares of the given side, each run by a block of blockW × blockH threads.
func tiles(w, h, side, blockW, blockH int) gpunb.Config {
	return gpunb.Config{Grid: gpunb.Threads2D(w, h, side, side).Grid, Block: gpunb.Dim{X: blockW, Y: blockH}}
}
