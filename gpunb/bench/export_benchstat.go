package bench

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const benchstatUnits = `Unit elements/s better=higher
Unit flop/s better=higher
Unit sectors/op assume=exact better=lower
Unit conflicts/op assume=exact better=lower
`

// exportBenchstat puts the date, devices and versions in comments. As configuration lines they would keep benchstat from
// comparing two files, since it makes a table for each configuration.
func exportBenchstat(r *Result) []byte {
	var out []byte
	comment := func(name, text string) {
		if text != "" {
			out = fmt.Appendf(out, "# %s: %s\n", name, strings.Join(strings.Fields(text), " "))
		}
	}
	comment("label", r.Label)
	comment("date", onlyIf(!r.Date.IsZero(), r.Date.Format(time.RFC3339)))
	comment("devices", strings.Join(convertAll(r.Devices, func(d Device) string { return d.Name }), ", "))
	comment("gpunb", r.Versions.Gpunb)
	comment("go", r.Versions.Go)
	comment("driver", r.Versions.Driver)
	comment("nvrtc", r.Versions.NVRTC)
	out = append(out, benchstatUnits...)
	for i, name := range benchmarkNames(r) {
		m := r.Measurements[i]
		if status := statusOf(m); status != "checked" || len(m.Warnings) > 0 {
			comment(name, status+onlyIf(remarkOn(m) != "", ": "+remarkOn(m)))
		}
		for _, values := range sampleLines(m) {
			out = fmt.Appendf(out, "%s %d%s\n", name, max(m.Batch, 1), values)
		}
		if m.Counts != nil && m.Err == nil {
			out = fmt.Appendf(out, "%s 1 %d sectors/op %d conflicts/op\n", name, m.Sectors(), m.Counts.BankConflicts)
		}
	}
	return out
}

// sampleLines returns the values and units of each of m's samples.
func sampleLines(m Measurement) (lines []string) {
	add := func(i int, value float64, unit string) {
		for len(lines) <= i {
			lines = append(lines, "")
		}
		if value > 0 && !math.IsInf(value, 0) {
			lines[i] += " " + strconv.FormatFloat(value, 'g', 9, 64) + " " + unit
		}
	}
	for i, seconds := range samplesOf(m.By(WallClock)) {
		add(i, seconds*1e9, "ns/op")
	}
	if m.On != "cpu" {
		for i, seconds := range samplesOf(m.By(DeviceClock)) {
			add(i, seconds*1e9, "device-ns/op")
		}
	}
	for i, seconds := range samplesOf(m.By(m.Clock)) {
		rates := m.Work.per(seconds)
		add(i, rates.Elements, "elements/s")
		add(i, rates.Bytes/1e6, "MB/s")
		add(i, rates.Flops, "flop/s")
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func samplesOf(t Times) []float64 {
	if len(t.Samples) == 0 {
		return []float64{t.Median}
	}
	return t.Samples
}

// benchmarkNames writes a space as go test does, unless two measurements would then share a name.
func benchmarkNames(r *Result) (names []string) {
	for _, space := range []string{"_", "%20"} {
		names = convertAll(r.Measurements, func(m Measurement) string { return strings.ReplaceAll(benchmarkName(r.Title, m), " ", space) })
		if len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
			break
		}
	}
	return names
}

// benchmarkName is like "BenchmarkSorting/contender=radix sort/size=1024/block=64".
func benchmarkName(title string, m Measurement) string {
	title = escapeName(cmp.Or(title, "Sweep"))
	if first, size := utf8.DecodeRuneInString(title); unicode.IsUpper(unicode.ToUpper(first)) {
		title = string(unicode.ToUpper(first)) + title[size:]
	} else {
		title = "Sweep " + title
	}
	name := "Benchmark" + title + "/contender=" + escapeName(m.Contender) + onlyIf(!m.Case.Unsized, "/size="+strconv.Itoa(m.Case.N))
	for _, s := range m.Case.Settings {
		name += "/" + escapeName(s.Axis) + "=" + escapeName(s.Value)
	}
	// A name that ends in "-8" would be read as one without it, on 8 cores.
	if stem := strings.TrimRight(name, "0123456789"); stem != name && strings.HasSuffix(stem, "-") {
		name = stem[:len(stem)-1] + "%2D" + name[len(stem):]
	}
	return name
}

// escapeName writes what has a meaning in a name, or cannot be seen, as a URL does. It leaves spaces.
func escapeName(text string) string {
	var escaped []byte
	for _, r := range text {
		if unicode.IsPrint(r) && !strings.ContainsRune("/=%", r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, b := range []byte(string(r)) {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		}
	}
	return string(escaped)
}
