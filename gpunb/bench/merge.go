package bench

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Merge puts results from several cells or machines side by side, as the contenders of one result. It changes none of them.
//
// A contender's name gains its result's Label, as in "sort (before)". Without a Label it is kept, unless another result has
// that name too: then it gains its result's device, or "run 2" if those are alike. The title and the baseline are
// the first result's. The new Label says where and when each was measured.
//
// The samples of different sweeps did not take turns, so a [SpeedUp] between them needs a gap of 25% to be significant.
// A result that was merged before can be merged again, and is taken as one without a Label.
//
// Merge panics with a *gpunb.Error if there are no results, if one is nil, if they have different axes, or if two contenders
// would still have one name.
func Merge(results ...*Result) *Result {
	checkMergeable(results)
	merged := &Result{Title: results[0].Title, Merged: true}
	merged.FlushL2 = !slices.ContainsFunc(results, func(r *Result) bool { return !r.FlushL2 })
	var axes, origins []string
	owner := map[string]int{}
	for i, label := range labelsOf(results) {
		r := results[i]
		if axes == nil {
			axes = axisNamesOf(r)
		}
		for _, m := range r.Measurements {
			name := m.Contender
			if r.ownLabel() != "" || sharesContender(results, i, name) {
				m.Contender += " (" + label + ")"
			}
			if by, taken := owner[m.Contender]; taken && by != i {
				refuseIn("Merge", "results %d and %d both have a contender %q; give each its own Label", by+1, i+1, m.Contender)
			}
			if owner[m.Contender] = i; merged.Baseline == "" && name == r.baseline() {
				merged.Baseline = m.Contender
			}
			if r.FlushL2 && !merged.FlushL2 && m.Timed() {
				m.Warnings = append(slices.Clip(m.Warnings), "its cache was emptied for each sample, and that of some others was not")
			}
			m.Case.Settings = convertAll(axes, func(axis string) Setting { return settingOn(m.Case, axis) })
			merged.Measurements = append(merged.Measurements, m)
		}
		origins = append(origins, originOf(label, r))
		merged.addCircumstances(r)
	}
	merged.Label = strings.Join(origins, "; ")
	sortByCase(merged.Measurements)
	return merged
}

func checkMergeable(results []*Result) {
	if len(results) == 0 {
		refuseIn("Merge", "there are no results; give at least one")
	}
	model, modelAxes := 0, []string(nil)
	for i, r := range results {
		if r == nil {
			refuseIn("Merge", "result %d is nil", i+1)
		}
		if len(r.Measurements) == 0 {
			continue
		}
		axes := axisNamesOf(r)
		if slices.Sort(axes); !r.Measurements[0].Case.Unsized {
			axes = slices.Insert(axes, 0, "size")
		}
		if modelAxes == nil {
			model, modelAxes = i, axes
		} else if !slices.Equal(axes, modelAxes) {
			refuseIn("Merge", "result %d varies %q, but result %d varies %q; sweep both over the same axes",
				model+1, modelAxes, i+1, axes)
		}
	}
}

func sharesContender(results []*Result, own int, name string) bool {
	for i, r := range results {
		if i != own && slices.ContainsFunc(r.Measurements, func(m Measurement) bool { return m.Contender == name }) {
			return true
		}
	}
	return false
}

// ownLabel is the one that the user gave.
func (r *Result) ownLabel() string { return onlyIf(!r.Merged, r.Label) }

func labelsOf(results []*Result) []string {
	wanted := convertAll(results, func(r *Result) string { return cmp.Or(r.ownLabel(), placeOf(r)) })
	labels := slices.Clone(wanted)
	for i, label := range wanted {
		if results[i].ownLabel() == "" && (slices.Contains(wanted[:i], label) || slices.Contains(wanted[i+1:], label)) {
			labels[i] = "run " + strconv.Itoa(i+1)
		}
	}
	return labels
}

// placeOf names r's GPU if it has one, and the simulator if nothing else ran.
func placeOf(r *Result) string {
	for _, m := range r.Measurements {
		if m.On != "" && m.On != "cpu" && !m.Simulated() {
			return m.On
		}
	}
	if r.has(Measurement.Simulated) && !r.has(Measurement.Timed) {
		return simulator
	}
	return "cpu"
}

func originOf(label string, r *Result) string {
	if r.Merged {
		return r.Label
	}
	origin := label
	if place := placeOf(r); place != label {
		origin += " on " + place
	}
	if !r.Date.IsZero() {
		origin += ", " + dateText(r.Date)
	}
	return origin
}

func dateText(date time.Time) string { return date.UTC().Format(time.DateOnly + " 15:04 UTC") }

// addCircumstances takes in when, where and with what the other was measured.
func (r *Result) addCircumstances(other *Result) {
	r.Interrupted = r.Interrupted || other.Interrupted
	if r.Date.IsZero() || !other.Date.IsZero() && other.Date.Before(r.Date) {
		r.Date = other.Date
	}
	v, w := r.Versions, other.Versions
	r.Versions = Versions{
		Gpunb: listBoth(v.Gpunb, w.Gpunb), Go: listBoth(v.Go, w.Go),
		Driver: listBoth(v.Driver, w.Driver), NVRTC: listBoth(v.NVRTC, w.NVRTC),
	}
	for _, d := range other.Devices {
		at := slices.IndexFunc(r.Devices, func(known Device) bool { return known.Name == d.Name })
		switch {
		case at < 0:
			r.Devices = append(r.Devices, d)
		case areAlike(r.Devices[at], d):
			peak := &r.Devices[at].Peak
			peak.Bandwidth, peak.Flops = max(peak.Bandwidth, d.Peak.Bandwidth), max(peak.Flops, d.Peak.Flops)
		default: // two machines' "cpu": neither's peak is the other's
			r.Devices[at] = Device{Name: d.Name}
		}
	}
}

// areAlike allows for the noise in measuring a peak, and for one that was not measured.
func areAlike(a, b Device) bool {
	near := func(x, y float64) bool { return x == 0 || y == 0 || max(x, y) < 1.2*min(x, y) }
	return a.Processors == b.Processors && a.L2Bytes == b.L2Bytes &&
		near(a.Peak.Bandwidth, b.Peak.Bandwidth) && near(a.Peak.Flops, b.Peak.Flops)
}

func listBoth(list, item string) string {
	if list == "" || item == "" || slices.Contains(strings.Split(list, " and "), item) {
		return cmp.Or(list, item)
	}
	return list + " and " + item
}

// sortByCase orders measurements by size, and then by each axis's values in the order in which they first come.
func sortByCase(measurements []Measurement) {
	ranks := map[[2]string]int{}
	for _, m := range measurements {
		for _, s := range m.Case.Settings {
			if key := [2]string{s.Axis, s.Value}; ranks[key] == 0 {
				ranks[key] = len(ranks) + 1
			}
		}
	}
	slices.SortStableFunc(measurements, func(a, b Measurement) int {
		return cmp.Or(cmp.Compare(a.Case.N, b.Case.N), slices.CompareFunc(a.Case.Settings, b.Case.Settings, func(x, y Setting) int {
			return cmp.Compare(ranks[[2]string{x.Axis, x.Value}], ranks[[2]string{y.Axis, y.Value}])
		}))
	})
}
