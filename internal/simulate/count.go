package simulate

import (
	"slices"
	"sync"

	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim"
)

// counters has an entry for each call of Count that is under way.
var counters struct {
	sync.Mutex
	all []*counter
}

type counter struct{ total *report.Counts }

// Count runs f and adds up the work of the launches that any goroutine simulates meanwhile. It returns nil if there is none.
func Count(f func()) (total *report.Counts) {
	c := new(counter)
	counters.Lock()
	counters.all = append(counters.all, c)
	counters.Unlock()
	defer func() {
		counters.Lock()
		defer counters.Unlock()
		counters.all = slices.DeleteFunc(counters.all, func(other *counter) bool { return other == c })
		total = c.total
	}()
	f()
	return nil
}

func counting() bool {
	counters.Lock()
	defer counters.Unlock()
	return len(counters.all) > 0
}

func addToCounters(lines []sim.Tally) {
	counters.Lock()
	defer counters.Unlock()
	for _, c := range counters.all {
		if c.total == nil {
			c.total = new(report.Counts)
		}
		for _, line := range lines {
			report.Add(c.total, &line.Counts)
		}
	}
}
