package bench

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gpunb/gpunb/gpunb"
)

func diffResults(want, got *Result) string {
	sameText := func(a, b error) bool { return fmt.Sprint(a) == fmt.Sprint(b) }
	// Case.equal would hide a field that it does not look at.
	type fields Case
	return cmp.Diff(want, got, cmpopts.EquateNaNs(), cmp.Comparer(sameText), cmpopts.IgnoreUnexported(Setting{}, fields{}),
		cmp.Transformer("fields", func(c Case) fields { return fields(c) }))
}

func savedAs(t *testing.T, r *Result, name string) (path string, data []byte) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	if err := r.Save(path); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, data
}

func reloaded(t *testing.T, r *Result) *Result {
	t.Helper()
	path, _ := savedAs(t, r, "result.json")
	loaded, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

// fillFields gives every exported field in reach a value of its own.
func fillFields(t *testing.T, v reflect.Value, next *int) {
	*next++
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(1e9, int64(*next))))
	case v.Type() == reflect.TypeFor[error]():
		v.Set(reflect.ValueOf(fmt.Errorf("failure %d", *next)))
	case v.CanInt():
		v.SetInt(1<<60 + int64(*next))
	case v.CanFloat():
		v.SetFloat(1 / float64(*next))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprintf("\"µ\"\n<%d>", *next))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillFields(t, v.Elem(), next)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fillFields(t, v.Index(0), next)
		fillFields(t, v.Index(1), next)
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fillFields(t, value, next)
			}
		}
	default:
		t.Fatalf("this test cannot fill a %v", v.Type())
	}
}

func TestFileHoldsEveryField(t *testing.T) {
	var full Result
	fillFields(t, reflect.ValueOf(&full).Elem(), new(int))
	odd := Result{Measurements: []Measurement{{
		WallTimes: Times{Median: math.NaN(), Low: math.Inf(-1), High: math.Inf(1), Samples: []float64{math.NaN(), 5e-324, math.MaxFloat64}},
		Counts:    &gpunb.Counts{},
	}}}
	for _, r := range []*Result{&full, &odd, {}} {
		if diff := diffResults(r, reloaded(t, r)); diff != "" {
			t.Errorf("give the wire types what is lost here:\n%s", diff)
		}
	}
}

func TestLoadedResultShowsAsAFreshOne(t *testing.T) {
	fresh := Sweep{Sizes: []int{1, 2}, Axes: []Axis{Over("block", 32)}, Budget: time.Nanosecond, Contenders: []Contender{
		{"right", func(Case) Trial { return Trial{Run: func() {}} }},
		{"wrong", func(Case) Trial {
			return Trial{Run: func() {}, Check: gpunb.Compare(gpunb.Iota[int32](2), []int32{0, 7}).Err}
		}},
	}}.Run()
	loaded := reloaded(t, fresh)
	if diff := diffResults(fresh, loaded) + cmp.Diff(fresh.String(), loaded.String()); diff != "" {
		t.Error(diff)
	}
	if !errors.Is(loaded.Err(), gpunb.ErrMismatch) || errors.Is(loaded.Err(), gpunb.ErrDevice) {
		t.Errorf("the failure has lost its kind: %v", loaded.Err())
	}
}

// formatOne is what testdata/format1.json holds. Its figures are made up. Neither may ever change.
func formatOne() *Result {
	at := func(block string) Case { return Case{N: 4096, Settings: []Setting{{Axis: "block", Value: block}}} }
	return &Result{
		Title: "Transpose", Label: "made up", Baseline: "tiled", FlushL2: true, Interrupted: true, Merged: true,
		Date:     time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC),
		Versions: Versions{Gpunb: "v0.1.0", Go: "go1.26.0", Driver: "12.4", NVRTC: "12.9"},
		Devices:  []Device{{Name: "Some GPU", Processors: 40, L2Bytes: 4 << 20, Peak: Peak{Bandwidth: 2e11, Flops: 8e12}}},
		Measurements: []Measurement{
			{
				Contender: "tiled", Case: at("32"), On: "Some GPU", Checked: true, Clock: DeviceClock, Runs: 3, Batch: 8,
				Time: 9000, Device: 2000, Transfer: 500, Compile: 3e7, LaunchCost: 1500, Warnings: []string{"noisy"},
				Date:        time.Date(2026, 1, 2, 3, 4, 6, 5e8, time.UTC),
				WallTimes:   Times{Median: 9e-6, Low: 8e-6, High: 1e-5, Samples: []float64{9e-6, 1e-5, 8e-6}},
				DeviceTimes: Times{Median: 2e-6, Low: 1e-6, High: 4e-6, Samples: []float64{1e-6, 2e-6, 4e-6}},
				Work:        Work{Elements: 4096, Bytes: 32768, Flops: 100}, Rates: Rates{Elements: 2.048e9, Bytes: 1.6384e10, Flops: 5e7},
				BandwidthShare: 0.08192, FlopsShare: 6.25e-6,
			},
			{
				Contender: "naive", Case: at("32"), On: "simulator", Checked: true, Clock: DeviceClock, Runs: 1, Batch: 1,
				Time: 777777, Device: 777777, Work: Work{Elements: 4096},
				Counts: &gpunb.Counts{
					Instructions: 1, ActiveLanes: 2, Branches: 3, DivergentBranches: 4, Barriers: 5, Flops: 6,
					SharedRequests: 7, BankConflicts: 8,
					Loads: gpunb.Traffic{Requests: 9, Sectors: 10, Bytes: 11}, Stores: gpunb.Traffic{Requests: 12, Sectors: 13, Bytes: 14},
					Atomics: gpunb.Traffic{Requests: 15, Sectors: 16, Bytes: 17},
				},
			},
			{Contender: "tiled", Case: at("64"), On: "Some GPU", Err: fmt.Errorf("wrong result: %w", gpunb.ErrMismatch)},
			{Contender: "naive", Case: at("64"), Skipped: "too slow"},
			{
				Contender: "odd", Case: Case{Unsized: true}, On: "cpu",
				WallTimes: Times{Median: math.NaN(), Low: math.Inf(-1), High: math.Inf(1)},
			},
		},
	}
}

func formatOneFile(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFormatOneOpensWhole(t *testing.T) {
	file := string(formatOneFile(t))
	for name, variant := range map[string]string{
		"as saved":            file,
		"saved by Notepad":    byteOrderMark + strings.ReplaceAll(file, "\n", "\r\n"),
		"with unknown fields": strings.NewReplacer(`"title"`, `"new": [{}], "title"`, `"contender"`, `"new": 1, "contender"`).Replace(file),
	} {
		got, err := decodeResult([]byte(variant))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := diffResults(formatOne(), got); diff != "" || !errors.Is(got.Err(), gpunb.ErrMismatch) {
			t.Errorf("%s: %v\n%s", name, got.Err(), diff)
		}
	}
}

func TestLoadSaysWhatIsWrong(t *testing.T) {
	const head = `{"format": "gpunb bench", "version": 1`
	path := filepath.Join(t.TempDir(), "r.json")
	if _, err := Load(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v for a missing file", err)
	}
	for content, says := range map[string]string{
		" \n":                                         "it is empty",
		"contender,size\r\n":                          "not a result file",
		`{"cells": [], "nbformat": 4}`:                "not a result file",
		`{"format": 3, "version": 1}`:                 "not a result file",
		`[1]`:                                         "not a result file",
		`{"format": "gpunb bench"}`:                   `its "version"`,
		head + `2, "measurements": "new"}`:            "format 12, and this release reads up to format 1; update gpunb",
		head + `}`:                                    `no list of "measurements"`,
		head + `, "measurements": null}`:              `no list of "measurements"`,
		head + ",\n<<<<<<< HEAD\n}":                   "damaged at line 2",
		head + `, "title": 3}`:                        `"title" cannot be a JSON number`,
		head + `, "measurements": [{"size": "big"}]}`: `size" cannot be a JSON string`,
		head + `, "measurements": [{"flops_share": "fast"}]}`:                              `"fast" stands where a number should`,
		head + `, "measurements": [{}` + strings.Repeat(",{}", maxFileMeasurements) + "]}": "at most 100,000 measurements",
	} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if r, err := Load(path); r != nil || err == nil || !strings.Contains(err.Error(), says) || !strings.Contains(err.Error(), path) {
			t.Errorf("%.70q: got %v, want %q", content, err, says)
		}
	}
	if err := os.Truncate(path, maxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "at most 256 MiB") {
		t.Errorf("got %v for a huge file", err)
	}
}

func TestNoPartOfAFileLoads(t *testing.T) {
	whole := bytes.TrimSpace(formatOneFile(t))
	for size := range whole {
		if _, err := decodeResult(whole[:size]); err == nil || size > 30 && !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("the first %d bytes: got %v", size, err)
		}
	}
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	path, old := savedAs(t, formatOne(), "r.json")
	for name, r := range map[string]*Result{
		"r.json":         {Measurements: make([]Measurement, maxFileMeasurements+1)},
		"r.xlsx":         {},
		"missing/r.json": {},
	} {
		if err := r.Save(filepath.Join(filepath.Dir(path), name)); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	now, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 || !bytes.Equal(now, old) {
		t.Errorf("the folder has %v, and the file %d bytes of %d", files, len(now), len(old))
	}
}

func TestSaveReplacesTheFileBehindALink(t *testing.T) {
	path, old := savedAs(t, formatOne(), "r.json")
	reader, link := path+".hard", filepath.Join(t.TempDir(), "link.JSON")
	if err := errors.Join(os.Link(path, reader), os.Symlink(path, link), (&Result{Title: "new"}).Save(link)); err != nil {
		t.Fatal(err)
	}
	if r, err := Load(path); err != nil || r.Title != "new" {
		t.Errorf("got %v, %v", r, err)
	}
	if seen, _ := os.ReadFile(reader); !bytes.Equal(seen, old) {
		t.Error("the old file was written into, so a reader could see half of the new one")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(formatOneFile(f))
	f.Add([]byte(`{"format":"gpunb bench","version":1,"measurements":[{"runs":-1,"wall_s":{"samples":["NaN",-1]},"counts":{}},{"error":{}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := decodeResult(data)
		if err != nil {
			return
		}
		r.Display()
		exportCSV(r)
		readBenchstat(t, exportBenchstat(r))
		if err := gpunb.Try(func() { Merge(r, r).Display() }); err != nil && !errors.Is(err, gpunb.ErrArgument) {
			t.Fatal(err)
		}
		r.Date = time.Time{} // package time reads some zones that it will not write
		saved, err := encodeResult(r)
		if err != nil {
			t.Fatal(err)
		}
		again, err := decodeResult(saved)
		if err != nil {
			t.Fatal(err)
		}
		if diff := diffResults(r, again); diff != "" {
			t.Fatal(diff)
		}
	})
}
