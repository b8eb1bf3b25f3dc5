package bench

import (
	"github.com/gpunb/gpunb/gpunb"
)

func headToWire(r *Result) wireHead {
	return wireHead{
		Format: fileFormat, Version: fileVersion, Title: r.Title, Label: r.Label, Date: r.Date, Baseline: r.Baseline,
		FlushL2: r.FlushL2, Interrupted: r.Interrupted, Merged: r.Merged, Versions: wireVersions(r.Versions),
		Devices: convertAll(r.Devices, func(d Device) wireDevice {
			return wireDevice{d.Name, d.Processors, d.L2Bytes, wireFloat(d.Peak.Bandwidth), wireFloat(d.Peak.Flops)}
		}),
	}
}

func (h wireHead) result() *Result {
	return &Result{
		Title: h.Title, Label: h.Label, Date: h.Date, Baseline: h.Baseline,
		FlushL2: h.FlushL2, Interrupted: h.Interrupted, Merged: h.Merged, Versions: Versions(h.Versions),
		Devices: convertAll(h.Devices, func(d wireDevice) Device {
			peak := Peak{Bandwidth: float64(d.PeakBandwidth), Flops: float64(d.PeakFlops)}
			return Device{Name: d.Name, Processors: d.Processors, L2Bytes: d.L2Bytes, Peak: peak}
		}),
	}
}

func measurementToWire(m Measurement) wireMeasurement {
	w := wireMeasurement{
		Contender: m.Contender, Size: m.Case.N, Unsized: m.Case.Unsized, On: m.On,
		Settings: convertAll(m.Case.Settings, func(s Setting) wireSetting { return wireSetting{s.Axis, s.Value} }),
		Checked:  m.Checked, Error: errorToWire(m.Err), Skipped: m.Skipped, Warnings: m.Warnings,
		Date: m.Date, Clock: m.Clock, Runs: m.Runs, Batch: m.Batch,
		Time: m.Time, Device: m.Device, Transfer: m.Transfer, Compile: m.Compile, LaunchCost: m.LaunchCost,
		Work: wireWork(m.Work), Rates: wireRates{wireFloat(m.Rates.Elements), wireFloat(m.Rates.Bytes), wireFloat(m.Rates.Flops)},
		BandwidthShare: wireFloat(m.BandwidthShare), FlopsShare: wireFloat(m.FlopsShare),
		WallTimes: timesToWire(m.WallTimes), DeviceTimes: timesToWire(m.DeviceTimes),
	}
	if c := m.Counts; c != nil {
		w.Counts = &wireCounts{
			Instructions: c.Instructions, ActiveLanes: c.ActiveLanes, Branches: c.Branches, DivergentBranches: c.DivergentBranches,
			Barriers: c.Barriers, Flops: c.Flops, SharedRequests: c.SharedRequests, BankConflicts: c.BankConflicts,
			Loads: wireTraffic(c.Loads), Stores: wireTraffic(c.Stores), Atomics: wireTraffic(c.Atomics),
		}
	}
	return w
}

func (w wireMeasurement) measurement() Measurement {
	settings := convertAll(w.Settings, func(s wireSetting) Setting { return Setting{Axis: s.Axis, Value: s.Value} })
	m := Measurement{
		Contender: w.Contender, Case: Case{N: w.Size, Unsized: w.Unsized, Settings: settings}, On: w.On,
		Checked: w.Checked, Skipped: w.Skipped, Warnings: w.Warnings,
		Date: w.Date, Clock: w.Clock, Runs: w.Runs, Batch: w.Batch,
		Time: w.Time, Device: w.Device, Transfer: w.Transfer, Compile: w.Compile, LaunchCost: w.LaunchCost,
		Work: Work(w.Work), Rates: Rates{float64(w.Rates.Elements), float64(w.Rates.Bytes), float64(w.Rates.Flops)},
		BandwidthShare: float64(w.BandwidthShare), FlopsShare: float64(w.FlopsShare),
		WallTimes: w.WallTimes.times(), DeviceTimes: w.DeviceTimes.times(),
	}
	if w.Error != nil {
		m.Err = w.Error
	}
	if c := w.Counts; c != nil {
		m.Counts = &gpunb.Counts{
			Instructions: c.Instructions, ActiveLanes: c.ActiveLanes, Branches: c.Branches, DivergentBranches: c.DivergentBranches,
			Barriers: c.Barriers, Flops: c.Flops, SharedRequests: c.SharedRequests, BankConflicts: c.BankConflicts,
			Loads: gpunb.Traffic(c.Loads), Stores: gpunb.Traffic(c.Stores), Atomics: gpunb.Traffic(c.Atomics),
		}
	}
	return m
}

func timesToWire(t Times) wireTimes {
	samples := convertAll(t.Samples, func(x float64) wireFloat { return wireFloat(x) })
	return wireTimes{wireFloat(t.Median), wireFloat(t.Low), wireFloat(t.High), samples}
}

func (w wireTimes) times() Times {
	samples := convertAll(w.Samples, func(x wireFloat) float64 { return float64(x) })
	return Times{Median: float64(w.Median), Low: float64(w.Low), High: float64(w.High), Samples: samples}
}

// convertAll returns nil for no elements.
func convertAll[From, To any](from []From, convert func(From) To) (to []To) {
	for _, x := range from {
		to = append(to, convert(x))
	}
	return to
}
