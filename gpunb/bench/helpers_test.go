package bench

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
)

// leastBudget leaves every contender with the fewest samples.
const leastBudget = time.Nanosecond

func contenderOf(name string, trial Trial) Contender {
	return Contender{name, func(Case) Trial { return trial }}
}

func idle() {}

func useDevice(t *testing.T, d *gpunb.Device) {
	before := gpunb.Default()
	t.Cleanup(func() { gpunb.Use(before) })
	gpunb.Use(d)
}

// useCPUForSim is for tests that need the primitives to be timed.
func useCPUForSim(t *testing.T) {
	if !gpunb.Default().IsGPU() {
		useDevice(t, gpunb.CPU())
	}
}

func measureOn(m machine, s Sweep, trials ...Trial) []Measurement {
	for i, trial := range trials {
		s.Contenders = append(s.Contenders, contenderOf(string(rune('a'+i)), trial))
	}
	if s.Sizes == nil {
		s.Sizes = []int{1}
	}
	return s.runOn(m).Measurements
}

func warns(m Measurement, phrase string) bool {
	return strings.Contains(strings.Join(m.Warnings, "\n"), phrase)
}

func wantRefusal(t *testing.T, f func(), phrases ...string) {
	t.Helper()
	err := gpunb.Try(f)
	if !errors.Is(err, gpunb.ErrArgument) || slices.ContainsFunc(phrases, func(p string) bool { return !strings.Contains(err.Error(), p) }) {
		t.Errorf("got error %v, want a refusal that says %q", err, phrases)
	}
}
