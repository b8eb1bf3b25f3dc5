package plotting

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
)

var ofResults = map[string]func(*bench.Result, ...Option) *Chart{
	"Times": Times, "Throughput": Throughput, "SpeedUp": SpeedUp, "Counts": Counts, "Breakdown": Breakdown, "HeatMap": HeatMap, "Roofline": Roofline,
}

func anyMeasurement(t *rapid.T) bench.Measurement {
	seconds := rapid.SampledFrom([]float64{1e-6, 2e-6, 1e-3, 5, 1e-12, 1e20, 0, -1, math.NaN(), math.Inf(1), math.MaxFloat64})
	amount := rapid.SampledFrom([]int{1000, 1, 64, 0, -1, math.MaxInt})
	c := at(amount.Draw(t, "size"))
	if rapid.Bool().Draw(t, "has axis") {
		c = at(c.N, "x", rapid.SampledFrom([]string{"1", "64", "0", "-2", "1.0", "1e300", "NaN", "word", ""}).Draw(t, "x"))
	}
	m := timed(rapid.SampledFrom([]string{"a", "b", ""}).Draw(t, "name"), rapid.SampledFrom([]string{h100, "simulator", ""}).Draw(t, "on"), c,
		seconds.Draw(t, "time"), seconds.Draw(t, "spread"), bench.Work{Bytes: amount.Draw(t, "bytes"), Flops: amount.Draw(t, "flops")})
	m.Case.Unsized = rapid.IntRange(0, 5).Draw(t, "unsized") == 5
	m.Device, m.Transfer, m.Compile = time.Duration(amount.Draw(t, "device")), time.Duration(amount.Draw(t, "copy")), time.Duration(amount.Draw(t, "compile"))
	switch rapid.IntRange(0, 5).Draw(t, "fate") {
	case 0, 1, 2:
		m.Counts = &gpunb.Counts{Flops: m.Work.Flops, BankConflicts: amount.Draw(t, "conflicts")}
		m.Counts.Loads.Sectors = amount.Draw(t, "sectors")
	case 4:
		m.Err = errors.New("wrong")
	case 5:
		m.Skipped = "too large"
	}
	return m
}

func TestAnyResultGivesEveryChart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		result := &bench.Result{Measurements: rapid.SliceOfN(rapid.Custom(anyMeasurement), 0, 6).Draw(t, "measurements"), Devices: sampleDevices}
		for name, of := range ofResults {
			chart := of(result)
			labelsOf(t, chart)
			if len(chart.series)+len(chart.notes) == 0 {
				t.Fatalf("%s is empty, and does not say why", name)
			}
		}
	})
}

func TestOddTimesAreNotedInEveryChart(t *testing.T) {
	work := bench.Work{Bytes: 8, Flops: 1}
	for _, seconds := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		result := &bench.Result{Measurements: []bench.Measurement{timed("base", "cpu", at(8), 1, 0, work), timed("odd", "cpu", at(8), seconds, 0, work)}}
		for name, of := range ofResults {
			if text := of(result).String(); !strings.Contains(text, "odd is not drawn") {
				t.Errorf("%s of %v s gives\n%s", name, seconds, text)
			}
		}
	}
}

func TestSimulatedTimeIsInNoChart(t *testing.T) {
	for _, sides := range [][]int{{64}, {32, 64}} {
		result, slower := transposes(sides...), transposes(sides...)
		for i, m := range slower.Measurements {
			if m.Simulated() {
				other := timed(m.Contender, m.On, m.Case, 1000+float64(i), 0.5, m.Work)
				other.Counts, other.Device, other.Compile = m.Counts, time.Second, time.Second
				slower.Measurements[i] = other
			}
		}
		for name, of := range ofResults {
			_, got, _ := of(slower).render()
			_, want, _ := of(result).render()
			if !slices.Equal(got, want) || !strings.Contains(string(got), "sectors") || !strings.Contains(string(got), "bank conflicts") {
				t.Errorf("%s depends on simulated time, or lacks the counts:\n%v", name, of(result))
			}
		}
	}
}

func TestCrossoversNeedSignificantPointsOnBothSides(t *testing.T) {
	// Each letter is a speed-up: slower or faster, and in capitals if it is significant.
	for letters, want := range map[string][]crossover{
		"SF": {{0, 1, 1}}, "SsfF": {{0, 3, 2}}, "SFS": {{0, 1, 1}, {1, 2, 2}}, "sF": nil, "Sf": nil, "SfS": nil, "sfsf": nil, "F": nil,
	} {
		var readings []reading
		for _, letter := range letters {
			readings = append(readings, reading{value: map[rune]float64{'s': 0.9, 'S': 0.5, 'f': 1.1, 'F': 2}[letter], doubtful: letter > 'Z'})
		}
		if got := crossoversOf(readings); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", letters, got, want)
		}
	}
}

func TestMergedResultsKeepTheirMachinesApart(t *testing.T) {
	here, there := transposes(32, 64), scans()
	there.Label = "server"
	text := Throughput(bench.Merge(there, here)).String()
	for _, want := range []string{"scan (server) · " + h100, "measured peak, 3 TB/s", "measured peak, 23 GB/s · cpu", "naive · simulator: 1,152", "server on " + h100} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}

func TestASpeedUpKeepsABaselineThatWhereHides(t *testing.T) {
	if text := SpeedUp(sorts(), Where("contender", "with copies"), Where("size", 1<<24)).String(); !strings.Contains(text, "with copies: 57.2×") {
		t.Errorf("got %s", text)
	}
}

func TestCopiesGetNoPeakOfTheDevicesMemory(t *testing.T) {
	if text := Throughput(uploads()).String(); strings.Contains(text, "measured peak") || !strings.Contains(text, "No peak is drawn") {
		t.Errorf("got %s", text)
	}
}

func TestARateAboveThePeakIsExplained(t *testing.T) {
	for bytes, want := range map[int]bool{900: false, 1700: true} {
		text := Throughput(&bench.Result{
			Devices:      []bench.Device{{Name: "T4", Peak: bench.Peak{Bandwidth: 1e9, Flops: 1e9}}},
			Measurements: []bench.Measurement{{Contender: "copy", On: "T4", Time: 1000, Device: 1000, Work: bench.Work{Bytes: bytes}}},
		}).String()
		if strings.Contains(text, "can pass it") != want {
			t.Errorf("%d bytes in a microsecond: %s", bytes, text)
		}
	}
}

func TestAnEmptyChartDoesNotDenyItsTimings(t *testing.T) {
	if text := Roofline(sorts()).String(); strings.Contains(text, "no timings") || !strings.Contains(text, "no Work.Flops") {
		t.Errorf("got %s", text)
	}
}

func TestAHeatMapFramesAllWithinNoiseOfTheBest(t *testing.T) {
	var readings []reading
	for _, seconds := range []float64{1, 1.01, 2} {
		readings = append(readings, reading{value: seconds, low: 0.97 * seconds, high: 1.03 * seconds})
	}
	for i, want := range []bool{true, true, false} {
		if got := isBest(measure{kind: duration}, readings[i], readings); got != want {
			t.Errorf("%v s is framed: %v", readings[i].value, got)
		}
	}
}

func TestEveryPanelHandsOutItsPlot(t *testing.T) {
	chart := Times(transposes(32, 64))
	for i, p := range chart.Plots() {
		p.X.Label.Text = fmt.Sprint("panel ", i)
	}
	if labels := labelsOf(t, chart); chart.Plots()[0] != chart.Plot() || !slices.Contains(labels, "panel 2") || slices.Contains(labels, "size") {
		t.Errorf("got the labels %q", labels)
	}
}

func TestAFilterThatKeepsNothingSaysSo(t *testing.T) {
	for name, of := range ofResults {
		chart := of(tuning(), Where("block", 65))
		if labelsOf(t, chart); !strings.Contains(chart.String(), "No measurement has block 65.") {
			t.Errorf("%s gives %v", name, chart)
		}
	}
}

func TestAHugeSweepGivesAChartOfBoundedSize(t *testing.T) {
	result := &bench.Result{}
	for i := range 1200 {
		c := at(1+i/600, "x", fmt.Sprint("x", i/15%40), "y", fmt.Sprint(i/5%3))
		result.Measurements = append(result.Measurements, timed(fmt.Sprint(i%5), "cpu", c, 1e-3, 0, bench.Work{Bytes: 8, Flops: 1}))
	}
	for name, of := range ofResults {
		if chart := of(result); name != "Counts" && (chart.fullHeight() > 3200 || !strings.Contains(chart.String(), "Only ")) {
			t.Errorf("%s is %v high, with the notes %q", name, chart.fullHeight(), chart.notes)
		}
	}
}

func TestOptionsThatCannotServeAreRefused(t *testing.T) {
	r := tuning()
	for message, call := range map[string]func(){
		`no axis "blok"; use one of ["size" "block" "items" "contender"]`: func() { Times(r, Against("blok")) },
		`no axis "item"`:    func() { Roofline(r, Where("item", 4)) },
		"at most 1":         func() { SpeedUp(r, Against("block", "items")) },
		"twice":             func() { HeatMap(r, Against("block", "block")) },
		"only HeatMap":      func() { Counts(r, Against("contender")) },
		"no axis to choose": func() { Breakdown(r, Against("block")) },
		"shows no rate":     func() { Times(r, Bytes) },
		"no rate 9":         func() { Throughput(r, Rate(9)) },
		"option 1 is nil":   func() { Times(r, nil) },
		"result is nil":     func() { HeatMap(nil) },
	} {
		wantRefusal(t, call, message)
	}
}

func TestNamesStayTextInChartsOfResultsAndArrays(t *testing.T) {
	const script, formula = "<script>", "=1+1"
	charts := map[string]*Chart{}
	for _, sizes := range [][]int{{8}, {8, 16}} {
		result := &bench.Result{Title: script + "\x01", Label: formula}
		for _, n := range sizes {
			for _, name := range []string{formula, script} {
				m := timed(name, script, at(n, script, formula), 1e-3, 0.1, bench.Work{Bytes: 8, Flops: 1})
				m.Counts = &gpunb.Counts{}
				result.Measurements = append(result.Measurements, m, bench.Measurement{Contender: "x" + name, Case: m.Case, Skipped: script})
			}
		}
		for name, of := range ofResults {
			charts[fmt.Sprint(name, len(sizes))] = of(result)
		}
	}
	for name, of := range ofArrays {
		charts[name] = of(gpunb.Label(script+formula+"\x01", []int{1, 2}))
	}
	for name, chart := range charts {
		labels := strings.Join(labelsOf(t, chart), "\n")
		markup, text := chart.Display()
		if !strings.Contains(labels, script) || !strings.Contains(labels, formula) || strings.Contains(markup, script) || strings.Contains(text, "\x01") {
			t.Errorf("%s has the labels %q, and shows as %q", name, labels, text)
		}
		if !strings.HasSuffix(name, "1") {
			saved(t, chart, "a.pdf")
		}
	}
}
