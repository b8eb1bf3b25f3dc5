package plotting

import (
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
)

func measured(name string, n int, took time.Duration) bench.Measurement {
	return bench.Measurement{Contender: name, On: "cpu", Case: bench.Case{N: n}, Time: took}
}

func chartOf(measurements ...bench.Measurement) *Chart {
	return Times(&bench.Result{Measurements: measurements})
}

var notAPlace = regexp.MustCompile(` (d|x|y|width|height)="[^"]*(NaN|Inf)`)

// labelsOf returns the upright text in a chart, which must be well-formed SVG with every point at a finite place.
func labelsOf(t rapid.TB, chart *Chart) []string {
	t.Helper()
	_, svg, err := chart.render()
	if err != nil || notAPlace.Match(svg) {
		t.Fatalf("error %v in\n%s", err, svg)
	}
	var parsed struct {
		Labels []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(svg, &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed.Labels
}

func wantRefusal(t *testing.T, f func(), phrases ...string) {
	t.Helper()
	err := gpunb.Try(f)
	if !errors.Is(err, gpunb.ErrArgument) || slices.ContainsFunc(phrases, func(p string) bool { return !strings.Contains(err.Error(), p) }) {
		t.Errorf("got error %v, want a refusal that says %q", err, phrases)
	}
}

func TestTicksAreInRoundUnits(t *testing.T) {
	chart := chartOf(measured("a", 1<<20, 12*time.Millisecond), measured("a", 1<<10, 9*time.Microsecond), measured("a", 50_000, time.Millisecond))
	want := []string{"size", "1K", "50K", "1M", "10 µs", "100 µs", "1 ms", "10 ms", "a · cpu"}
	if got := labelsOf(t, chart); !slices.Equal(got, want) {
		t.Errorf("got labels %q, want %q", got, want)
	}
}

func TestAnyTimingsGiveAChartWithAScale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		measurements := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) bench.Measurement {
			return measured(rapid.SampledFrom([]string{"a", "b"}).Draw(t, "name"),
				rapid.IntRange(-1, 1<<40).Draw(t, "size"), time.Duration(rapid.Int64Range(-1, 1e13).Draw(t, "time")))
		}), 0, 6).Draw(t, "measurements")
		chart := chartOf(measurements...)
		labels := labelsOf(t, chart)
		if len(chart.series) == 0 {
			return // an empty frame has no scale
		}
		times := slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return !strings.HasSuffix(label, "s") })
		if len(times) < 2 || len(times) > maxLabels+1+len(measurements) {
			t.Fatalf("the chart has labels %q", labels)
		}
	})
}

func TestWhatCannotBeDrawnIsNoted(t *testing.T) {
	failed := measured("b", 100, 0)
	failed.Err = errors.New("wrong")
	for note, chart := range map[string]*Chart{
		"a is not drawn at size 1K: its time is not": chartOf(measured("a", 10, 5), measured("a", 1000, 0)),
		"a is not drawn at size 0: logarithmic":      chartOf(measured("a", 0, 5), measured("a", 1, 5)),
		"b is not drawn at size 100: it failed":      chartOf(measured("a", 10, 5), failed),
		"no timings":                                 chartOf(),
	} {
		if markup, text := chart.Display(); !strings.Contains(markup, "<img") || !strings.Contains(markup, note) || !strings.Contains(text, note) {
			t.Errorf("want a chart and the note %q, got\n%s", note, text)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `"><script>$\x$ & =1+1`
	chart := Times(&bench.Result{Title: name + "\x01", Measurements: []bench.Measurement{measured(name, 1, 1), measured(name, 2, 0)}})
	if labels := labelsOf(t, chart); labels[0] != name || labels[len(labels)-1] != name+" · cpu" {
		t.Errorf("got labels %q", labels)
	}
	if markup, _ := chart.Display(); strings.Contains(markup, "<script") {
		t.Errorf("the name became markup: %s", markup)
	}
}

func TestNamesStayTextInEveryChart(t *testing.T) {
	for name, chart := range sampleCharts() {
		if !strings.HasSuffix(name, "_names") {
			continue
		}
		labels := strings.Join(labelsOf(t, chart), "\n")
		for _, want := range append(awkwardNames[:5:5], "two lines", "long long") {
			if !strings.Contains(labels, want) {
				t.Errorf("%s lacks %q among\n%s", name, want, labels)
			}
		}
		if markup, text := chart.Display(); strings.Contains(markup, "<script") || strings.Contains(text, "\x01") || len(text) > 2000 {
			t.Errorf("%s shows as %q and %.300s", name, text, markup)
		}
	}
}

func TestLegendLiesUnderTheAxisLabel(t *testing.T) {
	measurements := []bench.Measurement{measured("contender 0", 100, 1)}
	for i := range 12 {
		measurements = append(measurements, measured(fmt.Sprint("contender ", i), 10, time.Duration(i+1)))
		var page recorder.Canvas
		chartOf(measurements...).Plot().Draw(draw.NewCanvas(&page, 400, 400))
		var axisLabel *recorder.FillString
		for _, action := range page.Actions {
			text, ok := action.(*recorder.FillString)
			if ok && text.String == "size" {
				axisLabel = text
			}
			if ok && strings.HasPrefix(text.String, "contender") && (text.Point.Y < 0 || text.Point.Y+text.Size > axisLabel.Point.Y) {
				t.Errorf("of %d entries, %q is at height %v, and the label at %v", i+1, text.String, text.Point.Y, axisLabel.Point.Y)
			}
		}
	}
}

// undrawable has a zero on a logarithmic axis.
func undrawable() *Chart {
	p := plot.New()
	p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{}
	p.Add(&plotter.Line{XYs: plotter.XYs{{X: 0, Y: 0}, {X: 1, Y: 1}}})
	return Wrap(p)
}

func TestAPlotThatCannotBeDrawnSaysWhy(t *testing.T) {
	if _, text := undrawable().Display(); !strings.Contains(text, "cannot be drawn") || !strings.Contains(text, "greater than 0") {
		t.Errorf("got %q", text)
	}
}

func TestManyPointsAreSentAsPixels(t *testing.T) {
	points := make(plotter.XYs, 5000)
	for i := range points {
		points[i] = plotter.XY{X: float64(i), Y: math.Sin(float64(i) / 500)}
	}
	p := plot.New()
	p.Add(&plotter.Scatter{XYs: points, GlyphStyle: plotter.DefaultGlyphStyle})
	if markup, _ := Wrap(p).Display(); !strings.Contains(markup, "data:image/png") || len(markup) > largestSVG {
		t.Errorf("got %d bytes that start %.300s", len(markup), markup)
	}
}

func TestNilIsRefused(t *testing.T) {
	for _, call := range []func(){func() { Wrap(nil) }, func() { Times(nil) }} {
		wantRefusal(t, call)
	}
}

func TestWhatIsNotAChartIsRefused(t *testing.T) {
	for _, value := range []any{&Chart{}, plot.New(), *plot.New(), gpunb.Label("p", plot.New())} {
		wantRefusal(t, func() { gpunb.Show(value) }, "plotting.Wrap")
	}
}
