package gpunb_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

func onSim() bool { return gpunb.Default().Name() == "sim" }

// sized returns the size for a test, which is smaller where the primitives' kernels are simulated.
func sized(n, simulated int) int {
	if onSim() {
		return simulated
	}
	return n
}

func needOurKernels(t *testing.T) {
	t.Helper()
	if gpunb.Default() == gpunb.CPU() {
		t.Skip("cpu has no kernels for the primitives; TestSimDevice runs this")
	}
}

// On sim, any finding in one of our kernels is an error.
func TestSimDevice(t *testing.T) {
	if gpunb.Default() != gpunb.CPU() {
		t.Skip("the selected device runs our kernels itself")
	}
	nvrtctest.Require(t)
	for name, args := range map[string][]string{
		"optimized":   {"-test.run=Conformance|EveryKernel|TimeSays"},
		"unoptimized": {"-test.run=EveryKernel", "-unoptimized"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			suite := exec.CommandContext(t.Context(), os.Args[0], append(args, "-test.v")...)
			suite.Env = append(os.Environ(), "GPUNB_DEVICE=sim")
			out, err := suite.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			wantText(t, string(out), "--- PASS: TestEveryKernel")
		})
	}
}
