package patterns

import (
	"slices"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

// beyondTheModel lists the counts where the card does something that PTX does not show.
var beyondTheModel = map[string][]string{
	// The card visits a sector again for each further lane whose atomic has the same address.
	"atomicStrided<0>": {"atomic sectors"},
	"atomicHistogram":  {"atomic sectors"},
	// ptxas merges loads of adjacent shared words into one wide load.
	"adjacentLoads": {"shared requests", "bank conflicts"},
	"tiledProduct":  {"shared requests"},
	// A shared atomicAdd of floats becomes a loop of compare and swap.
	"add<float,1,4>": {"shared requests", "bank conflicts"},
	// A shared atomicAdd of 1 becomes an instruction that counts the lanes at each address.
	"increment": {"bank conflicts"},
	// ptxas replaces a short branch with predicates, and the profiler counts an instruction even if no lane takes part.
	"interleavedSum": {"shared requests"},
	"sequentialSum":  {"shared requests"},
}

func TestCountsEqualTheProfilers(t *testing.T) {
	recorded := readRecord(t, patternsFile)
	eachPattern(t, func(p pattern, module *gpunb.Module) {
		t.Run(p.kernel, func(t *testing.T) {
			report := module.Kernel(p.kernel).Inspect(p.shape, p.array(), p.array())
			for _, f := range report.Findings {
				t.Error(f)
			}
			total := report.Total
			for name, got := range map[string]int{
				"load requests": total.Loads.Requests, "load sectors": total.Loads.Sectors,
				"store requests": total.Stores.Requests, "store sectors": total.Stores.Sectors,
				"atomic requests": total.Atomics.Requests, "atomic sectors": total.Atomics.Sectors,
				"shared requests": total.SharedRequests, "bank conflicts": total.BankConflicts,
			} {
				switch want, beyond := recorded[p.kernel][name], slices.Contains(beyondTheModel[p.kernel], name); {
				case got != want && !beyond:
					t.Errorf("got %d %s, and the card had %d", got, name, want)
				case got == want && beyond:
					t.Errorf("the %s equal the card's, so they are not beyond the model", name)
				}
			}
		})
	})
}
