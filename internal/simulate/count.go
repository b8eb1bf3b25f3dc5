package simulate

import (
	"slices"
	"sync"

	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim"
)

// Totals is what some launches did.
type Totals struct {
	report.Counts
	// Warnings has a line for each different finding that did not stop its launch.
	Warnings []string

	launched bool
	warned   []warning
}

// counters has an entry for each call of Count that is under way.
var counters struct {
	sync.Mutex
	all []*Totals
}

// Count runs f and adds up the launches that any goroutine simulates meanwhile. It returns nil if there is none.
func Count(f func()) (totals *Totals) {
	t := new(Totals)
	counters.Lock()
	counters.all = append(counters.all, t)
	counters.Unlock()
	defer func() {
		counters.Lock()
		defer counters.Unlock()
		counters.all = slices.DeleteFunc(counters.all, func(other *Totals) bool { return other == t })
		if t.launched {
			totals = t
		}
	}()
	f()
	return nil
}

func counting() bool {
	counters.Lock()
	defer counters.Unlock()
	return len(counters.all) > 0
}

func (k *kernel) addToCounters(result *sim.Result) {
	counters.Lock()
	defer counters.Unlock()
	for _, t := range counters.all {
		t.launched = true
		for _, line := range result.Lines {
			report.Add(&t.Counts, &line.Counts)
		}
		for _, f := range result.Findings {
			if key := warningOf(f); !sim.IsFatal(f.Kind) && !slices.Contains(t.warned, key) {
				t.warned, t.Warnings = append(t.warned, key), append(t.Warnings, k.summary(f))
			}
		}
	}
}
