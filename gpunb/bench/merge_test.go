package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func measuredOn(device, label string, contenders ...string) *Result {
	r := &Result{Label: label, Devices: []Device{{Name: device}}}
	for _, name := range contenders {
		r.Measurements = append(r.Measurements, Measurement{Contender: name, Case: Case{N: 1}, On: device, Time: time.Second})
	}
	return r
}

func TestMergeNamesContendersApart(t *testing.T) {
	for want, results := range map[string][]*Result{
		"a (before), a (after), b (after)": {measuredOn("cpu", "before", "a"), measuredOn("cpu", "after", "a", "b")},
		"a (cpu), a (T4), b":               {measuredOn("cpu", "", "a"), measuredOn("T4", "", "a", "b")},
		"a (run 2), a (run 3)":             {{}, measuredOn("cpu", "", "a"), measuredOn("cpu", "", "a")},
		"a (simulator), a (T4)":            {measuredOn("simulator", "", "a"), measuredOn("T4", "", "a")},
		"a (old), a (new), a (newest)":     {Merge(measuredOn("T4", "old", "a"), measuredOn("T4", "new", "a")), measuredOn("T4", "newest", "a")},
		"a, b":                             {measuredOn("T4", "", "a"), measuredOn("T4", "", "b")},
	} {
		merged := Merge(results...)
		names := convertAll(merged.Measurements, func(m Measurement) string { return m.Contender })
		if got := strings.Join(names, ", "); got != want || merged.Baseline != names[0] {
			t.Errorf("got %s over %s, want %s", got, merged.Baseline, want)
		}
	}
}

func TestMergeBringsCasesTogether(t *testing.T) {
	at := func(n int, settings ...Setting) Measurement {
		return Measurement{Contender: "k", Case: Case{N: n, Settings: settings}}
	}
	tall, wide, padded := Setting{Axis: "shape", Value: "tall"}, Setting{Axis: "shape", Value: "wide"}, Setting{Axis: "pad", Value: "1"}
	merged := Merge(
		&Result{Label: "A", Measurements: []Measurement{at(8, wide, padded), at(8, tall, padded)}},
		&Result{Label: "B", Measurements: []Measurement{at(4, padded, tall), at(8, padded, wide)}})
	if diff := cmp.Diff([]string{
		"k (B) size 4, shape tall, pad 1", "k (A) size 8, shape wide, pad 1",
		"k (B) size 8, shape wide, pad 1", "k (A) size 8, shape tall, pad 1",
	}, convertAll(merged.Measurements, func(m Measurement) string { return fmt.Sprint(m.Contender, " ", m.Case) })); diff != "" {
		t.Error(diff)
	}
}

func TestMergeKeepsTheCircumstances(t *testing.T) {
	build := func() (old, recent *Result) {
		old, recent = measuredOn("T4", "old", "a", "b"), measuredOn("T4", "new", "a")
		old.Title, old.Baseline, old.FlushL2, recent.Interrupted = "Sorting", "b", true, true
		old.Date, recent.Date = time.Date(2026, 1, 2, 3, 4, 0, 0, time.UTC), time.Date(2026, 5, 6, 7, 8, 0, 0, time.UTC)
		old.Versions, recent.Versions = Versions{Go: "go1.26", NVRTC: "12.9"}, Versions{Go: "go1.27", NVRTC: "12.9"}
		old.Devices = []Device{{Name: "T4", Peak: Peak{Bandwidth: 100}}, {Name: "cpu", Peak: Peak{Bandwidth: 10}}}
		recent.Devices = []Device{{Name: "T4", Peak: Peak{Bandwidth: 101}}, {Name: "cpu", Peak: Peak{Bandwidth: 50}}}
		return old, recent
	}
	old, recent := build()
	merged := Merge(old, recent)
	if len(merged.Measurements[0].Warnings) != 1 || len(merged.Measurements[2].Warnings) != 0 {
		t.Errorf("only the flushed measurements should say so: %+v", merged.Measurements)
	}
	merged.Measurements = nil
	sameOld, sameRecent := build()
	if diff := diffResults(sameOld, old) + diffResults(sameRecent, recent) + diffResults(&Result{
		Title: "Sorting", Label: "old on T4, 2026-01-02 03:04 UTC; new on T4, 2026-05-06 07:08 UTC", Baseline: "b (old)",
		Date: old.Date, Interrupted: true, Merged: true, Versions: Versions{Go: "go1.26 and go1.27", NVRTC: "12.9"},
		Devices: []Device{{Name: "T4", Peak: Peak{Bandwidth: 101}}, {Name: "cpu"}},
	}, merged); diff != "" {
		t.Error(diff)
	}
}

func TestMergeRefuses(t *testing.T) {
	plain := measuredOn("cpu", "same", "a")
	for says, results := range map[string][]*Result{
		"no results":                     nil,
		"result 2 is nil":                {plain, nil},
		`result 2 varies ["size" "blo`:   {plain, formatOne()},
		`both have a contender "a (same`: {plain, plain},
	} {
		wantRefusal(t, func() { Merge(results...) }, says)
	}
}
