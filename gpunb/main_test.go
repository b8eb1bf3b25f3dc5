package gpunb_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

// The tests named TestConformance... hold the device that GPUNB_DEVICE selects to plain Go.

var (
	exactBlocks = flag.Bool("exact-blocks", false, "turn the memory pool off, for compute-sanitizer")
	unoptimized = flag.Bool("unoptimized", false, "on sim, check our kernels as they are written")
	t4Tiles     = flag.Bool("t4-tiles", false, "use the tile sizes of a T4")
)

func TestMain(m *testing.M) {
	checks := "40"
	if os.Getenv("GPUNB_DEVICE") == "sim" {
		checks = "12"
	}
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": checks, "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	flag.Parse()
	// With GPUNB_DEVICE=cuda and no GPU, this fails the run rather than letting GPU tests skip.
	if err := gpunb.Try(func() { gpunb.Default() }); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if *exactBlocks {
		gpunb.UseExactBlocks(gpunb.Default())
	}
	if *unoptimized {
		gpunb.LeaveKernelsUnoptimized(gpunb.Default())
	}
	if *t4Tiles {
		gpunb.ShrinkToT4(gpunb.Default())
	}
	os.Exit(m.Run())
}

func needGPU(t *testing.T) {
	t.Helper()
	if why := gpunb.Info().NoGPU; why != nil {
		t.Skip("this needs a GPU: ", why)
	}
}

func needLargeGPU(t *testing.T) {
	t.Helper()
	needGPU(t)
	if gpunb.Default().Properties().MemoryBytes < 60<<30 {
		t.Skip("this needs a GPU with 60 GiB")
	}
}

// wantError checks that f panics with an error of the given kind, whose first line holds each phrase.
func wantError(t *testing.T, kind error, f func(), phrases ...string) {
	t.Helper()
	err := gpunb.Try(f)
	if !errors.Is(err, kind) {
		t.Errorf("got error %v, want one of kind %q that says %q", err, kind, phrases)
		return
	}
	firstLine, _, _ := strings.Cut(err.Error(), "\n")
	wantText(t, firstLine, phrases...)
}

func wantRefusal(t *testing.T, f func(), phrases ...string) {
	t.Helper()
	wantError(t, gpunb.ErrArgument, f, phrases...)
}

func wantText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%.2000s", phrase, text)
		}
	}
}

// inOwnProcess runs body in a new process that exits right after it, as a cell does, and returns what that printed.
func inOwnProcess(t *testing.T, body func()) (stdout, stderr string) {
	t.Helper()
	const marker = "GPUNB_TEST_CHILD"
	if os.Getenv(marker) == t.Name() {
		body()
		if t.Failed() {
			t.FailNow()
		}
		os.Exit(3) // package testing forbids an early 0
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
	child.Env = append(os.Environ(), marker+"="+t.Name())
	var out, errs strings.Builder
	child.Stdout, child.Stderr = &out, &errs
	if err := child.Run(); child.ProcessState.ExitCode() != 3 {
		t.Fatalf("%v\n%.4000s\n%.4000s", err, &out, &errs)
	}
	return out.String(), errs.String()
}
