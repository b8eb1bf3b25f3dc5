package bench

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gpunb/gpunb/internal/spreadsheet"
)

// csvColumn gives its cells as they stand in the file. Text is always quoted, and numbers never are.
type csvColumn struct {
	header string
	cell   func(m Measurement) string
}

func exportCSV(r *Result) []byte {
	columns := csvColumns(r)
	lines := []string{strings.Join(convertAll(columns, func(c csvColumn) string { return c.header }), ",")}
	for _, m := range r.Measurements {
		lines = append(lines, strings.Join(convertAll(columns, func(c csvColumn) string { return c.cell(m) }), ","))
	}
	return spreadsheet.File(lines)
}

func csvColumns(r *Result) []csvColumn {
	clock := r.Clock() // as in the table
	speedUp := func(m Measurement) SpeedUp {
		if base, ok := r.BaselineOf(m); ok && base.Contender != m.Contender {
			return m.speedUpBy(clock, base)
		}
		return SpeedUp{}
	}
	columns := []csvColumn{
		{"contender", func(m Measurement) string { return spreadsheet.Text(m.Contender) }},
		{"size", func(m Measurement) string { return onlyIf(!m.Case.Unsized, strconv.Itoa(m.Case.N)) }},
		{"device", func(m Measurement) string { return spreadsheet.Text(m.On) }},
		{"status", func(m Measurement) string { return spreadsheet.Text(statusOf(m)) }},
		{"ranked by", func(m Measurement) string { return onlyIf(m.Timed(), spreadsheet.Text(string(m.Clock))) }},
		timedColumn("wall median (s)", func(m Measurement) float64 { return m.By(WallClock).Median }),
		timedColumn("wall low (s)", func(m Measurement) float64 { return m.By(WallClock).Low }),
		timedColumn("wall high (s)", func(m Measurement) float64 { return m.By(WallClock).High }),
		timedColumn("device median (s)", func(m Measurement) float64 { return m.By(DeviceClock).Median }),
		timedColumn("device low (s)", func(m Measurement) float64 { return m.By(DeviceClock).Low }),
		timedColumn("device high (s)", func(m Measurement) float64 { return m.By(DeviceClock).High }),
		timedColumn("transfer (s)", func(m Measurement) float64 { return m.Transfer.Seconds() }),
		timedColumn("compile (s)", func(m Measurement) float64 { return m.Compile.Seconds() }),
		timedColumn("samples", func(m Measurement) float64 { return float64(m.Runs) }),
		optionalColumn("speed-up", func(m Measurement) float64 { return speedUp(m).Ratio }),
		{"significant", func(m Measurement) string {
			s := speedUp(m)
			return onlyIf(s.Ratio > 0, strings.ToUpper(strconv.FormatBool(s.Significant)))
		}},
		optionalColumn("rate (elements/s)", func(m Measurement) float64 { return m.Rates.Elements }),
		optionalColumn("rate (B/s)", func(m Measurement) float64 { return m.Rates.Bytes }),
		optionalColumn("rate (flop/s)", func(m Measurement) float64 { return m.Rates.Flops }),
		optionalColumn("share of peak bandwidth", func(m Measurement) float64 { return m.BandwidthShare }),
		optionalColumn("share of peak flops", func(m Measurement) float64 { return m.FlopsShare }),
		countColumn("sectors", Measurement.Sectors),
		countColumn("bank conflicts", func(m Measurement) int { return m.Counts.BankConflicts }),
		{"note", func(m Measurement) string { return spreadsheet.Text(remarkOn(m)) }},
		{"title", func(Measurement) string { return spreadsheet.Text(r.Title) }},
		{"label", func(Measurement) string { return spreadsheet.Text(r.Label) }},
		{"date (UTC)", func(Measurement) string { return onlyIf(!r.Date.IsZero(), r.Date.UTC().Format(time.DateTime)) }},
	}
	var axes []csvColumn
	for _, axis := range axisNamesOf(r) {
		header := axis
		if slices.ContainsFunc(columns, func(c csvColumn) bool { return c.header == axis }) {
			header += " (axis)"
		}
		axes = append(axes, csvColumn{spreadsheet.Text(header), func(m Measurement) string { return csvSetting(settingOn(m.Case, axis).Value) }})
	}
	return slices.Insert(columns, 2, axes...)
}

func timedColumn(header string, value func(Measurement) float64) csvColumn {
	return csvColumn{header, func(m Measurement) string { return onlyIf(m.Timed(), csvNumber(value(m))) }}
}

// optionalColumn is for a figure whose 0 means that there is none.
func optionalColumn(header string, value func(Measurement) float64) csvColumn {
	return csvColumn{header, func(m Measurement) string {
		x := value(m)
		return onlyIf(m.Timed() && x != 0, csvNumber(x))
	}}
}

func countColumn(header string, value func(Measurement) int) csvColumn {
	return csvColumn{header, func(m Measurement) string {
		if m.Counts == nil || m.Err != nil {
			return ""
		}
		return strconv.Itoa(value(m))
	}}
}

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// csvNumber leaves out NaN and the infinities, which a spreadsheet has no numbers for.
func csvNumber(x float64) string {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return ""
	case x == math.Trunc(x) && math.Abs(x) < 1e15:
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// csvSetting keeps an axis's value a number if it is one as Go prints them, which "007" is not.
func csvSetting(value string) string {
	x, err := strconv.ParseFloat(value, 64)
	if plain := csvNumber(x); err == nil && plain != "" && (value == plain || value == strconv.FormatFloat(x, 'g', -1, 64)) {
		return plain
	}
	return spreadsheet.Text(value)
}
