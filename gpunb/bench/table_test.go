package bench

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/gpunb"
)

func wantTable(t *testing.T, result *Result, want string) {
	t.Helper()
	markup, text := result.Display()
	if diff := cmp.Diff(want, text); diff != "" || strings.Contains(markup, "<b>") {
		t.Errorf("(-want +got):\n%s\n%s", diff, text)
	}
}

func TestTableOfBareMedians(t *testing.T) {
	wantTable(t, &Result{Title: "Sums", Measurements: []Measurement{
		{Contender: "loop", Case: Case{N: 10}, On: "cpu", Time: 100, Device: 100},
		{Contender: "<b>", Case: Case{N: 10}, On: "T4", Time: 400, Device: 50, Transfer: 300, Checked: true},
		{Contender: "loop", Case: Case{N: 2000}, On: "cpu", Time: 20_000},
		{Contender: "<b>", Case: Case{N: 2000}, On: "T4", Err: errors.New("wrong result")},
	}}, `Sums
 size  loop (cpu, unchecked)                                     <b> (T4)
   10                 100 ns  400 ns (0.25×, device 50 ns, copies 300 ns)
2,000                  20 µs                                       failed
Median wall-clock time of Run, with its copies and host work, without compiling.
× is the speed-up over loop, after a ~ if noise could explain it.
<b> failed · at size 2,000
  wrong result`)
	wantTable(t, &Result{Interrupted: true}, "Benchmark\nInterrupted · this is what had been measured\nNothing was measured.")
}

func TestTableOfAxesRatesAndRemarks(t *testing.T) {
	m := newFakeGPU()
	spin := func(name string, takes map[int]time.Duration) Contender {
		return Contender{name, func(c Case) Trial {
			block := Value[int](c, "block")
			if takes[block] == 0 {
				return Trial{Skip: fmt.Sprint(block, " threads need too many <b>")}
			}
			return Trial{Run: func() { m.launch(takes[block]) }, Check: func() error { return nil }, Work: Work{Bytes: 10_000, Flops: 2000}}
		}}
	}
	sweep := Sweep{
		Title: "Copies", Label: "<b>", Baseline: "naive", Axes: []Axis{Over("type", "<b>"), Over("block", 32, 256, 1024)},
		Contenders: []Contender{
			spin("tiled", map[int]time.Duration{32: 40_200, 256: 12_500}),
			spin("naive", map[int]time.Duration{32: 40_000, 256: 50_000, 1024: time.Second}),
		},
	}
	wantTable(t, sweep.runOn(m), `Copies · <b>
type  block                            tiled (GPU)               naive (GPU)
 <b>     32  40.2 µs ±0.0% (~0.995×, wall 49.2 µs)  40 µs ±0.0% (wall 49 µs)
 <b>    256       12.5 µs ±0.0% (4×, wall 21.5 µs)  50 µs ±0.0% (wall 59 µs)
 <b>   1024                                skipped    1 s ±0.0% * (wall 1 s)
Median time of Run on the GPU's clock, less that of an empty kernel, without copies and compiling. ± is its 95% interval.
× is the speed-up over naive, after a ~ if noise could explain it.
type  block                                             tiled                                            naive
 <b>     32  249 MB/s (25% of peak; 49.8 MFLOP/s, 1% of peak)   250 MB/s (25% of peak; 50 MFLOP/s, 1% of peak)
 <b>    256   800 MB/s (80% of peak; 160 MFLOP/s, 4% of peak)   200 MB/s (20% of peak; 40 MFLOP/s, 1% of peak)
 <b>   1024                                                    10 kB/s (0.0% of peak; 2 kFLOP/s, 0.0% of peak)
Rates by the same clock. The measured peak is 1 GB/s and 4 GFLOP/s on GPU.
tiled skipped at type <b>, block 1024: 1024 threads need too many <b>
* naive at type <b>, block 1024: only 3 samples fit in the Budget.`)
}

func TestTableGivesItsDateAndTheTopOfAWideInterval(t *testing.T) {
	wantTable(t, &Result{Date: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Measurements: []Measurement{
		{Contender: "a", On: "cpu", Checked: true, WallTimes: summarize([]float64{1e-3, 1e-3, 16e-3})},
	}}, `Benchmark
size           a (cpu)
   0  1 ms up to 16 ms
Median wall-clock time of Run, with its copies and host work, without compiling. ± is its 95% interval. Measured 2026-01-02 03:04 UTC.`)
}

func TestTableNamesNoCompilingForAContenderOnCPU(t *testing.T) {
	text := (&Result{Measurements: []Measurement{
		{Contender: "loop", On: "cpu", Time: 100, Compile: 2 * time.Millisecond},
		{Contender: "kernel", On: "T4", Time: 100, Compile: time.Second},
	}}).String()
	if !strings.HasSuffix(text, "\nCompiling took 1 s for kernel.") {
		t.Errorf("got %s", text)
	}
}

func TestTableExplainsARateAboveThePeak(t *testing.T) {
	for bytes, want := range map[int]bool{900: false, 1700: true} {
		text := (&Result{
			Devices:      []Device{{Name: "T4", Peak: Peak{Bandwidth: 1e9, Flops: 1e9}}},
			Measurements: []Measurement{{Contender: "copy", On: "T4", Time: 1000, Work: Work{Bytes: bytes}, Rates: Rates{Bytes: 1e6 * float64(bytes)}}},
		}).String()
		if strings.Contains(text, "can pass it") != want {
			t.Errorf("%d bytes in a microsecond: %s", bytes, text)
		}
	}
}

func TestWideTableNamesASharedDeviceOnce(t *testing.T) {
	for devices, want := range map[string]int{"T4 T4 T4 T4": 4, "T4 T4 T4 T4 T4": 1, "T4 T4 T4 T4 cpu": 4} {
		var result Result
		for i, on := range strings.Fields(devices) {
			result.Measurements = append(result.Measurements, Measurement{Contender: fmt.Sprint(i), On: on, Time: 100})
		}
		if text := result.String(); strings.Count(text, "T4") != want {
			t.Errorf("want T4 %d times:\n%s", want, text)
		}
	}
}

func TestTableLeadsWithArithmeticIfThereIsMoreOfIt(t *testing.T) {
	work := Work{Bytes: 1000, Flops: 60_000}
	text := (&Result{Measurements: []Measurement{{Contender: "product", On: "T4", Time: 1000, Work: work, Rates: work.per(1e-6)}}}).String()
	if !strings.Contains(text, "60 GFLOP/s (1 GB/s)") {
		t.Errorf("got %s", text)
	}
}

func TestLongCountsTakeALineEach(t *testing.T) {
	counts := &gpunb.Counts{BankConflicts: 40_144, DivergentBranches: 18_817}
	markup, text := (&Result{Measurements: []Measurement{{Contender: "tiled", On: simulator, Counts: counts}}}).Display()
	if !strings.Contains(text, "40,144 bank conflicts, 18,817 divergent branches") ||
		!strings.Contains(markup, ">40,144 bank conflicts</span><br>") {
		t.Errorf("got %s\n%s", text, markup)
	}
}
