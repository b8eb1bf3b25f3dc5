package lab

import (
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/units"
)

// Measure is a count from [gpunb.Kernel.Inspect] that [Case.Limit] can bound.
type Measure uint8

const (
	// Loads counts the 4-byte words that threads read from global memory, so a float64 is two.
	Loads Measure = iota
	// Stores counts the words that they write there.
	Stores
	// Atomics counts the words that they update there atomically.
	Atomics
	// Sectors counts the 32-byte pieces of global memory that each access of a warp touches.
	Sectors
	// BankConflicts counts the extra passes that accesses to shared memory need.
	BankConflicts
)

var measures = [...]struct{ noun, cure string }{
	Loads:         {"load", "Read each element from global memory once, and keep it in shared memory or a variable."},
	Stores:        {"store", "Keep a running result in a variable or in shared memory, and write it once."},
	Atomics:       {"atomic", "Combine within the block first, and send only the block's results to global memory."},
	Sectors:       {"sector", "Have neighbouring threads read and write neighbouring elements, once each."},
	BankConflicts: {"bank conflict", "Pad each row of the shared array by one element."},
}

func (m Measure) noun() string { return measures[m].noun }

func (m Measure) of(total *gpunb.Counts) int {
	words := func(t gpunb.Traffic) int { return (t.Bytes + 3) / 4 }
	return [...]int{
		Loads: words(total.Loads), Stores: words(total.Stores), Atomics: words(total.Atomics),
		Sectors: report.Global(total).Sectors, BankConflicts: total.BankConflicts,
	}[m]
}

type limit struct {
	measure Measure
	most    int
}

// Limit fails an answer whose launch needs more than most of a measure. The counts are those of optimized code.
// It panics if most is negative.
func (c *Case) Limit(m Measure, most int) {
	if int(m) >= len(measures) || most < 0 {
		refuse("Limit", "there cannot be a limit of %d on measure %d; give one such as lab.Loads, and 0 or more", most, m)
	}
	c.limits = append(c.limits, limit{m, most})
}

// overBudget returns "" if all limits hold.
func (c *Case) overBudget(total *gpunb.Counts) string {
	for _, l := range c.limits {
		if used := l.measure.of(total); used > l.most {
			return fmt.Sprintf("The results are right, but took %s, and the budget is %s. %s",
				units.Plural(used, l.measure.noun()), units.Count(l.most), measures[l.measure].cure)
		}
	}
	return ""
}
