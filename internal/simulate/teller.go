package simulate

import (
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim"
)

// Teller speaks for a kernel that was not written in CUDA C.
type Teller interface {
	// Retell puts the findings and the output of a run into the terms of the kernel's own language.
	// It reports whether a check of that language failed.
	Retell(result *sim.Result) (failed bool)
	// Summary is a finding as text for an error or a warning.
	Summary(f report.Finding) string
}

// SetTeller comes before any of a module's kernels is asked for.
func SetTeller(handle driver.Module, t Teller) { moduleOf(handle).teller = t }
