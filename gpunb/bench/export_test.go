package bench

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/perf/benchfmt"
)

// readCSV returns each row's cells that are not empty, by header.
func readCSV(t *testing.T, r *Result) (rows []map[string]string) {
	t.Helper()
	_, data := savedAs(t, r, "r.csv")
	records, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte(byteOrderMark)))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			if cell != "" {
				row[records[0][i]] = cell
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func TestCSVHasOnlyRealFigures(t *testing.T) {
	want := []map[string]string{
		{
			"contender": "tiled", "size": "4096", "block": "32", "device": "Some GPU", "status": "checked", "ranked by": "device",
			"wall median (s)": "9e-06", "wall low (s)": "8e-06", "wall high (s)": "1e-05",
			"device median (s)": "2e-06", "device low (s)": "1e-06", "device high (s)": "4e-06",
			"transfer (s)": "5e-07", "compile (s)": "0.03", "samples": "3", "note": "noisy",
			"rate (elements/s)": "2048000000", "rate (B/s)": "16384000000", "rate (flop/s)": "50000000",
			"share of peak bandwidth": "0.08192", "share of peak flops": "6.25e-06",
		},
		{
			"contender": "naive", "size": "4096", "block": "32", "device": "simulator", "status": "simulated",
			"sectors": "39", "bank conflicts": "8",
		},
		{
			"contender": "tiled", "size": "4096", "block": "64", "device": "Some GPU", "status": "failed",
			"note": "wrong result: results differ",
		},
		{"contender": "naive", "size": "4096", "block": "64", "status": "skipped", "note": "too slow"},
		{
			"contender": "odd", "device": "cpu", "status": "unchecked", "samples": "0", "transfer (s)": "0", "compile (s)": "0",
			"device median (s)": "0", "device low (s)": "0", "device high (s)": "0",
		},
	}
	for _, row := range want {
		maps.Copy(row, map[string]string{"title": "Transpose", "label": "made up", "date (UTC)": "2026-01-02 03:04:05"})
	}
	if diff := cmp.Diff(want, readCSV(t, formatOne())); diff != "" {
		t.Error(diff)
	}
	rows := readCSV(t, &Result{Measurements: []Measurement{{Contender: "slow", Time: 4 * time.Second}, {Contender: "fast", Time: time.Second}}})
	if rows[0]["speed-up"] != "" || rows[1]["speed-up"] != "4" || rows[1]["significant"] != "TRUE" {
		t.Errorf("got %v", rows)
	}
}

func resultNamed(text string) *Result {
	c := Case{Unsized: true, Settings: []Setting{{Axis: text, Value: text}}}
	return &Result{Title: text, Label: text, Measurements: []Measurement{{Contender: text, Case: c, On: text, Time: 1, Warnings: []string{text}}}}
}

func TestCSVKeepsTextAsText(t *testing.T) {
	guarded := []string{"=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "\r=1", "\n=1", " =1", "＝1", "'a", "007", "1/2", "1e3", "50%", "true", "-Inf",
		"Jan 5", "12:30 PM", "DEC1"}
	for _, text := range append([]string{`say "a", then b`, "two\nlines", "a\tb;=1", "<script>", "16x16", "µ"}, guarded...) {
		want := onlyIf(slices.Contains(guarded, text), "'") + text
		row := readCSV(t, resultNamed(text))[0]
		for _, header := range []string{"contender", want, "device", "note", "title", "label"} {
			if row[header] != want {
				t.Errorf("column %q has %q, want %q", header, row[header], want)
			}
		}
	}
}

func TestCSVKeepsAnAxisOfNumbers(t *testing.T) {
	for value, want := range map[string]string{"-1": "-1", "0.5": "0.5", "1e+06": "1000000", "1048576": "1048576"} {
		c := Case{N: 1, Settings: []Setting{{Axis: "device", Value: value}}}
		data := exportCSV(&Result{Measurements: []Measurement{{Contender: "a", Case: c}}})
		if !bytes.HasPrefix(data, []byte(`contender,size,"device (axis)",device,`)) || !bytes.Contains(data, []byte("\n\"a\",1,"+want+",")) {
			t.Errorf("got %s", data)
		}
	}
	if !bytes.HasPrefix(exportCSV(resultNamed("µ")), []byte(byteOrderMark)) {
		t.Error("a file that is not ASCII has no byte order mark")
	}
}

func readBenchstat(t *testing.T, data []byte) (results []*benchfmt.Result) {
	t.Helper()
	reader := benchfmt.NewReader(bytes.NewReader(data), "r.txt")
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			t.Fatalf("%v in\n%s", record, data)
		case *benchfmt.Result:
			if results = append(results, record.Clone()); len(record.Config) > 0 {
				t.Fatalf("the configuration %v would keep files from being compared", record.Config)
			}
		}
	}
	return results
}

func TestBenchstatHasEachSampleAndNoSimulatedTime(t *testing.T) {
	_, data := savedAs(t, formatOne(), "r.txt")
	var got []string
	for _, r := range readBenchstat(t, data) {
		line := fmt.Sprint(r.Name.String(), " ", r.Iters)
		for _, v := range r.Values {
			line += fmt.Sprintf(" %.4g %s", v.Value, v.Unit)
		}
		got = append(got, line)
	}
	const tiled = "Transpose/contender=tiled/size=4096/block=32 8 "
	if diff := cmp.Diff([]string{
		tiled + "9e-06 sec/op 1e-06 device-sec/op 4.096e+09 elements/s 3.277e+10 B/s 1e+08 flop/s",
		tiled + "1e-05 sec/op 2e-06 device-sec/op 2.048e+09 elements/s 1.638e+10 B/s 5e+07 flop/s",
		tiled + "8e-06 sec/op 4e-06 device-sec/op 1.024e+09 elements/s 8.192e+09 B/s 2.5e+07 flop/s",
		"Transpose/contender=naive/size=4096/block=32 1 39 sectors/op 8 conflicts/op",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestBenchstatKeepsNamesWhole(t *testing.T) {
	for text, title := range map[string]string{
		"radix sort": "Radix_sort", "a/b=c": "A%2Fb%3Dc", "tile-8": "Tile-8", "-1": "Sweep_-1", "100%": "Sweep_100%25",
		"排序": "Sweep_排序", "a\nBenchmarkB 1 2 ns/op": "A%0ABenchmarkB_1_2_ns%2Fop",
		"a\u00a0b": "A%C2%A0b", "a\nkey: value": "A%0Akey:_value",
	} {
		results := readBenchstat(t, exportBenchstat(resultNamed(text)))
		if len(results) != 1 {
			t.Fatalf("%q gives %d results", text, len(results))
		}
		base, parts := results[0].Name.Parts()
		got := convertAll(parts, func(part []byte) string {
			plain, _ := url.PathUnescape(strings.ReplaceAll(string(part), "_", " "))
			return plain
		})
		if string(base) != title || !slices.Equal(got, []string{"/contender=" + text, "/" + text + "=" + text}) {
			t.Errorf("%q is named %s %q", text, base, got)
		}
	}
	twins := readBenchstat(t, exportBenchstat(&Result{Measurements: []Measurement{{Contender: "a b", Time: 1}, {Contender: "a_b", Time: 1}}}))
	if twins[0].Name.String() == twins[1].Name.String() {
		t.Errorf("two contenders are both %s", twins[0].Name)
	}
}
