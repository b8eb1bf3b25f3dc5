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

// sums stands for what a sweep over sizes and a block size returns.
func sums() *bench.Result {
	result := &bench.Result{Title: "Sum", Devices: []bench.Device{{Name: "GPU", Peak: bench.Peak{Bandwidth: 1e12, Flops: 2e13}}}}
	for _, n := range []int{1000, 1_000_000} {
		for i, block := range []string{"64", "256"} {
			c := bench.Case{N: n, Settings: []bench.Setting{{Axis: "block", Value: block}}}
			work, kernel := bench.Work{Elements: n, Bytes: 4 * n, Flops: n}, time.Duration(5000+n/100/(i+1))
			result.Measurements = append(result.Measurements,
				bench.Measurement{Contender: "loop", On: "cpu", Case: c, Work: work, Time: time.Duration(n), Device: time.Duration(n)},
				bench.Measurement{Contender: "tree", On: "GPU", Case: c, Work: work, Time: kernel + 5*time.Microsecond, Device: kernel})
		}
	}
	return result
}

func ExampleThroughput() {
	gpunb.Show(plotting.Throughput(sums(), plotting.Bytes, plotting.Where("block", 256)))
	// Output:
	// Chart: Sum · block 256 (bandwidth against size)
	//   loop · cpu: 4 GB/s at 1K, 4 GB/s at 1M
	//   tree · GPU: 400 MB/s at 1K, 267 GB/s at 1M
	//   measured peak, 1 TB/s · GPU
}

func ExampleSpeedUp() {
	gpunb.Show(plotting.SpeedUp(sums(), plotting.Where("block", 256)))
	// Output:
	// Chart: Sum · block 256 (speed-up against size)
	//   tree · GPU: 0.1× at 1K, 66.7× at 1M
	//   baseline, loop · cpu
	// tree overtakes the baseline between size 1K and 1M.
}

func ExampleBreakdown() {
	gpunb.Show(plotting.Breakdown(sums(), plotting.Where("block", 256), plotting.Where("size", 1000)))
	// Output:
	// Chart: Sum (median time)
	//   size 1K, block 256
	//     loop · cpu: 1 µs, compute 1 µs
	//     tree · GPU: 10 µs, kernel 5 µs, host 5 µs
}

func ExampleHeatMap() {
	gpunb.Show(plotting.HeatMap(sums(), plotting.Where("contender", "tree")))
	// Output:
	// Chart: Sum (block against size)
	//   median time · tree · GPU
	//     64: 10 µs at 1K, 20 µs at 1M
	//     256: 10 µs at 1K, 15 µs at 1M
	// A frame marks the best at each size, and any that tie with it.
}

func ExampleRoofline() {
	gpunb.Show(plotting.Roofline(sums(), plotting.Where("block", 256), plotting.Where("size", 1_000_000)))
	// Output:
	// Chart: Sum · size 1M · block 256 (arithmetic rate against arithmetic intensity: operations for each byte that the job needs)
	//   loop · cpu: 1 GFLOP/s at 0.25
	//   tree · GPU: 66.7 GFLOP/s at 0.25
	//   measured peaks, 1 TB/s and 20 TFLOP/s · GPU
}

func ExampleCounts() {
	var strided, coalesced gpunb.Counts
	strided.Loads.Sectors, coalesced.Loads.Sectors = 1024, 128
	gpunb.Show(plotting.Counts(&bench.Result{Title: "Copy", Measurements: []bench.Measurement{
		{Contender: "strided", On: "simulator", Case: bench.Case{N: 1024}, Counts: &strided},
		{Contender: "coalesced", On: "simulator", Case: bench.Case{N: 1024}, Counts: &coalesced},
	}}))
	// Output:
	// Chart: Copy (sectors of global memory)
	//   size 1K · simulator
	//     strided: 1,024
	//     coalesced: 128
}

func ExampleAgainst() {
	gpunb.Show(plotting.Times(sums(), plotting.Against("block"), plotting.Where("contender", "tree")))
	// Output:
	// Chart: Sum (median time against block)
	//   tree · size 1K · GPU: 10 µs at 64, 10 µs at 256
	//   tree · size 1M · GPU: 20 µs at 64, 15 µs at 256
}

func ExampleLine() {
	gpunb.Show(plotting.Line(gpunb.Label("a", []int{3, 1, 7, 1}), gpunb.Label("sums", []int{3, 4, 11, 12})))
	// Output:
	// Chart: a, sums (value against index)
	//   a: from 1 to 7, mean 3
	//   sums: from 3 to 12, mean 7.5
}

func ExampleHistogram() {
	gpunb.Show(plotting.Histogram(gpunb.Label("dice", []uint8{1, 6, 3, 3, 2, 3})))
	// Output:
	// Chart: dice · 6 × uint8 (elements against value)
	//   dice: from 1 to 6, mean 3; the fullest bin has 3, around 3
}

func ExampleImage() {
	gpunb.Show(plotting.Image([][]float64{{1, 2, 3}, {4, math.NaN(), 5}}))
	// Output:
	// Chart: 2 × 3 × float64 (row against column)
	//   the array: from 1 to 5, mean 3
	// Drawn in red: 1 NaN in the array.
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

func ExampleChart_Plots() {
	chart := plotting.Line([]int{3, 1, 2})
	for _, p := range chart.Plots() {
		p.X.Label.Text = "hour"
	}
	fmt.Println(len(chart.Plots()), chart.Plot().X.Label.Text)
	// Output: 1 hour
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
