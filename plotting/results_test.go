package plotting

import (
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
)

// The results in this file are made up, in the proportions of a large GPU.

const h100 = "NVIDIA H100 80GB HBM3"

var sampleDevices = []bench.Device{
	{Name: h100, Peak: bench.Peak{Bandwidth: 3e12, Flops: 60e12}}, {Name: "cpu", Peak: bench.Peak{Bandwidth: 23e9, Flops: 40e9}},
}

// at makes a case of a size, and of axes and values in turn.
func at(n int, settings ...string) bench.Case {
	c := bench.Case{N: n}
	for i := 0; i < len(settings); i += 2 {
		c.Settings = append(c.Settings, bench.Setting{Axis: settings[i], Value: settings[i+1]})
	}
	return c
}

func timed(name, on string, c bench.Case, seconds, spread float64, work bench.Work) bench.Measurement {
	return bench.Measurement{
		Contender: name, On: on, Case: c, Time: time.Duration(seconds * 1e9), Runs: 21, Work: work, Clock: bench.WallClock,
		WallTimes: bench.Times{Median: seconds, Low: seconds * (1 - spread), High: seconds * (1 + spread)},
	}
}

func onDevice(name string, c bench.Case, seconds, spread float64, work bench.Work) bench.Measurement {
	m := timed(name, h100, c, seconds, spread, work)
	m.Clock, m.DeviceTimes, m.Device = bench.DeviceClock, m.WallTimes, m.Time
	return m
}

func sorts() *bench.Result {
	r := &bench.Result{Title: "Sorting uint32", Devices: sampleDevices}
	for n := 1 << 8; n <= 1<<24; n <<= 4 {
		size, work := float64(n), bench.Work{Elements: n}
		kernel, copies := 48e-6+size*25e-12, 20e-6+size*4/7e9+size*4/11e9
		resident, copied := timed("gpunb.Sort", h100, at(n), kernel+8e-6, 0.04, work), timed("with copies", h100, at(n), kernel+copies+25e-6, 0.2, work)
		resident.Device, copied.Device, copied.Transfer = time.Duration(kernel*1e9), time.Duration(kernel*1e9), time.Duration(copies*1e9)
		if n == 1<<8 {
			resident.Compile = 420 * ms
		}
		plain := timed("slices.Sort", "cpu", at(n), size*math.Log2(size)*2.3e-9, 0.1, work)
		plain.Device = plain.Time
		r.Measurements = append(r.Measurements, plain, resident, copied)
	}
	return r
}

func scans() *bench.Result {
	r := &bench.Result{Title: "Moving uint32", Devices: sampleDevices}
	for i, n := range []int{10_000, 1 << 20, 1 << 24, 1 << 28} {
		work := bench.Work{Elements: n, Bytes: 8 * n}
		r.Measurements = append(r.Measurements,
			onDevice("copy", at(n), []float64{6, 7, 50, 716}[i]/1e6, 0.05, work), onDevice("scan", at(n), []float64{13, 15, 68, 882}[i]/1e6, 0.03, work))
	}
	return r
}

// transposes ran in the simulator, but for plain Go.
func transposes(sides ...int) *bench.Result {
	r := &bench.Result{Title: "Transpose", Devices: sampleDevices}
	for _, side := range sides {
		n := side * side
		r.Measurements = append(r.Measurements, timed("plain Go", "cpu", at(side), float64(n)*2e-9, 0.1, bench.Work{Bytes: 8 * n, Flops: n}))
		for i, name := range []string{"naive", "tiled", "padded"} {
			m := timed(name, "simulator", at(side), 77, 0, bench.Work{Bytes: 8 * n, Flops: n})
			m.Counts = &gpunb.Counts{Flops: n, SharedRequests: min(i, 1) * n / 16, BankConflicts: i % 2 * n / 32 * 31}
			m.Counts.Loads.Sectors, m.Counts.Stores.Sectors = n/8, []int{n, n / 8, n / 8}[i]
			r.Measurements = append(r.Measurements, m)
		}
	}
	return r
}

func tuning() *bench.Result {
	r := &bench.Result{Title: "Reduction", Devices: sampleDevices}
	for _, block := range []int{64, 128, 256, 512, 1024, 2048} {
		for _, items := range []int{1, 4, 16} {
			seconds := 360e-6 * (1 + math.Pow(math.Log2(float64(block*items)/2048), 2)/9 + float64(block)/9000)
			m := onDevice("shuffle", at(1<<28, "block", strconv.Itoa(block), "items", strconv.Itoa(items)), seconds, 0.03, bench.Work{Bytes: 4 << 28})
			if block > 1024 {
				m = bench.Measurement{Contender: m.Contender, Case: m.Case, Err: errors.New("too many threads")}
			}
			r.Measurements = append(r.Measurements, m)
		}
	}
	return r
}

func byInput() *bench.Result {
	r := &bench.Result{Title: "Sorting", Label: "before unrolling", Devices: sampleDevices, Interrupted: true}
	for _, n := range []int{1 << 20, 1 << 24} {
		for i, input := range []string{"uniform", "Zipf", "sorted"} {
			c, work, scale := at(n, "input", input), bench.Work{Elements: n, Bytes: 8 * n}, math.Sqrt(float64(n)/(1<<24))
			bucket := onDevice("bucket", c, scale*[]float64{300e-6, 900e-6, 465e-6}[i], 0.04, work)
			if n == 1<<20 && i == 1 {
				bucket = bench.Measurement{Contender: "bucket", Case: c, Skipped: "too skewed"}
			}
			r.Measurements = append(r.Measurements, onDevice("radix", c, scale*473e-6, 0.02, work), bucket)
		}
	}
	return r
}

func products() *bench.Result {
	r := &bench.Result{Title: "Matrix product", Devices: sampleDevices}
	for _, n := range []int{64, 512, 4096} {
		product, sum := bench.Work{Flops: 2 * n * n * n, Bytes: 12 * n * n}, bench.Work{Flops: n * n, Bytes: 12 * n * n}
		r.Measurements = append(r.Measurements,
			onDevice("naive", at(n), 4e-6+float64(product.Flops)/5e12, 0.01, product), onDevice("tiled", at(n), 4e-6+float64(product.Flops)/38e12, 0.01, product),
			onDevice("a + b", at(n), 2e-6+float64(sum.Bytes)/2.8e12, 0.01, sum))
	}
	return r
}

// reductions differ in what the simulator counts besides sectors.
func reductions() *bench.Result {
	r := &bench.Result{Title: "Sum"}
	for i, name := range []string{"atomic", "tree", "shuffles"} {
		m := timed(name, "simulator", at(100_000), 1, 0, bench.Work{})
		m.Counts = &gpunb.Counts{Instructions: 50_000 + i, DivergentBranches: []int{0, 18_817, 589}[i]}
		m.Counts.Loads.Sectors, m.Counts.Atomics.Requests = 12_500, []int{3125, 98, 98}[i]
		r.Measurements = append(r.Measurements, m)
	}
	return r
}

// uploads spend their time in copies, and one had a sample that was far off.
func uploads() *bench.Result {
	r := &bench.Result{Title: "Upload", Devices: sampleDevices}
	for i, name := range []string{"pageable", "pinned"} {
		m := timed(name, h100, at(1<<24), []float64{6.1e-3, 1.3e-3}[i], 0.03, bench.Work{Bytes: 4 << 24})
		m.Transfer = m.Time
		r.Measurements = append(r.Measurements, m)
	}
	r.Measurements[1].WallTimes.High = 0.09
	return r
}

// polynomials do more arithmetic on the same data as their degree grows.
func polynomials() *bench.Result {
	r := &bench.Result{Title: "Polynomial", Devices: sampleDevices}
	for _, degree := range []int{1, 1024, 4, 16, 64, 256} {
		work := bench.Work{Bytes: 8 << 26, Flops: 2 * degree << 26}
		seconds := 5e-6 + max(float64(work.Bytes)/2.7e12, float64(work.Flops)/52e12)
		r.Measurements = append(r.Measurements, onDevice("Horner", at(1<<26, "degree", strconv.Itoa(degree)), seconds, 0.01, work))
	}
	return r
}

func resultCharts() map[string]*Chart {
	return map[string]*Chart{
		"times_bands":         Times(sorts()),
		"times_axes":          Times(byInput()),
		"times_bars":          Times(byInput(), Against("input"), Where("size", 1<<24)),
		"times_simulated":     Times(transposes(32, 64, 128)),
		"throughput":          Throughput(scans()),
		"throughput_elements": Throughput(sorts()),
		"throughput_block":    Throughput(tuning()),
		"throughput_bars":     Throughput(scans(), Where("size", 1<<28)),
		"speedup":             SpeedUp(sorts()),
		"speedup_bars":        SpeedUp(byInput(), Against("input"), Where("size", 1<<24)),
		"counts":              Counts(transposes(128)),
		"counts_further":      Counts(reductions()),
		"times_whisker":       Times(uploads()),
		"roofline_axis":       Roofline(polynomials()),
		"breakdown":           Breakdown(sorts(), Where("size", 1<<8, 1<<20)),
		"breakdown_one":       Breakdown(sorts(), Where("size", 1<<12)),
		"heatmap":             HeatMap(tuning(), Bytes),
		"heatmap_simulated":   HeatMap(transposes(32, 64), Where("contender", "naive", "tiled", "padded")),
		"roofline":            Roofline(products()),
		"roofline_simulated":  Roofline(transposes(64)),
		"heatmap_contenders":  HeatMap(sorts()),
	}
}
