package plotting_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
	"github.com/gpunb/gpunb/gpunb/task"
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

func ExampleTimeline() {
	// Spans usually come from a scheduler of package task.
	gpunb.Show(plotting.Timeline([]plotting.Span{
		{Lane: "worker 10", Name: "sort", Start: time.Millisecond, End: 4 * time.Millisecond},
		{Lane: "worker 2", Name: "fill", End: time.Millisecond},
		{Lane: "worker 2", Name: "sum", Start: time.Millisecond, End: 3 * time.Millisecond, Failed: true},
	}))
	// Output:
	// Chart: Timeline
	//   worker 2: compute 2, failed 1; ends at 3 ms
	//   worker 10: compute 1; ends at 4 ms
}

func ExampleLayouts() {
	type Point struct{ X, Y, Z float64 }
	gpunb.Show(plotting.Layouts(task.LayoutOf[Point]()))
	// Output:
	// Chart: 8 elements of plotting_test.Point, 24 bytes each
	//   Array of structs: reading every X takes 6 sectors
	//   Struct of arrays: reading every X takes 2 sectors
}

func ExampleChart_Save() {
	folder, err := os.MkdirTemp("", "charts")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)

	chart := plotting.Layouts(task.LayoutOf[struct{ X, Y float32 }]())
	fmt.Println(chart.Save(filepath.Join(folder, "layouts.svg")))
	fmt.Println(chart.Save("layouts.gif"))
	// Output:
	// <nil>
	// plotting: cannot save a chart as "layouts.gif"; end the name with .png, .svg or .pdf
}
