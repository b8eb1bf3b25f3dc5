package gpu

import (
	"testing"

	"github.com/gpunb/gpunb/internal/cpu"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
	"github.com/gpunb/gpunb/internal/pool"
	"github.com/gpunb/gpunb/internal/primitive"
)

func shortCalls(t testing.TB, n int) map[string]func(*device.Call) {
	a := arrayOf[uint32](t, n)
	var set Primitives
	return map[string]func(*device.Call){
		"Scan":    func(c *device.Call) { set.Scan(c, primitive.Scan{Out: a, In: a, Operator: primitive.Sum}) },
		"Reduce":  func(c *device.Call) { set.Reduce(c, a, primitive.Sum) },
		"Compact": func(c *device.Call) { set.Compact(c, primitive.Compact{Out: a, In: a, Flags: a}) },
		"Split":   func(c *device.Call) { set.Split(c, primitive.Split{Out: a, In: a, Flags: a}) },
	}
}

func TestShortCallsAreOneLaunchAndNothingElse(t *testing.T) {
	t.Parallel()
	nvrtctest.Require(t)
	card := &paperCard{Driver: cpu.New("cpu"), t: t, properties: h100}
	d, s := device.New(card), &pool.Stream{Handle: 1}
	for _, n := range []int{10_000, 1 << 20} {
		for name, call := range shortCalls(t, n) {
			d.Do(name, s, call)
			card.launches, card.others = 0, 0
			if d.Do(name, s, call); card.launches != 1 || card.others != 0 {
				t.Errorf("%s of %d made %d launches, and %d clearings or copies", name, n, card.launches, card.others)
			}
		}
	}
}

// BenchmarkHostTime is what a call costs apart from the driver, whose calls do nothing here.
func BenchmarkHostTime(b *testing.B) {
	nvrtctest.Require(b)
	for name, call := range shortCalls(b, 10_000) {
		b.Run(name, func(b *testing.B) {
			d, s := device.New(&paperCard{Driver: cpu.New("cpu"), t: b, properties: h100}), &pool.Stream{Handle: 1}
			d.Do(name, s, call)
			b.ReportAllocs()
			for b.Loop() {
				d.Do(name, s, call)
			}
		})
	}
}
