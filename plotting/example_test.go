package plotting_test

import (
	"math"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
	"github.com/gpunb/gpunb/plotting"
)

func ExampleTimes() {
	// A result usually comes from bench.Sweep.Run.
	result := &bench.Result{Title: "Sorting", Measurements: []bench.Measurement{
		{Contender: "radix", On: "cpu", Case: bench.Case{N: 1 << 10}, Time: 8 * time.Microsecond},
		{Contender: "radix", On: "cpu", Case: bench.Case{N: 1 << 20}, Time: 9 * time.Millisecond},
	}}
	chart := plotting.Times(result)
	chart.Plot().X.Label.Text = "keys"
	gpunb.Show(chart)
	// Output:
	// Chart: Sorting (median time against keys)
	//   radix · cpu: 8 µs at 1K, 9 ms at 1M
}

func ExampleWrap() {
	p := plot.New()
	p.Title.Text = "Sine"
	p.Add(plotter.NewFunction(math.Sin))
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 2*math.Pi, -1, 1
	gpunb.Show(plotting.Wrap(p))
	// Output: Chart: Sine
}
