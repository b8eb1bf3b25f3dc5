// Package nvrtctest serves tests that need a real NVRTC.
package nvrtctest

import (
	"os"
	"runtime"
	"testing"

	"github.com/gpunb/gpunb/internal/nvrtc"
)

// Require returns this machine's NVRTC. Without one it skips the test, or fails it on Linux when CI is set.
func Require(t testing.TB) *nvrtc.Library {
	t.Helper()
	library, err := nvrtc.Find(nvrtc.Target{})
	switch {
	case err == nil:
	case os.Getenv("CI") != "" && runtime.GOOS == "linux":
		t.Fatal(err)
	default:
		t.Skip(err)
	}
	return library
}
